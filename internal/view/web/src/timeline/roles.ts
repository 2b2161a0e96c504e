// Which threads and processes deserve a row of their own at first.
import { isIdle, lived, ran, waited } from "./names";
import type { Layout } from "./wire";

/** The threads of a process that are not folded away. If all are idle, its first one stands for it. */
export function frontOf({ processes, threads }: Layout, process: number): number[] {
  const all = processes[process]?.threads ?? [];
  const front = all.filter((id) => !isIdle(threads[id]));
  return front.length > 0 ? front : all.slice(0, 1);
}

const minorByLayout = new WeakMap<Layout, ReadonlySet<number>>();

/**
 * The processes that did under 2% of the busiest one's work, and did not spend the run waiting for others either: a shell
 * between its fork and its exec, or a database's housekeeping. A rank never is one.
 */
export function minorProcesses(layout: Layout): ReadonlySet<number> {
  const known = minorByLayout.get(layout);
  if (known) return known;
  const most = layout.processes.reduce((most, { totals }) => Math.max(most, ran(totals)), 0);
  const minor = new Set<number>();
  layout.processes.forEach(({ rank, totals }, id) => {
    const waitsMuch = waited(totals) > Math.max(lived(totals) / 2, layout.seconds / 10);
    if (rank === undefined && ran(totals) < most / 50 && !waitsMuch) minor.add(id);
  });
  if (minor.size < 2) minor.clear();
  minorByLayout.set(layout, minor);
  return minor;
}
