// Going from one match of the search text to the next: first through the rows that have it in their names, and then
// through its occurrences in time.
import { computed, effect, signal } from "@preact/signals";
import { seconds } from "../../human";
import { get, isSaved } from "../../source";
import { search } from "../../state";
import { layout } from "../data/answers";
import { instant, laneName, processName } from "../names";
import { occurrence } from "../paint/timeline";
import { focus, reveal, revealLane, scrollToDepth } from "../rows";
import { bringIntoView, view, wholeRun } from "../viewport";
import type { Counted, Found, Layout, Matches, Occurrence } from "../wire";
import { announcement } from "./actions";

type Direction = "next" | "previous";

export const searchError = signal<Error | undefined>(undefined);
/** The place of the match that was last gone to, from 0, among the named rows and then the occurrences. */
export const matchNumber = signal<number | undefined>(undefined);

effect(() => {
  search.value;
  [occurrence.value, searchError.value, matchNumber.value] = [undefined, undefined, undefined];
});

/** A thread's row, or one of the lanes below it. */
interface NamedRow {
  name: string;
  thread: number;
  lane?: number;
}

function rowsNamed({ hosts, processes, threads, lanes }: Layout, text: string): NamedRow[] {
  // "thread 1" means that thread, and not also threads 10 to 19.
  const isWholeNumber = /\s\d+$/.test(text);
  const matches = (name: string) => `${name.toLowerCase()} `.includes(isWholeNumber ? `${text} ` : text);
  return processes.flatMap((process) => {
    const host = hosts.length > 1 && hosts[process.host];
    const ofProcess =
      processes.length > 1 ? [processName(process), host && processes[host.processes[0] ?? 0] === process ? host.name : ""] : [];
    return process.threads.flatMap((thread, i) => {
      const { name = "", lanes: own = [], stream } = threads[thread] ?? {};
      const ownName = process.name.startsWith(name) ? "" : name;
      const found = [...(i === 0 ? ofProcess : []), stream ? "" : `thread ${i + 1}`, ownName].find(matches);
      const namedLanes = [...own, ...(i === 0 ? process.lanes : [])].flatMap((id) => {
        const lane = lanes[id];
        return lane?.name && lane.kind !== "stacks" && lane.kind !== "messages" && matches(lane.name)
          ? { name: laneName(lane), thread, lane: id }
          : [];
      });
      return [...(found ? [{ name: found, thread }] : []), ...namedLanes];
    });
  });
}

export const namedRows = computed(() => {
  const text = search.value.trim().toLowerCase();
  return text && layout.value ? rowsNamed(layout.value, text) : [];
});

let turn = Promise.resolve();

/** It goes round at the ends. Quick presses take turns. */
export function findNext(direction: Direction) {
  turn = turn
    .then(() => goToMatch(search.value.trim(), direction))
    .catch((error) => {
      searchError.value = error;
    });
}

async function goToMatch(text: string, direction: Direction) {
  if (!text) return;
  const [named, at, by] = [namedRows.value.length, matchNumber.value, direction === "next" ? 1 : -1];
  const isOnRow = at !== undefined && at < named;
  const nextRow = isOnRow ? at + by : at === undefined && by > 0 ? 0 : -1;
  if (nextRow >= 0 && nextRow < named) return goToRow(nextRow);
  let step = isSaved ? undefined : await stepOn(text, direction, isOnRow);
  if (!step && named === 0 && !isSaved) step = await stepOn(text, direction, true);
  if (text !== search.value.trim()) return;
  if (step) goToOccurrence(step);
  else if (named > 0) goToRow(by > 0 ? 0 : named - 1);
  else announcement.value = "Nothing matches.";
}

interface Step {
  found: Occurrence;
  /** How many occurrences come before it. */
  before: number;
}

/** Finds the occurrence after the last one if that is in view, or else the first from the view's edge, or from the run's. */
async function stepOn(text: string, direction: Direction, fromRunsEdge: boolean): Promise<Step | undefined> {
  const [last, at] = [occurrence.value, matchNumber.value ?? 0];
  const continues = !fromRunsEdge && last && last.end >= view.value.from && last.begin <= view.value.to;
  const range = fromRunsEdge ? wholeRun.value : view.value;
  const edge = direction === "next" ? { from: range.from, lane: -1 } : { from: range.to };
  const placeOf = ({ begin, lane, depth }: Occurrence) => ({ from: begin, lane, depth });
  const found = (await get<Found>("occurrence", { text, direction, ...(continues ? placeOf(last) : edge) })).occurrence;
  if (!found) return undefined;
  if (continues) return { found, before: at - namedRows.value.length + (direction === "next" ? 1 : -1) };
  // Counting reads every earlier match, which the last one of a large trace is not worth.
  if (fromRunsEdge && direction === "previous")
    return { found, before: (await get<Matches>("search", { text })).occurrences - 1 };
  return { found, before: (await get<Counted>("occurrence/count", { text, ...placeOf(found) })).before };
}

function goToRow(place: number) {
  const row = namedRows.value[place];
  if (!row) return;
  [matchNumber.value, occurrence.value] = [place, undefined];
  focus(row.lane === undefined ? reveal(row.thread) : revealLane(row.lane));
  announcement.value = `The row of ${row.name}.`;
}

function goToOccurrence({ found, before }: Step) {
  [matchNumber.value, occurrence.value] = [namedRows.value.length + before, found];
  const row = revealLane(found.lane);
  focus(row);
  if (row?.kind === "lane") scrollToDepth(row, found.depth);
  bringIntoView({ from: found.begin, to: found.end });
  const length = found.end - found.begin;
  announcement.value = `${found.name}, ${seconds(length)} from ${instant(found.begin, length / 10 || 1e-6)}.`;
}
