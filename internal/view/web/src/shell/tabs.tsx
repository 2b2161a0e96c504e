import type { ComponentChildren } from "preact";
import { type Answer, useAnswer } from "../answer";
import { seconds } from "../human";
import { BlamePanel } from "../panels/blame";
import { CausesPanel } from "../panels/causes";
import { ComparePanel } from "../panels/compare";
import { EfficiencyPanel } from "../panels/efficiency";
import { FlamesPanel } from "../panels/flames";
import { MatrixPanel } from "../panels/matrix";
import { PathPanel } from "../panels/path";
import type { Report } from "../panels/report";
import { SourcePanel } from "../panels/source";
import { covered } from "../panels/state";
import { WhatIfPanel } from "../panels/whatif";
import type { Overview, Sheets, Stacks, Status } from "../panels/wire";
import { Await } from "../parts/await";
import { Sheet } from "../parts/sheet";

export interface Tab {
  id: string;
  title: string;
  /** It is for the whole run, whatever range is selected. */
  ignoresRange?: boolean;
  /** It leaves most of the screen to the timeline. */
  isCompact?: boolean;
  content: ComponentChildren;
}

// Tabs that are made by the same one of these share its answer, so going from one to the next asks for nothing.
function FromReport({ panel, ofWholeRun }: { panel(report: Report): ComponentChildren; ofWholeRun?: boolean }) {
  return <Await answer={useAnswer<Report>("report", ofWholeRun ? {} : covered())}>{panel}</Await>;
}

function FromSheets({ panel }: { panel(sheets: Sheets): ComponentChildren }) {
  return <Await answer={useAnswer<Sheets>("sheets", covered())}>{panel}</Await>;
}

function FromStacks({ panel }: { panel(stacks: Stacks): ComponentChildren }) {
  return (
    <Await answer={useAnswer<Stacks>("stacks", covered())}>
      {(stacks) => (
        <div class="stack">
          {stacks.folded_seconds > 0 && (
            <p class="notice">The first {seconds(stacks.folded_seconds)} are left out here: --max-size kept only their totals.</p>
          )}
          {panel(stacks)}
        </div>
      )}
    </Await>
  );
}

/** Lists the tabs that a run has something for. The first is the one that the page opens on. */
export function tabsOf(status: Status | undefined, whole: Overview | undefined, shown: Answer<Overview>): Tab[] {
  const sheet = (id: string, title: string, otherwise: string): Tab => ({
    id,
    title,
    content: <FromSheets panel={(sheets) => <Sheet key={id} panel={title} blocks={sheets[id] ?? []} otherwise={otherwise} />} />,
  });
  const fromOverview = (id: string, title: string, Panel: (props: { overview: Overview }) => ComponentChildren): Tab => ({
    id,
    title,
    isCompact: true,
    content: <Await answer={shown}>{(overview) => <Panel overview={overview} />}</Await>,
  });
  const causes = fromOverview("causes", "Causes", CausesPanel);
  if (!whole) return [causes];
  const gpu = sheet("gpu", "GPU", "No operation on a GPU was recorded here.");
  const optional: Tab[] = [
    ...(whole.leads_with_gpu ? [] : [gpu]),
    sheet("locks", "Locks", "No thread waited for a lock, condition or barrier here."),
    sheet("regions", "Regions", "No region ran here."),
    sheet("ranks", "Ranks", "No rank was recorded here."),
    { id: "messages", title: "Messages", content: <MatrixPanel /> },
    { id: "efficiency", title: "Efficiency", content: <FromReport panel={(report) => <EfficiencyPanel report={report} />} /> },
    sheet("resources", "Resources", "No input, output, allocation or counter was recorded here."),
  ];
  const whatIf = (
    <FromReport key="whole" ofWholeRun panel={(report) => <WhatIfPanel report={report} candidates={whole.candidates} />} />
  );
  return [
    ...(status?.other ? [{ id: "compare", title: "Compare", ignoresRange: true, content: <ComparePanel /> }] : []),
    ...(whole.leads_with_gpu ? [gpu] : []),
    causes,
    fromOverview("blame", "Blame", BlamePanel),
    { id: "flames", title: "Flame graph", content: <FromStacks panel={(stacks) => <FlamesPanel stacks={stacks} />} /> },
    { id: "source", title: "Source", content: <FromStacks panel={(stacks) => <SourcePanel stacks={stacks} />} /> },
    { id: "path", title: "Critical path", content: <FromSheets panel={(sheets) => <PathPanel blocks={sheets.path ?? []} />} /> },
    { id: "whatif", title: "What if", ignoresRange: true, content: whatIf },
    sheet("threads", "Threads", "No thread was recorded here."),
    ...optional.filter(({ id }) => whole.has.includes(id)),
  ];
}
