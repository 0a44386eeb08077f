// Changes to the open project's work, and their history.

import { state, update } from "./store.js";
import { orderOf, same, workIn } from "./work.js";

const MOST_UNDONE = 200;
let lastGesture = null;

export const newSeed = () => Math.floor(Math.random() * 1e6);
export const order = (keys = {}) => ({ ...state.order, recipe: { ...state.order.recipe, ...keys } });
export const orderWithSeed = (seed) => orderOf(edited(({ recipe }) => (recipe.seed = seed)));

// `change` alters a draft of the work. Edits of one gesture are undone together.
export const edit = (change, gesture) => commit(edited(change), gesture);

export function set(key, value) {
  edit(({ recipe }) => (value === undefined ? delete recipe[key] : (recipe[key] = value)));
}

function edited(change) {
  const draft = { ...workIn(state), recipe: structuredClone(state.recipe), files: { ...state.files } };
  change(draft);
  for (const part of ["recipe", "files", "pins"]) if (same(draft[part], state[part])) draft[part] = state[part];
  return { ...draft, held: draft.locks };
}

// For cells of the map that is shown, which stays as it is unless this frees some that it held.
export function lockShown(locks, gesture) {
  const frees = Object.keys(state.held?.cells ?? {}).some((key) => locks?.cells[key] === undefined);
  commit({ ...workIn(state), locks, held: frees ? locks : state.held }, gesture);
}

// `more` are other changes to the state, made in the same step.
export function commit(work, gesture = null, more = {}) {
  if (Object.keys(work).every((part) => work[part] === state[part])) return update(more);
  const { past } = state.history;
  const isNewStep = !gesture || gesture !== lastGesture;
  become(work, { past: isNewStep ? [...past, workIn(state)].slice(-MOST_UNDONE) : past, future: [] }, more, gesture);
}

export function undo() {
  const { past, future } = state.history;
  if (past.length) become(past.at(-1), { past: past.slice(0, -1), future: [workIn(state), ...future] });
}

export function redo() {
  const { past, future } = state.history;
  if (future.length) become(future[0], { past: [...past, workIn(state)], future: future.slice(1) });
}

export function become(work, history, more = {}, gesture = null) {
  const next = orderOf(work);
  lastGesture = gesture;
  update({ ...work, history, order: same(next, state.order) ? state.order : next, ...more });
}
