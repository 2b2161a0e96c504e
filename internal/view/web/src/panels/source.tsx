import { batch } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { useAnswer } from "../answer";
import { Await, Empty, Prose } from "../parts/await";
import { baseName, Name, Remark } from "../parts/cells";
import { Table, timeColumn } from "../parts/table";
import { LeftOut } from "../source";
import { Listing } from "./listing";
import { sourceFile, sourceLine } from "./state";
import type { Line, Source, SourceFile, Stacks } from "./wire";

interface Row extends Line {
  file: SourceFile;
}

function show(row: Row) {
  batch(() => {
    sourceFile.value = row.file.path;
    sourceLine.value = { line: row.number };
  });
}

/** A table gives only the last part of a path. Among files that share it, the one that has time on the line is meant. */
function fileNamed(files: SourceFile[], name: string, line?: number): SourceFile | undefined {
  const namesakes = files.filter(({ path }) => path === name || path.endsWith(`/${name}`));
  return namesakes.find(({ lines }) => lines.some(({ number }) => number === line)) ?? namesakes[0];
}

export function SourcePanel({ stacks }: { stacks: Stacks }) {
  const rows = useMemo(
    () =>
      stacks.files
        .flatMap((file) => file.lines.map((line) => ({ ...line, file })))
        .sort((a, b) => b.seconds[0] - a.seconds[0] || b.seconds[3] - a.seconds[3]),
    [stacks],
  );
  const [first] = rows;
  if (!first)
    return <Empty>No time here is in code that has line numbers. Build the program with -g, or install its debug symbols.</Empty>;
  const file = sourceFile.value ? fileNamed(stacks.files, sourceFile.value, sourceLine.value?.line) : first.file;
  const line = sourceLine.value?.line ?? rows.find((row) => row.file === file)?.number ?? 1;
  return (
    <div class="columns wide-second">
      <div>
        <Table<Row>
          label="Lines"
          rows={rows}
          onChoose={show}
          isChosen={(row) => row.file === file && row.number === line}
          columns={[
            timeColumn("lost", (row) => row.seconds[0]),
            timeColumn("CPU", (row) => row.seconds[3]),
            {
              title: "line",
              layout: "rest",
              value: (row) => row.file.path,
              cell: (row) => (
                <>
                  <button type="button" class="plain" title={row.file.path}>
                    <Name text={`${baseName(row.file.path)}:${row.number}`} />
                  </button>{" "}
                  <Remark text={row.function} />
                </>
              ),
            },
          ]}
        />
      </div>
      {file ? (
        <Text key={file.id} file={file} line={line} />
      ) : (
        <Empty>No line of {sourceFile.value} has time here. Choose one from the list.</Empty>
      )}
    </div>
  );
}

function Text({ file, line }: { file: SourceFile; line: number }) {
  const answer = useAnswer<Source>("source", { id: file.id });
  const problem = "this saved page does not hold it, and `holdup view --html FILE --source DIR` would add it";
  const lacking = answer.error instanceof LeftOut;
  return (
    <Await answer={lacking ? { loading: false, value: { text: "", newer: false, problem } } : answer}>
      {(source) => (
        <div class="stack">
          {source.problem && (
            <p class="notice">
              Cannot show {file.path}: <Prose text={source.problem} />.
            </p>
          )}
          {source.path && source.path !== file.path && <p class="notice muted">This is {source.path}.</p>}
          {source.newer && <p class="notice">{baseName(file.path)} is newer than the trace, so its lines may have moved.</p>}
          <Listing file={file} text={source.problem ? null : source.text} chosen={line} />
        </div>
      )}
    </Await>
  );
}
