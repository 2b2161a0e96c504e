// The panels' own part of the view's state.
import { field, flag, list, numbers, oneOf, text } from "../fragment";
import { isSaved, type Params } from "../source";
import { rangeParams, selected } from "../state";
import type { Measure } from "./wire";

export const measures = {
  lost: { at: 0, title: "Lost time", meaning: "Core time that was idle, by the code that the others were waiting for" },
  caused: { at: 1, title: "Waiting caused", meaning: "All waiting, by the code that it was for, even if it idled no core" },
  waited: { at: 2, title: "Waiting", meaning: "Where the threads waited" },
  cpu: { at: 3, title: "CPU time", meaning: "Where the threads worked" },
} satisfies Record<string, { at: Measure; title: string; meaning: string }>;

export type MeasureName = keyof typeof measures;

export const measure = field<MeasureName>("measure", "lost", oneOf("lost", "caused", "waited", "cpu"), "step");
/** The functions from the flame graph's root to the one that fills its width. */
export const flameZoom = field<readonly string[]>("zoom", [], list, "step");
export const flameSearch = field<string>("frame", "", text, "adjustment");
export const sourceFile = field<string>("file", "", text, "step");
export const sourceLine = field<{ line: number } | null>("line", null, numbers("line"), "adjustment");
/** The square of the communication matrix that is shown, or null for all. */
export const matrixZoom = field<Record<"from" | "to" | "size", number> | null>(
  "pairs",
  null,
  numbers("from", "to", "size"),
  "step",
);
export const matrixByCount = field<boolean>("count", false, flag, "adjustment");
/** What-if's changes, as the command's flags take them. */
export const cuts = field<readonly string[]>("cut", [], list, "adjustment");
export const balanced = field<readonly string[]>("balance", [], list, "adjustment");
export const unlocked = field<readonly string[]>("no-lock", [], list, "adjustment");
export const unspun = field<readonly string[]>("no-spin", [], list, "adjustment");
export const removed = field<readonly string[]>("remove", [], list, "adjustment");
export const idealNetwork = field<boolean>("ideal-network", false, flag, "adjustment");

/** The parameters for the range that the tables cover. A saved page has answers only for the whole run. */
export function covered(): Params {
  const range = selected.value;
  return range && !isSaved ? rangeParams(range) : {};
}
