// Switches pairs of tiles on and off, through the recipe's `exceptions`.

import { nameOf, spoken } from "./art.js";
import { button, h } from "./dom.js";
import { isUnfolded, toggleFold } from "./folds.js";
import { edit } from "./project.js";
import { state } from "./store.js";
import { same } from "./work.js";

const MOST_LISTED = 400;

const variantsOf = (name) => [...state.model.tiles.keys()].filter((tile) => state.model.tiles[tile].name === name);

// `others` lie on that side of `ones`.
function table(direction, ones, others, touch) {
  const { model } = state;
  const names = (tiles) => tiles.map((tile) => model.exactName(tile));
  return { [model.sides[direction ^ 1]]: names(ones), [model.sides[direction]]: names(others), touch };
}

function replace(old, added) {
  edit(({ recipe }) => {
    const kept = (recipe.exceptions ?? []).filter((one) => !old.some((other) => same(one, other)));
    recipe.exceptions = [...kept, ...added];
    if (!recipe.exceptions.length) delete recipe.exceptions;
  });
}

// One switch for each other tile, which covers every side and every variant of both.
function wholeSwitches(name) {
  const { model, recipe } = state;
  const ones = variantsOf(name);
  const toggle = (other) => {
    const others = variantsOf(other);
    const bans = model.sides.map((_, direction) => table(direction, ones, others, false));
    const isOff = bans.every((ban) => recipe.exceptions?.some((one) => same(one, ban)));
    const more = {
      className: "swatch",
      ariaPressed: !isOff,
      title: spoken(other),
      ariaLabel: `May touch ${spoken(other)}`,
    };
    return button(model.swatch(others[0], 20), () => replace(bans, isOff ? [] : bans), more);
  };
  return h("div.swatches", {}, model.names.slice(0, MOST_LISTED).map(toggle));
}

// `allowed` has the tiles on each side of the first variant.
function sideSwitches(name, allowed) {
  const { model } = state;
  const [chosen] = variantsOf(name);
  const toggle = (side, direction) => (tile, other) => {
    const [touches, title] = [allowed[side].includes(other), spoken(nameOf(tile))];
    const [now, next] = [touches, !touches].map((touch) => table(direction, [chosen], [other], touch));
    const more = { className: "swatch", ariaPressed: touches, title, ariaLabel: `${title} on the ${side}` };
    return button(model.swatch(other, 20), () => replace([now, next], [next]), more);
  };
  return model.sides.map((side, direction) => [
    h("h3", {}, `On its ${side}: ${allowed[side].length}`),
    h("div.swatches", {}, model.tiles.slice(0, MOST_LISTED).map(toggle(side, direction))),
  ]);
}

export const sidesPath = (name) => ["tiles", name, "sides"];

export function pairsOf(name) {
  const { model, neighbours } = state;
  if (model.learnt && model.staggered) return null; // exceptions name the sides of squares
  const isOpen = isUnfolded(sidesPath(name));
  return h(
    "div.pairs",
    {},
    h("h3", {}, "Click a tile to keep it away, on every side and in every turn"),
    wholeSwitches(name),
    !model.learnt &&
      button("Side by side", () => toggleFold(sidesPath(name)), { className: "heading", ariaExpanded: isOpen }),
    isOpen &&
      neighbours?.tiles === model.tiles.length &&
      neighbours.of.has(name) &&
      sideSwitches(name, neighbours.of.get(name)),
  );
}
