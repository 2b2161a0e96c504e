import { useComputed } from "@preact/signals";
import { percent, plural, seconds } from "../human";
import { sumOf } from "../parts/cells";
import { type Family, familyOf } from "../theme";
import { layout } from "./data/answers";
import { Episodes } from "./episodes";
import { stripGestures } from "./input/pointer";
import { paintedStrip, paintStrip } from "./paint/strip";
import { Plot } from "./plot";
import { Swatch } from "./swatch";
import { lengthOf } from "./viewport";

const PARTS = 8;

/** Where most was lost, for those who cannot see the chart. */
function summary(): string {
  const strip = paintedStrip.value;
  const cores = layout.value?.cores;
  if (!strip || !cores) return "Cores over time";
  const length = lengthOf(strip.scale.range) / PARTS;
  const lost = new Array<number>(PARTS).fill(0);
  for (const { tile, origin, step } of strip.tiles) {
    tile.working.forEach((_, column) => {
      const value = sumOf(tile.lost, ({ cores }) => cores[column] ?? 0);
      const part = Math.floor(((origin + column * step) * PARTS) / strip.scale.width);
      if (part >= 0 && part < PARTS) lost[part] = (lost[part] ?? 0) + (value * step * PARTS) / strip.scale.width / cores;
    });
  }
  return `Lost cores, in steps of ${seconds(length)}: ${lost.map(percent).join(", ")}`;
}

/** What a colour is called that stands for several kinds. */
const plurals: Partial<Record<Family, string>> = {
  lock: "locks",
  signal: "other waits",
  barrier: "barriers",
  message: "messages",
  wasted: "wasted CPU",
  blocked: "blocked calls",
};

/** It lists only what is large enough to be seen. */
function Key() {
  const cores = layout.value?.cores;
  const tiles = paintedStrip.value?.tiles.map(({ tile }) => tile) ?? [];
  const shows = (values: number[]) => sumOf(values, (value) => value) > (cores ?? 0) / 2;
  const kinds = new Set(tiles.flatMap((tile) => tile.lost.filter(({ cores }) => shows(cores)).map(({ kind }) => kind)));
  const lost = new Map<Family, string>();
  for (const kind of kinds) lost.set(familyOf(kind), lost.has(familyOf(kind)) ? (plurals[familyOf(kind)] ?? kind) : kind);
  return (
    <div class="strip-key">
      <strong>{cores === undefined ? "Cores" : `${plural(Math.round(cores * 10) / 10, "core")} over time`}</strong>
      <div>
        <Swatch of="work">working</Swatch>
        {(["idle", "unrecorded"] as const).map(
          (name) => tiles.some((tile) => shows(tile[name])) && <Swatch of={name}>{name}</Swatch>,
        )}
      </div>
      {lost.size > 0 && (
        <div>
          <span class="muted">lost to</span>
          {[...lost].map(([family, name]) => (
            <Swatch of={family}>{name}</Swatch>
          ))}
        </div>
      )}
    </div>
  );
}

export function Strip() {
  const error = paintedStrip.value?.error;
  return (
    <div class="strip">
      <Key />
      <div class="strip-chart">
        <Episodes />
        <div class="strip-cores" role="img" aria-label={useComputed(summary)}>
          <Plot class="strip-plot" paint={paintStrip} gestures={stripGestures} />
        </div>
      </div>
      {!paintedStrip.value?.tiles.length && (
        <p class="timeline-blank">{error ? error.message : layout.value && "Counting the cores…"}</p>
      )}
    </div>
  );
}
