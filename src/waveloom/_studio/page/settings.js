// The Settings panel.

import { checkbox, fill, h, labelled, list, numberInput, select } from "./dom.js";
import { withoutLocks } from "./locks.js";
import { edit, on, project, set } from "./project.js";

const panel = document.querySelector("#settings > div");
let model = null;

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
  const sides = ["Width", model.dimensions === 3 ? "Depth" : "Height", "Height"].slice(0, model.dimensions);
  fill(
    panel,
    h(
      "div.form",
      {},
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
      model.learnt && [
        one("Model", "model", model.n > 1 ? ["overlapping", "adjacent"] : ["adjacent", "overlapping"]),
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
  const differs = ["dimensions", "learnt", "n", "symmetry"].some((key) => latest[key] !== model?.[key]);
  model = latest;
  if (differs) render();
});
on("replaced", () => model && render());
on("edited", () => {
  const seed = document.getElementById("seed");
  if (seed) seed.value = project.recipe.seed;
});
