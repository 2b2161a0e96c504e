import { useAnswer } from "../answer";
import { seconds } from "../human";
import { Await, Empty } from "../parts/await";
import { Sheet } from "../parts/sheet";
import { balanced, cuts, idealNetwork, removed, unlocked, unspun } from "./state";
import type { Prediction } from "./wire";

/** The answer to the changes that the user has chosen. */
export function Outcome() {
  const changes = {
    cut: cuts.value,
    balance: balanced.value,
    "no-lock": unlocked.value,
    "no-spin": unspun.value,
    remove: removed.value,
    "ideal-network": idealNetwork.value || null,
  };
  const hasChange = idealNetwork.value || [cuts, balanced, unlocked, unspun, removed].some(({ value }) => value.length > 0);
  const answer = useAnswer<Prediction>("whatif", hasChange ? changes : null);
  if (!hasChange)
    return <Empty>Move a slider. holdup replays the recorded run with that change, and says how long it would have taken.</Empty>;
  return <Await answer={answer}>{(prediction) => <Result prediction={prediction} />}</Await>;
}

function Result({ prediction }: { prediction: Prediction }) {
  const {
    wall_seconds: wall,
    predicted_wall_seconds: predicted,
    predicted_low_seconds: low,
    predicted_high_seconds: high,
  } = prediction;
  const share = (time: number) => `${(100 * time) / Math.max(wall, high)}%`;
  return (
    <div class="outcome">
      <h2 aria-live="polite">{prediction.verdict}</h2>
      <div class="lengths" style={{ display: prediction.has_length ? undefined : "none" }}>
        <span class="muted">recorded</span>
        <span class="length">
          <span style={{ width: share(wall), background: "var(--work)" }} />
        </span>
        <span>{seconds(wall)}</span>
        <span class="muted">predicted</span>
        <span class="length">
          <span style={{ width: share(predicted), background: "var(--accent)" }} />
          <span class="whisker" style={{ left: share(low), width: share(high - low) }} />
        </span>
        <span>{seconds(predicted)}</span>
      </div>
      {prediction.futile.map((reason) => (
        <p class="notice">{reason}</p>
      ))}
      <Sheet panel="What if" blocks={prediction.blocks.filter(({ text }) => text !== prediction.verdict)} otherwise="" />
    </div>
  );
}
