// The timeline's rows, from the layout and what is folded.
import { count, plural } from "../human";
import { isIdle, laneName, lived, processName, processNoun, ran, waited } from "./names";
import { frontOf, minorProcesses } from "./roles";
import { clamp } from "./scale";
import type { Totals } from "./totals";
import type { Lane, Layout, Process, Thread } from "./wire";

export const SLICE_HEIGHT = 15;
const ROW_HEIGHT = 20;
const TALLEST_ROW = 34;
/** More processes than this are shown as a heat map. */
const MOST_LISTED = 32;
/** A lone process with no more threads than this needs no row of its own. */
const MOST_UNSUMMED = 12;
const FEW_THREADS = 64;
const ROOM_UNDER_MAP = 6 * ROW_HEIGHT;

export interface Row {
  key: string;
  /** A fold has no picture. A summary is a host's or a process's. */
  kind: "heat" | "fold" | "summary" | "thread" | "lane";
  title: string;
  note?: string;
  indent: number;
  top: number;
  height: number;
  /** Undefined if there is nothing to open. */
  open?: boolean;
  lane?: number;
  thread?: number;
  process?: number;
  totals?: number[];
}

export interface Choices {
  /** The keys of the rows that the user opened, those with a minus for folded ones, and those of picked processes. */
  toggled: ReadonlySet<string>;
  /** Threads whose processes are listed under the heat map in any case. */
  involved: number[];
  sort: string;
  /** The height that can be seen at once. */
  room: number;
  totals: Totals;
}

export const pickKey = (process: number) => `pick${process}`;
/** The fold of a process's idle threads, or that of all processes'. */
export const idleKey = (process?: number) => `idle${process ?? ""}`;
/** The fold of a host's minor processes. */
export const minorKey = (host: number) => `minor${host}`;
export const hasHeatMap = (layout: Layout) => layout.processes.length > MOST_LISTED;

export function sorted(ids: Iterable<number>, all: number[][], sort: string): number[] {
  const measure = { waiting: waited, working: ran }[sort];
  const list = [...ids];
  return measure ? list.sort((a, b) => measure(all[b] ?? []) - measure(all[a] ?? [])) : list;
}

/** Ranks start in any order. */
export function byRank(ids: Iterable<number>, all: Process[]): number[] {
  return [...ids].sort((a, b) => (all[a]?.rank ?? Infinity) - (all[b]?.rank ?? Infinity) || a - b);
}

function heightOf(lane: Lane): number {
  if (lane.kind === "counter" || lane.kind === "heap") return 36;
  return lane.kind === "marks" ? 18 : Math.max(1, lane.depth ?? 1) * SLICE_HEIGHT + 3;
}

const works = (thread: Thread) => !isIdle(thread) && ran(thread.totals) > lived(thread.totals) / 20;

type Draft = Omit<Row, "top" | "height" | "open"> & { height?: number };

type Naming = Pick<Row, "title" | "note">;

class Builder {
  rows: Row[] = [];
  /** Threads that do some work get taller rows, if they are few. */
  private workerHeight: number;

  constructor(
    private layout: Layout,
    private choices: Choices,
    /** The threads that start out with their lanes shown. */
    private detailed: ReadonlySet<number>,
  ) {
    const share = Math.floor((0.7 * choices.room) / layout.threads.filter(works).length);
    this.workerHeight = clamp(share || 0, ROW_HEIGHT, TALLEST_ROW);
  }

  /** Adds a row, and says whether it is open. */
  private add(draft: Draft, startsOpen?: boolean): boolean {
    const { toggled } = this.choices;
    const open = startsOpen === undefined ? undefined : toggled.has(draft.key) || (startsOpen && !toggled.has(`-${draft.key}`));
    this.rows.push({ height: ROW_HEIGHT, top: 0, ...draft, open });
    return open === true;
  }

  /** The lanes of an owner that need rows of their own. */
  private lanesOf({ lanes }: { lanes: number[] }): number[] {
    return lanes.slice(1).filter((id) => this.layout.lanes[id]?.kind !== "messages");
  }

  private lanes(ids: number[], indent: number, owner: Pick<Row, "thread" | "process">) {
    for (const id of ids) {
      const lane = this.layout.lanes[id];
      if (!lane) continue;
      const note = lane.cut ? "deeper left out" : undefined;
      this.add({ key: `l${id}`, kind: "lane", title: laneName(lane), note, indent, height: heightOf(lane), lane: id, ...owner });
    }
  }

  private thread(id: number, indent: number, named: Naming, hasMore = false): boolean {
    const thread = this.layout.threads[id];
    if (!thread) return false;
    const { process, name, background } = thread;
    const totals = this.choices.totals.threads[id];
    const own = name === this.layout.processes[process]?.name.slice(0, name.length) ? undefined : name;
    const lanes = this.lanesOf(thread);
    const draft = { key: `t${id}`, note: own ?? (background ? "idle" : undefined), ...named };
    const height = works(thread) ? this.workerHeight : ROW_HEIGHT;
    const startsOpen = lanes.length > 0 || hasMore ? this.detailed.has(id) : undefined;
    const open = this.add(
      { ...draft, kind: "thread", indent, height, lane: thread.lanes[0], thread: id, process, totals },
      startsOpen,
    );
    if (open) this.lanes(lanes, indent + 1, { thread: id, process });
    return open;
  }

  private streamName(id: number): Naming | undefined {
    const thread = this.layout.threads[id];
    return thread?.stream ? { title: thread.name, note: undefined } : undefined;
  }

  /** Lists threads. Those that had next to no work go last, and behind a fold if they are several. */
  private threads(ids: number[], indent: number, foldKey: string, named: (thread: number) => Naming) {
    const idle = ids.filter((thread) => isIdle(this.layout.threads[thread]));
    for (const thread of ids.filter((thread) => !isIdle(this.layout.threads[thread]))) this.thread(thread, indent, named(thread));
    const isFolded = idle.length > 1;
    const fold = { key: foldKey, title: plural(idle.length, "idle thread"), indent };
    if (isFolded && !this.add({ ...fold, kind: "fold" }, false)) return;
    for (const thread of idle) this.thread(thread, indent + Number(isFolded), named(thread));
  }

  /** A process with one thread that matters is shown as that thread. */
  private process(id: number, indent: number, startsOpen: boolean, note?: string) {
    const { layout } = this;
    const process = layout.processes[id];
    if (!process) return;
    const numbers = new Map(process.threads.map((thread, i) => [thread, i + 1]));
    const ordered = sorted(process.threads, this.choices.totals.threads, this.choices.sort);
    const front = frontOf(layout, id);
    const list = (threads: number[], indent: number) => {
      this.threads(threads, indent, idleKey(id), (thread) => ({
        title: `thread ${numbers.get(thread)}`,
        ...this.streamName(thread),
      }));
      this.lanes(this.lanesOf(process), indent, { process: id });
    };
    const named = { title: processName(process), note };
    if (layout.processes.length === 1 && front.length <= MOST_UNSUMMED) {
      list(ordered, indent);
    } else if (front.length === 1 && layout.processes.length > 1) {
      const others = ordered.filter((thread) => thread !== front[0]);
      if (this.thread(front[0] ?? 0, indent, named, others.length + this.lanesOf(process).length > 0)) list(others, indent + 1);
    } else {
      const draft = {
        key: `p${id}`,
        ...named,
        indent,
        lane: process.lanes[0],
        process: id,
        totals: this.choices.totals.processes[id],
      };
      if (this.add({ ...draft, kind: "summary" }, startsOpen)) list(ordered, indent + 1);
    }
  }

  /** Sorted threads are one list, whatever their processes. The lanes of processes follow it. */
  private allThreads(indent: number) {
    const { threads, processes } = this.layout;
    const numbers = new Map(processes.flatMap((process) => process.threads.map((thread, i) => [thread, i + 1] as const)));
    this.threads(sorted(threads.keys(), this.choices.totals.threads, this.choices.sort), indent, idleKey(), (id) => {
      const process = processes[threads[id]?.process ?? 0];
      return {
        title: process ? processName(process) : "",
        note: process?.threads.length === 1 ? undefined : (this.streamName(id)?.title ?? `thread ${numbers.get(id)}`),
      };
    });
    processes.forEach((process, id) => {
      const lanes = this.lanesOf(process);
      const fold = { key: `p${id}`, title: processName(process), note: "values", indent };
      if (lanes.length > 0 && this.add({ ...fold, kind: "fold" }, false)) this.lanes(lanes, indent + 1, { process: id });
    });
  }

  private hosts(indent: number, startOpen: boolean) {
    const { hosts, processes, threads } = this.layout;
    if (this.choices.sort && processes.length > 1) return this.allThreads(indent);
    const fewThreads = processes.length <= 2 || threads.filter((thread) => !thread.background).length <= FEW_THREADS;
    hosts.forEach((host, id) => {
      const several = Number(hosts.length > 1);
      const draft = { key: `h${id}`, title: host.name, indent, lane: host.lanes[0], totals: this.choices.totals.hosts[id] };
      if (several && !this.add({ ...draft, kind: "summary" }, startOpen)) return;
      this.lanes(this.lanesOf(host), indent + several, {});
      const all = byRank(host.processes, processes);
      const minor = all.filter((process) => minorProcesses(this.layout).has(process));
      for (const process of all)
        if (!minorProcesses(this.layout).has(process)) this.process(process, indent + several, fewThreads);
      const title = `${count(minor.length)} minor ${minor.length === 1 ? "process" : "processes"}`;
      if (minor.length > 0 && this.add({ key: minorKey(id), kind: "fold", title, indent: indent + several }, false)) {
        for (const process of minor) this.process(process, indent + several + 1, fewThreads);
      }
    });
  }

  /** Under the map are the two ranks that differ most, and those that the user picked or was led to. */
  private heatMap() {
    const { processes, threads } = this.layout;
    const { toggled, involved, room } = this.choices;
    const all = `${count(processes.length)} ${processNoun(this.layout)}`;
    // Its height does not depend on the rows below it, so that none of them moves when a chosen wait adds more.
    this.add({
      key: "heat",
      kind: "heat",
      title: all,
      indent: 0,
      height: Math.round(Math.max(room * 0.45, room - ROOM_UNDER_MAP)),
    });
    const listed = toggled.has("all");
    const notes = new Map<number, string | undefined>();
    for (const [sort, note] of Object.entries({ working: "busiest", waiting: "waits most" })) {
      notes.set(sorted(processes.keys(), this.choices.totals.processes, sort)[0] ?? 0, note);
    }
    const picked = [...processes.keys()].filter((id) => toggled.has(pickKey(id)));
    for (const id of [...picked, ...involved.map((thread) => threads[thread]?.process ?? 0)]) notes.set(id, notes.get(id));
    for (const [id, note] of listed ? [] : notes) this.process(id, 0, true, note);
    if (this.add({ key: "all", kind: "fold", title: `List all ${all}`, indent: 0 }, false)) this.hosts(1, true);
  }

  build(): Row[] {
    if (hasHeatMap(this.layout)) this.heatMap();
    else this.hosts(0, true);
    return this.rows;
  }
}

export const heightOfAll = (rows: Row[]) => rows.reduce((sum, row) => sum + row.height, 0);

/** The busiest threads start out open, as far as that pushes no thread off the screen. */
function detailedThreads(layout: Layout, choices: Choices): Set<number> {
  const detailed = new Set<number>();
  const { threads } = layout;
  if (threads.length > FEW_THREADS || hasHeatMap(layout)) return detailed;
  for (const id of sorted(
    threads.keys(),
    threads.map(({ totals }) => totals),
    "working",
  )) {
    // A stream's own row names its operations already.
    if (!threads[id] || threads[id].stream || !works(threads[id])) continue;
    const rows = new Builder(layout, choices, detailed.add(id)).build();
    const last = rows.findLastIndex((row) => row.kind === "thread" && !isIdle(threads[row.thread ?? -1]));
    if (heightOfAll(rows.slice(0, last + 1)) > choices.room - 2 * ROW_HEIGHT) detailed.delete(id);
  }
  return detailed;
}

export function rowsOf(layout: Layout, choices: Choices): Row[] {
  const rows = new Builder(layout, choices, detailedThreads(layout, { ...choices, toggled: new Set() })).build();
  let top = 0;
  for (const row of rows) [row.top, top] = [top, top + row.height];
  return rows;
}
