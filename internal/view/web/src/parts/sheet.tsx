// Lays out a part of a command's output. The server has worded every sentence and cell; the page adds only bars, links and sorting.
import { figureIn } from "../human";
import type { Block } from "../panels/wire";
import { Empty, Prose } from "./await";
import { Bar, colorOf, Kind, maxOf, Name, Remark, SourceLink, sumOf } from "./cells";
import { headingHints, stateColors } from "./headings";
import { type Column, Table } from "./table";

type Cells = string[];

/** How many characters of a table fit in half of the panel. */
const MOST_NARROW = 80;

function isNarrow({ table = [] }: Block): boolean {
  const widths = table[0]?.map((_, at) => 2 + maxOf(table, (row) => row[at]?.length ?? 0)) ?? [];
  return widths.length > 0 && sumOf(widths, (width) => width) <= MOST_NARROW;
}

/** A bold sentence begins a section, and so does a second table. */
function sectionsOf(blocks: Block[]): Block[][] {
  const sections: Block[][] = [];
  for (const block of blocks) {
    const last = sections.at(-1);
    if (last && !block.strong && !(block.table && last.some(({ table }) => table))) last.push(block);
    else sections.push([block]);
  }
  return sections;
}

function figureColumn(title: string, at: number): Column<Cells> {
  const hasBar = title === "share" || title === "of the run";
  return {
    title,
    hint: headingHints.get(title),
    color: stateColors.get(title),
    layout: "number",
    value: (row) => figureIn(row[at] ?? "") ?? -Infinity,
    cell({ [at]: text = "" }) {
      if (!hasBar) return <span class={figureIn(text) ? "" : "muted"}>{text}</span>;
      return (
        <span class="share">
          <Bar whole={1} parts={[{ seconds: figureIn(text) ?? 0, color: "var(--muted)" }]} />
          <span>{text}</span>
        </span>
      );
    },
  };
}

function TextCell({ title, text }: { title: string; text: string }) {
  const [, file, line] = /^(\S+\.\w+):(\d+)$/.exec(text) ?? [];
  if (file && !title) return <SourceLink file={file} line={Number(line)} />;
  if (title === "why" || title === "kind") return text && <Kind kind={text} />;
  if (!title) return <Remark text={text} />;
  return <Name text={text} isCode={!/^(threads?|ranks?|tasks|change|cores|device|used by)$/.test(title)} />;
}

/** A stacked bar of the columns that divide a row's time, whose headings are its legend. */
function divisionColumn(heading: Cells, rows: Cells[]): Column<Cells> | false {
  const slices = heading.flatMap((title, at) => (stateColors.has(title) ? { title, at } : []));
  if (slices.length < 3) return false;
  const partsOf = (row: Cells) =>
    slices.map(({ title, at }) => ({ color: stateColors.get(title) ?? colorOf(title), seconds: figureIn(row[at] ?? "") ?? 0 }));
  const whole = maxOf(rows, (row) => sumOf(partsOf(row), (part) => part.seconds));
  return { title: "", layout: "rest", cell: (row) => <Bar whole={whole} parts={partsOf(row)} /> };
}

function SheetTable({ panel, block, firstRows }: { panel: string; block: Block; firstRows: number }) {
  const { table: [heading = [], ...rows] = [], numbers = 0 } = block;
  const division = divisionColumn(heading.slice(0, numbers), rows);
  const columns = heading.flatMap((title, at): Column<Cells> | [] => {
    if (!title && !rows.some((row) => row[at])) return [];
    if (at < numbers) return { ...figureColumn(title, at), color: division ? stateColors.get(title) : undefined };
    // In a table without other names, such as the totals of a comparison, the first column of text is no remark.
    if (at === numbers && !heading.slice(numbers).some(Boolean)) return { title, cell: (row) => row[at] };
    return { title, value: (row) => row[at] ?? "", cell: (row) => <TextCell title={title} text={row[at] ?? ""} /> };
  });
  const last = columns.at(-1);
  if (!division && last && !last.layout) last.layout = "rest";
  const label = `${panel}: ${[heading[0], heading.slice(numbers).find(Boolean)].filter(Boolean).join(", ")}`;
  const filler: Column<Cells> | false = last?.layout === "number" && { title: "", layout: "rest", cell: () => "" };
  return <Table<Cells> label={label} rows={rows} firstRows={firstRows} columns={[...columns, division || filler]} />;
}

export function Sheet({ panel, blocks, otherwise }: { panel: string; blocks: Block[]; otherwise: string }) {
  if (!blocks.some(({ text, table = [] }) => text || table.length > 1)) return <Empty>{otherwise}</Empty>;
  const sections = sectionsOf(blocks);
  const isWide = (section: Block[]) => sections.length === 1 || !section.some(isNarrow);
  return (
    <div class="sheet">
      {sections.map((section) => (
        <section class={isWide(section) ? "wide" : undefined}>
          {section.map((block) => {
            if (block.table) return <SheetTable panel={panel} block={block} firstRows={sections.length > 1 ? 10 : 100} />;
            const text = <Prose text={block.text?.trim() ?? ""} />;
            return block.strong ? <h2>{text}</h2> : <p class={block.loud ? "warning" : undefined}>{text}</p>;
          })}
        </section>
      ))}
    </div>
  );
}
