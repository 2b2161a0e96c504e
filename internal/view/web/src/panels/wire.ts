// What the panels' routes answer: the twins of internal/view/answers. The report's own types are in report.ts.
import type { Blame, Cause, Cost } from "./report";

export interface Block {
  text?: string;
  strong?: boolean;
  loud?: boolean;
  /** The first row is the heading. */
  table?: string[][];
  /** How many of a table's first columns hold numbers. */
  numbers?: number;
}

/** Parts of the text report, by the id of the panel that shows them. */
export type Sheets = Record<string, Block[]>;

export interface CauseText {
  figures: string;
  note: string;
  advice: string;
}

export interface Overview {
  stuck: Block[];
  stood_still: boolean;
  verdict: Block[];
  now: Block[];
  warnings: string[];
  hints: Block[];
  command: string[];
  lost_seconds: number;
  cpu_seconds: number;
  show_profile: boolean;
  leads_with_gpu: boolean;
  causes: (Cause & { text: CauseText })[];
  /** How many of the causes are large enough for the text report to explain them. */
  explained: number;
  /** The first of blame_rows. */
  blame: Blame[];
  blame_rows: number;
  profile: Cost[];
  candidates: string[];
  has: string[];
}

export interface Status {
  dir: string;
  other?: string;
  error?: string;
  tasks: { label: string; done: number }[];
}

/** A place in the lists of Amounts: lost time, waiting caused, time waited and CPU time. */
export type Measure = 0 | 1 | 2 | 3;

export interface Amounts {
  seconds: [number, number, number, number];
  kinds: [string, string, string, string];
}

export interface Flame extends Amounts {
  depth: number;
  function: string;
  module: string;
  system?: boolean;
  cut?: boolean;
}

export interface Line extends Amounts {
  number: number;
  function: string;
}

export interface SourceFile {
  id: string;
  path: string;
  lines: Line[];
}

export interface Stacks {
  flames: Flame[];
  files: SourceFile[];
  folded_seconds: number;
}

export interface Source {
  text: string;
  problem?: string;
  path?: string;
  newer: boolean;
}

export type Cell = [from: number, to: number, messages: number, bytes: number];

export interface Matrix {
  unit: string;
  size: number;
  block: number;
  cells: Cell[];
}

export interface Prediction {
  verdict: string;
  wall_seconds: number;
  predicted_wall_seconds: number;
  predicted_low_seconds: number;
  predicted_high_seconds: number;
  has_length: boolean;
  blocks: Block[];
  futile: string[];
}

export interface Comparison {
  blocks: Block[];
}
