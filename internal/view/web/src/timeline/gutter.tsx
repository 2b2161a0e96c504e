import { percent } from "../human";
import { sort } from "../state";
import { layout } from "./data/answers";
import { lived, processName, states, waited } from "./names";
import { focus, focusedRow, focusKey, heatOrder, rows, toggle, visibleRows } from "./rows";
import type { Row } from "./tree";

export const rowID = (row: Row) => `timeline-${row.key}`;

/** A row in words: its name, and how its time divides. */
function describe({ title, note, totals = [] }: Row): string {
  const parts = totals.flatMap((part, state) =>
    part > lived(totals) / 200 ? `${percent(part / lived(totals))} ${states[state]?.name}` : [],
  );
  return [title, note ?? [], parts].flat().join(", ");
}

const NAME_HEIGHT = 14;

/** Where the processes that have rows under the map are in it, as far as their names fit. One among thousands is a hair. */
function pointers(height: number): { title: string; y: number }[] {
  const { order, places } = heatOrder.value;
  const taken = [NAME_HEIGHT / 2, height - NAME_HEIGHT / 2];
  return rows.value.flatMap(({ title, process, indent }) => {
    if (process === undefined || indent > 0) return [];
    const y = (height * ((places.get(process) ?? 0) + 0.5)) / order.length;
    if (taken.some((other) => Math.abs(other - y) < NAME_HEIGHT)) return [];
    taken.push(y);
    return { title, y };
  });
}

function HeatNames({ row }: { row: Row }) {
  const { order } = heatOrder.value;
  const nameAt = (place: number) => {
    const process = layout.value?.processes[order.at(place) ?? 0];
    return process && processName(process);
  };
  return (
    <>
      <span class="muted">{sort.value ? `most ${sort.value}` : nameAt(0)}</span>
      <strong>{row.title}</strong>
      {pointers(row.height).map(({ title, y }) => (
        <i key={title} data-name={title} style={{ top: `${y}px` }} />
      ))}
      <span class="muted">{sort.value ? `least ${sort.value}` : nameAt(-1)}</span>
    </>
  );
}

function Name({ row }: { row: Row }) {
  const share = row.totals && waited(row.totals) / (lived(row.totals) || 1);
  return (
    // biome-ignore lint/a11y: the tree has the focus and takes the keys, and names its active item
    <div
      id={rowID(row)}
      role="treeitem"
      class={`row-name ${row.kind}`}
      aria-level={row.indent + 1}
      aria-expanded={row.open}
      aria-selected={row.key === focusKey.value}
      aria-label={describe(row)}
      title={describe(row)}
      style={{ top: `${row.top}px`, height: `${row.height}px`, paddingLeft: `${20 + 10 * row.indent}px` }}
      onClick={() => {
        focus(row);
        if (row.open !== undefined) toggle(row.key);
      }}
    >
      {row.kind === "heat" ? (
        <HeatNames row={row} />
      ) : (
        <>
          <span class="title">
            {row.title} <span class="muted">{row.note}</span>
          </span>
          {share !== undefined && <span class="muted">{percent(share)}</span>}
        </>
      )}
    </div>
  );
}

/** The names of the visible rows, and of the one that has the focus. */
export function Gutter({ height }: { height: number }) {
  return (
    <div class="row-names" style={{ height: `${height}px` }}>
      {[...new Set([...visibleRows.value, focusedRow.value ?? []].flat())].map((row) => (
        <Name key={row.key} row={row} />
      ))}
    </div>
  );
}
