// What the pointer does on the rows, on their axis and on the strip.
import { signal } from "@preact/signals";
import { count } from "../../human";
import { chosenWait, selected, visible } from "../../state";
import { layout } from "../data/answers";
import { columnAt, placedAt } from "../data/cache";
import { instant } from "../names";
import { dragged } from "../paint/axis";
import { layersOf, paintedStrip } from "../paint/strip";
import { painted } from "../paint/timeline";
import { focus, focusKey, reveal, scrollTo, scrollTop } from "../rows";
import { between, fit, lengthOf, middleOf, pan, run, show, view, zoom } from "../viewport";
import { choose, chooseLongest, select } from "./actions";
import { type Drag, type Gestures, type Spot, visibleTimeAt } from "./gestures";
import { pointedAt, rowAt, type Tip } from "./pointed";

export const tooltip = signal<(Tip & { x: number; y: number }) | undefined>(undefined);
/** The instant under the pointer, which the keys zoom around. */
export const pointedTime = signal<number | undefined>(undefined);

function showTip(tip: Tip | undefined, event: MouseEvent) {
  tooltip.value = tip && { ...tip, x: event.clientX, y: event.clientY };
}

function selecting(start: Spot, timeAt: (spot: Spot) => number, alsoShow = false): Drag {
  const from = timeAt(start);
  return {
    move(spot) {
      dragged.value = between(from, timeAt(spot));
    },
    end() {
      if (!dragged.value || lengthOf(dragged.value) === 0) return;
      select(dragged.value);
      if (alsoShow) fit(dragged.value);
    },
  };
}

function pointed(spot: Spot) {
  const frame = painted.value?.frame;
  return frame && pointedAt(frame, spot.across * frame.width, spot.y + scrollTop.value);
}

export const rowGestures: Gestures = {
  timeAt: visibleTimeAt,
  drag(start, event) {
    if (event.shiftKey) return selecting(start, visibleTimeAt);
    const [scrolled, held] = [scrollTop.value, visibleTimeAt(start)];
    return {
      move(spot) {
        pan((held - visibleTimeAt(spot)) / lengthOf(view.value));
        scrollTo(scrolled + start.y - spot.y);
      },
    };
  },
  hover(spot, event) {
    pointedTime.value = spot ? visibleTimeAt(spot) : event.type === "wheel" ? pointedTime.value : undefined;
    showTip(spot && pointed(spot), event);
  },
  click(spot) {
    tooltip.value = undefined;
    const [target, row] = [pointed(spot), rowAt(spot.y + scrollTop.value)];
    const near = (pixels: number) => visibleTimeAt({ ...spot, across: spot.across + pixels / 1000 });
    focusKey.value = row?.key ?? null;
    if (target?.wait) choose(target.wait.thread, target.wait.time);
    else if (target?.process !== undefined) focus(reveal(layout.value?.processes[target.process]?.threads[0] ?? 0));
    else if (row?.kind === "thread" && row.thread !== undefined) void chooseLongest(row.thread, { from: near(-2), to: near(2) });
    else if (!row) chosenWait.value = null;
  },
  doubleClick(spot) {
    const slice = pointed(spot)?.slice;
    if (slice) fit(slice);
    else zoom(1 / 4, visibleTimeAt(spot));
  },
};

export const axisGestures: Gestures = {
  timeAt: visibleTimeAt,
  drag: (start) => selecting(start, visibleTimeAt),
  click() {
    selected.value = null;
  },
};

const runTimeAt = ({ across }: Spot) => run.value.from + across * lengthOf(run.value);

function centreOn(time: number) {
  if (visible.value) show({ from: time - lengthOf(view.value) / 2, to: time + lengthOf(view.value) / 2 });
}

function coresAt(spot: Spot): Tip | undefined {
  const strip = paintedStrip.value;
  const placed = strip && placedAt(strip.tiles, spot.across * strip.scale.width);
  if (!strip || !placed) return undefined;
  const column = columnAt(placed, spot.across * strip.scale.width);
  const parts = layersOf(placed.tile).flatMap(({ family, name, cores }) => {
    const rounded = Math.round(10 * (cores[column] ?? 0)) / 10;
    return rounded > 0 ? { family, text: `${count(rounded)} ${name}` } : [];
  });
  const lines = parts.length > 0 ? [] : ["Lost time is not counted here."];
  return {
    title: `Cores at ${instant(runTimeAt(spot), lengthOf(run.value) / 1000)}`,
    lines,
    parts: parts.reverse(),
    hint: "Drag to select a range",
  };
}

export const stripGestures: Gestures = {
  timeAt(spot) {
    const time = runTimeAt(spot);
    if (time < view.value.from || time > view.value.to) centreOn(time);
    return time;
  },
  drag(start) {
    const strip = paintedStrip.value;
    if (!visible.value || !strip || start.y < strip.trackTop) return selecting(start, runTimeAt, true);
    const grip = runTimeAt(start) - middleOf(view.value);
    const offset = Math.abs(grip) < lengthOf(view.value) / 2 ? grip : 0;
    return { move: (spot) => centreOn(runTimeAt(spot) - offset) };
  },
  hover: (spot, event) => showTip(spot && coresAt(spot), event),
  click: (spot) => centreOn(runTimeAt(spot)),
  doubleClick() {
    [visible.value, selected.value] = [null, null];
  },
};
