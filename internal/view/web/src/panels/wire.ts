// What the panels' routes answer: the twins of internal/view/answers. The report's own types are in report.ts.
import type { Blame, Cost } from "./report";

export interface Block {
  text?: string;
  strong?: boolean;
  /** The first row is the heading. */
  table?: string[][];
}

export interface Overview {
  stuck: Block[];
  verdict: Block[];
  now: Block[];
  warnings: string[];
  hints: Block[];
  command: string[];
  lost_seconds: number;
  cpu_seconds: number;
  show_profile: boolean;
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
  unpredictable: boolean;
  caveats: { kind: string; text: string }[];
}

export interface Change {
  a: number;
  b: number;
  change: number;
  within_noise: boolean;
}

export interface ChangeRow extends Change {
  function?: string;
  name?: string;
  kind?: string;
  file?: string;
  line?: number;
}

export interface Limit extends Cost {
  kind: string;
}

export interface Comparison {
  verdict: string;
  a: { cores: number };
  b: { cores: number };
  wall_seconds: Change;
  lost_seconds: Change;
  work_seconds: Change;
  efficiency: ChangeRow[];
  blame: ChangeRow[];
  profile: ChangeRow[];
  critical_path: ChangeRow[];
  regions: ChangeRow[];
  scaling?: {
    larger: string;
    speedup: number;
    ideal_speedup: number;
    limits: Limit[];
  };
  warnings: string[];
}
