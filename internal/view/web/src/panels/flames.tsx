import { useMemo, useState } from "preact/hooks";
import { percent, seconds } from "../human";
import { Empty } from "../parts/await";
import { colorOf, Kind, maxOf } from "../parts/cells";
import { leaveOnEscape } from "../shell/keys";
import { chosenCode } from "../state";
import { type Frame, follow, labelOf, layOut, matchingSeconds, neighbour, pathTo, treeOf } from "./flame_layout";
import { flameSearch, flameZoom, type MeasureName, measure, measures } from "./state";
import type { Stacks } from "./wire";

const ROW_HEIGHT = 20;
const CHARACTER_WIDTH = 7;

function matches(frame: Frame): boolean {
  const wanted = flameSearch.value.trim().toLowerCase();
  return wanted !== "" && frame.depth > 0 && frame.function.toLowerCase().includes(wanted);
}

export function FlamesPanel({ stacks }: { stacks: Stacks }) {
  const root = useMemo(() => treeOf(stacks.flames), [stacks]);
  const { at, title } = measures[measure.value];
  const found = root && flameSearch.value.trim() ? matchingSeconds(root, at, matches) : undefined;
  return (
    <div class="stack">
      <div class="toolbar">
        <span class="segments">
          {Object.entries(measures).map(([name, { title, meaning }]) => (
            <button
              type="button"
              title={meaning}
              aria-pressed={measure.value === name}
              onClick={() => (measure.value = name as MeasureName)}
            >
              {title}
            </button>
          ))}
        </span>
        <span class="muted">{measures[measure.value].meaning}.</span>
        <output class="last">
          {found !== undefined && (found ? `${seconds(found)}, ${percent(found / (root?.seconds[at] ?? 0))}` : "no match")}
        </output>
        <input
          type="search"
          placeholder="Find a function"
          aria-label="Find a function"
          value={flameSearch.value}
          onKeyDown={(event) => leaveOnEscape(event, flameSearch)}
          onInput={(event) => (flameSearch.value = event.currentTarget.value)}
        />
      </div>
      {root?.seconds[at] ? <Graph root={root} /> : <Empty>{title}: there is none here.</Empty>}
    </div>
  );
}

function Graph({ root }: { root: Frame }) {
  const { at } = measures[measure.value];
  const focus = follow(root, flameZoom.value, at);
  const boxes = useMemo(() => layOut(focus, at), [focus, at]);
  const [pointed, point] = useState<Frame | null>(null);
  const told = boxes.find((box) => box.frame === pointed)?.frame ?? focus;
  const move = (event: KeyboardEvent, from: Frame) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    event.stopPropagation();
    const next = neighbour(boxes, from, event.key);
    if (next) (event.currentTarget as Element).parentElement?.querySelectorAll("button")[boxes.indexOf(next)]?.focus();
  };
  const classOf = (frame: Frame) =>
    [
      "flame",
      frame.system && "system",
      frame.depth < focus.depth && "above",
      flameSearch.value.trim() && (matches(frame) ? "match" : "other"),
      frame.function === chosenCode.value?.function && "match",
    ]
      .filter(Boolean)
      .join(" ");
  return (
    <>
      <div class="scroll">
        <div
          class={`flames ${measure.value}`}
          style={{ height: `${(maxOf(boxes, (box) => box.frame.depth) + 1) * ROW_HEIGHT}px` }}
        >
          {boxes.map(({ frame, left, width }) => (
            <button
              type="button"
              key={pathTo(frame).join("\n")}
              class={classOf(frame)}
              style={{
                left: `${100 * left}%`,
                width: `${100 * width}%`,
                top: `${frame.depth * ROW_HEIGHT}px`,
                "--hue": colorOf(frame.kinds[at]),
              }}
              tabIndex={frame === told ? 0 : -1}
              aria-label={`${frame.name}, ${seconds(frame.seconds[at])}`}
              onClick={() => (flameZoom.value = pathTo(frame))}
              onPointerEnter={() => point(frame)}
              onFocus={() => point(frame)}
              onKeyDown={(event) => move(event, frame)}
            >
              {labelOf(frame.name, (width * innerWidth) / CHARACTER_WIDTH - 2)}
            </button>
          ))}
        </div>
      </div>
      <p class="readout">
        <b>{seconds(told.seconds[at])}</b>
        <span>{percent(told.seconds[at] / root.seconds[at])}</span>
        {measure.value !== "cpu" && (
          <span>
            <span class="muted">mostly</span> <Kind kind={told.kinds[at]} />
          </span>
        )}
        <code class="name">{told.function}</code>
        <span class="muted">
          {told.module} {told.cut && "(its smallest callees are left out)"}
        </span>
        <span class="muted last">Callers are above. Click a function to zoom in, and a caller to zoom out.</span>
      </p>
    </>
  );
}
