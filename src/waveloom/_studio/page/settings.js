// The Settings panel.

import { checkbox, fill, h, labelled, list, numberInput, select } from "./dom.js";
import { withoutLocks } from "./locks.js";
import { edit, on, open, project, set } from "./project.js";

const panel = document.querySelector("#settings > div");
const UNKNOWN = { dimensions: 2, learnt: true }; // until the source loads, which may take a change of settings
let [model, suffixes] = [UNKNOWN, []];

export const useSuffixes = (readable) => (suffixes = readable);

const endsIn = (name, ...ends) => ends.some((end) => name.toLowerCase().endsWith(end));

// Which file, and which part of it.
function sourceFields(recipe, number) {
  const [source = "", ...more] = list(recipe.source);
  const text = (label, key, parse = String) => {
    const onchange = ({ target }) => set(key, target.value ? parse(target.value) : undefined);
    return labelled(label, h("input", { type: "text", value: list(recipe[key]).join(", "), onchange }));
  };
  const isPicture = (name) => endsIn(name, ".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff");
  const others = Object.keys(project.files).filter(
    (name) => endsIn(name, ...suffixes) && name !== recipe.drawn && isPicture(name) === isPicture(source),
  );
  const choose = (name) => open({ recipe: { source: [name] }, files: project.files });
  return [
    !more.length &&
      others.length > 1 &&
      others.includes(source) &&
      h("label.full", {}, "Source", select(others.sort(), source, choose)),
    endsIn(source, ".ldtk") && text("Level", "level", (names) => names.split(/ *, */)),
    endsIn(source, ".ldtk", ".tmx", ".tmj") && text("Layers", "layers", (names) => names.split(/ *, */)),
    endsIn(source, ".xml", ".tsx", ".tsj") && text("Subset", "subset"),
    isPicture(source) && number("Colours", "colors", { min: 2, max: 256, step: 1, placeholder: "all" }),
  ];
}

function usualSize() {
  return model.dimensions === 3 ? [16, 16, 8] : model.learnt ? [48, 48] : [24, 24];
}

function resize(axis, cells) {
  edit((next) => {
    next.recipe.size = (next.recipe.size ?? usualSize()).with(axis, cells ?? usualSize()[axis]);
    withoutLocks(next);
  });
}

function render() {
  const recipe = project.recipe;
  const number = (label, key, more) =>
    labelled(
      label,
      numberInput(recipe[key], (value) => set(key, value), more),
    );
  const flag = (label, key, usual = false) => checkbox(label, recipe[key] ?? usual, (value) => set(key, value));
  const one = (label, key, choices) =>
    labelled(
      label,
      select(choices, recipe[key] ?? choices[0], (value) => set(key, value)),
    );
  const isScene = list(project.recipe.source).some((name) => endsIn(name, ".ldtk", ".tmx", ".tmj"));
  const sides = ["Width", model.dimensions === 3 ? "Depth" : "Height", "Height"].slice(0, model.dimensions);
  fill(
    panel,
    h(
      "div.form",
      {},
      h("div.form.full", {}, sourceFields(recipe, number)),
      sides.map((label, axis) =>
        labelled(
          label,
          numberInput(list(recipe.size)[axis], (cells) => resize(axis, cells), {
            min: 1,
            step: 1,
            placeholder: "auto",
          }),
        ),
      ),
      labelled(
        "Seed",
        numberInput(recipe.seed, (seed) => set("seed", seed ?? 1), { min: 0, step: 1, id: "seed" }),
      ),
      number("Symmetry", "symmetry", { min: 1, max: 8, step: 1, placeholder: model.symmetry }),
      model.learnt &&
        !model.staggered && [
          one("Model", "model", isScene ? ["auto", "overlapping", "adjacent"] : ["overlapping", "adjacent", "auto"]),
          number("Window (n)", "n", { min: 2, max: 8, step: 1, placeholder: model.n }),
        ],
      one("Order", "order", ["auto", "entropy", "fewest", "scanline"]),
      number("Favour rare", "rarity", { min: 0, max: 2, step: 0.05, placeholder: 0 }),
      flag("Map wraps", "periodic"),
      model.learnt && [flag("Sample wraps", "periodic_input", true), flag("Ground", "ground")],
    ),
  );
}

on("model", (latest) => {
  const differs = ["dimensions", "learnt", "staggered", "n", "symmetry"].some((key) => latest[key] !== model[key]);
  model = latest;
  if (differs) render();
});
on("replaced", ({ isNew }) => {
  if (isNew) model = UNKNOWN;
  render();
});
on("edited", () => {
  const seed = document.getElementById("seed");
  if (seed) seed.value = project.recipe.seed;
});
