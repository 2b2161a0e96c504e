import { useState } from "preact/hooks";
import { useAnswer } from "../answer";
import { plural, seconds } from "../human";
import { Empty, Failure } from "../parts/await";
import { colorOf, Kind, Name, Place, Remark, shareColumn, sumOf } from "../parts/cells";
import { Table, timeColumn } from "../parts/table";
import { isChosen, toggleChoice } from "../state";
import type { Blame, Report } from "./report";
import { covered } from "./state";
import type { Overview } from "./wire";

export function BlamePanel({ overview }: { overview: Overview }) {
  if (!overview.blame.length) return <Empty>No waiting and no idle core was recorded here.</Empty>;
  return <BlameTable overview={overview} />;
}

/** The rows that matter. There are fewer if little was lost. */
function leadingRows({ blame, lost_seconds, show_profile }: Overview): Blame[] {
  return blame.filter((row, i) => i === 0 || (row.lost_seconds > lost_seconds / 100 && (!show_profile || i < 3)));
}

function BlameTable({ overview }: { overview: Overview }) {
  const [wantsAll, setWantsAll] = useState(false);
  const all = useAnswer<Report>("report", wantsAll && overview.blame.length < overview.blame_rows ? covered() : null);
  const leading = leadingRows(overview);
  const rows = wantsAll
    ? (!all.loading && all.value?.blame) || overview.blame
    : overview.blame.filter((row) => leading.includes(row) || isChosen(row));
  const rest = overview.lost_seconds - sumOf(rows, (row) => row.lost_seconds);
  return (
    <>
      <Table<Blame>
        label="Blame"
        rows={rows}
        onChoose={toggleChoice}
        isChosen={isChosen}
        columns={[
          timeColumn(
            "core time lost",
            (row) => row.lost_seconds,
            "The time that cores were idle because of this code, summed over them",
          ),
          shareColumn("share", overview.lost_seconds, (row) => ({
            seconds: row.lost_seconds,
            color: colorOf(row.kind),
          })),
          rows.some((row) => row.saving_seconds !== undefined) && {
            title: "a fix saves",
            hint: "How much shorter the run could be with this row fixed, by a replay",
            layout: "number",
            value: (row) => row.saving_seconds ?? -1,
            cell: (row) => row.saving_seconds !== undefined && <b>{seconds(row.saving_seconds)}</b>,
          },
          { title: "why", value: (row) => row.kind, cell: (row) => <Kind kind={row.kind} /> },
          {
            title: "code that kept the cores idle",
            hint: "What the others were waiting for, and not where they waited",
            value: (row) => row.function,
            cell: (row) => (
              <>
                <button type="button" class="plain" aria-pressed={isChosen(row)}>
                  <Name text={row.function} />
                </button>{" "}
                <Place code={row} />
              </>
            ),
          },
          {
            title: "",
            layout: "rest",
            cell: (row) => (
              <Remark
                text={[row.region && row.region !== row.function && `in ${row.region}`, row.note].filter(Boolean).join("; ")}
              />
            ),
          },
          wantsAll &&
            timeColumn("waiting caused", (row) => row.wait_seconds, "All the waiting that it caused, even if that idled no core"),
        ]}
      />
      {all.error ? (
        <Failure error={all.error} />
      ) : (
        rows.length < overview.blame_rows && (
          <button type="button" class="link more" aria-busy={all.loading} onClick={() => setWantsAll(true)}>
            Show {plural(overview.blame_rows - rows.length, "smaller row")}
            {rest > 1e-9 && `, which lost ${seconds(rest)}`}
          </button>
        )
      )}
    </>
  );
}
