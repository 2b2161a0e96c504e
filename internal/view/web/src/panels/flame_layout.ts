import type { Flame, Measure } from "./wire";

export interface Frame extends Flame {
  caller?: Frame;
  callees: Frame[];
  /** Its function, with its module if a sibling has the same name, as two programs' `main` do. */
  name: string;
}

/** A frame's place, as shares of the graph's width. */
export interface Box {
  frame: Frame;
  left: number;
  width: number;
}

/** About two pixels. */
const LEAST_WIDTH = 0.0015;

export function treeOf(flames: Flame[]): Frame | undefined {
  const open: Frame[] = [];
  for (const flame of flames) {
    const frame = { ...flame, caller: open[flame.depth - 1], callees: [], name: flame.function };
    frame.caller?.callees.push(frame);
    open[flame.depth] = frame;
  }
  if (open[0]) nameApart(open[0]);
  return open[0];
}

function nameApart({ callees }: Frame) {
  const counts = new Map<string, number>();
  for (const callee of callees) counts.set(callee.function, (counts.get(callee.function) ?? 0) + 1);
  for (const callee of callees) {
    if (counts.get(callee.function) !== 1) callee.name = `${callee.function} in ${callee.module}`;
    nameApart(callee);
  }
}

export function pathTo(frame: Frame): string[] {
  return frame.caller ? [...pathTo(frame.caller), frame.name] : [];
}

/** Follows a path as far as it has time, since another measure or range may lack its end. */
export function follow(root: Frame, path: readonly string[], measure: Measure): Frame {
  let frame = root;
  for (const name of path) {
    const next = frame.callees.find((callee) => callee.name === name && callee.seconds[measure] > 0);
    if (!next) break;
    frame = next;
  }
  return frame;
}

/** Gives the focus and its callers the whole width. Its callees follow, the largest first. */
export function layOut(focus: Frame, measure: Measure): Box[] {
  const boxes: Box[] = [];
  for (let frame = focus.caller; frame; frame = frame.caller) boxes.unshift({ frame, left: 0, width: 1 });
  const place = (frame: Frame, left: number): number => {
    const width = frame.seconds[measure] / focus.seconds[measure];
    if (width >= LEAST_WIDTH) {
      boxes.push({ frame, left, width });
      frame.callees.toSorted((a, b) => b.seconds[measure] - a.seconds[measure]).reduce((at, callee) => place(callee, at), left);
    }
    return left + width;
  };
  place(focus, 0);
  return boxes;
}

/** The time in frames that match, counted once where they call each other. */
export function matchingSeconds(frame: Frame, measure: Measure, matches: (frame: Frame) => boolean): number {
  if (matches(frame)) return frame.seconds[measure];
  return frame.callees.reduce((sum, callee) => sum + matchingSeconds(callee, measure, matches), 0);
}

/** The box that an arrow key leads to. */
export function neighbour(boxes: Box[], from: Frame, key: string): Box | undefined {
  const row = boxes.filter((box) => box.frame.depth === from.depth);
  const at = row.findIndex((box) => box.frame === from);
  return {
    ArrowUp: boxes.find((box) => box.frame === from.caller),
    ArrowDown: boxes.find((box) => box.frame.caller === from),
    ArrowLeft: row[at - 1],
    ArrowRight: row[at + 1],
  }[key];
}

/** Drops a name's namespaces as far as it takes to fit, since its end tells the most. */
export function labelOf(name: string, characters: number): string {
  const namespace = /^\w+::/;
  if (characters < 2) return "";
  return name.length > characters && namespace.test(name) ? labelOf(name.replace(namespace, ""), characters) : name;
}
