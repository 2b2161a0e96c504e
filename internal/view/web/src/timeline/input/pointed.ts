// What lies under the pointer, from the tiles of the latest frame.
import { count, percent, seconds } from "../../human";
import type { WaitKey } from "../../state";
import type { Family } from "../../theme";
import { columnAt, type Placed, placedAt } from "../data/cache";
import { heatFeed, type LaneTile, laneFeed } from "../data/feeds";
import { instant, opening, processName, states, threadName, WASTE, waitName } from "../names";
import { innermost } from "../paint/captions";
import type { Frame } from "../paint/frame";
import { heatScale, NOT_ALIVE } from "../paint/heat";
import { amount, marksOf } from "../paint/lanes";
import { codeLaneOf } from "../paint/states";
import { heatOrder, placeAt, rows } from "../rows";
import { type Row, SLICE_HEIGHT } from "../tree";
import { TILE_COLUMNS } from "../wire";

/** A tooltip's content. */
export interface Tip {
  title: string;
  lines: string[];
  parts?: { family: Family; text: string }[];
  hint?: string;
}

export interface Pointed extends Tip {
  wait?: WaitKey;
  slice?: { from: number; to: number };
  /** A process in the heat map. */
  process?: number;
}

export function rowAt(top: number): Row | undefined {
  const row = rows.value[placeAt(top)];
  return row && top < row.top + row.height ? row : undefined;
}

/** `x` is in the canvas's pixels, and `top` is a height among the rows. */
export function pointedAt(frame: Frame, x: number, top: number): Pointed | undefined {
  const row = rowAt(top);
  if (!row || row.kind === "fold") return undefined;
  if (row.kind === "heat") return inHeatMap(frame, x, (top - row.top) / row.height);
  const tiles = frame.cache.cover(laneFeed, row.lane ?? 0, frame.scale, true);
  const placed = placedAt(tiles, x);
  if (frame.layout.lanes[row.lane ?? 0]?.kind === "marks") return amongMarks(frame, tiles, x);
  if (!placed) return undefined;
  return row.kind === "lane" ? inLane(frame, row, placed, x, top - row.top) : inStates(frame, row, placed, x);
}

const when = ({ scale }: Frame, time: number) => instant(time, scale.ratio / scale.perSecond);

function sliceAt(frame: Frame, { tile }: Placed<LaneTile>, depth: number, x: number) {
  const time = frame.scale.time(x);
  const row = tile.rows?.find((row) => row.depth === depth);
  const i = row?.begin.findLastIndex((begin) => begin <= time) ?? -1;
  const [from = 0, to = 0, label] = [row?.begin[i], row?.end[i], tile.labels[row?.label[i] ?? -1]];
  return label && time < to
    ? { label, slice: { from, to }, extent: `${seconds(to - from)}, from ${when(frame, from)}` }
    : undefined;
}

function inStates(frame: Frame, row: Row, placed: Placed<LaneTile>, x: number): Pointed | undefined {
  const time = frame.scale.time(x);
  const found = sliceAt(frame, placed, 0, x);
  if (found && row.thread !== undefined) {
    const { label, slice, extent } = found;
    const lines = [...(label.detail ? [`in ${label.detail}`] : []), extent];
    return { title: waitName(label.name), lines, slice, wait: { thread: row.thread, time }, hint: "Click to see why" };
  }
  const column = columnAt(placed, x);
  const shares = placed.tile.shares
    .map(({ state, values }) => ({ state, share: (values[column] ?? 0) / 255 }))
    .filter(({ share }) => share > 0);
  if (shares.length === 0) return undefined;
  const parts = shares.map(({ state, share }) => ({
    family: states[state]?.family ?? "work",
    text: `${percent(share)} ${states[state]?.name}`,
  }));
  const stacks = codeLaneOf(frame.layout, row.thread);
  const running =
    stacks === undefined
      ? undefined
      : innermost(frame.scale, frame.cache.cover(laneFeed, stacks, frame.scale, true))[Math.floor(x)];
  const who = row.thread === undefined ? row.title : opening(threadName(frame.layout, row.thread));
  const hint =
    row.thread !== undefined && shares.some(({ state }) => state > WASTE) ? "Click for the longest wait here" : undefined;
  return { title: running?.name ?? who, lines: [`${running ? `${who}, at` : "at"} ${when(frame, time)}`], parts, hint };
}

function inLane(frame: Frame, row: Row, placed: Placed<LaneTile>, x: number, y: number): Pointed | undefined {
  const { curve, rows, labels } = placed.tile;
  const [column, lane] = [columnAt(placed, x), frame.layout.lanes[row.lane ?? 0]];
  if (curve && lane) {
    const i = curve.column.findLastIndex((first) => first <= column);
    const values = new Set([curve.min[i], curve.max[i]].flatMap((value) => (value === undefined ? [] : amount(lane, value))));
    return i < 0
      ? undefined
      : { title: [...values].join(" to "), lines: [`${row.title}, at ${when(frame, frame.scale.time(x))}`] };
  }
  const depth = Math.floor((y - 1) / SLICE_HEIGHT);
  const found = sliceAt(frame, placed, depth, x);
  if (found)
    return {
      title: found.label.name,
      lines: [found.label.detail ?? [], found.extent].flat(),
      slice: found.slice,
      hint: "Double-click to zoom",
    };
  const crowds = rows?.find((row) => row.depth === depth)?.crowds ?? [];
  const at = crowds.findIndex((first, i) => i % 3 === 0 && first <= column && column < first + (crowds[i + 1] ?? 0));
  return at < 0
    ? undefined
    : { title: `Mostly ${labels[crowds[at + 2] ?? 0]?.name}`, lines: [], hint: "Zoom in to tell them apart" };
}

function amongMarks(frame: Frame, tiles: Placed<LaneTile>[], x: number): Pointed | undefined {
  const [mark] = marksOf(tiles, frame).sort((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x));
  if (!mark || Math.abs(mark.x - x) > frame.scale.px(6)) return undefined;
  const more = mark.count > 1 ? `, and ${count(mark.count - 1)} more` : "";
  return { title: mark.label?.name ?? "", lines: [`at ${when(frame, mark.time)}${more}`] };
}

function inHeatMap(frame: Frame, x: number, down: number): Pointed | undefined {
  const { order } = heatOrder.value;
  const id = order[Math.floor(down * order.length)] ?? 0;
  const [process, placed] = [frame.layout.processes[id], placedAt(frame.cache.cover(heatFeed, 0, heatScale(frame), true), x)];
  if (!process || !placed) return undefined;
  const cell = placed.tile[id * TILE_COLUMNS + columnAt(placed, x)] ?? 0;
  const [state, share] = [states[cell >> 4], (cell & 15) / 15];
  const parts: Tip["parts"] = cell >> 4 === NOT_ALIVE ? [] : [{ family: "work", text: `${percent(1 - share)} working` }];
  if (state && share > 0) parts.push({ family: state.family, text: `${percent(share)} mostly ${state.name}` });
  const lines = [`on ${frame.layout.hosts[process.host]?.name}, at ${when(frame, frame.scale.time(x))}`];
  return { title: opening(processName(process)), lines, parts, process: id, hint: "Click to list it below" };
}
