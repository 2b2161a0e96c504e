import { untracked, useComputed, useSignalEffect } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { seconds } from "../human";
import { chosenWait } from "../state";
import { explanation, layout, overview } from "./data/answers";
import { Gutter, rowID } from "./gutter";
import { announcement, chosenBy, extentOf } from "./input/actions";
import { onPageKey, onRowKey } from "./input/keyboard";
import { axisGestures, rowGestures, tooltip } from "./input/pointer";
import { Legend } from "./legend";
import { Blank, Notices } from "./notices";
import { paintAxis, paintTimeline } from "./paint/timeline";
import { Plot } from "./plot";
import { isBusy } from "./readiness";
import {
  chainThreads,
  focusedRow,
  focusKey,
  fullHeight,
  isAsLinked,
  ownRow,
  reveal,
  room,
  scrollIntoView,
  scrollTo,
  scrollTop,
  visibleRows,
} from "./rows";
import { tell } from "./story";
import { Toolbar } from "./toolbar";
import { Tooltip } from "./tooltip";
import { bringIntoView, lengthOf, view } from "./viewport";

const isLaidOut = () => layout.value !== undefined && room.value > 0;

/** Brings into view what the user has chosen, also when that comes from a link. */
function useChoices() {
  const ready = useComputed(isLaidOut);
  useSignalEffect(() => {
    const culprit = overview.value.value?.culprit;
    if (!ready.value || culprit == null) return;
    untracked(() => {
      const row = !chosenWait.value && !isAsLinked() && ownRow(culprit);
      if (row) scrollIntoView(row);
    });
  });
  useSignalEffect(() => {
    const wait = explanation.value.value;
    if (!ready.value || !wait) return;
    untracked(() => {
      if (layout.value) announcement.value = tell(layout.value, wait);
      if (chosenBy.value === "click" || (chosenBy.value === "address" && isAsLinked())) return;
      // The wait's own row goes last, and so wins if they do not all fit.
      for (const thread of chainThreads.value.toReversed()) {
        const row = reveal(thread);
        if (row) scrollIntoView(row);
      }
      if (chosenBy.value === "step") bringIntoView(extentOf(wait));
    });
  });
}

function Rows() {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      room.value = Math.floor(entry?.contentRect.height ?? 0);
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  const [scrolled, height] = [scrollTop.value, fullHeight.value];
  useLayoutEffect(() => {
    if (element.current && Math.abs(element.current.scrollTop - scrolled) >= 1) element.current.scrollTop = scrolled;
  }, [scrolled, height, room.value]);
  return (
    <div
      ref={element}
      class="timeline-rows"
      role="tree"
      tabIndex={0}
      aria-label="Threads over time. Up and down go from row to row, left and right from wait to wait, and C follows a wait to its cause."
      aria-busy={isBusy}
      aria-activedescendant={focusedRow.value && rowID(focusedRow.value)}
      style={{ "--room": `${room.value}px` }}
      onKeyDown={onRowKey}
      onFocus={() => {
        focusKey.value ??= visibleRows.value[0]?.key ?? null;
      }}
      onScroll={(event) => {
        if (Math.abs(event.currentTarget.scrollTop - scrollTop.value) >= 1) scrollTo(event.currentTarget.scrollTop);
      }}
    >
      <Gutter height={height} />
      <Plot
        class={`rows-plot ${useComputed(() => tooltip.value?.hint?.startsWith("Click")).value ? "clickable" : ""}`}
        paint={paintTimeline}
        gestures={rowGestures}
      />
    </div>
  );
}

export function Timeline() {
  useChoices();
  useEffect(() => {
    addEventListener("keydown", onPageKey);
    return () => removeEventListener("keydown", onPageKey);
  }, []);
  return (
    <div class="timeline">
      <Toolbar />
      <div class="timeline-axis">
        <div class="corner muted">
          <span>{useComputed(() => (layout.value ? `${seconds(lengthOf(view.value))} shown` : ""))}</span>
          <span title="The share of its time that it waited for others, within the selected range if there is one">waits</span>
        </div>
        <Plot class="axis-plot" paint={paintAxis} gestures={axisGestures} />
      </div>
      <Rows />
      <Legend />
      <Blank />
      <Notices />
      <Tooltip />
      <p class="timeline-live" aria-live="polite">
        {announcement}
      </p>
    </div>
  );
}
