// What the pointer, the keys and the buttons can do with waits.
import { signal } from "@preact/signals";
import { span } from "../../human";
import { get, isSaved } from "../../source";
import { chosenWait, selected, type TimeRange } from "../../state";
import { explanation, followed, layout, savedWaits } from "../data/answers";
import type { FoundWait, Link, Wait } from "../explained";
import { opening, threadName } from "../names";
import { focus, ownRow, reveal, rows, scrollIntoView, toggle } from "../rows";
import { doing } from "../story";
import { bringIntoView, fit, lengthOf, middleOf, view } from "../viewport";

/** The latest word for a screen reader. */
export const announcement = signal("");
/**
 * How the chosen wait came to be chosen. After a click nothing may move, since the pointer is still there. A step or a
 * followed link brings the wait into view. For one from the URL, only the rows scroll.
 */
export const chosenBy = signal<"click" | "step" | "address">("address");
addEventListener("popstate", () => {
  chosenBy.value = "address";
});

export const extentOf = (item: Wait | Link): TimeRange => ({ from: item.begin_seconds, to: item.end_seconds });

export function choose(thread: number, time: number, by: "click" | "step" = "click") {
  chosenBy.value = by;
  chosenWait.value = { thread, time };
  if (by === "step") focus(reveal(thread));
}

async function find(
  thread: number,
  where: { from: number; to?: number; direction?: "next" | "previous" },
): Promise<number | null> {
  if (!isSaved) return (await get<FoundWait>("wait/find", { thread, ...where })).time_seconds;
  const waits = await savedWaits(thread);
  const wait =
    where.direction === "previous"
      ? waits.findLast((wait) => wait.end_seconds <= where.from)
      : waits.find((wait) => wait.end_seconds > where.from && wait.begin_seconds < (where.to ?? Infinity));
  return wait ? (wait.begin_seconds + wait.end_seconds) / 2 : null;
}

function report(error: Error): null {
  announcement.value = error.message;
  return null;
}

export async function chooseLongest(thread: number, { from, to }: TimeRange) {
  const time = await find(thread, { from: Math.max(0, from), to: Math.max(to, from + 2e-9) }).catch(report);
  if (time !== null) choose(thread, time);
}

let stepping = Promise.resolve();

/** Chooses a thread's next or previous wait: from the chosen one, or else from the view's edge. Quick presses take turns. */
export function step(thread: number, direction: "next" | "previous") {
  stepping = stepping.then(async () => {
    await explained();
    const wait = explanation.value.value;
    const { from, to } = wait?.thread === thread ? extentOf(wait) : { from: view.value.to, to: view.value.from };
    const time = await find(thread, { from: direction === "next" ? to : from, direction }).catch(report);
    if (time === null) announcement.value = `No ${direction} wait on this thread.`;
    else choose(thread, time, "step");
  });
}

function explained(): Promise<void> {
  return new Promise((resolve) => {
    const stop = explanation.subscribe(({ loading }) => {
      if (loading) return;
      queueMicrotask(() => stop());
      resolve();
    });
  });
}

/** Goes to the thread of a link: to its own wait if it had one, and else to the work that is the root cause. */
export function follow(link: Link | undefined) {
  if (!link || !layout.value) return;
  if (link.stalled) {
    choose(link.thread, link.stalled.time_seconds, "step");
    return;
  }
  followed.value = link;
  showRoot(link.thread);
  // A hold may be a sliver of the wait, and of the view.
  if (lengthOf(extentOf(link)) < lengthOf(view.value) / 12) fit(widened(extentOf(link), 3));
  else bringIntoView(extentOf(link));
  const { words, code } = doing(link);
  announcement.value = `${opening(threadName(layout.value, link.thread))} is the root cause. ${words}${code ? ` ${code.function}.` : ""}`;
}

/** Opens a thread's row, so that its stacks say what it ran. */
function showRoot(thread: number) {
  const row = reveal(thread);
  if (row?.open === false) toggle(row.key);
  const stacks = rows.value.find((other) => other.thread === thread && other.kind === "lane");
  if (stacks) scrollIntoView(stacks);
  focus(ownRow(thread));
}

function widened(range: TimeRange, factor: number): TimeRange {
  const half = (factor * lengthOf(range)) / 2;
  return { from: middleOf(range) - half, to: middleOf(range) + half };
}

/** Zooms to the chosen wait with its causes, or else to the selected range. */
export function fitChosen() {
  const wait = explanation.value.value;
  if (wait) fit({ from: Math.min(...[wait, ...wait.chain].map((item) => item.begin_seconds)), to: wait.end_seconds });
  else if (selected.value) fit(selected.value);
}

export function select(range: TimeRange) {
  if (lengthOf(range) < 2e-9) return;
  selected.value = range;
  announcement.value = `Selected ${span(range.from, range.to)}.`;
}
