// Locks are `{ size, cells }`: the size of the map that they were set on, and a tile's name by each position, as "x,y".
// They reach the server as a drawn map with holes.

import { base64, textOf } from "./bytes.js";

const [FILE, HOLE] = ["locked.json", "(not locked)"];

export const canLock = (recipe) => recipe.drawn === undefined;
export const positionOf = (key) => key.split(",").map(Number);
export const locksOf = (size, cells) => (Object.keys(cells).length ? { size, cells } : null);

const indexIn = (size, [x, y, z = 0]) => (z * size[1] + y) * size[0] + x;

// A pin comes before a lock on its cell.
export function withLocks({ recipe, files }, locks, pins) {
  const size = recipe.size ?? locks?.size;
  if (!locks || !canLock(recipe) || size.length !== locks.size.length) return { recipe, files };
  const drawn = locks.size.map((cells, axis) => Math.min(cells, size[axis]));
  const grid = Array(drawn.reduce((cells, length) => cells * length)).fill(0);
  const [numbers, pinned] = [new Map([[HOLE, 0]]), new Set(pins.map(({ at }) => String(at)))];
  for (const [key, name] of Object.entries(locks.cells)) {
    const position = positionOf(key);
    if (pinned.has(key) || position.some((place, axis) => place >= drawn[axis])) continue;
    if (!numbers.has(name)) numbers.set(name, numbers.size);
    grid[indexIn(drawn, position)] = numbers.get(name);
  }
  if (numbers.size === 1) return { recipe, files };
  const tiles = Array.from(numbers.keys(), (name) => ({ name }));
  const map = JSON.stringify({ format: "waveloom-map", version: 1, size: drawn, tiles, grid });
  return {
    recipe: { ...recipe, drawn: FILE, hole: HOLE, offset: drawn.map(() => 0) },
    files: { ...files, [FILE]: base64(map) },
  };
}

// The reverse, for a recipe that the studio wrote.
export function withoutLocks(project) {
  const { drawn, hole, offset, ...recipe } = project.recipe;
  const { [drawn]: content, ...files } = project.files;
  if (hole !== HOLE || !content || !drawn.endsWith(FILE) || offset?.some(Boolean)) return { ...project, locks: null };
  try {
    return { recipe, files, locks: locksIn(JSON.parse(textOf(content))) };
  } catch {
    return { ...project, locks: null }; // the server says what is wrong with the file
  }
}

function locksIn({ size, tiles, grid }) {
  const cells = {};
  grid.forEach((number, index) => {
    const { name, orientation } = tiles[number];
    const position = [index % size[0], Math.floor(index / size[0]) % size[1], Math.floor(index / size[0] / size[1])];
    if (name !== HOLE) cells[position.slice(0, size.length)] = orientation ? `${name} ${orientation}` : name;
  });
  return locksOf(size, cells);
}
