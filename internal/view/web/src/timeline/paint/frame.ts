// What the painters of one frame share, and their small strokes.
import type { Choice } from "../../state";
import { fonts, type Palette } from "../../theme";
import type { Placed, TileCache } from "../data/cache";
import type { Scale } from "../scale";
import type { Surface } from "../surface";
import type { Layout } from "../wire";

export interface Stage extends Surface {
  scale: Scale;
  colours: Palette;
}

export interface Frame extends Stage {
  layout: Layout;
  cache: TileCache;
  lit: Choice | null;
  /** The search text, in lower case. */
  sought: string;
  /** The canvas's y for a height among the rows. */
  y(top: number): number;
}

/** The pixels of a row's picture. */
export interface Band {
  top: number;
  height: number;
}

export function clear({ pen, width, height, ratio, colours }: Stage) {
  pen.fillStyle = colours.background;
  pen.fillRect(0, 0, width, height);
  pen.font = `${11 * ratio}px ${fonts.sans}`;
  pen.textBaseline = "middle";
}

const widths = new Map<string, number>();

function widthOf({ pen, ratio }: Stage, text: string): number {
  if (widths.size > 20_000) widths.clear();
  const width = widths.get(text) ?? pen.measureText(text).width / ratio;
  widths.set(text, width);
  return width * ratio;
}

/** The colour of a text, and that of a halo if it would not show on all that lies under it. */
export interface Lettering {
  ink: string;
  halo?: string;
}

/** Writes the first of some texts that fits between two pixels, or else what fits of the last. */
export function label(
  stage: Stage,
  texts: string[],
  left: number,
  right: number,
  band: Band,
  colour: string | ((from: number, to: number) => Lettering),
) {
  const from = Math.max(0, left) + stage.scale.px(4);
  const room = Math.min(stage.width, right) - from - stage.scale.px(3);
  if (room < stage.scale.px(24)) return;
  let text = texts.find((text) => widthOf(stage, text) <= room);
  if (text === undefined) {
    const last = texts.at(-1) ?? "";
    const letters = Math.floor((last.length * room) / widthOf(stage, last)) - 2;
    if (letters < 4) return;
    text = `${last.slice(0, letters)}…`;
  }
  const { pen, ratio } = stage;
  const y = Math.round(band.top + band.height / 2 + ratio / 2);
  const { ink, halo }: Lettering =
    typeof colour === "string" ? { ink: colour } : colour(from, from + Math.min(room, widthOf(stage, text)));
  if (halo) {
    [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [halo, 4 * ratio, "round"];
    pen.strokeText(text, from, y, room);
  }
  pen.fillStyle = ink;
  pen.fillText(text, from, y, room);
}

/** Paints each tile within its own pixels, so that a slice that several tiles have comes out as one. */
export function eachClipped<T>({ pen, height }: Stage, tiles: Placed<T>[], paint: (placed: Placed<T>) => void) {
  for (const placed of tiles) {
    pen.save();
    pen.beginPath();
    pen.rect(placed.left, 0, placed.right - placed.left, height);
    pen.clip();
    paint(placed);
    pen.restore();
  }
}

/** Strokes the pen's path on a halo, so that it shows on any colour. */
export function strokeOnHalo({ pen, ratio, colours }: Stage, width: number, colour: string) {
  pen.lineJoin = "round";
  for (const [style, extra] of [[colours.background, 2] as const, [colour, 0] as const]) {
    [pen.strokeStyle, pen.lineWidth] = [style, Math.round((width + extra) * ratio)];
    pen.stroke();
  }
}

/** Adds an arrow's head at a point to the pen's path. */
export function arrowHead({ pen, ratio }: Stage, x: number, y: number, angle: number, size: number) {
  const barb = (turn: number) => [x - size * ratio * Math.cos(angle + turn), y - size * ratio * Math.sin(angle + turn)] as const;
  pen.moveTo(...barb(0.45));
  pen.lineTo(x, y);
  pen.lineTo(...barb(-0.45));
}
