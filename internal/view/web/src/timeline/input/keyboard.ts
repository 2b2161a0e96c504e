import { span } from "../../human";
import { overlay, visible } from "../../state";
import { explanation } from "../data/answers";
import { focus, focusedRow, rows, toggle, turnPage, visibleRows } from "../rows";
import { clamp } from "../scale";
import { middleOf, pan, view, zoom } from "../viewport";
import { announcement, extentOf, fitChosen, follow, select, step } from "./actions";
import { pointedTime } from "./pointer";
import { findNext } from "./searching";

export const keys: [keys: string, does: string][] = [
  ["W S", "Zoom in and out; so does the wheel"],
  ["A D", "Move left and right; so does a drag"],
  ["0", "Zoom all the way out"],
  ["F", "Zoom to the chosen wait or the selected range"],
  ["R", "Select the visible range; or drag on the strip or the axis, or with Shift"],
  ["↑ ↓", "On the timeline: go from row to row"],
  ["PgUp PgDn", "On the timeline: scroll by a screen"],
  ["← →", "On the timeline: choose the previous or next wait"],
  ["Enter", "On the timeline: open or fold the row"],
  ["C", "Follow the chosen wait to its cause"],
  ["P", "Show the critical path"],
  ["N", "Go to the next match; with Shift, to the previous"],
];

/** Keys zoom around the pointer, or else the chosen wait, as long as that can be seen. */
export function zoomBy(factor: number) {
  const wait = explanation.value.value;
  const around = pointedTime.value ?? (wait && middleOf(extentOf(wait)));
  zoom(factor, around !== undefined && around >= view.value.from && around <= view.value.to ? around : undefined);
}

const anywhere: Record<string, (event: KeyboardEvent) => void> = {
  w: () => zoomBy(2 / 3),
  s: () => zoomBy(3 / 2),
  a: () => pan(-0.15),
  d: () => pan(0.15),
  0: () => {
    visible.value = null;
  },
  f: fitChosen,
  r: () => select(view.value),
  c: () => follow(explanation.value.value?.chain[0]),
  p: () => {
    overlay.value = !overlay.value;
  },
  n: (event) => findNext(event.shiftKey ? "previous" : "next"),
};

const isPlain = (event: KeyboardEvent) => !event.ctrlKey && !event.metaKey && !event.altKey && !event.defaultPrevented;

/** The keys that work wherever the focus is, but for fields and dialogs. */
export function onPageKey(event: KeyboardEvent) {
  const act = anywhere[event.key.toLowerCase()];
  const typing = event.target instanceof Element && event.target.closest("input:not([type=range]), select, textarea, dialog");
  if (!act || typing || !isPlain(event)) return;
  event.preventDefault();
  const before = view.value;
  act(event);
  if (view.value !== before && "wasd0".includes(event.key)) {
    announcement.value = `Showing ${span(view.value.from, view.value.to)}.`;
  }
}

/** The keys of the rows. */
export function onRowKey(event: KeyboardEvent) {
  const row = focusedRow.value;
  const goTo = (place: number) => focus(row ? rows.value[clamp(place, 0, rows.value.length - 1)] : visibleRows.value[0]);
  const place = row ? rows.value.indexOf(row) : 0;
  const fold = () => row?.open !== undefined && toggle(row.key);
  const sideways = (direction: "next" | "previous") => {
    if (row?.thread !== undefined) step(row.thread, direction);
    else if (row?.open === (direction === "previous")) fold();
  };
  const acts: Record<string, () => void> = {
    ArrowUp: () => goTo(place - 1),
    ArrowDown: () => goTo(place + 1),
    PageUp: () => turnPage(-1),
    PageDown: () => turnPage(1),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
    ArrowLeft: () => sideways("previous"),
    ArrowRight: () => sideways("next"),
    Enter: fold,
    " ": fold,
  };
  const act = acts[event.key];
  if (!act || !isPlain(event)) return;
  event.preventDefault();
  act();
}
