import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { field, list } from "../fragment";
import { count, seconds } from "../human";

export interface Column<Row> {
  title: string;
  /** What the column means, for a newcomer. */
  hint?: string;
  /** Its colour in a bar, for the heading to show. */
  color?: string;
  cell(row: Row): ComponentChildren;
  /** What to sort it by. */
  value?(row: Row): number | string;
  /** A number is aligned to the right. The rest takes the width that is left, and is cut there. */
  layout?: "number" | "rest";
}

export function numberColumn<Row>(title: string, value: (row: Row) => number, spell = count, hint?: string): Column<Row> {
  return {
    title,
    hint,
    value,
    layout: "number",
    cell: (row) => <span class={value(row) ? "" : "muted"}>{spell(value(row))}</span>,
  };
}

export function timeColumn<Row>(title: string, value: (row: Row) => number, hint?: string): Column<Row> {
  return numberColumn(title, value, seconds, hint);
}

/** The sorted tables, each as its label, its column's title and "up" or "down". */
const orders = field<readonly string[]>("by", [], list, "adjustment");

interface Order {
  title: string;
  rising: boolean;
}

function orderOf(label: string): Order | undefined {
  const at = orders.value.findIndex((item, i) => i % 3 === 0 && item === label);
  return at < 0 ? undefined : { title: orders.value[at + 1] ?? "", rising: orders.value[at + 2] === "up" };
}

function setOrder(label: string, { title, rising }: Order) {
  const others = orders.value.filter((_, i) => orders.value[i - (i % 3)] !== label);
  orders.value = [...others, label, title, rising ? "up" : "down"];
}

/** It puts "rank 2" before "rank 10". */
const collator = new Intl.Collator("en", { numeric: true });

function compare(a: number | string, b: number | string): number {
  return typeof a === "number" && typeof b === "number" ? a - b || 0 : collator.compare(`${a}`, `${b}`);
}

interface Props<Row> {
  /** It also names the table's order in the URL, so no two tables may share it. */
  label: string;
  columns: (Column<Row> | false)[];
  rows: readonly Row[];
  /** How many to show until the user asks for more. */
  firstRows?: number;
  /** With this, a row's first button chooses it, and so does a click anywhere on it. */
  onChoose?(row: Row): void;
  isChosen?(row: Row): boolean;
}

export function Table<Row>({ label, rows, firstRows = 100, onChoose, isChosen, ...props }: Props<Row>) {
  const columns = props.columns.filter((column) => column !== false);
  const order = orderOf(label);
  const [wanted, setWanted] = useState(firstRows);
  // A button that hides only a few rows would save no room.
  const shown = rows.length <= 1.6 * wanted ? rows.length : wanted;
  const sorted = useMemo(() => {
    const value = columns.find((column) => column.title === order?.title)?.value;
    return value ? rows.toSorted((a, b) => (order?.rising ? 1 : -1) * compare(value(a), value(b))) : rows;
  }, [rows, order?.title, order?.rising]);
  const sortBy = ({ title, layout }: Column<Row>) =>
    setOrder(label, { title, rising: order?.title === title ? !order.rising : layout !== "number" });
  return (
    <>
      <table class={onChoose ? "table choosing" : "table"} aria-label={label} onKeyDown={(event) => moveBetweenRows(event, "tr")}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                class={column.layout}
                title={column.hint}
                aria-sort={order?.title && order.title === column.title ? (order.rising ? "ascending" : "descending") : undefined}
              >
                {column.color && <span class="swatch" style={{ background: column.color }} />}
                {column.value && column.title ? (
                  <button type="button" class="plain" onClick={() => sortBy(column)}>
                    {column.title}
                  </button>
                ) : (
                  column.title
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sorted.slice(0, shown).map((row) => (
            <tr class={isChosen?.(row) ? "chosen" : undefined} onClick={() => onChoose?.(row)}>
              {columns.map((column) => (
                <td class={column.layout}>{column.cell(row)}</td>
              ))}
            </tr>
          ))}
          {rows.length === 0 && (
            <tr>
              <td class="muted" colSpan={columns.length}>
                There are none in this part of the run.
              </td>
            </tr>
          )}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" class="link more" onClick={() => setWanted(shown * 4)}>
          Show more of the {count(rows.length)} rows
        </button>
      )}
    </>
  );
}

/** Up and down move the focus to the first button of the next row, which is an element of this tag. */
export function moveBetweenRows(event: KeyboardEvent, tag: string) {
  const row = (event.target as Element).closest(tag);
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  event.stopPropagation();
  next?.querySelector("button")?.focus();
}

export function Section({ title, note, children }: { title: string; note?: string; children: ComponentChildren }) {
  return (
    <section class="section">
      <h2>
        {title} {note && <span class="muted">{note}</span>}
      </h2>
      {children}
    </section>
  );
}
