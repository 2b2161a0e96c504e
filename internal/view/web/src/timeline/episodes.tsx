// Captions over the strip, which name the code that lost the cores in each stretch.
import { useAnswer } from "../answer";
import { percent } from "../human";
import { labelOf } from "../panels/flame_layout";
import { colorOf } from "../parts/cells";
import { chosenCode, toggleChoice } from "../state";
import type { Episode } from "./explained";
import { clamp } from "./scale";
import { lengthOf, run } from "./viewport";

const LONGEST_NAME = 24;

const place = (time: number) => 100 * clamp((time - run.value.from) / lengthOf(run.value), 0, 1);

const withinOf = ({ from, to }: Episode) => (from === undefined || to === undefined ? undefined : { from, to });

/** A stretch may name a function with another caller than the whole run does, so only commands go by their names. */
function isOther(episode: Episode): boolean {
  const chosen = chosenCode.value;
  return chosen !== null && (chosen.function !== episode.function || (!episode.function && chosen.cause !== episode.cause));
}

export function Episodes() {
  const episodes = useAnswer<Episode[]>("episodes").value ?? [];
  const edges = episodes.map((episode) => ({ left: place(episode.begin_seconds), right: place(episode.end_seconds) }));
  return (
    <div class="episodes">
      {episodes.map((episode, i) => {
        const { left = 0, right = 0 } = edges[i] ?? {};
        const [before, after] = [edges[i - 1]?.right, edges[i + 1]?.left];
        // A name may reach halfway to the next stretch, on the side that has more room.
        const [from, to] = [before === undefined ? 0 : (before + left) / 2, after === undefined ? 100 : (after + right) / 2];
        const goesLeft = right - left < 15 && left - from > to - right;
        return (
          <div key={i} class={isOther(episode) ? "other" : undefined}>
            <i style={{ left: `${left}%`, width: `${right - left}%`, borderColor: colorOf(episode.kind) }} />
            <button
              type="button"
              class="plain"
              style={
                goesLeft
                  ? { right: `${100 - right}%`, maxWidth: `${right - from}%` }
                  : { left: `${left}%`, maxWidth: `${to - left}%` }
              }
              title={`${episode.cause} (${episode.kind}) caused ${percent(episode.share)} of the loss in this stretch`}
              onClick={() => toggleChoice({ ...episode, within: withinOf(episode) })}
            >
              <code>{labelOf(episode.cause, LONGEST_NAME)}</code>{" "}
              <span class="muted">
                {episode.kind}
                {episode.share < 0.9 && `, ${percent(episode.share)} of the loss here`}
              </span>
            </button>
          </div>
        );
      })}
    </div>
  );
}
