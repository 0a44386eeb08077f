// The Seeds view: several maps of one recipe side by side, with their measures.

import { Model } from "./art.js";
import { boardOf } from "./board.js";
import { button, checkbox, fill, h, labelled, select } from "./dom.js";
import { newSeed, orderWithSeed, set } from "./project.js";
import { ask, Latest } from "./server.js";
import { state, update } from "./store.js";

const BATCH = 6;
const [toolbar, gallery] = [h("div.group.toolbar"), h("div.scroll.seeds")];
const adding = new Latest();
let cards = []; // each has its `seed`, `measures` and `picture`
let [sortedBy, isDescending, layout] = ["seed", false, null];

const spoken = (measure) =>
  measure.replace(/^count\./, "count of ").replace(/^(?!count)\w+/, (name) => name.replaceAll("_", " "));
const written = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));

async function pictureOf(map, asked, signal) {
  if (!map.grid) return h("pre", {}, map.message);
  const model = await Model.of(map.model);
  if (model.pictured || model.solid || model.dimensions === 3) {
    const src = await ask("/studio/picture", { ...asked, size: map.size, grid: map.grid }, signal);
    return h("img", { alt: "", src });
  }
  const { canvas } = boardOf(model, map.size, map.grid, 0, 800);
  canvas.classList.toggle("sharp", canvas.width < 270);
  return canvas;
}

function adopt(seed) {
  set("seed", seed);
  update({ view: "Map" });
}

function cardOf({ seed, measures, picture }) {
  const rows = Object.entries(measures).map(([name, value]) =>
    h(name === sortedBy ? "span.sorted" : "span", {}, spoken(name), " ", h("b", {}, written(value))),
  );
  const content = [picture, h("b", {}, `Seed ${seed}`), h("span.measures", { id: `measures-${seed}` }, rows)];
  const card = button(content, () => adopt(seed), { ariaLabel: `Seed ${seed}` });
  card.setAttribute("aria-describedby", `measures-${seed}`);
  return card;
}

// Those that lack the measure, such as failures, come last.
function compare(one, other) {
  const [first, second] = [one, other].map(({ seed, measures }) => ({ seed, ...measures })[sortedBy]);
  if (first === undefined || second === undefined) return (first === undefined) - (second === undefined);
  return isDescending ? second - first : first - second;
}

function sortBy(measure, descending) {
  [sortedBy, isDescending] = [measure, descending];
  show();
}

function show() {
  const names = ["seed", ...new Set(cards.flatMap(({ measures }) => Object.keys(measures)))];
  if (!names.includes(sortedBy)) [sortedBy, isDescending] = ["seed", false];
  fill(gallery, cards.toSorted(compare).map(cardOf));
  if (layout === String([names, isDescending])) return; // or an open list would close as each map arrives
  layout = String([names, isDescending]);
  const choices = names.map((name) => [name, spoken(name)]);
  fill(
    toolbar,
    button("Other seeds", () => set("seed", newSeed()), { className: "primary" }),
    button("More seeds", () => adding.run((signal) => add(cards, signal))),
    labelled(
      "Sort by",
      select(choices, sortedBy, (name) => sortBy(name, name !== "seed")),
    ),
    checkbox("Highest first", isDescending, (isOn) => sortBy(sortedBy, isOn)),
    h("span.hint", {}, "Click a map to use its seed."),
  );
}

// The old cards stay in sight until the first new one has come.
async function add(earlier, signal, ready = () => {}) {
  const first = state.recipe.seed + earlier.length;
  for (let seed = first; seed < first + BATCH; seed++) {
    const asked = orderWithSeed(seed);
    const map = await ask("/studio/map", { ...asked, measured: true }, signal);
    const picture = await pictureOf(map, asked, signal);
    signal.throwIfAborted();
    cards = earlier = [...earlier, { seed, measures: map.measures ?? {}, picture }];
    show();
    ready();
  }
}

export const seedsView = {
  element: h("section", {}, toolbar, h("div.stage", {}, gallery)),
  leave: () => adding.stop(),
  async load(signal, ready) {
    adding.stop();
    await add([], signal, ready);
  },
};
