// The answers that the timeline's parts share. Each follows the view's state.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { get, isSaved } from "../../source";
import { chosenCode, chosenWait, paramsOf, rangeParams, selected, type WaitKey } from "../../state";
import type { Link, Overview, Wait } from "../explained";
import type { Layout } from "../wire";

export interface Pending<T> {
  value?: T;
  error?: Error;
  loading?: boolean;
}

/** Raising it asks again for whatever failed. */
export const attempt = signal(0);

function follow<T>(ask: (abort: AbortSignal) => Promise<T> | null): ReadonlySignal<Pending<T>> {
  const answer = signal<Pending<T>>({});
  effect(() => {
    attempt.value;
    const request = new AbortController();
    const asked = ask(request.signal);
    answer.value = { loading: asked !== null };
    const settle = (settled: Pending<T>) => {
      if (!request.signal.aborted) answer.value = settled;
    };
    asked?.then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return () => request.abort();
  });
  return answer;
}

export const layout = signal<Layout | undefined>(undefined);
export const layoutError = signal<Error | undefined>(undefined);

async function loadLayout(abort: AbortSignal) {
  for (let pause = 100; ; pause = Math.min(2 * pause, 2000)) {
    const latest = await get<Layout>("layout", {}, abort);
    if (!latest.loading || latest.lanes.length !== layout.peek()?.lanes.length) layout.value = latest;
    if (!latest.loading || isSaved) return;
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

effect(() => {
  attempt.value;
  const request = new AbortController();
  layoutError.value = undefined;
  if (layout.peek()?.loading === false) return undefined;
  loadLayout(request.signal).catch((error) => {
    if (!request.signal.aborted) layoutError.value = error;
  });
  return () => request.abort();
});

let longest: Promise<Wait[]> | undefined;

/** The explained waits of a thread that a saved page holds, in order. */
export async function savedWaits(thread: number): Promise<Wait[]> {
  longest ??= get<Wait[]>("wait/longest");
  return (await longest).filter((wait) => wait.thread === thread).sort((a, b) => a.begin_seconds - b.begin_seconds);
}

async function savedWait({ thread, time }: WaitKey): Promise<Wait> {
  const wait = (await savedWaits(thread)).findLast((wait) => wait.begin_seconds <= time && time < wait.end_seconds);
  if (!wait) throw new Error("This saved page explains only the longest waits. Run `holdup view` on the trace for the rest.");
  return wait;
}

export const explanation = follow<Wait>((abort) => {
  const key = chosenWait.value;
  return key && (isSaved ? savedWait(key) : get("wait", { ...key }, abort));
});

/** The link of the chosen wait's chain that the user has gone to. */
export const followed = signal<Link | undefined>(undefined);
effect(() => {
  explanation.value;
  followed.value = undefined;
});

const verdict = follow<{ lost_seconds: number }>((abort) => get("overview", {}, abort));
export const lostSeconds = computed(() => verdict.value.value?.lost_seconds ?? Infinity);

export const overview = follow<Overview>((abort) => chosenCode.value && get("highlight", paramsOf(chosenCode.value), abort));

/** The chosen code, once its tiles can be had without a long wait. */
export const litRow = computed(() => (overview.value.value ? chosenCode.value : null));

/** Each thread's totals within the selected range. A saved page has only the whole run's, which are in the layout. */
export const rangeTotals = follow<number[][]>((abort) => {
  const range = selected.value;
  return range && !isSaved ? get("totals", rangeParams(range), abort) : null;
});
