// The Tiles panel: each tile's weight, its other keys, and what may touch it.

import { spoken } from "./art.js";
import { button, h, labelled, nameInput, numberInput } from "./dom.js";
import { idOf, isUnfolded, toggleFold, unfold } from "./folds.js";
import { complaintAt, fields, matters, recipeField, setAt } from "./form.js";
import { hintOf, labelOf } from "./labels.js";
import { pairsOf } from "./pairs.js";
import { panel } from "./panel.js";
import { pictureOf } from "./picker.js";
import { edit } from "./project.js";
import { putAt, shapeOf } from "./schema.js";
import { state } from "./store.js";

const MOST_LISTED = 400;
const ONLY_OF_TILE_SETS = ["sockets", "shape", "turn", "mirror"];

function setWeight(name, weight) {
  edit(({ recipe }) => {
    putAt(recipe, ["tiles", name, "weight"], weight);
    if (recipe.source && !Object.keys(recipe.tiles[name]).length) delete recipe.tiles[name];
  });
}

function details(name) {
  const { model, recipe, server } = state;
  const path = ["tiles", name];
  const idle = model?.learnt ? ONLY_OF_TILE_SETS : [];
  const hidden = ["weight", ...idle.filter((key) => !matters([...path, key]))];
  const remove = recipe.source ? "Clear its keys" : "Remove this tile";
  return h(
    "div.card",
    {},
    model?.names.includes(name) && pairsOf(name),
    fields(path, shapeOf(server.schema.properties.tiles.additionalProperties), hidden),
    recipe.tiles?.[name] && button(remove, () => setAt(path, undefined), { className: "bare" }),
  );
}

// A sample gives its tiles their weights, so theirs are factors.
function row(name) {
  const { model, recipe } = state;
  const [path, usual] = [["tiles", name], model?.weights?.[name]];
  const placeholder = model?.learnt ? "×1" : usual === undefined ? "" : Number(usual.toPrecision(4));
  const more = { min: 0, placeholder, ariaLabel: `Weight of ${spoken(name)}` };
  const heading = [pictureOf(name, 24), h("span", { title: name }, spoken(name))];
  return h(
    "div.tile-entry",
    { id: idOf(path), role: "group", ariaLabel: `Tile ${spoken(name)}` },
    h(
      "div.row",
      {},
      button(heading, () => toggleFold(path), { className: "heading", ariaExpanded: isUnfolded(path) }),
      numberInput(recipe.tiles?.[name]?.weight, (weight) => setWeight(name, weight), more),
    ),
    complaintAt(path, true),
    complaintAt([...path, "weight"]),
    isUnfolded(path) && details(name),
  );
}

function declare(name) {
  if (Object.hasOwn(state.recipe.tiles ?? {}, name)) return "Another tile has that name.";
  setAt(["tiles", name], {});
  unfold(["tiles", name]);
}

// These lists can be long.
function folded(key) {
  const [isOpen, count] = [isUnfolded([key]), state.recipe[key]?.length ?? 0];
  const heading = [labelOf(key), h("span.hint", {}, count)];
  return [
    button(heading, () => toggleFold([key]), { className: "heading", key, title: hintOf(key), ariaExpanded: isOpen }),
    isOpen && recipeField(key, { isBare: true }),
  ];
}

function content({ model, recipe }) {
  const names = [...new Set([...(recipe.source ? (model?.names ?? []) : []), ...Object.keys(recipe.tiles ?? {})])];
  const listed = names.filter((name, place) => place < MOST_LISTED || matters(["tiles", name]));
  return [
    h("p.hint", {}, "Set a tile’s weight, or open it for its neighbours and other keys."),
    h("div.rows", { id: idOf(["tiles"]) }, listed.map(row)),
    complaintAt(["tiles"]),
    listed.length < names.length && h("p.hint", {}, `Only the first ${MOST_LISTED} are listed.`),
    !recipe.source && h("div.field", {}, labelled("New tile", nameInput(declare))),
    (!model?.learnt || matters(["neighbors"])) && folded("neighbors"),
    folded("exceptions"),
  ];
}

panel("tiles", content, ["neighbours"]);
