// The routes that answer in tiles, and the form in which their tiles are kept.
import { get, getBytes, isSaved, type Params } from "../../source";
import { type Choice, paramsOf } from "../../state";
import { BAND_THREADS, type Light, type PathTile } from "../explained";
import { BAND_LANES, type Bytes, type Label, type Strip, TILE_COLUMNS, type Tile, type Tiles } from "../wire";
import type { Feed } from "./cache";

export interface LaneTile extends Omit<Tile, "shares"> {
  labels: Label[];
  shares: { state: number; values: Uint8Array }[];
  /** Each row's `fill`. */
  fills: Uint8Array[];
  /** Its part of the answer's size. */
  bytes: number;
}

export interface LightTile {
  waits: Uint8Array;
  causes: Uint8Array;
}

function decode(bytes: Bytes = ""): Uint8Array {
  const text = atob(bytes);
  const values = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) values[i] = text.charCodeAt(i);
  return values;
}

const bandsOf = (members: number[], size: number) => [...new Set(members.map((member) => Math.floor(member / size)))];

function laneTile(tile: Tile, { labels, tiles }: Tiles): LaneTile {
  const shares = (tile.shares ?? []).map(({ state, values }) => ({ state, values: decode(values) }));
  const rows = tile.rows ?? [];
  const numbers = rows.reduce((sum, row) => sum + 3 * row.begin.length + row.crowds.length, 0);
  const points = (tile.marks?.time ?? tile.curve?.column ?? tile.arrows?.sent ?? []).length;
  const bytes =
    8 * numbers + 40 * points + 4 * TILE_COLUMNS * (1 + shares.length + rows.length) + (200 * labels.length) / tiles.length;
  return { ...tile, labels, shares, fills: rows.map((row) => decode(row.fill)), bytes };
}

export const laneFeed: Feed<LaneTile> = {
  name: "lanes",
  bytes: (tile) => tile.bytes,
  async load(lanes, at, abort) {
    const lists = isSaved
      ? bandsOf(lanes, BAND_LANES).map((band) => `${band * BAND_LANES}-${(band + 1) * BAND_LANES - 1}`)
      : [lanes.join(",")];
    const answers = await Promise.all(lists.map((lanes) => get<Tiles>("tiles", { ...at, lanes }, abort)));
    return new Map(answers.flatMap((answer) => answer.tiles.map((tile) => [tile.lane, laneTile(tile, answer)])));
  },
};

type Ask<T> = (route: string, params: Params, abort: AbortSignal) => Promise<T>;

/** A feed whose only member is 0. */
function single<T>(route: string, choice: Choice | null, ask: Ask<T>, bytes: (tile: T) => number): Feed<T> {
  return {
    name: JSON.stringify([route, choice]),
    bytes,
    load: async (_, at, abort) => new Map([[0, await ask(route, { ...(choice && paramsOf(choice)), ...at }, abort)]]),
  };
}

/** The picture that is made of a heat tile lives as long as it does. */
const withPicture = (cells: Uint8Array) => cells.length + 1e6;

export const stripFeed = single<Strip>("strip", null, get, (tile) => 8 * TILE_COLUMNS * (3 + tile.lost.length));
export const pathFeed = single<PathTile>("path", null, get, (tile) => 24 * tile.thread.length);
export const heatFeed = single("heat", null, getBytes, withPicture);
export const processLightFeed = (choice: Choice) => single("highlight/processes", choice, getBytes, (cells) => cells.length);

export function threadLightFeed(choice: Choice): Feed<LightTile> {
  return {
    name: JSON.stringify(choice),
    bytes: () => 4 * TILE_COLUMNS,
    async load(threads, at, abort) {
      const asked = bandsOf(threads, BAND_THREADS).map((band) =>
        get<Light[]>("highlight/threads", { ...paramsOf(choice), ...at, band }, abort),
      );
      const lights = (await Promise.all(asked)).flat();
      return new Map(lights.map((light) => [light.thread, { waits: decode(light.waits), causes: decode(light.causes) }]));
    },
  };
}
