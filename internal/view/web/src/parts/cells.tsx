// What the tables' cells have in common.
import { batch } from "@preact/signals";
import { percent } from "../human";
import type { Code } from "../panels/report";
import { sourceFile, sourceLine } from "../panels/state";
import { tab } from "../state";
import { type Family, familyOf } from "../theme";
import type { Column } from "./table";

const kindMeanings: Record<Family, string> = {
  work: "The code was running",
  lock: "Threads waited for a lock while this code held it",
  signal: "Threads waited for another thread to wake them, to write to them or to end, while it ran this code",
  barrier: "Threads or ranks waited for the last to arrive, which spent the extra time in this code",
  message: "Ranks waited for a message or its receiver, or were moving it",
  gpu: "Threads waited for the GPU to finish this",
  wasted: "A core was busy, but with none of the program's work: spinning, contending, faulting pages in or scheduling",
  blocked: "This code was blocked on the outside while cores were free",
  offCPU: "This code had work but no CPU: it was preempted, paging or in a system call",
  idle: "There was nothing to do",
  unrecorded: "Nothing is known of this time",
};

export const colorOf = (kind: string) => `var(--${familyOf(kind)})`;

export function Kind({ kind }: { kind: string }) {
  return (
    <span title={kind === "serial" ? "Too few threads had work while this code ran" : kindMeanings[familyOf(kind)]}>
      <span class="swatch" style={{ background: colorOf(kind) }} />
      {kind}
    </span>
  );
}

export interface Part {
  seconds: number;
  color: string;
}

/** Draws times end to end, as shares of a whole. */
export function Bar({ parts, whole }: { parts: Part[]; whole: number }) {
  return (
    <span class="bar">
      {parts.map((part) => (
        <span style={{ width: `${whole > 0 ? (100 * part.seconds) / whole : 0}%`, background: part.color }} />
      ))}
    </span>
  );
}

export function shareColumn<Row>(title: string, whole: number, part: (row: Row) => Part): Column<Row> {
  return {
    title,
    cell: (row) => (
      <span class="share">
        <Bar parts={[part(row)]} whole={whole} />
        <span>{percent(part(row).seconds / whole)}</span>
      </span>
    ),
  };
}

export function Name({ text, isCode = true }: { text: string; isCode?: boolean }) {
  const Element = isCode ? "code" : "span";
  return (
    <Element class="name" title={text}>
      {text}
    </Element>
  );
}

export function Remark({ text }: { text: string }) {
  return (
    <span class="remark muted" title={text}>
      {text}
    </span>
  );
}

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** The file and line, which lead to the source. Without them it is the nearest named caller, or the module. */
export function Place({ code: { file, line, caller, module, function: name } }: { code: Code }) {
  if (!file || !line) {
    const place = caller ? `under ${caller}` : module && !name.startsWith(`${module}+`) ? module : "";
    return <span class="place muted">{place}</span>;
  }
  return <SourceLink file={file} line={line} />;
}

/** `file` is a path, or only its last part. */
export function SourceLink({ file, line }: { file: string; line: number }) {
  const show = (event: Event) => {
    event.stopPropagation();
    batch(() => {
      sourceFile.value = file;
      sourceLine.value = { line };
      tab.value = "source";
    });
  };
  return (
    <button type="button" class="link place" title={`Show ${file}`} onClick={show}>
      {baseName(file)}:{line}
    </button>
  );
}

export function codeColumn<Row extends Code>(title = "code"): Column<Row> {
  return {
    title,
    layout: "rest",
    value: (row) => row.function,
    cell: (row) => (
      <>
        <Name text={row.function} /> <Place code={row} />
      </>
    ),
  };
}

export const sumOf = <Row,>(rows: readonly Row[], value: (row: Row) => number) => rows.reduce((sum, row) => sum + value(row), 0);
export const maxOf = <Row,>(rows: readonly Row[], value: (row: Row) => number) =>
  rows.reduce((most, row) => Math.max(most, value(row)), 0);
