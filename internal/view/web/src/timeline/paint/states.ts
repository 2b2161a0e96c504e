// A thread's or a summary's row: each column's states, stacked with work at the bottom, and names where they fit.

import { computed } from "@preact/signals";
import { sumOf } from "../../parts/cells";
import { isSaved } from "../../source";
import { titleOfChoice } from "../../state";
import { layout, lostSeconds } from "../data/answers";
import { columnAt, type Placed } from "../data/cache";
import { type LaneTile, type LightTile, laneFeed, processLightFeed, threadLightFeed } from "../data/feeds";
import { GPU_WAIT, OFF_CPU, UNRECORDED, WASTE, WORK, waited } from "../names";
import { hasHeatMap, type Row } from "../tree";
import { type Layout, type Thread, TILE_COLUMNS } from "../wire";
import { type Caption, exactSlices, innermost, prevailing, spellings } from "./captions";
import { css, inkOn, mix, pixels } from "./colours";
import { type Band, type Frame, type Lettering, label } from "./frame";
import { heatScale } from "./heat";
import { Raster } from "./raster";

const NARROWEST_CAPTION = 36;

/** The lane that says what a thread ran: its sampled stacks, or a GPU stream's operations. */
export function codeLaneOf(layout: Layout, id: number | undefined): number | undefined {
  const thread = layout.threads[id ?? -1];
  return thread?.lanes.find((lane) => layout.lanes[lane]?.kind === (thread.stream ? "regions" : "stacks"));
}

/** By process. */
const busiestStreams = computed(() => {
  const streams = layout.value?.threads.filter(({ stream }) => stream) ?? [];
  streams.sort((a, b) => (a.totals[WORK] ?? 0) - (b.totals[WORK] ?? 0));
  return new Map(streams.map((stream) => [stream.process, stream]));
});

/** It is in the background, or waited far longer than all cores together were idle. */
function isHarmless(thread: Thread | undefined): boolean {
  // While a process's busiest stream is busy, so is its GPU, however long the others wait.
  if (thread?.stream) return busiestStreams.value.get(thread.process) !== thread;
  return (
    thread !== undefined && (thread.background || waited(thread.totals) - (thread.totals[GPU_WAIT] ?? 0) > 4 * lostSeconds.value)
  );
}

/** Time off the CPU is faint if most of it cannot have idled a core, as when threads take turns. */
export const usualColours = computed(() => {
  const { bright, faint } = pixels.value;
  const offCPU = sumOf(layout.value?.threads ?? [], ({ totals }) => totals[OFF_CPU] ?? 0);
  return offCPU > 2 * lostSeconds.value ? bright.with(OFF_CPU, faint[OFF_CPU] ?? 0) : bright;
});

export function paintStates(frame: Frame, row: Row, band: Band) {
  const { background, faint, dimmed } = pixels.value;
  // Joins, and the waits of a harmless thread, would outshine those that idle a core.
  const palette = frame.lit ? dimmed : isHarmless(frame.layout.threads[row.thread ?? -1]) ? faint : usualColours.value;
  const raster = new Raster(frame, band.height, background);
  const tiles = frame.cache.cover(laneFeed, row.lane ?? 0, frame.scale);
  // The state that has most of each pixel, work aside, and whether work has more.
  const [stalled, working] = [new Uint8Array(frame.width), new Uint8Array(frame.width)];
  for (const placed of tiles) {
    for (let x = placed.left; x < placed.right; x++) {
      const column = columnAt(placed, x);
      let [low, most] = [0, 0];
      for (const { state, values } of placed.tile.shares) {
        const share = (values[column] ?? 0) / 255;
        if (share === 0) continue;
        raster.column(x, low, low + share, palette[state] ?? 0, state === UNRECORDED);
        low += share;
        if (state <= WASTE) working[x] = Number(low > 0.5);
        else if (share > most) [most, stalled[x]] = [share, state];
      }
    }
  }
  const waits = exactSlices(frame.scale, tiles);
  for (const { left, right, label } of waits) {
    const state = label.state ?? WORK;
    const colour = (!frame.lit && /^(join|child)\b/.test(label.name) ? faint : palette)[state] ?? 0;
    for (let x = Math.max(0, left); x < Math.min(frame.width, right); x++) {
      raster.column(x, 0, 1, colour, state === UNRECORDED);
      [stalled[x], working[x]] = [state, 0];
    }
  }
  if (frame.lit) light(raster, lightsOf(frame, row), stalled);
  const captions = row.kind === "thread" ? captionsOf(frame, row, tiles, waits, working, raster) : [];
  for (const { left } of captions) if (left > 0) raster.column(left, 0, 1, mix(raster.middle(left), background, 0.6));
  raster.put(band.top);
  for (const { left, right, label: name } of captions) {
    label(frame, spellings(name), left, right, band, (from, to) => letteringOn(frame, raster, from, to));
  }
}

/** It suits the commonest colour under a text. Where states are stacked or alternate, no one ink shows on all. */
function letteringOn({ scale, lit, colours }: Frame, raster: Raster, from: number, to: number): Lettering {
  const under = [...raster.census(from, to, scale.px(4))].sort(([, a], [, b]) => b - a).map(([colour]) => colour);
  const [commonest = 0] = under;
  return {
    ink: lit && pixels.value.dimmed.includes(commonest) ? colours.muted : inkOn(commonest),
    halo: under.some((colour) => inkOn(colour) !== inkOn(commonest)) ? css(commonest) : undefined,
  };
}

function lightsOf(frame: Frame, row: Row): Placed<LightTile>[] {
  const { cache, scale, lit } = frame;
  if (!lit || row.process === undefined) return [];
  // A saved page lights up thousands of ranks only by process.
  const byProcess = isSaved && hasHeatMap(frame.layout) && frame.layout.processes[row.process]?.threads.length === 1;
  if (row.thread !== undefined && !byProcess) return cache.cover(threadLightFeed(lit), row.thread, scale);
  const first = row.process * TILE_COLUMNS;
  return cache.cover(processLightFeed(lit), 0, heatScale(frame)).map((placed) => {
    const cells = placed.tile.subarray(first, first + TILE_COLUMNS);
    return { ...placed, tile: { waits: cells.map((cell) => 17 * (cell & 15)), causes: cells.map((cell) => 17 * (cell >> 4)) } };
  });
}

/** The chosen row's part of each column: its waits from the top down, and their causes from the bottom up. */
function light(raster: Raster, lights: Placed<LightTile>[], stalled: Uint8Array) {
  const { bright, cause } = pixels.value;
  const seen = (value = 0) => (value > 1 ? Math.max(value / 255, 1 / raster.height) : 0);
  for (const placed of lights) {
    for (let x = placed.left; x < placed.right; x++) {
      const column = columnAt(placed, x);
      if (stalled[x]) raster.column(x, 1 - seen(placed.tile.waits[column]), 1, bright[stalled[x] ?? 0] ?? 0);
      raster.column(x, 0, seen(placed.tile.causes[column]), cause);
    }
  }
}

/** Wide waits are named one by one. Elsewhere a pixel goes by what most of it is: a function, or narrow waits. */
function captionsOf(
  frame: Frame,
  row: Row,
  tiles: Placed<LaneTile>[],
  waits: Caption[],
  working: Uint8Array,
  raster: Raster,
): Caption[] {
  const { scale, layout, cache } = frame;
  const isWide = ({ left, right }: Caption) => right - left > scale.px(NARROWEST_CAPTION);
  const stacks = codeLaneOf(layout, row.thread);
  const functions = innermost(scale, stacks === undefined ? [] : cache.cover(laneFeed, stacks, scale));
  const narrow = innermost(scale, tiles).map((wait, x) => (working[x] ? undefined : wait));
  for (const { left, right } of waits.filter(isWide)) narrow.fill(undefined, Math.max(0, left), right);
  const cause = frame.lit && { name: titleOfChoice(frame.lit), detail: "the cause" };
  // Apart from the other functions, so that none of their names runs across the cause.
  const causing = cause ? functions.map((_, x) => (raster.middle(x) === pixels.value.cause ? cause : undefined)) : [];
  const running = functions.map((name, x) => (working[x] && !causing[x] ? name : undefined));
  return [...waits, ...[narrow, running, causing].flatMap((labels) => prevailing(scale, labels))].filter(isWide);
}
