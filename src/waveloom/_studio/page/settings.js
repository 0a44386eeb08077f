// The panels of plain keys. A key that no panel names goes to the last.

import { h, labelled, list, numberInput } from "./dom.js";
import { idOf } from "./folds.js";
import { complaintAt, matters, recipeField } from "./form.js";
import { panel } from "./panel.js";
import { set } from "./project.js";
import { state } from "./store.js";

const PANELS = {
  settings: [
    ...["source", "level", "layers", "subset", "colors", "tile_size", "tile_margin", "tile_spacing", "tolerance"],
    ...["sheet", "objects", "size", "seed", "symmetry", "model", "n", "resemble", "rarity", "periodic"],
    ...["periodic_input", "side_view", "whole", "ground"],
  ],
  zones: ["coarse", "zones", "zoom", "blend", "warp", "chunk", "height"],
  own: ["drawn", "hole", "reroll", "offset", "repair", "mask"],
};
const ELSEWHERE = ["constraints", "preferences", "tiles", "neighbors", "exceptions", "tags", "count"];
const CHOSEN_BY_AUTO = ["periodic_input", "side_view", "whole"];

const hasSource = (suffixes) => list(state.recipe.source).some((name) => suffixes.test(name));
const isScene = () => hasSource(/\.(ldtk|tmx|tmj|json)$/i);

// Until a model loads, any setting may be what mends it.
function applies(key) {
  const { recipe, model } = state;
  const [isPicture, isLearnt] = [hasSource(/\.(png|gif|bmp|jpe?g|webp|tga|tiff?)$/i), model?.learnt ?? true];
  const cases = [
    [["level"], hasSource(/\.ldtk$/i)],
    [["layers", "objects"], isScene()],
    [["subset"], hasSource(/\.(xml|tsx|tsj)$/i)],
    [["colors"], isPicture && !recipe.tile_size],
    [["tile_size"], isPicture],
    [["tile_margin", "tile_spacing", "sheet"], recipe.tile_size],
    [["tolerance"], !isLearnt && recipe.source],
    [["model", "n", "side_view"], isLearnt && !model?.staggered],
    [["periodic_input", "whole", "ground", "resemble"], isLearnt],
    [["zones", "zoom", "blend", "warp"], recipe.coarse],
    [["hole", "reroll", "offset", "repair"], recipe.drawn],
  ];
  return matters([key]) || cases.every(([keys, holds]) => holds || !keys.includes(key));
}

function isAutoByDefault() {
  const { n, periodic_input: wraps, tile_size: tileSize } = state.recipe;
  return n === undefined && wraps === undefined && (isScene() || Boolean(tileSize));
}

const isAuto = () => (state.recipe.model ? state.recipe.model === "auto" : isAutoByDefault());

// Where the recipe gives none, a drawn map or a side view may have decided it.
function sizeFields({ recipe, model, size }) {
  const isOwn = !recipe.size && size && size.length === model?.dimensions;
  const usual = isOwn ? size : (model?.usual_size ?? recipe.size ?? [48, 48]);
  const sized = (axis, cells) =>
    usual.map((length, other) => (other === axis ? cells : recipe.size?.[other]) ?? length);
  const side = (label, axis) => {
    const resize = (cells) => set("size", sized(axis, cells));
    const more = { min: 1, step: 1, max: 1 << 20, placeholder: usual[axis] };
    return h("div.field", { key: label }, labelled(label, numberInput(recipe.size?.[axis], resize, more)));
  };
  const labels = usual.length === 3 ? ["Width", "Depth", "Height"] : ["Width", "Height"];
  return h("div.field.wide", { id: idOf(["size"]) }, h("div.sides", {}, labels.map(side)), complaintAt(["size"], true));
}

function control(key) {
  const { model } = state;
  if (key === "size") return sizeFields(state);
  if (key === "seed") return recipeField(key, { onset: (seed) => set(key, seed ?? 1) });
  if (key === "n" || key === "symmetry") return recipeField(key, { placeholder: model?.[key] });
  if (key === "colors") return recipeField(key, { placeholder: "all" });
  if (key === "tile_size") return recipeField(key, { placeholder: "not cut" });
  if (key === "model") return recipeField(key, { placeholder: isAutoByDefault() ? "(auto)" : "(overlapping)" });
  if (!isAuto()) return recipeField(key);
  const shape = { type: "choice", choices: [true, false], options: [] };
  if (CHOSEN_BY_AUTO.includes(key)) return recipeField(key, { shape, placeholder: "auto" });
  return recipeField(key, key === "resemble" ? { placeholder: "auto" } : {});
}

const form = (keys) => h("div.form", {}, keys.filter(applies).map(control));

for (const [id, keys] of Object.entries(PANELS)) panel(id, () => form(keys), ["size"]);

panel("preferences", () => [
  h("p.hint", {}, "Make tiles commoner or rarer: everywhere, along an axis, in a region or beside others."),
  recipeField("preferences", { isBare: true }),
]);

panel("more", ({ server }) => {
  const placed = [...Object.values(PANELS).flat(), ...ELSEWHERE];
  return form(Object.keys(server.schema.properties).filter((key) => !placed.includes(key)));
});
