// Which cards and pickers are open. Each is known by the path of its value.

import { state, update } from "./store.js";

export const idOf = (path) => `key-${encodeURIComponent(JSON.stringify(path))}`;
export const isUnfolded = (path) => state.unfolded.includes(idOf(path));

export function toggleFold(path) {
  const others = state.unfolded.filter((id) => id !== idOf(path));
  update({ unfolded: isUnfolded(path) ? others : [...others, idOf(path)] });
}

// For a list whose entries have moved.
export function foldWithin(path) {
  const start = idOf(path).replace(/%5D$/, "%2C");
  update({ unfolded: state.unfolded.filter((id) => !id.startsWith(start)) });
}

// Opens the panel and the cards around a value, and gives the innermost element on the way to it.
export function unfold(path) {
  const ids = path.map((_, depth) => idOf(path.slice(0, depth + 1)));
  update({ unfolded: [...new Set([...state.unfolded, ...ids])] });
  const element = ids.map((id) => document.getElementById(id)).findLast(Boolean);
  if (element) element.closest("aside > details").open = true;
  return element;
}

// Takes a key of the recipe, or a path.
export function reveal(key) {
  const element = unfold([key].flat());
  element?.scrollIntoView({ block: "center" });
  element?.querySelector("input, select, button")?.focus();
}
