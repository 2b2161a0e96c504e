// The names on a thread's row: of its waits, and of what it ran, so that even a folded thread tells its story.
import type { Placed } from "../data/cache";
import type { LaneTile } from "../data/feeds";
import { waitName } from "../names";
import type { Scale } from "../scale";
import type { Label } from "../wire";

/** Some pixels with one name. */
export interface Caption {
  left: number;
  right: number;
  label: Label;
}

export function exactSlices(scale: Scale, tiles: Placed<LaneTile>[]): Caption[] {
  const byBegin = new Map<number, Caption>();
  for (const { tile } of tiles) {
    const row = tile.rows?.[0];
    row?.begin.forEach((begin, i) => {
      const [left, right, label] = [scale.edge(begin), scale.edge(row.end[i] ?? 0), tile.labels[row.label[i] ?? 0]];
      if (label && right > 0 && left < scale.width) byBegin.set(begin, { left, right, label });
    });
  }
  return [...byBegin.values()];
}

/** The label of the innermost slice at each pixel. As in the report, libc's code goes by the user's function that called it. */
export function innermost(scale: Scale, tiles: Placed<LaneTile>[]): (Label | undefined)[] {
  const labels = new Array<Label | undefined>(scale.width).fill(undefined);
  for (const { tile, left, right, origin, step } of tiles) {
    const fill = (id = 0, from: number, to: number) => {
      const label = tile.labels[id];
      for (let x = Math.max(left, Math.round(from)); x < Math.min(right, Math.round(to)); x++) {
        if (!label?.inner || !labels[x]) labels[x] = label;
      }
    };
    for (const { begin, end, label, crowds } of tile.rows ?? []) {
      for (let i = 0; i < crowds.length; i += 3) {
        const [first, columns] = [crowds[i] ?? 0, crowds[i + 1] ?? 0];
        fill(crowds[i + 2], origin + first * step, origin + (first + columns) * step);
      }
      for (let i = 0; i < begin.length; i++) fill(label[i], scale.x(begin[i] ?? 0), scale.x(end[i] ?? 0));
    }
  }
  return labels;
}

const alike = (a: Label, b: Label | undefined) => a.name === b?.name && a.detail === b.detail;

/** The stretches in which one label has two thirds of the pixels. Sampling scatters other names among them. */
export function prevailing(scale: Scale, labels: (Label | undefined)[]): Caption[] {
  const [longestDetour, longestGap] = [scale.px(24), scale.px(2)];
  const captions: Caption[] = [];
  for (let left = 0; left < labels.length; left++) {
    const label = labels[left];
    if (!label) continue;
    let [right, own, gap] = [left + 1, 1, 0];
    for (let x = right; x < labels.length && x - right <= longestDetour && gap <= longestGap; x++) {
      gap = labels[x] ? 0 : gap + 1;
      if (alike(label, labels[x]) && 3 * ++own >= 2 * (x + 1 - left)) right = x + 1;
    }
    captions.push({ left, right, label });
    left = right - 1;
  }
  return captions;
}

/** A name's forms from the longest on: a wait's loses its place and object, and a C++ function's loses its namespaces and class. */
export function spellings({ name, detail, state }: Label): string[] {
  if (state && name === "pool") return [waitName(name), "no work"];
  if (state && name === "launch") return [waitName(name), "idle"];
  if (state) return [detail ? `${name} in ${detail}` : name, name, name.replace(/ .*/, "")];
  const parts = name.includes("<") ? [name] : name.split("::");
  return parts.map((_, i) => parts.slice(i).join("::"));
}
