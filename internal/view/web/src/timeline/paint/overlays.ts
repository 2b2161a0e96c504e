// What is drawn across the rows: messages and the critical path.
import { laneFeed, pathFeed } from "../data/feeds";
import { middleOfThread, ownRow } from "../rows";
import { clamp, Scale } from "../scale";
import { hasHeatMap, type Row } from "../tree";
import { wholeRun } from "../viewport";
import { arrowHead, type Frame } from "./frame";

/** More arrows than this would hide the rows. */
const MOST_ARROWS = 160;

/** Draws the messages of the visible threads, and says whether they were too many for that. */
export function paintMessages(frame: Frame, rows: Row[]): boolean {
  const { pen, scale, cache, layout } = frame;
  const arrows = new Map<string, [sender: number, sent: number, receiver: number, received: number]>();
  let leftOut = 0;
  for (const row of rows) {
    // Under a heat map, arrows would cross it to ranks that have no row, so they wait until a row is opened.
    if (row.kind !== "thread" || (row.open === false && hasHeatMap(layout))) continue;
    const lanes = layout.threads[row.thread ?? -1]?.lanes.filter((lane) => layout.lanes[lane]?.kind === "messages") ?? [];
    for (const { tile } of lanes.flatMap((lane) => cache.cover(laneFeed, lane, scale))) {
      const { sender = [], sent = [], receiver = [], received = [], left_out = 0 } = tile.arrows ?? {};
      leftOut += left_out;
      sender.forEach((from, i) => {
        const [begin = 0, to = 0, end = 0] = [sent[i], receiver[i], received[i]];
        if (end >= scale.range.from && begin <= scale.range.to) arrows.set(`${from} ${begin} ${to}`, [from, begin, to, end]);
      });
    }
  }
  // A few of many would show a pattern that is not there.
  if (arrows.size > MOST_ARROWS || leftOut > 4 * arrows.size) return true;
  pen.beginPath();
  for (const [sender, sent, receiver, received] of arrows.values()) {
    const [x0, y0, x1, y1] = [
      scale.x(sent),
      frame.y(middleOfThread(sender)),
      scale.x(received),
      frame.y(middleOfThread(receiver)),
    ];
    const at = (x: number) => {
      const near = clamp(x, -frame.width, 2 * frame.width);
      return [near, y0 + ((y1 - y0) * (near - x0)) / (x1 - x0)] as const;
    };
    pen.moveTo(...(x1 - x0 < 1 ? ([x0, y0] as const) : at(x0)));
    pen.lineTo(...(x1 - x0 < 1 ? ([x1, y1] as const) : at(x1)));
    arrowHead(frame, x1, y1, Math.atan2(y1 - y0, x1 - x0), 5);
  }
  [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [frame.colours.ink, frame.ratio, frame.lit ? 0.25 : 0.55];
  pen.stroke();
  pen.globalAlpha = 1;
  return leftOut > 0;
}

/** Draws the path, and says whether it changes threads more often than can be shown. */
export function paintPath(frame: Frame): boolean {
  const { pen, scale, cache } = frame;
  // Its first tile takes a walk of the whole run, for which one request is enough.
  if (cache.cover(pathFeed, 0, new Scale(wholeRun.value, 1, 1)).length === 0) return false;
  const tiles = cache.cover(pathFeed, 0, scale);
  const [stays, hops] = [new Path2D(), new Path2D()];
  let last: { x: number; y: number } | undefined;
  for (const { tile, left, right } of tiles) {
    tile.thread.forEach((thread, i) => {
      const [from, to] = [Math.max(left, scale.edge(tile.begin[i] ?? 0)), Math.min(right, scale.edge(tile.end[i] ?? 0))];
      if (to < from) return;
      const y = frame.y(middleOfThread(thread) + (ownRow(thread)?.height ?? 6) / 2 - 3);
      if (last && from - last.x <= 1 && last.y !== y)
        hops.rect(
          from,
          clamp(last.y, -9, frame.height + 9),
          scale.px(1),
          clamp(y, -9, frame.height + 9) - clamp(last.y, -9, frame.height + 9),
        );
      stays.rect(from, y - scale.px(2), to - from, scale.px(4));
      last = { x: to, y };
    });
  }
  const sampled = tiles.some(({ tile }) => tile.sampled);
  [pen.fillStyle, pen.globalAlpha] = [frame.colours.ink, sampled ? 0.12 : 0.7];
  pen.fill(hops);
  // Ink alone is lost on a dark state.
  [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [frame.colours.background, scale.px(2), 1];
  pen.stroke(stays);
  pen.fill(stays);
  return sampled;
}
