import { useComputed } from "@preact/signals";
import { LeftOut } from "../source";
import { chosenCode, titleOfChoice } from "../state";
import { attempt, layout, layoutError, overview, rangeTotals } from "./data/answers";
import { painted } from "./paint/timeline";

function Failure({ error }: { error: Error }) {
  return (
    <span role="alert">
      {error.message}{" "}
      <button type="button" onClick={() => attempt.value++}>
        Try again
      </button>
    </span>
  );
}

/** What stands in place of the rows. */
export function Blank() {
  if (layout.value?.threads.length) return null;
  const text = layout.value ? "This trace has no threads, so there is nothing to draw." : "Reading the trace…";
  return <p class="timeline-blank">{layoutError.value ? <Failure error={layoutError.value} /> : text}</p>;
}

const chosenTitle = () => chosenCode.value && titleOfChoice(chosenCode.value);

function caveats(): string {
  const { leftOut, tooManyMessages, pathIsSampled } = painted.value ?? {};
  const { value: row, error } = overview.value;
  const isNowhere = row && row.wait_seconds === 0 && row.culprit === null;
  return [
    error instanceof LeftOut && "This saved page lights up only the leading causes and rows",
    isNowhere && `No recorded event is charged to ${chosenTitle()} in this way`,
    leftOut && "This saved page has no finer detail",
    pathIsSampled && "Zoom in for every step of the path",
    tooManyMessages && "Zoom in for all arrows",
    ...(layout.value?.warnings ?? []),
  ]
    .filter(Boolean)
    .join(" · ");
}

function activity(): string {
  if (overview.value.loading) return `Finding the waits for ${chosenTitle()}…`;
  if (layout.value?.loading) return "Reading stacks and regions…";
  return painted.value?.loading ? "Loading…" : "";
}

function failure(): Error | undefined {
  const errors = [layout.value && layoutError.value, painted.value?.error, overview.value.error, rangeTotals.value.error];
  return errors.find((error) => error && !(error instanceof LeftOut));
}

/** What the picture lacks, and why. */
export function Notices() {
  const [error, doing, lacking] = [useComputed(failure).value, useComputed(activity).value, useComputed(caveats).value];
  return (
    <div class="timeline-notices">
      {error && <Failure error={error} />}
      {doing && <span class="lingering">{doing}</span>}
      {lacking && <span role="status">{lacking}</span>}
    </div>
  );
}
