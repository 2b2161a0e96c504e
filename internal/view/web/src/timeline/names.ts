// What things are called on the timeline.
import { seconds } from "../human";
import type { Family } from "../theme";
import { type Lane, type Layout, type Process, STATES, type Thread } from "./wire";

type State = (typeof STATES)[number];

/** Each state's colour and its name in a legend, in the order of STATES. */
export const states = Object.values({
  work: { family: "work", name: "working" },
  "off-cpu": { family: "offCPU", name: "off-cpu" },
  waste: { family: "wasted", name: "wasted CPU" },
  lock: { family: "lock", name: "lock" },
  barrier: { family: "barrier", name: "barrier, collective" },
  message: { family: "message", name: "in MPI" },
  wait: { family: "signal", name: "other wait" },
  gpu: { family: "gpu", name: "waiting for the GPU" },
  spin: { family: "wasted", name: "spinning" },
  blocked: { family: "blocked", name: "blocked" },
  idle: { family: "idle", name: "idle" },
  unrecorded: { family: "unrecorded", name: "unrecorded" },
} satisfies Record<State, { family: Family; name: string }>);

export const WORK = 0;
export const OFF_CPU = 1;
export const WASTE = 2;
export const GPU_WAIT = STATES.indexOf("gpu");
export const UNRECORDED = states.length - 1;

/** The seconds of some totals that were spent waiting for another thread. */
export const waited = (totals: number[]) =>
  totals.slice(STATES.indexOf("lock"), STATES.indexOf("blocked")).reduce((sum, part) => sum + part, 0);
/** Those in which it ran. */
export const ran = (totals: number[]) => (totals[WORK] ?? 0) + (totals[WASTE] ?? 0);
export const lived = (totals: number[]) => totals.reduce((sum, part) => sum + part, 0);

export const processName = (process: Process) =>
  process.rank == null ? `${process.name} ${process.pid}` : `rank ${process.rank}`;
export const processNoun = (layout: Layout) => (layout.processes.some((process) => process.rank != null) ? "ranks" : "processes");

/** A thread's name in a sentence. */
export function threadName(layout: Layout, id: number): string {
  const process = layout.processes[layout.threads[id]?.process ?? -1];
  if (!process) return "an unknown thread";
  const { stream, name } = layout.threads[id] ?? {};
  if (stream) return layout.processes.length === 1 ? `${name}` : `${name} of ${processName(process)}`;
  const number = process.threads.indexOf(id) + 1;
  if (layout.processes.length === 1) return `thread ${number}`;
  const alone = process.threads.every((other) => other === id || layout.threads[other]?.background);
  return alone ? processName(process) : `thread ${number} of ${processName(process)}`;
}

/** It had next to no work, so the timeline folds it away. */
export const isIdle = (thread?: Thread) => thread?.background === true && !thread.stream;

const waitNames = new Map(Object.entries({ pool: "no parallel work", launch: "nothing queued" }));

/** A wait's label, for those who do not know the format's words. */
export const waitName = (name: string) => waitNames.get(name) ?? name;

export const laneName = (lane: Lane) => lane.name || (lane.kind === "virtual" ? "virtual threads" : lane.kind);

/** An instant, with the digits that tell it from one that is `resolution` away. */
export function instant(time: number, resolution: number): string {
  if (time < 100 * resolution) return seconds(time);
  const [unit, size] = time >= 1 ? ["s", 1] : time >= 1e-3 ? ["ms", 1e-3] : ["µs", 1e-6];
  return `${(time / size).toFixed(Math.max(0, Math.ceil(-Math.log10(Math.max(resolution, 1e-9) / size))))} ${unit}`;
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** A thread's or process's name at the start of a sentence. A program's own name keeps its case. */
export const opening = (name: string) => (/^(thread|rank|an) /.test(name) ? capitalized(name) : name);
