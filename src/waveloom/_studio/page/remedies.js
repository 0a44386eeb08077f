// Buttons for the advice that no setting answers.

import { button, list } from "./dom.js";
import { reveal } from "./folds.js";
import { edit } from "./project.js";
import { encoded, suffixOf } from "./samples.js";
import { ask, reporting } from "./server.js";
import { state, update } from "./store.js";

const NEAR = 8; // of 255 in each channel, as the server judges colours

const channelsOf = (name) =>
  name
    .slice(1)
    .padEnd(8, "f")
    .match(/../g)
    .map((pair) => parseInt(pair, 16));
const isNear = (one, other) => channelsOf(one).every((level, at) => Math.abs(level - channelsOf(other)[at]) <= NEAR);

// Each colour becomes the commonest that looks the same.
async function mergeColours(tiles) {
  const [kept, merged, { files, recipe }] = [[], new Map(), state];
  for (const { name } of tiles.toSorted((one, other) => other.share - one.share)) {
    const twin = kept.find((other) => isNear(name, other));
    if (twin) merged.set(name, twin);
    else kept.push(name);
  }
  const repainted = {};
  for (const name of list(recipe.source)) {
    const { rows } = await ask("/studio/sample", { name, files: { [name]: files[name] } });
    repainted[name] = encoded(
      name,
      rows.map((row) => row.map((colour) => merged.get(colour) ?? colour)),
    );
  }
  if (files === state.files) edit((work) => Object.assign(work.files, repainted));
}

function showSample() {
  const panel = Object.assign(document.getElementById("sample"), { open: true });
  panel.scrollIntoView();
  panel.querySelector(".fieldset:not([hidden]) canvas")?.focus();
}

// `tiles` are those of the findings.
export function remediesFor({ kind, message, tiles: concerned }, tiles, model) {
  const { source, colors } = state.recipe;
  if (kind === "no_map") return button("Show where", () => update({ view: "Map" }));
  if (kind === "colors" && !colors && list(source).every((name) => suffixOf(name) === "png")) {
    return button("Repaint them as one", () => reporting(() => mergeColours(concerned.map((tile) => tiles[tile]))));
  }
  if (/`\w+=/.test(message)) return null;
  if (model.learnt) return button("Go to the sample", showSample);
  const name = tiles[concerned[0]]?.name;
  return button(name ? `Go to “${name}”` : "Go to Tiles", () => reveal(name ? ["tiles", name] : "tiles"));
}
