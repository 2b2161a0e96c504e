// The seconds that each row spent in each state, which the rows are labelled and sorted by.
import type { Layout } from "./wire";

export type Totals = Record<"threads" | "processes" | "hosts", number[][]>;

function sum(all: number[][]): number[] {
  return all.reduce<number[]>((sums, totals) => totals.map((seconds, state) => seconds + (sums[state] ?? 0)), []);
}

/** They are the whole run's, unless each thread's are given for a range. Like a summary, a process leaves out its background threads. */
export function totalsOf(layout: Layout, ofRange?: number[][]): Totals {
  const threads = ofRange ?? layout.threads.map(({ totals }) => totals);
  const processes = layout.processes.map((process) => {
    const front = process.threads.filter((id) => !layout.threads[id]?.background);
    return sum((front.length ? front : process.threads).map((id) => threads[id] ?? []));
  });
  return { threads, processes, hosts: layout.hosts.map((host) => sum(host.processes.map((id) => processes[id] ?? []))) };
}
