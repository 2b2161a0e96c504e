// The parts of the JSON report that the page shows. docs/json.md explains them.

export interface Code {
  function: string;
  file?: string;
  line?: number;
  module?: string;
  caller?: string;
}

export interface Cost extends Code {
  seconds: number;
}

export interface Blame extends Code {
  module: string;
  kind: string;
  wait_seconds: number;
  lost_seconds: number;
  saving_seconds?: number;
  region: string;
  note: string;
}

export interface Factors {
  parallel: number;
  load_balance: number;
  communication: number;
}

export interface Efficiency extends Factors {
  serialisation?: number;
  transfer?: number;
  mpi?: Factors;
  openmp?: Factors & { serial_regions: number; parallel_regions: number };
}

export interface Cause extends Code {
  name: string;
  kind: string;
  lost_seconds: number;
  saving_seconds?: number;
  module: string;
}

export interface Report {
  wall_seconds: number;
  blame: Blame[];
  profile: Cost[];
  objects: { name: string; kind: string; wait_seconds: number }[];
  parallel_regions: (Code & { barrier_seconds: number })[];
  regions: { name: string }[];
  mpi?: { calls: { name: string; collective_seconds: number }[] };
  efficiency?: Efficiency;
}
