// The chosen wait, with the threads that it waited for and an arrow to each.
import { explanation, followed } from "../data/answers";
import type { Link, Wait } from "../explained";
import { middleOfThread, ownRow, visibleRows } from "../rows";
import { clamp } from "../scale";
import { doing } from "../story";
import { spellings } from "./captions";
import { inkOn, pixels } from "./colours";
import { arrowHead, type Band, type Frame, label, strokeOnHalo } from "./frame";

/** How far an arrow swings out, in CSS pixels. */
const BEND = 26;

export function outline(frame: Frame, from: number, to: number, band: Band, colour: string) {
  const left = frame.scale.edge(from);
  frame.pen.beginPath();
  frame.pen.rect(left, band.top, Math.max(frame.scale.px(2), frame.scale.edge(to) - left), band.height);
  strokeOnHalo(frame, 2, colour);
}

/** Pales all but the chosen wait and the followed link's time, in which its thread's open lanes say what it ran. */
function spotlight(frame: Frame, wait: Wait, link: Link) {
  const { pen, scale } = frame;
  const veil = new Path2D();
  veil.rect(0, 0, frame.width, frame.height);
  for (const row of visibleRows.value) {
    const spared = row.thread === link.thread ? link : row.thread === wait.thread && row.kind === "thread" ? wait : undefined;
    if (!spared) continue;
    const left = scale.edge(spared.begin_seconds);
    veil.rect(left, frame.y(row.top), scale.edge(spared.end_seconds) - left, frame.y(row.top + row.height) - frame.y(row.top));
  }
  pen.fillStyle = `${frame.colours.background}b8`;
  pen.fill(veil, "evenodd");
}

/** Fills the followed link with the colour of causes, and names what its thread ran. */
function markRoot(frame: Frame, link: Link, band: Band) {
  const [left, right] = [frame.scale.edge(link.begin_seconds), frame.scale.edge(link.end_seconds)];
  frame.pen.fillStyle = frame.colours.cause;
  frame.pen.fillRect(left, band.top, right - left, band.height);
  const name = doing(link).code?.function;
  if (name) label(frame, spellings({ name }), left, right, band, inkOn(pixels.value.cause));
}

export function paintChain(frame: Frame) {
  const wait = explanation.value.value;
  if (!wait) return;
  const { pen, scale, colours } = frame;
  const bandOf = (thread: number): Band => {
    const height = (ownRow(thread)?.height ?? 6) - 2;
    return { top: frame.y(middleOfThread(thread) - height / 2), height: scale.px(height) };
  };
  if (followed.value) {
    spotlight(frame, wait, followed.value);
    markRoot(frame, followed.value, bandOf(followed.value.thread));
  }
  for (const link of wait.chain) outline(frame, link.begin_seconds, link.end_seconds, bandOf(link.thread), colours.cause);
  outline(frame, wait.begin_seconds, wait.end_seconds, bandOf(wait.thread), colours.ink);
  // Far enough outside that an arrow which is off the screen stays off it, with its bend and its head.
  const x = (time: number) => clamp(scale.x(time), -scale.px(4 * BEND), frame.width + scale.px(4 * BEND));
  wait.chain.forEach((link, i) => {
    const [x0, y0] = [x(link.resumed_seconds), frame.y(middleOfThread(wait.chain[i - 1]?.thread ?? wait.thread))];
    const [x1, y1] = [x(link.end_seconds) + scale.px(2), frame.y(middleOfThread(link.thread))];
    // Near the right edge, as at the end of a run, it swings to the left.
    const right = Math.max(x0, x1);
    const isMirrored = right + scale.px(BEND) > frame.width && right <= frame.width + scale.px(2);
    const bend = isMirrored ? Math.min(x0, x1) - scale.px(BEND) : right + scale.px(BEND);
    pen.beginPath();
    pen.arc(x0, y0, scale.px(1.5), 0, 2 * Math.PI);
    pen.moveTo(x0, y0);
    pen.bezierCurveTo(bend, y0, bend, y1, x1, y1);
    arrowHead(frame, x1, y1, isMirrored ? 0 : Math.PI, 7);
    strokeOnHalo(frame, 2, colours.ink);
  });
}
