/** [x, y] or [x, y, z]. In 2D, y counts down from the top. In 3D, z is the height. */
export type Position = readonly number[];
/** [x, y, width, height] or [x, y, z, width, height, depth]. */
export type Region = readonly number[];
/** Names, names with an orientation such as "road 1", or tags. */
export type Words = string | readonly string[];

/** In place of a tile: a cell that is still to be filled. */
export const HOLE: -1;

export interface Stagger {
  shape: "hexagon" | "diamond";
  axis: "x" | "y";
  index: "odd" | "even";
}

/** What `waveloom generate -o map.json` writes. */
export interface JsonMap {
  format: "waveloom-map";
  version: number;
  size: number[];
  seed: number;
  tiles: { name: string; orientation: number }[];
  /** Indices into `tiles`, with x fastest, then y, then z. */
  grid: number[];
  stagger?: Stagger;
}

export type Pin = { tiles: Words; at: Position } | { tiles: Words; region: Region };

export interface Request {
  /** A whole number from 0 to Number.MAX_SAFE_INTEGER. Without it, one is drawn. */
  seed?: number;
  /** That of `drawn` if it is a map, or else the recipe's. */
  size?: readonly number[];
  pins?: readonly Pin[];
  /** A map of this recipe, or just its grid. Its tiles are kept, and each HOLE is filled. */
  drawn?: JsonMap | ArrayLike<number> | null;
  /** A part of `drawn` to make anew. */
  reroll?: Region;
}

export class WaveloomError extends Error {}

export class NoMap extends WaveloomError {
  status: "impossible" | "gave_up";
  seed: number;
  /** Where nothing fitted, or where the search failed most; null if it met no dead end. */
  position: number[] | null;
  /** The one that last failed there. */
  constraint: string | null;
}

/** One search. To cancel it, drop it. */
export interface Run {
  readonly status: "running" | "solved" | "impossible" | "gave_up";
  /** From 0 to 1. Repairs can lower it, and only a solved map has 1. */
  readonly progress: number;
  /** Works for about that long. Returns whether there is more to do. The slices never change the map. */
  advance(milliseconds?: number): boolean;
  /** The map so far. Any cell may be HOLE, and any may still change. */
  grid(): number[];
  /** Runs to the end. Throws `NoMap` if there is none. */
  finish(): JsonMap;
}

export interface Recipe {
  readonly size: number[];
  /** Whether it has a drawn map or a mask, and so makes only that size. */
  readonly fixedSize: boolean;
  readonly tiles: { name: string; orientation: number; tags: string[] }[];
  readonly stagger: Stagger | null;
  /** Every tile's picture, already turned. Tile t is in column t % columns and row Math.floor(t / columns). */
  readonly atlas: { png: Uint8Array<ArrayBuffer>; tileWidth: number; tileHeight: number; columns: number };
  /** The numbers of the tiles that the words mean. */
  find(words: Words): number[];
  start(request?: Request): Run;
  /** Blocks until the map is made. Throws `NoMap` if there is none. */
  generate(request?: Request): JsonMap;
  /** Works for `milliseconds` at a time, 4 unless given, and lets the page run in between. */
  generateAsync(
    request?: Request,
    options?: { signal?: AbortSignal; onProgress?: (progress: number) => void; milliseconds?: number },
  ): Promise<JsonMap>;
}

/** Opens a .wlr file. `wasm` is the content of waveloom.wasm, if that does not lie beside this module. */
export function load(bytes: ArrayBuffer | ArrayBufferView, options?: { wasm?: BufferSource }): Promise<Recipe>;
