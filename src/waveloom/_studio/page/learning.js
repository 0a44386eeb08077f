// Asks the server for what the panels show of the model.

import { Model } from "./art.js";
import { isUnfolded } from "./folds.js";
import { sidesPath } from "./pairs.js";
import { ask, Latest, pause, Refusal, Stopped } from "./server.js";
import { state, update, watch } from "./store.js";

const DELAY = 200; // ms; the panels can wait for the end of a stroke
const [learning, neighbouring] = [new Latest(), new Latest()];

const without = (table, keys) => Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));

// The panels need the tiles most while something is wrong, so ever less of the recipe is tried.
function attemptsAt({ recipe, files, server }) {
  const whole = without(recipe, server.settings);
  const plain = without(whole, ["tags", "exceptions", "coarse", ...(recipe.source ? ["tiles"] : [])]);
  const prefabs = recipe.constraints?.filter(({ kind, map }) => kind === "prefab" && map) ?? []; // may bring tiles
  const constraints = prefabs.map(({ kind, map }) => ({ kind, map }));
  return [{ ...whole, constraints }, plain].map((keys) => ({ recipe: keys, files }));
}

// Refusals are left for the view to report, which meets them too.
async function answer(path, body, signal) {
  try {
    return await ask(path, body, signal);
  } catch (error) {
    if (error instanceof Refusal && !(error instanceof Stopped)) return null;
    throw error;
  }
}

watch(["order"], ({ order, model }) => {
  if (!order) return;
  const attempts = attemptsAt(state);
  learning.run(async (signal) => {
    if (model) await pause(DELAY, signal);
    for (const asked of attempts) {
      const description = await answer("/studio/model", asked, signal);
      if (!description) continue;
      const latest = Object.assign(await Model.of(description), { asked });
      return order === state.order && update({ model: latest });
    }
  });
});

watch(["model", "unfolded"], ({ model }) => {
  const names = model?.names.filter((name) => isUnfolded(sidesPath(name))) ?? [];
  if (!names.length) return;
  neighbouring.run(async (signal) => {
    const of = new Map();
    for (const name of names) {
      const allowed = await answer("/studio/neighbours", { ...model.asked, pattern: model.numberOf(name) }, signal);
      if (allowed) of.set(name, allowed);
    }
    if (model === state.model) update({ neighbours: { tiles: model.tiles.length, of } });
  });
});
