// What the routes of internal/view/explain answer. Tiles are aligned as in wire.ts. A ROW is kind, function and module,
// or for a cause kind and cause, with from and to if it is a range's.
//
//   GET /api/episodes                                          Episode[]
//   GET /api/wait?thread=N&time=SECONDS                        Wait
//   GET /api/wait/find?thread=N&from=SECONDS&to=SECONDS        FoundWait   the longest; or with direction=next or previous
//   GET /api/wait/longest                                      Wait[]
//   GET /api/highlight?ROW                                     Overview
//   GET /api/highlight/threads?ROW&band=B&index=I&level=L      Light[]     threads B * BAND_THREADS and on
//   GET /api/highlight/processes?ROW&index=I&level=L           cells       low bits the waits, high bits the causes
//   GET /api/path?index=I&level=L                              PathTile
import type { Code, Cost } from "../panels/report";
import type { RowKey } from "../state";
import type { Bytes } from "./wire";

export const BAND_THREADS = 32;

/** A stretch in which cores were lost, with the cause that lost most in it and that cause's share. */
export interface Episode extends RowKey {
  begin_seconds: number;
  end_seconds: number;
  cause: string;
  /** The part of the run whose report has that cause, unless that is the whole. */
  from?: number;
  to?: number;
  share: number;
}

export interface Wait {
  thread: number;
  kind: string;
  object: string;
  call: string;
  begin_seconds: number;
  end_seconds: number;
  seconds: number;
  transfer_seconds: number;
  wake_up_seconds: number;
  ending: "released" | "timed-out" | "never" | "anyone" | "outside" | "unrecorded" | "unknown";
  code: Code;
  stack: (Code & { system: boolean })[];
  causes: (Cost & { kind: string })[];
  chain: Link[];
  circle: boolean;
}

export interface Link {
  thread: number;
  how: "held" | "late" | "woke";
  begin_seconds: number;
  end_seconds: number;
  resumed_seconds: number;
  code: Code;
  unreleased: boolean;
  retaken: boolean;
  ran: Cost[];
  extra: Cost[];
  stalled: Stall | null;
}

export interface Stall {
  reason: "waited" | "transfer" | "wake-up" | "blocked" | "unrecorded" | "unknown";
  kind: string;
  code: Code;
  time_seconds: number;
  seconds: number;
}

export interface FoundWait {
  time_seconds: number | null;
}

export interface Overview {
  wait_seconds: number;
  culprit: number | null;
  level: number;
  waiting: number[];
  causing: number[];
}

export interface Light {
  thread: number;
  waits?: Bytes;
  causes?: Bytes;
}

export interface PathTile {
  thread: number[];
  begin: number[];
  end: number[];
  sampled: boolean;
}
