// Run by test_web_runtime.py, in a folder that has the web runtime, village.wlr and maze.wlr.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { HOLE, load, NoMap, WaveloomError } from "./waveloom.js";

const bytes = readFileSync("village.wlr");
const village = await load(bytes);
const request = { seed: 4, size: [40, 30] };
const refusal = (pattern) => (error) => error instanceof WaveloomError && pattern.test(error.message);

test("runs that take turns give the maps that they give alone", () => {
  const runs = [1, 2, 3].map((seed) => village.start({ ...request, seed }));
  assert.ok(runs[0].grid().every((tile) => tile === HOLE));
  const shares = [];
  while (runs.map((run) => run.advance()).includes(true)) shares.push(runs[0].progress);
  assert.ok(shares.some((share) => share > 0 && share < 1));
  runs.forEach((run, index) => {
    assert.deepEqual([run.status, run.progress], ["solved", 1]);
    assert.deepEqual(run.finish(), village.generate({ ...request, seed: index + 1 }));
  });
});

test("generateAsync gives the same map, or is cancelled", async () => {
  assert.deepEqual(await village.generateAsync(request, { milliseconds: 0 }), village.generate(request));
  const stop = new AbortController();
  const options = { signal: stop.signal, onProgress: () => stop.abort(), milliseconds: 0 };
  await assert.rejects(village.generateAsync(request, options), { name: "AbortError" });
});

test("a drawn seed is told, and the size is the recipe's", () => {
  const map = village.generate();
  assert.deepEqual(map.size, village.size);
  assert.deepEqual(village.generate({ seed: map.seed, drawn: null, pins: null }), map);
});

test("tiles are found by name and by tag", () => {
  const tagged = village.tiles.flatMap((tile, number) => (tile.tags.includes("roads") ? [number] : []));
  assert.ok(tagged.length > 1);
  assert.deepEqual(village.find("roads"), tagged);
  const grass = village.tiles.flatMap((tile, number) => (tile.name === "grass" ? [number] : []));
  assert.deepEqual(village.find(["roads", "grass"]), [...grass, ...tagged]);
});

test("a failure has its status and its spot", () => {
  const pins = ["tower", "grass"].map((tiles) => ({ tiles, at: [4, 3] }));
  assert.throws(
    () => village.generate({ seed: 1, pins }),
    (error) => error instanceof NoMap && error.status === "impossible" && `${error.position}` === "4,3",
  );
});

test("wrong requests are refused, and do the next no harm", () => {
  const before = village.generate(request);
  for (const [wrong, cause] of [
    [{ sede: 1 }, /no key sede/],
    [7, /cannot be 7/],
    [{ seed: 1.5 }, /seed must be/],
    [{ seed: -1 }, /seed is negative/],
    [{ size: [4, 4, 4] }, /size must be a list of 2/],
    [{ size: [0, 0] }, /size/],
    [{ size: [8192, 8192] }, /too little memory/],
    [{ pins: [{ tiles: "towr", at: [1, 1] }] }, /"towr"/],
    [{ pins: [{ tiles: "tower" }] }, /one place/],
    [{ pins: [{ tiles: "tower", at: [1] }] }, /at must be/],
    [{ pins: [{ tiles: "tower", at: [1, 1], size: [4, 4] }] }, /no key size/],
    [{ pins: [{ tiles: [], at: [1, 1] }] }, /has no tiles/],
    [{ drawn: {} }, /drawn must be/],
    [{ pins: [{ tiles: "tower", region: [1, 1, 0, 1] }] }, /above 0/],
    [{ pins: [{ tiles: "tower", at: [48, 1] }] }, /pin lies outside/],
    [{ size: [2, 1], drawn: [HOLE, "grass"] }, /drawn map must/],
    [{ reroll: [0, 0, 1, 1] }, /region to reroll/],
  ]) {
    assert.throws(() => village.generate(wrong), refusal(cause), JSON.stringify(wrong));
  }
  assert.deepEqual(village.generate(request), before);
});

test("a map of another recipe is not taken for a drawing", async () => {
  const drawn = (await load(readFileSync("maze.wlr"))).generate({ seed: 1 });
  assert.throws(() => village.generate({ drawn, reroll: [0, 0, 3, 3] }), refusal(/other tiles/));
});

test("a damaged file is refused", async () => {
  for (const broken of [new Uint8Array(), bytes.subarray(8), bytes.subarray(0, -8)]) {
    await assert.rejects(load(broken), refusal(/damaged/));
  }
  await assert.rejects(load("village.wlr"), refusal(/takes the bytes/));
});
