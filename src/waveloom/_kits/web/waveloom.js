// Makes maps from a recipe that `waveloom export` saved, in a browser, a worker or Node.js. waveloom.d.ts describes it.
// It only carries values to and from waveloom.wasm, whose interface is that of waveloom.h in the C runtime.

export const HOLE = -1;

const STATUSES = ["running", "solved", "impossible", "gave_up"];
const TOO_LITTLE_MEMORY = -5;
const UNKNOWN_NAME = -9;
const WORD = 8; // bytes, in every field of every struct
const PAGE = 65536;
const MOST_BYTES = 2 ** 31; // past it, an address would cross as a negative number
const REQUEST_KEYS = ["seed", "size", "pins", "drawn", "reroll"];
const PIN_KEYS = ["tiles", "at", "region"];
const RECIPE_FIELDS = ["dimensions", "width", "height", "depth", "fixedSize", "tiles", "orientations", "lattice", "odd",
  "hexagonal", "tileWidth", "tileHeight", "columns", "atlas", "atlasBytes", "file", "fileBytes"];
const REPORT_FIELDS = ["status", "progress", "width", "height", "depth", "x", "y", "z", "constraint"];
const TILE_FIELDS = ["name", "orientation", "tags"];

export class WaveloomError extends Error {
  name = "WaveloomError";
}

export class NoMap extends WaveloomError {
  name = "NoMap";
}

/** One instance of the library, with a recipe open in it. Its memory is taken as from a stack. */
class Kernel {
  constructor(module, file) {
    this.exports = new WebAssembly.Instance(module).exports;
    this.top = this.exports.__heap_base.value;
    this.recipe = this.take(RECIPE_FIELDS.length * WORD);
    this.report = this.take(REPORT_FIELDS.length * WORD);
    this.call("recipe_open", this.recipe, this.put(file), BigInt(file.length));
    this.about = this.read(this.recipe, RECIPE_FIELDS);
    this.bottom = this.top;
  }

  get buffer() {
    return this.exports.memory.buffer;
  }

  /** An address is a number, and any other argument a BigInt. */
  call(name, ...values) {
    const result = Number(this.exports[`waveloom_${name}`](...values));
    if (result < 0) throw new WaveloomError(this.message(result));
    return result;
  }

  message(status) {
    return this.text(Number(this.exports.waveloom_message(BigInt(status))));
  }

  take(bytes) {
    const address = Math.ceil(this.top / WORD) * WORD;
    if (address + bytes > MOST_BYTES) throw new WaveloomError(this.message(TOO_LITTLE_MEMORY));
    const pages = Math.ceil((address + bytes - this.buffer.byteLength) / PAGE);
    try {
      if (pages > 0) this.exports.memory.grow(pages);
    } catch (cause) {
      throw new WaveloomError(this.message(TOO_LITTLE_MEMORY), { cause });
    }
    this.top = address + bytes;
    return address;
  }

  put(array) {
    const address = this.take(array.byteLength);
    new Uint8Array(this.buffer).set(bytesOf(array), address);
    return address;
  }

  putWords(numbers) {
    return this.put(BigInt64Array.from(numbers, BigInt));
  }

  read(address, fields) {
    const words = new BigInt64Array(this.buffer, address, fields.length);
    return Object.fromEntries(fields.map((field, index) => [field, Number(words[index])]));
  }

  text(address) {
    const rest = new Uint8Array(this.buffer, address);
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** Returns the address of a flag for each tile. */
  flags(words) {
    const flags = this.put(new Uint8Array(this.about.tiles));
    for (const word of [words].flat()) {
      if (typeof word !== "string") throw new WaveloomError("tiles must be a name or a tag, or a list of those.");
      const text = BigInt(this.put(new TextEncoder().encode(`${word.normalize()}\0`)));
      if (this.exports.waveloom_recipe_find(this.recipe, text, flags, BigInt(this.about.tiles)) < 0) {
        throw new WaveloomError(`${JSON.stringify(word)}: ${this.message(UNKNOWN_NAME)}`);
      }
    }
    return flags;
  }

  tile(number) {
    const description = this.take(TILE_FIELDS.length * WORD);
    this.call("recipe_tile", this.recipe, BigInt(number), description);
    const { name, orientation, tags } = this.read(description, TILE_FIELDS);
    const tag = (_, index) => this.text(this.call("recipe_tag", this.recipe, BigInt(number), BigInt(index)));
    return { name: this.text(name), orientation, tags: Array.from({ length: tags }, tag) };
  }
}

function bytesOf(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return new Uint8Array(data);
}

function namesOf(tiles) {
  return JSON.stringify(tiles.map(({ name, orientation }) => [name, orientation]));
}

function checkKeys(what, given, known) {
  const advice = `Give an object with some of ${known.join(", ")}.`;
  if (typeof given !== "object" || given === null) throw new WaveloomError(`${what} cannot be ${given}. ${advice}`);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new WaveloomError(`${what} has no key ${unknown}. ${advice}`);
}

function wholeNumbers(key, given, count) {
  if (given?.length !== count || !Array.from(given).every(Number.isSafeInteger)) {
    throw new WaveloomError(`${key} must be a list of ${count} whole numbers.`);
  }
  return Array.from(given);
}

/** The six numbers of a waveloom_box. */
function boxOf(key, region, dimensions) {
  const numbers = wholeNumbers(key, region, 2 * dimensions);
  const [x, y, z = 0] = numbers.slice(0, dimensions);
  const [width, height, depth = 1] = numbers.slice(dimensions);
  if (Math.min(width, height, depth) < 1) throw new WaveloomError(`${key} must have lengths above 0.`);
  return [x, y, z, width, height, depth];
}

/** The words of a waveloom_pin. */
function pinOf(kernel, pin) {
  const { dimensions, tiles } = kernel.about;
  checkKeys("A pin", pin, PIN_KEYS);
  if (!pin.at === !pin.region) throw new WaveloomError("A pin needs one place. Give either at or region.");
  const region = pin.region ?? [...wholeNumbers("at", pin.at, dimensions), ...Array(dimensions).fill(1)];
  return [kernel.flags(pin.tiles), tiles, ...boxOf("region", region, dimensions)];
}

/** Returns the address of a waveloom_request. A key that is null counts as left out. */
function putRequest(kernel, { seed, size, pins, drawn, reroll }) {
  const { dimensions, tiles } = kernel.about;
  if (!Number.isSafeInteger(seed)) throw new WaveloomError("seed must be a whole number below 2 ** 53.");
  const lengths = size ?? drawn?.size;
  const [width, height, depth = 1] = lengths ? wholeNumbers("size", lengths, dimensions) : [0, 0, 0];
  const pinned = [pins ?? []].flat().map((pin) => pinOf(kernel, pin));
  const noSuchTile = tiles; // which the library refuses
  const cells = Int32Array.from(drawn?.grid ?? drawn ?? [], (tile) => ((tile | 0) === tile ? tile : noSuchTile));
  if (drawn && !cells.length) throw new WaveloomError("drawn must be a map, or a list of tiles' numbers.");
  const box = reroll ? boxOf("reroll", reroll, dimensions) : Array(6).fill(0);
  const arrays = [kernel.putWords(pinned.flat()), pinned.length, kernel.put(cells), cells.length];
  return kernel.putWords([seed, width, height, depth, ...arrays, ...box]);
}

class Run {
  status = "running";
  progress = 0;
  #recipe;
  #seed;
  #kernel; // until it ends
  #release;
  #address;
  #cells;
  #size;
  #grid;
  #failure;

  constructor(recipe, kernel, release, request) {
    this.#recipe = recipe;
    this.#kernel = kernel;
    this.#release = release;
    this.#seed = request.seed;
    const address = putRequest(kernel, request);
    const bytes = kernel.call("run_memory", kernel.recipe, address);
    this.#address = kernel.take(bytes);
    kernel.call("run_start", this.#address, BigInt(bytes), kernel.recipe, address);
    const { width, height, depth } = this.#report();
    this.#size = [width, height, depth].slice(0, kernel.about.dimensions);
    this.#cells = { address: kernel.take(4 * width * height * depth), count: width * height * depth };
  }

  advance(milliseconds = 0) {
    if (!this.#kernel) return false;
    const deadline = performance.now() + milliseconds;
    let status;
    do status = this.#kernel.call("run_advance", this.#address, 0n);
    while (status === 0 && performance.now() < deadline);
    const report = this.#report();
    if (status !== 0) this.#end(report);
    return status === 0;
  }

  grid() {
    if (!this.#kernel) return this.#grid.slice();
    const { address, count } = this.#cells;
    this.#kernel.call("run_tiles", this.#address, address, BigInt(count));
    return Array.from(new Int32Array(this.#kernel.buffer, address, count));
  }

  finish() {
    this.advance(Infinity);
    if (this.#failure) throw this.#failure;
    const { stagger, tiles } = this.#recipe;
    return {
      format: "waveloom-map",
      version: stagger?.shape === "hexagon" && tiles.some((tile) => tile.orientation) ? 2 : 1,
      size: [...this.#size],
      seed: this.#seed,
      tiles: tiles.map(({ name, orientation }) => ({ name, orientation })),
      grid: this.grid(),
      ...(stagger && { stagger: { ...stagger } }),
    };
  }

  #report() {
    const kernel = this.#kernel;
    this.status = STATUSES[kernel.call("run_report", this.#address, kernel.report)];
    this.progress = new Float64Array(kernel.buffer, kernel.report)[REPORT_FIELDS.indexOf("progress")];
    return kernel.read(kernel.report, REPORT_FIELDS);
  }

  #end({ status, x, y, z, constraint }) {
    this.#grid = this.grid();
    if (this.status !== "solved") {
      const position = x < 0 ? null : [x, y, z].slice(0, this.#size.length);
      const broken = this.#kernel.text(constraint) || null;
      const spot = position ? ` The trouble is at (${position.join(", ")})${broken ? `, with ${broken}` : ""}.` : "";
      const details = { status: this.status, seed: this.#seed, position, constraint: broken };
      this.#failure = Object.assign(new NoMap(this.#kernel.message(status) + spot), details);
    }
    this.#release(this.#kernel);
    this.#kernel = null;
  }
}

/** A run has a kernel to itself, so dropping the run frees its memory. One that ends leaves it for the next. */
class Recipe {
  #module;
  #file;
  #spare;

  constructor(module, file) {
    this.#module = module;
    this.#file = file;
    const kernel = (this.#spare = new Kernel(module, file));
    const { dimensions, width, height, depth, lattice, tileWidth, tileHeight, columns, ...about } = kernel.about;
    this.size = [width, height, depth].slice(0, dimensions);
    this.fixedSize = Boolean(about.fixedSize);
    this.tiles = Array.from({ length: about.tiles }, (_, number) => kernel.tile(number));
    const [shape, index] = [about.hexagonal ? "hexagon" : "diamond", about.odd ? "odd" : "even"];
    this.stagger = lattice ? { shape, axis: lattice === 1 ? "y" : "x", index } : null;
    const png = new Uint8Array(kernel.buffer, about.atlas, about.atlasBytes).slice();
    this.atlas = { png, tileWidth, tileHeight, columns };
  }

  find(words) {
    const kernel = this.#spareKernel();
    const address = kernel.flags(words);
    const flags = new Uint8Array(kernel.buffer, address, this.tiles.length);
    return [...flags.keys()].filter((tile) => flags[tile]);
  }

  start(request = {}) {
    checkKeys("A request", request, REQUEST_KEYS);
    if (request.drawn?.tiles && namesOf(request.drawn.tiles) !== namesOf(this.tiles)) {
      throw new WaveloomError("drawn has other tiles than this recipe. Give a map that the recipe made.");
    }
    const seed = request.seed ?? Math.floor(Math.random() * 1e9);
    const run = new Run(this, this.#spareKernel(), (kernel) => (this.#spare = kernel), { ...request, seed });
    this.#spare = null;
    return run;
  }

  generate(request) {
    return this.start(request).finish();
  }

  async generateAsync(request, { signal, onProgress, milliseconds = 4 } = {}) {
    signal?.throwIfAborted();
    const run = this.start(request);
    while (run.advance(milliseconds)) {
      onProgress?.(run.progress);
      await new Promise((resolve) => setTimeout(resolve));
      signal?.throwIfAborted();
    }
    return run.finish();
  }

  #spareKernel() {
    this.#spare ??= new Kernel(this.#module, this.#file);
    this.#spare.top = this.#spare.bottom;
    return this.#spare;
  }
}

let moduleBeside;

async function readBeside() {
  const url = new URL("waveloom.wasm", import.meta.url);
  if (globalThis.process?.versions?.node && url.protocol === "file:") {
    const files = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new WaveloomError(`${url} gave ${response.status}. Put it beside waveloom.js.`);
  return response.arrayBuffer();
}

export async function load(bytes, { wasm } = {}) {
  if (!(ArrayBuffer.isView(bytes) || bytes instanceof ArrayBuffer)) {
    throw new WaveloomError("load takes the bytes of a .wlr file, as an ArrayBuffer or a typed array.");
  }
  const file = bytesOf(bytes).slice();
  if (wasm) return new Recipe(await WebAssembly.compile(wasm), file);
  moduleBeside ??= await WebAssembly.compile(await readBeside());
  return new Recipe(moduleBeside, file);
}
