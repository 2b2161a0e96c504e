// The panel that the page opens on: what to fix, in the words and the order of the text report.
import { Empty, Prose } from "../parts/await";
import { Bar, codeColumn, colorOf, Kind, Place, shareColumn } from "../parts/cells";
import { moveBetweenRows, Table, timeColumn } from "../parts/table";
import { type Choice, isChosen, selected, toggleChoice } from "../state";
import type { Cost } from "./report";
import type { Overview } from "./wire";

type Cause = Overview["causes"][number];

export function CausesPanel({ overview }: { overview: Overview }) {
  if (overview.stood_still)
    return <Empty>The program stood still for most of this time. Click a wait on the timeline to see whom it was for.</Empty>;
  const hasProfile = overview.show_profile && overview.profile.length > 0;
  return (
    <div class="columns">
      <div>
        {overview.causes.length ? (
          <ol class="causes" aria-label="Causes" onKeyDown={(event) => moveBetweenRows(event, "li")}>
            {overview.causes.map((cause, place) => (
              <Item cause={cause} place={place} overview={overview} />
            ))}
          </ol>
        ) : (
          <Empty>
            {overview.lost_seconds > 0 ? "No code lost enough core time here to be worth a fix." : "No core time was lost here."}
          </Empty>
        )}
      </div>
      {hasProfile && (
        <div class="profile">
          <Table<Cost>
            label="CPU time"
            rows={overview.profile}
            columns={[
              timeColumn("CPU time", (row) => row.seconds),
              shareColumn("share", overview.cpu_seconds, (row) => ({ seconds: row.seconds, color: "var(--work)" })),
              codeColumn("code that used the cores"),
            ]}
          />
        </div>
      )}
    </div>
  );
}

/** A small cause gets its note and advice only while it is chosen. */
function Item({ cause, place, overview }: { cause: Cause; place: number; overview: Overview }) {
  const { kind, function: name, module, text } = cause;
  const choice: Choice = { kind, function: name, module, cause: cause.name, within: selected.value ?? undefined };
  const chosen = isChosen(choice);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: its button takes the keys, and the click bubbles up
    <li class={chosen ? "cause chosen" : "cause"} onClick={() => toggleChoice(choice)}>
      <span class="muted">{place + 1}.</span>
      <Bar whole={overview.lost_seconds} parts={[{ seconds: cause.lost_seconds, color: colorOf(kind) }]} />
      <p class="cause-heading">
        <span>
          <button type="button" class="plain" aria-pressed={chosen}>
            <code>{cause.name}</code>
          </button>{" "}
          {name && <Place code={{ ...cause, caller: undefined }} />}
        </span>
        <Kind kind={kind} />
        <span>{text.figures}</span>
      </p>
      {(chosen || place < overview.explained) && (
        <p class="cause-text">
          <Prose text={text.note} />{" "}
          <span class="advice">
            <Prose text={text.advice} />
          </span>
        </p>
      )}
    </li>
  );
}
