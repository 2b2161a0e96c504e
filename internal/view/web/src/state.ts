// The view's state. Each is a signal that the URL's fragment mirrors. Times are seconds from the run's start.
import { type Codec, field, flag, list, numbers, oneOf, text } from "./fragment";
import { isSaved } from "./source";

export interface TimeRange {
  from: number;
  to: number;
}

/** What tells a row of the blame table from the others. */
export interface RowKey {
  kind: string;
  function: string;
  module: string;
}

/** A row of the blame table, or a cause. */
export interface Choice extends RowKey {
  /** A cause's name. Its function is empty if it is a whole command. */
  cause?: string;
  /** The part of the run whose report has that cause, unless that is the whole. */
  within?: TimeRange;
}

/** A wait, by its thread's place in the trace and an instant within it. */
export interface WaitKey {
  thread: number;
  time: number;
}

const bounds = numbers("from", "to");
const timeRange: Codec<TimeRange> = {
  write: bounds.write,
  read(value) {
    const range = bounds.read(value);
    return range && range.from < range.to && range.to > 0 ? { from: Math.max(0, range.from), to: range.to } : undefined;
  },
};

const choice: Codec<Choice> = {
  write: ({ kind, function: name, module, cause, within }) =>
    list.write([kind, name, module, cause ?? [], within ? timeRange.write(within) : []].flat()),
  read(value) {
    const [kind, name = "", module = "", cause, within] = list.read(value) ?? [];
    return kind && (name || cause) ? { kind, function: name, module, cause, within: timeRange.read(within ?? "") } : undefined;
  },
};

/** The part of the run that the timeline shows, or null for all. */
export const visible = field<TimeRange | null>("view", null, timeRange, "adjustment");
/** The part of the run that the tables cover, or null for all. Setting it recomputes them, so set it when a drag ends. */
export const selected = field<TimeRange | null>("range", null, timeRange, "step");
/** The code whose waits and causes the timeline lights up. */
export const chosenCode = field<Choice | null>("row", null, choice, "step");

export const titleOfChoice = (choice: Choice) => choice.cause ?? choice.function;

/** A cause stays the same one in another part of the run. */
export function isChosen(other: Choice): boolean {
  const chosen = chosenCode.value;
  return (
    chosen?.kind === other.kind &&
    chosen.cause === other.cause &&
    chosen.function === other.function &&
    chosen.module === other.module
  );
}

export function toggleChoice(other: Choice) {
  const { kind, function: name, module, cause, within } = other;
  chosenCode.value = isChosen(other) ? null : { kind, function: name, module, cause, within };
}

/** A range as the routes take it. */
export const rangeParams = ({ from, to }: TimeRange) => ({ from: from.toFixed(9), to: to.toFixed(9) });

/** A choice as the routes take it. A saved page knows only the whole run's causes. */
export function paramsOf({ kind, function: name, module, cause, within }: Choice) {
  return cause === undefined ? { kind, function: name, module } : { kind, cause, ...(within && !isSaved && rangeParams(within)) };
}

export const chosenWait = field<WaitKey | null>("wait", null, numbers("thread", "time"), "step");
/** The panel that is shown, or "" for the first. */
export const tab = field<string>("tab", "", text, "step");
export const search = field<string>("find", "", text, "adjustment");
/** The timeline's rows that the user opened, and with a minus those that they folded. */
export const expanded = field<readonly string[]>("open", [], list, "adjustment");
/** The order of the timeline's rows, or "" for the natural one. */
export const sort = field<string>("sort", "", text, "adjustment");
/** Whether the critical path is drawn over the timeline. */
export const overlay = field<boolean>("path", false, flag, "step");
export const theme = field<"system" | "light" | "dark">("theme", "system", oneOf("system", "light", "dark"), "adjustment");
