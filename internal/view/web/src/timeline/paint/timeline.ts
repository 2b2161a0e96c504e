// One frame of the timeline, and word of how complete it was.
import { signal } from "@preact/signals";
import { overlay, search } from "../../state";
import { palette } from "../../theme";
import { layout, litRow } from "../data/answers";
import { type Progress, TileCache } from "../data/cache";
import { rows, scrollTop, visibleRows } from "../rows";
import { Scale } from "../scale";
import type { Surface } from "../surface";
import { SLICE_HEIGHT } from "../tree";
import { view } from "../viewport";
import type { Occurrence } from "../wire";
import { paintSelection, paintTicks } from "./axis";
import { outline, paintChain } from "./chain";
import { clear, type Frame, type Stage } from "./frame";
import { paintHeat } from "./heat";
import { paintLane } from "./lanes";
import { paintMessages, paintPath } from "./overlays";
import { paintStates } from "./states";

export interface Painted extends Progress {
  frame: Frame;
  tooManyMessages: boolean;
  pathIsSampled: boolean;
}

export const painted = signal<Painted | undefined>(undefined);
/** What a search last went to. */
export const occurrence = signal<Occurrence | undefined>(undefined);
/** Raising it asks for a frame though nothing has changed. */
export const repaints = signal(0);

const cache = new TileCache();

function stageOf(surface: Surface): Stage {
  const stage = { ...surface, scale: new Scale(view.value, surface.width, surface.ratio), colours: palette.value };
  clear(stage);
  return stage;
}

export function paintAxis(surface: Surface) {
  const stage = stageOf(surface);
  if (!layout.value) return;
  paintTicks(stage, { top: 0, height: surface.height });
  paintSelection(stage);
}

export function paintTimeline(surface: Surface) {
  const stage = stageOf(surface);
  repaints.value;
  if (!layout.value) return;
  const scrolled = scrollTop.value;
  const y = (top: number) => stage.scale.px(top - scrolled);
  const frame: Frame = { ...stage, y, layout: layout.value, cache, lit: litRow.value, sought: search.value.trim().toLowerCase() };
  cache.begin(frame.layout.top_level);
  for (const row of visibleRows.value) {
    const band = { top: y(row.top + 1), height: y(row.top + row.height - 1) - y(row.top + 1) };
    if (row.kind === "heat") paintHeat(frame, band);
    else if (row.kind === "lane") paintLane(frame, row.lane ?? 0, band);
    else if (row.kind !== "fold") paintStates(frame, row, band);
  }
  paintSelection(frame);
  const tooManyMessages = paintMessages(frame, visibleRows.value);
  const pathIsSampled = overlay.value && paintPath(frame);
  paintChain(frame);
  paintOccurrence(frame);
  painted.value = { ...cache.end(), frame, tooManyMessages, pathIsSampled };
}

function paintOccurrence(frame: Frame) {
  const found = occurrence.value;
  const row = found && rows.value.find((row) => row.lane === found.lane);
  if (!found || !row) return;
  const [top, height] = row.kind === "lane" ? [found.depth * SLICE_HEIGHT, SLICE_HEIGHT + 1] : [1, row.height - 2];
  outline(frame, found.begin, found.end, { top: frame.y(row.top + top), height: frame.scale.px(height) }, frame.colours.ink);
}
