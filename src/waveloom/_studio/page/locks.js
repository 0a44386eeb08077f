// Locked cells reach the recipe as a drawn map with holes.

import { base64 } from "./project.js";

const [FILE, HOLE] = ["locked.json", "(not locked)"];

export const hasLocks = (recipe) => recipe.drawn === FILE;
export const canLock = (recipe) => recipe.drawn === undefined || hasLocks(recipe);

export function withoutLocks(next) {
  next.locks = [];
  if (!hasLocks(next.recipe)) return;
  delete next.files[FILE];
  delete next.recipe.drawn;
  delete next.recipe.hole;
}

export function withLocks(next, { size, grid, model }) {
  if (!next.locks.length) return withoutLocks(next);
  const tiles = [...model.tiles.map(({ name, orientation }) => ({ name, orientation })), { name: HOLE }];
  const kept = grid.map(() => tiles.length - 1);
  for (const cell of next.locks) kept[cell] = grid[cell];
  next.files[FILE] = base64(JSON.stringify({ format: "waveloom-map", version: 1, size, tiles, grid: kept }));
  Object.assign(next.recipe, { drawn: FILE, hole: HOLE });
}
