// Which rows there are, which can be seen, and which the keyboard is on.
import { computed, signal } from "@preact/signals";
import { type Codec, field } from "../fragment";
import { chosenCode, chosenWait, expanded, sort } from "../state";
import { explanation, layout, overview, rangeTotals } from "./data/answers";
import { isIdle } from "./names";
import { frontOf, minorProcesses } from "./roles";
import { clamp } from "./scale";
import { totalsOf } from "./totals";
import { byRank, hasHeatMap, heightOfAll, idleKey, minorKey, pickKey, type Row, rowsOf, SLICE_HEIGHT, sorted } from "./tree";

export const room = signal(0);
export const focusKey = signal<string | null>(null);

/** The chosen wait's thread, and those of its chain. */
export const chainThreads = computed(() =>
  chosenWait.value ? [chosenWait.value.thread, ...(explanation.value.value?.chain ?? []).map((link) => link.thread)] : [],
);

const totals = computed(() => layout.value && totalsOf(layout.value, rangeTotals.value.value));

export const rows = computed(() => {
  if (!layout.value || !totals.value) return [];
  const involved = hasHeatMap(layout.value) ? [overview.value.value?.culprit ?? [], chainThreads.value].flat() : [];
  return rowsOf(layout.value, {
    toggled: new Set(expanded.value),
    involved,
    sort: sort.value,
    room: room.value,
    totals: totals.value,
  });
});

export const fullHeight = computed(() => heightOfAll(rows.value));
export const focusedRow = computed(() => rows.value.find((row) => row.key === focusKey.value));
const byKey = computed(() => new Map(rows.value.map((row) => [row.key, row])));

/** The row at the top edge, and how far it is scrolled out. Unlike a number of pixels, that holds in a window of another size. */
interface Anchor {
  key: string;
  offset: number;
}

const anchorCodec: Codec<Anchor> = {
  write: ({ key, offset }) => `${key}_${offset}`,
  read(text) {
    const [, key, offset] = /^(\w+)_(\d+)$/.exec(text) ?? [];
    return key ? { key, offset: Number(offset) } : undefined;
  },
};

const anchor = field<Anchor | null>("top", null, anchorCodec, "adjustment");
const linked = { anchor: anchor.peek(), code: chosenCode.peek(), wait: chosenWait.peek() };

/** Whether the page still shows what a link with a vertical position opened it on. That position then stands. */
export function isAsLinked(): boolean {
  return (
    linked.anchor !== null &&
    linked.anchor === anchor.value &&
    linked.code === chosenCode.value &&
    linked.wait === chosenWait.value
  );
}

const withinRows = (top: number) => Math.round(clamp(top, 0, Math.max(0, fullHeight.value - room.value)));

export const scrollTop = computed(() => {
  const row = anchor.value && byKey.value.get(anchor.value.key);
  return row ? withinRows(row.top + Math.min(row.height, anchor.value?.offset ?? 0)) : 0;
});

/** The processes from the heat map's top to its bottom, and each one's place there. */
export const heatOrder = computed(() => {
  const processes = layout.value?.processes ?? [];
  const order = sorted(byRank(processes.keys(), processes), totals.value?.processes ?? [], sort.value);
  return { order, places: new Map(order.map((id, place) => [id, place])) };
});

/** The place of the row at a height, or of the last row. */
export function placeAt(y: number): number {
  let [low, high] = [0, rows.value.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((rows.value[middle]?.top ?? 0) <= y) low = middle;
    else high = middle - 1;
  }
  return low;
}

export const visibleRows = computed(() =>
  rows.value.slice(placeAt(scrollTop.value), placeAt(scrollTop.value + room.value - 1) + 1),
);

export const ownRow = (thread: number) => byKey.value.get(`t${thread}`);

/** The keys of the rows that may hold a thread's, innermost first. */
function holders(thread: number): string[] {
  const id = layout.value?.threads[thread]?.process ?? -1;
  const process = layout.value?.processes[id];
  const front = layout.value ? frontOf(layout.value, id) : [];
  const minorFold = layout.value && minorProcesses(layout.value).has(id) ? [minorKey(process?.host ?? 0)] : [];
  const shownAsThread = front.length === 1 && front[0] !== thread && layout.value?.processes.length !== 1;
  const idleFold = isIdle(layout.value?.threads[thread]) ? [idleKey(id), idleKey()] : [];
  return [...idleFold, shownAsThread ? `t${front[0]}` : `p${id}`, ...minorFold, `h${process?.host}`];
}

/** Where a thread is drawn: in its own row, in one that holds it, or in the heat map. */
export function middleOfThread(thread: number): number {
  const row = ownRow(thread) ?? holders(thread).flatMap((key) => byKey.value.get(key) ?? [])[0];
  if (row) return row.top + row.height / 2;
  const { order, places } = heatOrder.value;
  const place = places.get(layout.value?.threads[thread]?.process ?? -1) ?? 0;
  return ((rows.value[0]?.height ?? 0) * (place + 0.5)) / order.length;
}

export function toggle(key: string) {
  const others = expanded.value.filter((other) => other !== key && other !== `-${key}`);
  expanded.value = [...others, byKey.value.get(key)?.open ? `-${key}` : key];
}

function open(key: string) {
  if (byKey.value.get(key)?.open === false) toggle(key);
}

export function scrollTo(wanted: number) {
  const top = withinRows(wanted);
  const row = rows.value[placeAt(top)];
  anchor.value = row && top > 0 ? { key: row.key, offset: top - row.top } : null;
}

/** Scrolls no more than it must. Of a row that is too tall it shows the top. */
export function scrollIntoView({ top, height }: Pick<Row, "top" | "height">) {
  const wanted = Math.min(top, Math.max(scrollTop.value, top + height - room.value));
  if (wanted !== scrollTop.value) scrollTo(wanted);
}

/** Shows one depth of a lane, which may be taller than the screen, with its neighbours. */
export function scrollToDepth(lane: Row, depth: number) {
  scrollIntoView({ top: lane.top + (depth - 1) * SLICE_HEIGHT, height: 3 * SLICE_HEIGHT });
}

/** Scrolls up or down by a screen. The focus keeps its place on the screen, or goes to the last row in that direction. */
export function turnPage(by: 1 | -1) {
  const step = by * Math.max(SLICE_HEIGHT, room.value - 2 * SLICE_HEIGHT);
  const focused = clamp(focusedRow.value?.top ?? 0, scrollTop.value, scrollTop.value + room.value - 1);
  scrollTo(scrollTop.value + step);
  focusKey.value = rows.value[placeAt(focused + step)]?.key ?? null;
}

export function focus(row: Row | undefined) {
  if (!row) return;
  focusKey.value = row.key;
  scrollIntoView(row);
}

/** Opens whatever hides a thread's row, and returns that. */
export function reveal(thread: number): Row | undefined {
  const process = layout.value?.threads[thread]?.process;
  if (process !== undefined && !rows.value.some((row) => row.process === process) && byKey.value.get("all")?.open === false) {
    toggle(pickKey(process));
  }
  if (!ownRow(thread)) holders(thread).reverse().forEach(open);
  return ownRow(thread);
}

/** The same for any lane. */
export function revealLane(lane: number): Row | undefined {
  const owns = ({ lanes }: { lanes: number[] }) => lanes.includes(lane);
  const { threads = [], processes = [] } = layout.value ?? {};
  const [thread, process] = [threads.findIndex(owns), processes.find(owns)];
  const holder = reveal(process?.threads[0] ?? thread);
  const find = () => rows.value.find((row) => row.lane === lane);
  if (holder && !find()) open(holder.key);
  if (process && !find()) open(`p${processes.indexOf(process)}`);
  return find();
}
