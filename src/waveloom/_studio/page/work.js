// A project's work, and the order that it means.
//
//   recipe   its keys, as the user set them
//   files    base64 by name
//   pins     `{ tile, at }` for each cell that the Pin tool set
//   locks    see locks.js; null if there are none
//   held     the locks that the map was made with. Locking what is shown need not make it anew, so they can lag

import { withLocks, withoutLocks } from "./locks.js";
import { state } from "./store.js";

export const workIn = ({ recipe, files, pins, locks, held }) => ({ recipe, files, pins, locks, held });

// Whether two values of JSON are equal, in whatever order their keys come.
export function same(one, other) {
  if (one === other) return true;
  if (!(one instanceof Object && other instanceof Object) || Array.isArray(one) !== Array.isArray(other)) return false;
  return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
}

const ruleOf = ({ tile, at }) => ({ kind: "place", tiles: [tile], at });

// From the server's form. A rule that one of the `known` pins became is that pin again.
export function workFrom(project, known = []) {
  const { recipe, files, locks } = withoutLocks({ recipe: { seed: 1, ...project.recipe }, files: project.files });
  delete recipe.count; // which is for the command line
  const pins = known.filter((pin) => recipe.constraints?.some((rule) => same(rule, ruleOf(pin))));
  if (pins.length)
    recipe.constraints = recipe.constraints.filter((rule) => !pins.some((pin) => same(rule, ruleOf(pin))));
  return { recipe, files, pins, locks, held: locks };
}

// Those that a smaller map leaves out are kept, for when it grows again.
export function pinsOnMap({ recipe, pins }) {
  return pins.filter(({ at }) => at.every((place, axis) => !recipe.size || place < recipe.size[axis]));
}

// A path keeps the keys of its other movement, for when it changes back, but the server refuses them.
export function idleKeys({ kind, movement = "walker" }) {
  const { movements } = state.server;
  const every = kind === "path" ? Object.values(movements).flat() : [];
  return every.filter((key) => !movements[movement].includes(key));
}

function inUse(rule) {
  const idle = idleKeys(rule);
  return Object.fromEntries(Object.entries(rule).filter(([key]) => !idle.includes(key)));
}

// The pins follow the recipe's own constraints.
export function orderOf(work) {
  const [recipe, pins] = [{ ...work.recipe }, pinsOnMap(work)];
  if (recipe.constraints || pins.length)
    recipe.constraints = [...(recipe.constraints ?? []).map(inUse), ...pins.map(ruleOf)];
  return withLocks({ recipe, files: work.files }, work.held, pins);
}

// The changes of both sides, or null if both changed one key or one file.
export function merged(base, mine, theirs) {
  let clashes = false;
  const pick = (old, own, other) => {
    clashes ||= !same(own, old) && !same(other, old) && !same(own, other);
    return same(own, old) ? other : own;
  };
  const pickEach = (part) => {
    const keys = Object.keys({ ...theirs[part], ...mine[part] });
    const entries = keys.map((key) => [key, pick(base[part][key], mine[part][key], theirs[part][key])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };
  const [pins, locks] = ["pins", "locks"].map((part) => pick(base[part], mine[part], theirs[part]));
  const work = { recipe: pickEach("recipe"), files: pickEach("files"), pins, locks, held: locks };
  return clashes ? null : work;
}
