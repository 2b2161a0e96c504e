import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useAnswer } from "../answer";
import { bytes, count, plural } from "../human";
import { Await, Empty } from "../parts/await";
import { Bar } from "../parts/cells";
import { numberColumn, Table } from "../parts/table";
import { palette } from "../theme";
import { fit, type Grid, gridOf, span } from "./matrix_grid";
import { covered, matrixByCount, matrixZoom } from "./state";
import type { Cell, Matrix } from "./wire";

const ZOOM_FACTOR = 8;
const CANVAS_PIXELS = 1024;
const LEAST_WINDOW = 32;
/** The opacity of the smallest amount, which must differ from none. */
const FAINTEST = 0.2;

export function MatrixPanel() {
  return (
    <Await answer={useAnswer<Matrix>("matrix", covered())}>
      {(matrix) =>
        matrix.cells.length ? (
          <Pairs matrix={matrix} />
        ) : (
          <Empty>No point-to-point message was sent here. {matrix.unit === "rank" && "Collectives are under Ranks."}</Empty>
        )
      }
    </Await>
  );
}

function paint(canvas: HTMLCanvasElement, grid: Grid, amounts: Float64Array, most: number) {
  const scale = Math.ceil(CANVAS_PIXELS / grid.side);
  canvas.width = canvas.height = grid.side * scale;
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(scale, scale);
  context.fillStyle = palette.value.message;
  amounts.forEach((amount, at) => {
    if (!grid.messages[at]) return;
    context.globalAlpha = FAINTEST + (1 - FAINTEST) * (amount / (most || 1));
    context.fillRect(at % grid.side, Math.floor(at / grid.side), 1, 1);
  });
}

/** A place on the canvas, as shares of its side. */
interface Spot {
  across: number;
  down: number;
}

function spotOf({ offsetX, offsetY, currentTarget }: MouseEvent): Spot {
  const side = (currentTarget as Element).clientWidth;
  return { across: offsetX / side, down: offsetY / side };
}

function Pairs({ matrix }: { matrix: Matrix }) {
  const byCount = matrixByCount.value;
  const amountOf = (cell: Cell) => cell[byCount ? 2 : 3];
  const grid = useMemo(() => gridOf(matrix, fit(matrix, matrixZoom.value)), [matrix, matrixZoom.value]);
  const pairs = useMemo(() => matrix.cells.toSorted((a, b) => amountOf(b) - amountOf(a)), [matrix, byCount]);
  const amounts = byCount ? grid.messages : grid.bytes;
  const most = Math.max(...amounts);
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, grid, amounts, most);
  }, [amounts, palette.value]);

  // The pointer's place is kept, and not its square, because a zoom puts another square under it.
  const [spot, setSpot] = useState<Spot | null>(null);
  const squareAt = ({ across, down }: Spot) => {
    const place = (share: number) => Math.max(0, Math.min(grid.side - 1, Math.floor(share * grid.side)));
    return place(down) * grid.side + place(across);
  };
  const pointed = spot && squareAt(spot);
  const pairAt = (square: number) =>
    [grid.from + Math.floor(square / grid.side) * grid.step, grid.to + (square % grid.side) * grid.step] as const;
  const zoomTo = (from: number, to: number, size: number) => {
    if (size < matrix.size) matrixZoom.value = fit(matrix, { from: from - size / 2, to: to - size / 2, size });
  };
  const [from, to] = pairAt(pointed ?? 0);
  const canZoom = grid.size > LEAST_WINDOW;
  return (
    <div class="matrix">
      <figure>
        <span class="axis across">
          <span>{grid.to}</span>receiver<span>{grid.to + grid.size - 1}</span>
        </span>
        <span class="axis down">
          <span>{grid.from}</span>sender<span>{grid.from + grid.size - 1}</span>
        </span>
        <canvas
          ref={canvas}
          class={canZoom ? "zoomable" : undefined}
          role="img"
          aria-label="The communication matrix. The table of pairs has the same figures."
          onPointerMove={(event) => setSpot(spotOf(event))}
          onPointerLeave={() => setSpot(null)}
          onClick={(event) =>
            canZoom && zoomTo(...pairAt(squareAt(spotOf(event))), Math.max(LEAST_WINDOW, grid.size / ZOOM_FACTOR))
          }
        />
      </figure>
      <div class="matrix-key">
        <span class="segments">
          <button type="button" aria-pressed={!byCount} onClick={() => (matrixByCount.value = false)}>
            Bytes
          </button>
          <button type="button" aria-pressed={byCount} onClick={() => (matrixByCount.value = true)}>
            Messages
          </button>
        </span>
        <span class="ramp">
          0<span />
          {(byCount ? count : bytes)(most)}
        </span>
        <p class="muted">
          {grid.step > 1 && `A square sums ${grid.step} × ${grid.step} ${matrix.unit}s. `}
          {canZoom && "Click to zoom in. "}
          Collectives are not counted.
        </p>
        {grid.size < matrix.size && (
          <button type="button" onClick={() => (matrixZoom.value = null)}>
            Show all {plural(matrix.size, matrix.unit)}
          </button>
        )}
        {pointed !== null && (
          <output>
            <b>
              {span(matrix, from, grid.step)} → {span(matrix, to, grid.step)}
            </b>
            <br />
            {plural(grid.messages[pointed] ?? 0, "message")}, {bytes(grid.bytes[pointed] ?? 0)}
          </output>
        )}
      </div>
      <div class="scroll">
        <Table<Cell>
          label="Pairs"
          rows={pairs}
          onChoose={([from, to]) => zoomTo(from, to, LEAST_WINDOW * matrix.block)}
          columns={[
            {
              title: `from ${matrix.unit} → to`,
              value: ([from, to]) => from * matrix.size + to,
              cell: ([from, to]) => (
                <button type="button" class="plain">
                  {span(matrix, from, matrix.block)} → {span(matrix, to, matrix.block)}
                </button>
              ),
            },
            numberColumn("messages", (cell) => cell[2]),
            numberColumn("bytes", (cell) => cell[3], bytes),
            numberColumn("mean size", (cell) => cell[3] / cell[2], bytes),
            {
              title: "",
              layout: "rest",
              cell: (cell) => (
                <Bar whole={amountOf(pairs[0] ?? cell)} parts={[{ seconds: amountOf(cell), color: "var(--work)" }]} />
              ),
            },
          ]}
        />
      </div>
    </div>
  );
}
