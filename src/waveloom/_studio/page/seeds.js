// The Seeds view: several maps of one recipe, side by side.

import { Model } from "./art.js";
import { boardOf } from "./board.js";
import { button, fill, h } from "./dom.js";
import { newSeed, orderWithSeed, set } from "./project.js";
import { ask } from "./server.js";
import { state, update } from "./store.js";

const COUNT = 6;
const cards = h("div.scroll.seeds");

async function pictureOf(map, asked, signal) {
  if (!map.grid) return h("pre", {}, map.message);
  const model = await Model.of(map.model);
  if (model.pictured || model.solid || model.dimensions === 3)
    return h("img", {
      alt: "",
      src: await ask("/studio/picture", { ...asked, size: map.size, grid: map.grid }, signal),
    });
  const canvas = boardOf(model, map.size, map.grid, 0, 800).canvas;
  canvas.classList.toggle("sharp", canvas.width < 270);
  return canvas;
}

function adopt(seed) {
  set("seed", seed);
  update({ view: "Map" });
}

export const seedsView = {
  element: h(
    "section",
    {},
    h(
      "div.group.toolbar",
      {},
      button("Other seeds", () => set("seed", newSeed()), { className: "primary" }),
      h("span.hint", {}, "Click a map to use its seed."),
    ),
    h("div.stage", {}, cards),
  ),
  async load(signal, ready) {
    const first = state.recipe.seed;
    for (let seed = first; seed < first + COUNT; seed++) {
      const asked = orderWithSeed(seed);
      const picture = await pictureOf(await ask("/studio/map", asked, signal), asked, signal);
      if (seed === first) fill(cards);
      cards.append(button([picture, `Seed ${seed}`], () => adopt(seed)));
      ready();
    }
  },
};
