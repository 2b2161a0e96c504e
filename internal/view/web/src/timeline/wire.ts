// What the timeline's routes answer. The twin of internal/view/tiles/wire*.go; a Go test keeps the two in step.
//
// Time is cut into aligned tiles. At `level` L a column is 2^L nanoseconds wide, and tile `index` I has the
// TILE_COLUMNS columns from I * TILE_COLUMNS * 2^L on. Level `Layout.top_level` has the whole run in tile 0.
// All other times are seconds since the run began. `Bytes` are base64.
//
//   GET /api/layout                                   Layout
//   GET /api/strip?index=I&level=L                    Strip
//   GET /api/tiles?index=I&lanes=0-31,40&level=L      Tiles   at most MAX_LANES lanes
//   GET /api/heat?index=I&level=L                     cells
//   GET /api/search?text=T[&exact=1]                  Matches
//   GET /api/occurrence?direction=next&from=SECONDS&text=T[&exact=1][&lane=N&depth=D]   Found   or direction=previous
//   GET /api/occurrence/count?from=SECONDS&lane=N&depth=D&text=T   Counted
//   GET /api/totals?from=SECONDS&to=SECONDS           number[][]   each thread's seconds in each state
//
// Cells are no JSON, but a byte for each process and column, a process after another in the layout's order. The low four
// bits are the part of its threads' time that was not work, in 15ths. The high four are the state that had most of that,
// or 15 if it did not live.
//
// A tile never changes, so it can be cached for good. An --html page has layout, strip, heat and tiles, from the top
// level down as far as they fit. Its tiles come in bands: lanes=0-31, lanes=32-63 and so on, by BAND_LANES.
// A range may go past the last lane.

export const TILE_COLUMNS = 256;
export const BAND_LANES = 32;
export const MAX_LANES = 512;

/**
 * A state is its place in this list. `waste` is CPU time that did no work. `barrier` has collectives,
 * and `wait` all other waits; `idle` is blocked with nothing to do.
 */
export const STATES = [
  "work",
  "off-cpu",
  "waste",
  "lock",
  "barrier",
  "message",
  "wait",
  "gpu",
  "spin",
  "blocked",
  "idle",
  "unrecorded",
] as const;

export type Bytes = string;

/**
 * summary: `shares` of a host's or process's threads. states: `shares`, and one of `rows` for what is not work.
 * stacks, regions, ranges, virtual: `rows`, outermost first. marks: `marks`. counter, heap: `curve`.
 * messages: `arrows`, which are drawn over the states lanes and need no height.
 */
export type LaneKind =
  "summary" | "states" | "stacks" | "regions" | "ranges" | "virtual" | "marks" | "counter" | "heap" | "messages";

export interface Layout {
  seconds: number;
  /** The part in which time can be lost: that which has events, and under MPI lies between MPI_Init and MPI_Finalize. */
  counted: Span;
  top_level: number;
  /** The strip has no finer detail than this level's, though it answers at any. */
  strip_level: number;
  /** The capacity of all hosts. */
  cores: number;
  /** Only summary and states lanes are listed so far. Ask again: lanes are added, and none changes its number. */
  loading: boolean;
  /** What could not be drawn, and why. */
  warnings: string[];
  hosts: Host[];
  processes: Process[];
  /** By the thread's id, which all routes share. */
  threads: Thread[];
  /** By the lane's number. */
  lanes: Lane[];
}

export interface Span {
  from: number;
  to: number;
}

export interface Host {
  name: string;
  cores: number;
  processes: number[];
  /** The first is its summary. */
  lanes: number[];
  /** Seconds in each state. */
  totals: number[];
}

export interface Process {
  name: string;
  pid: number;
  rank?: number;
  host: number;
  begin: number;
  end: number;
  threads: number[];
  /** The first is its summary. */
  lanes: number[];
  totals: number[];
}

export interface Thread {
  name: string;
  tid: number;
  process: number;
  begin: number;
  end: number;
  /** It is a GPU's stream, and no thread. Those come last in their process, and count as in the background. */
  stream?: boolean;
  /** It does little but sleep, belongs to a parked pool, or is a runtime's. Summaries and the heat map leave it out. */
  background: boolean;
  /** The first is its states. */
  lanes: number[];
  totals: number[];
}

export interface Lane {
  kind: LaneKind;
  /** A track's or counter's name. */
  name?: string;
  /** How many rows it has, and whether deeper ones were left out. */
  depth?: number;
  cut?: boolean;
  /** A curve's extremes over the whole run, and its unit. */
  min?: number;
  max?: number;
  unit?: string;
}

/** Mean cores in each column. `lost` adds up to the report's lost time. What remains of the capacity is not counted. */
export interface Strip {
  working: number[];
  lost: Loss[];
  idle: number[];
  unrecorded: number[];
}

/** The cores that were lost under one of the blame table's kinds. Every tile lists the same kinds. */
export interface Loss {
  kind: string;
  cores: number[];
}

export interface Tiles {
  /** What a `label` in this answer is a place in. */
  labels: Label[];
  /** Lanes that have nothing in the tile are left out. */
  tiles: Tile[];
}

export interface Label {
  /** A function, region or mark; or a kind of wait with its object or call. */
  name: string;
  /** The function that waits, or a function's module. */
  detail?: string;
  /** A wait's state. */
  state?: number;
  /** A callee that the report counts as its caller's time, such as libc's code, or native code under Python. */
  inner?: boolean;
}

export interface Tile {
  lane: number;
  shares?: Share[];
  rows?: Row[];
  marks?: Marks;
  curve?: Curve;
  arrows?: Arrows;
}

/**
 * A state's part of each column, in 255ths, for all of the time: stack them. They add up to less where the thread did
 * not live. In a summary, 255 is the time of the threads that lived in that column.
 */
export interface Share {
  state: number;
  values: Bytes;
}

export interface Row {
  depth: number;
  /** The slices that are at least two columns wide: exact, in order, and not cut at the tile's edges. */
  begin: number[];
  end: number[];
  label: number[];
  /** The narrower ones, to draw first: triples of first column, number of columns, and the label that prevails there. */
  crowds: number[];
  /** The part of each column that they cover, in 255ths; empty without crowds. A states lane has shares instead. */
  fill: Bytes;
}

/** The first mark of each column that has any, and how many it has. */
export interface Marks {
  time: number[];
  label: number[];
  count: number[];
}

/** The extremes in each column that has a value. A value holds until the next. */
export interface Curve {
  column: number[];
  min: number[];
  max: number[];
}

/**
 * The messages that this lane's thread sent or received in the tile: at most one in eight columns. The other thread's
 * lane may have the same one.
 */
export interface Arrows {
  sender: number[];
  sent: number[];
  receiver: number[];
  received: number[];
  bytes: number[];
  left_out: number;
}

export interface Matches {
  /** Those with the most occurrences first. */
  matches: Match[];
  left_out: number;
  /** Those of all matches but threads, whether they are listed or not. */
  occurrences: number;
  /** Only waits and threads can be found so far. */
  loading: boolean;
}

export interface Match {
  name: string;
  kind: "wait" | "function" | "region" | "mark" | "thread";
  count: number;
  /** The first thread of this name. */
  thread?: number;
}

/**
 * The next or previous beginning of anything whose name has the text, in any case. Those at the time `from` go by
 * `lane` and `depth`: pass the last one's to step on, or a lane of -1 for the next to include them all.
 */
export interface Found {
  occurrence?: Occurrence;
}

export interface Counted {
  before: number;
}

export interface Occurrence {
  name: string;
  lane: number;
  depth: number;
  begin: number;
  end: number;
}
