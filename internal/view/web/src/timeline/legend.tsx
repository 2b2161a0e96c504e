import { overlay } from "../state";
import type { Family } from "../theme";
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
  const names = new Map<Family, string[]>();
  states.forEach(({ family, name }, state) => {
    if (threads.some(({ totals }) => totals[state])) names.set(family, [...(names.get(family) ?? []), name]);
  });
  const arrows = new Set(lanes.flatMap(({ kind, name = "" }) => (kind === "messages" ? (arrowNames.get(name) ?? []) : [])));
  return (
    <div class="timeline-legend">
      {[...names].map(([family, ofFamily]) => (
        <Swatch key={family} of={family} colour={family === "offCPU" ? css(usualColours.value[OFF_CPU] ?? 0) : undefined}>
          {ofFamily.join(", ")}
        </Swatch>
      ))}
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
