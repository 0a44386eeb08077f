// The Tiles panel: weights, and for a tile set, what may touch what.

import { nameOf, spoken } from "./art.js";
import { button, fill, h, list, numberInput } from "./dom.js";
import { edit, on, order, project } from "./project.js";
import { ask, Latest } from "./server.js";

const MOST_LISTED = 400;
const panel = document.querySelector("#tiles > div");
const pairs = h("div.pairs");
const loading = new Latest();
let [model, chosen] = [null, 0];

// A sample's tiles have the weights that it gives them, so theirs are factors.
const isFactorOn = (name) => (one) =>
  Object.keys(one).length === 2 && String(list(one.tiles)) === name && list(one.weight).length === 1;

function weightOf(name) {
  const { preferences, tiles } = project.recipe;
  return model.learnt ? list(preferences?.find(isFactorOn(name))?.weight)[0] : tiles?.[name]?.weight;
}

function setWeight(name, weight) {
  edit(({ recipe }) => {
    if (!model.learnt) return (((recipe.tiles ??= {})[name] ??= {}).weight = weight);
    recipe.preferences = (recipe.preferences ?? []).filter((one) => !isFactorOn(name)(one));
    if (weight !== undefined) recipe.preferences.push({ tiles: [name], weight });
  });
}

function row(name) {
  const tile = model.numberOf(name);
  const choose = () => {
    chosen = tile;
    loadPairs();
  };
  const more = { min: 0, placeholder: model.learnt ? "×1" : "auto", ariaLabel: `Weight of ${spoken(name)}` };
  return h(
    "div.row",
    {},
    model.learnt
      ? model.swatch(tile)
      : button(model.swatch(tile), choose, { className: "swatch", ariaLabel: `Neighbours of ${spoken(name)}` }),
    h("span", { title: name }, spoken(name)),
    numberInput(weightOf(name), (weight) => setWeight(name, weight), more),
  );
}

function setPair(direction, other, touch) {
  const pair = {
    [model.sides[direction ^ 1]]: [model.exactName(chosen)],
    [model.sides[direction]]: [model.exactName(other)],
  };
  const isSame = (one) => Object.entries(pair).every(([side, names]) => String(one[side]) === String(names));
  edit(
    ({ recipe }) =>
      (recipe.exceptions = [...(recipe.exceptions ?? []).filter((one) => !isSame(one)), { ...pair, touch }]),
  );
}

function loadPairs() {
  if (model.learnt) return loading.stop();
  loading.run(async (signal) => {
    const allowed = await ask("/studio/neighbours", { ...order({ constraints: [] }), pattern: chosen }, signal);
    const toggle = (side, direction) => (tile, other) => {
      const [touches, name] = [allowed[side].includes(other), spoken(nameOf(tile))];
      const more = { className: "swatch", ariaPressed: touches, title: name, ariaLabel: `${name} on the ${side}` };
      return button(model.swatch(other, 20), () => setPair(direction, other, !touches), more);
    };
    fill(
      pairs,
      h("p.group", {}, model.swatch(chosen), `What may touch ${spoken(nameOf(model.tiles[chosen]))}`),
      h("p.hint", {}, "Click to switch a pair, with its turns, on or off."),
      model.sides.map((side, direction) => [
        h("h3", {}, `On its ${side}: ${allowed[side].length}`),
        h("div.swatches", {}, model.tiles.slice(0, MOST_LISTED).map(toggle(side, direction))),
      ]),
    );
  });
}

function render() {
  fill(
    panel,
    h(
      "p.hint",
      {},
      model.learnt ? "Make a tile commoner or rarer." : "Set weights, or click a tile for its neighbours.",
    ),
    h("div.rows", {}, model.names.slice(0, MOST_LISTED).map(row)),
    model.names.length > MOST_LISTED && h("p.hint", {}, `Only the first ${MOST_LISTED} are listed.`),
    !model.learnt && pairs,
  );
}

on("model", (latest) => {
  const differs = latest.atlas !== model?.atlas || String(latest.names) !== String(model.names);
  model = latest;
  if (differs) chosen = 0;
  if (differs) render();
  loadPairs();
});
on("replaced", () => model && render());
