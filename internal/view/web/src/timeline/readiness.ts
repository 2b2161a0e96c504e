// Word of when the timeline is completely drawn, for assistive tools, tests and the benchmark.
import { computed, effect } from "@preact/signals";
import { bytes, figureIn, percent, quantity, seconds, span } from "../human";
import { explanation, layout, layoutError, overview, rangeTotals } from "./data/answers";
import { paintedStrip } from "./paint/strip";
import { painted, repaints } from "./paint/timeline";
import { goTo, view, wholeRun } from "./viewport";

/** Lanes that the server is still reading do not count: the picture is complete for those that it has listed. */
export const isBusy = computed(() => {
  if (layoutError.value) return false;
  const { frame, loading } = painted.value ?? {};
  const isCurrent = frame !== undefined && frame.layout === layout.value && frame.scale.range === view.value;
  return (
    !isCurrent ||
    [loading, paintedStrip.value?.loading, overview.value.loading, explanation.value.loading, rangeTotals.value.loading].some(
      Boolean,
    )
  );
});

/** Resolves after the first frame from now on that lacks nothing. */
function settled(): Promise<void> {
  const before = painted.value;
  repaints.value++;
  return new Promise((resolve) => {
    const stop = effect(() => {
      if (isBusy.value || (painted.value === before && !layoutError.value)) return;
      setTimeout(() => resolve(stop()));
    });
  });
}

const hooks = {
  settled,
  show(from: number, to: number) {
    goTo({ from, to });
    return settled();
  },
  get length() {
    return wholeRun.value.to;
  },
  /** Whether every lane is listed. */
  get complete() {
    return layout.value?.loading === false;
  },
};

Object.assign(window, { holdupTimeline: hooks, holdupFigures: { bytes, figureIn, percent, quantity, seconds, span } });
