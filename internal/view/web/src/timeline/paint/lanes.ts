// The lanes of an open thread or process: nested slices, marks and curves.
import { bytes, quantity } from "../../human";
import type { Placed } from "../data/cache";
import { type LaneTile, laneFeed } from "../data/feeds";
import { SLICE_HEIGHT } from "../tree";
import { type Curve, type Lane, type Marks, TILE_COLUMNS } from "../wire";
import { spellings } from "./captions";
import { colourOfName, inkOn, pixels } from "./colours";
import { type Band, eachClipped, type Frame, label } from "./frame";

export function paintLane(frame: Frame, id: number, band: Band) {
  const lane = frame.layout.lanes[id];
  if (!lane) return;
  const tiles = frame.cache.cover(laneFeed, id, frame.scale);
  if (lane.kind === "marks") paintMarks(frame, tiles, band);
  else
    eachClipped(frame, tiles, (placed) =>
      placed.tile.curve ? paintCurve(frame, lane, placed, placed.tile.curve, band) : paintSlices(frame, placed, band),
    );
  if (lane.max !== undefined)
    label(
      frame,
      [`up to ${amount(lane, lane.max)}`],
      0,
      frame.width,
      { ...band, height: frame.scale.px(12) },
      frame.colours.muted,
    );
}

export function amount(lane: Lane, value: number): string {
  if (lane.kind === "heap") return bytes(value);
  return `${quantity(value)} ${lane.unit ?? ""}`.trim();
}

/** What is sought or blamed stands out, and everything else steps back. */
function styleOf({ sought, lit, colours }: Frame, name: string): { fill: string; ink: string } {
  if (sought && name.toLowerCase().includes(sought)) return { fill: colours.accent, ink: colours.background };
  if (lit?.function === name) return { fill: colours.cause, ink: inkOn(pixels.value.cause) };
  return sought || lit ? { fill: colours.idle, ink: colours.muted } : { fill: colourOfName(name), ink: colours.text };
}

function paintSlices(frame: Frame, { tile, origin, step, left: first, right: last }: Placed<LaneTile>, lane: Band) {
  const { pen, scale } = frame;
  const styles = new Map<number, ReturnType<typeof styleOf>>();
  const styleAt = (label = 0) => {
    const style = styles.get(label) ?? styleOf(frame, tile.labels[label]?.name ?? "");
    styles.set(label, style);
    pen.fillStyle = style.fill;
    return style;
  };
  tile.rows?.forEach((row, place) => {
    const band = { top: lane.top + scale.px(row.depth * SLICE_HEIGHT), height: scale.px(SLICE_HEIGHT - 1) };
    if (band.top > frame.height || band.top + band.height < 0) return;
    const quarters = (column: number) => Math.ceil((tile.fills[place]?.[column] ?? 0) / 64);
    for (let i = 0; i < row.crowds.length; i += 3) {
      const [start = 0, columns = 0, prevailing] = row.crowds.slice(i, i + 3);
      styleAt(prevailing);
      for (let from = start, to = start + 1; from < start + columns; from = to++) {
        while (to < start + columns && quarters(to) === quarters(from)) to++;
        const [left, right] = [Math.max(first, Math.round(origin + from * step)), Math.min(last, Math.round(origin + to * step))];
        if (right > left) pen.fillRect(left, band.top, right - left, Math.round((band.height * quarters(from)) / 4));
      }
    }
    row.begin.forEach((begin, i) => {
      const [left, right] = [scale.edge(begin), scale.edge(row.end[i] ?? 0)];
      if (right <= first || left >= last) return;
      const { ink } = styleAt(row.label[i]);
      pen.fillRect(left, band.top, right - left - (right - left > scale.px(4) ? scale.px(1) : 0), band.height);
      if (right - left > scale.px(30))
        label(frame, spellings(tile.labels[row.label[i] ?? 0] ?? { name: "" }), left, right, band, ink);
    });
  });
}

/** The marks within some tiles' pixels, in order. */
export function marksOf(tiles: Placed<LaneTile>[], { scale }: Pick<Frame, "scale">) {
  return tiles.flatMap(({ tile, left, right }) => {
    const marks: Marks = tile.marks ?? { time: [], label: [], count: [] };
    const all = marks.time.map((time, i) => ({
      time,
      x: scale.edge(time),
      count: marks.count[i] ?? 1,
      label: tile.labels[marks.label[i] ?? 0],
    }));
    return all.filter(({ x }) => x >= left && x < right);
  });
}

function paintMarks(frame: Frame, tiles: Placed<LaneTile>[], band: Band) {
  const { pen, scale, colours, sought } = frame;
  const [size, y] = [scale.px(4), band.top + band.height / 2];
  const marks = marksOf(tiles, frame);
  marks.forEach(({ x, label: mark }, i) => {
    const name = mark?.name ?? "";
    pen.fillStyle = sought && name.toLowerCase().includes(sought) ? colours.accent : colours.muted;
    pen.beginPath();
    pen.moveTo(x - size, y);
    pen.lineTo(x, y - size);
    pen.lineTo(x + size, y);
    pen.lineTo(x, y + size);
    pen.fill();
    label(frame, [name], x + size, (marks[i + 1]?.x ?? frame.width) - size, band, colours.text);
  });
}

function paintCurve({ pen, scale, colours }: Frame, lane: Lane, { origin, step }: Placed<LaneTile>, curve: Curve, band: Band) {
  const [least, most] = [Math.min(0, lane.min ?? 0), Math.max(0, lane.max ?? 0)];
  const line = scale.px(1);
  const y = (value = 0) => band.top + Math.round((band.height - line) * (1 - (value - least) / (most - least || 1)));
  const x = (column: number) => Math.round(Math.max(-1, Math.min(scale.width + 1, origin + column * step)));
  curve.column.forEach((column, i) => {
    const [left, right, top] = [x(column), x(curve.column[i + 1] ?? TILE_COLUMNS), y(curve.max[i])];
    pen.fillStyle = colours.selection;
    pen.fillRect(left, top, right - left, y(0) - top);
    pen.fillStyle = colours.accent;
    pen.fillRect(left, top, right - left, line);
    pen.fillRect(left, top, Math.max(line, x(column + 1) - left), y(curve.min[i]) - top + line);
  });
}
