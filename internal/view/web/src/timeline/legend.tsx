import { overlay } from "../state";
import { explanation, layout, litRow } from "./data/answers";
import { OFF_CPU, states } from "./names";
import { css } from "./paint/colours";
import { usualColours } from "./paint/states";
import { Swatch } from "./swatch";

/** What arrows stand for, by the name of their lane. */
const arrowNames = new Map(
  Object.entries({ "": "message", channels: "wake-up by a pipe or socket", launches: "launch on the GPU" }),
);

/** It lists only what the picture has, in the colours that the picture gives it. */
export function Legend() {
  const { threads = [], lanes = [] } = layout.value ?? {};
  const seen = (state: number) => threads.some(({ totals }) => totals[state]);
  const arrows = new Set(lanes.flatMap(({ kind, name = "" }) => (kind === "messages" ? (arrowNames.get(name) ?? []) : [])));
  return (
    <div class="timeline-legend">
      {states.map(
        ({ family, name }, state) =>
          seen(state) && (
            <Swatch key={name} of={family} colour={state === OFF_CPU ? css(usualColours.value[state] ?? 0) : undefined}>
              {name}
            </Swatch>
          ),
      )}
      {(litRow.value || explanation.value.value?.chain[0]) && <Swatch of="cause">the cause</Swatch>}
      {overlay.value && (
        <span class="keyed">
          <i class="path" />
          critical path
        </span>
      )}
      {arrows.size > 0 && <span>↘ {[...arrows].join(", ")}</span>}
    </div>
  );
}
