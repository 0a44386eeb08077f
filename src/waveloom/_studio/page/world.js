// The World view: an endless map, fetched in squares as they come into sight.

import { Model } from "./art.js";
import { worded } from "./advice.js";
import { boardOf } from "./board.js";
import { button, fill, h, labelled, numberInput } from "./dom.js";
import { overlap, SQUARES } from "./lattice.js";
import { order } from "./project.js";
import { ask, Latest, Refusal, Stopped } from "./server.js";
import { Viewport } from "./viewport.js";

const [SIDE, MOST_KEPT] = [64, 160];
const viewport = Object.assign(new Viewport("World", draw), { centre: SQUARES.centre([0, 0]) });
const [toolbar, leftOut, trouble] = [h("div.group.toolbar"), h("div.notes"), h("div.notes", { ariaLive: "polite" })];
const status = h("p.status", { role: "status" });
const fetching = new Latest();

// `squares` and `failures` are by the square's block. `kept` is the share of the world that shows its background.
let world = null;
let accepted = ""; // what the user has agreed to leave out

const isStrip = () => world.model.dimensions === 2 && world.model.height;
const boundsOf = (block) => world.model.lattice.bounds(block);
const centreCell = () => world.model.lattice.cellAt(viewport.centre);

// Each square's x, y, width and height, from back to front.
function inSight() {
  const [left, top, width, height] = world.model.lattice.cellsUnder(viewport.inSight);
  const line = (from, length) => {
    const [first, last] = [from - 1, from + length].map((at) => Math.floor(at / SIDE));
    return Array.from({ length: last - first + 1 }, (_, step) => (first + step) * SIDE);
  };
  return (isStrip() ? [0] : line(top, height))
    .flatMap((y) => line(left, width).map((x) => [x, y, SIDE, isStrip() || SIDE]))
    .filter((block) => overlap(boundsOf(block), viewport.inSight));
}

function nearestMissing() {
  const [x, y] = centreCell();
  const distance = (block) => Math.hypot(block[0] + (SIDE - 1) / 2 - x, block[1] + (SIDE - 1) / 2 - y);
  const isMissing = (block) => !world.squares.has(String(block)) && !world.failures.has(String(block));
  return inSight()
    .filter(isMissing)
    .sort((one, other) => distance(one) - distance(other))[0];
}

// What is in sight, or as much of its middle as the server gives at once.
function exportedRegion() {
  const { model, mostCells } = world;
  const [, , ...seen] = model.lattice.cellsUnder(viewport.inSight);
  const columns = Math.floor(mostCells / (model.height ?? 1));
  const [width, height] = seen.map((cells) => Math.min(cells, isStrip() ? columns : Math.floor(Math.sqrt(columns))));
  const [x, y] = centreCell().map((at, axis) => at - Math.floor([width, height][axis] / 2));
  return isStrip() ? [x, 0, width, model.height] : [x, y, width, height];
}

function draw(view) {
  if (!world) return;
  const { model, squares, layer } = world;
  view.leastZoom = Math.max(view.extent[0], view.extent[1] / model.lattice.height) / SIDE / 9;
  for (const block of inSight()) {
    const square = squares.get(String(block));
    if (square)
      view.image((square.canvas ??= boardOf(model, square.size, square.grid, layer, 1024).canvas), boundsOf(block));
  }
  const [region, isMaking] = [exportedRegion(), Boolean(nearestMissing())];
  view.outline(...region, "#fff8", 1);
  status.textContent = [
    `Centre (${centreCell().join(", ")})`,
    isMaking ? "making…" : "drag to explore",
    `Export saves ${region[2]}×${region[3]} cells from (${region[0]}, ${region[1]})`,
  ].join(" · ");
  if (isMaking && !world.isFetching) fetching.run(fetchMissing);
}

async function fetchMissing(signal) {
  const own = world;
  own.isFetching = true;
  try {
    for (let block; own === world && (block = nearestMissing()); viewport.redraw())
      await fetchSquare(own, block, signal);
  } finally {
    own.isFetching = false;
  }
}

// A failure costs only its own square, and Stop all that are in sight.
async function fetchSquare(own, region, signal) {
  try {
    const { size, grid, kept } = await ask("/studio/region", { ...own.order, region }, signal);
    own.kept = kept;
    own.squares.set(String(region), { size, grid });
    const seen = new Set(own === world ? inSight().map(String) : []);
    if (own.squares.size > MOST_KEPT) own.squares.delete([...own.squares.keys()].find((key) => !seen.has(key)));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const lost = error instanceof Stopped && own === world ? inSight() : [region];
    const asInPanel = (text, number) => `constraint ${own.numbers[number - 1] ?? number}`;
    const message = error.message.replace(/constraint (\d+)/g, asInPanel);
    for (const block of lost) own.failures.set(String(block), message);
  }
  if (own === world) showTrouble();
}

function showTrouble() {
  const { failures, kept } = world;
  const retry = () => {
    failures.clear();
    showTrouble();
    viewport.redraw();
  };
  const background =
    `${Math.ceil(100 * kept)}% of this world could not be made anew, and shows a background that repeats. ` +
    "Loosen the constraints, or give a larger `budget` or `chunk`.";
  fill(
    trouble,
    failures.size > 0 &&
      h("div.card.advice.blamed", { role: "alert" }, worded([...failures.values()].at(-1), button("Try again", retry))),
    kept > 0 && h("div.card.advice", {}, worded(background)),
  );
}

function goTo(axis, at = 0) {
  viewport.centre = world.model.lattice.centre(centreCell().with(axis, Math.round(at)));
  viewport.redraw();
}

function setLayer(event) {
  world.layer = event.target.valueAsNumber;
  for (const square of world.squares.values()) square.canvas = null;
  viewport.redraw();
}

function showToolbar({ dimensions, height }) {
  const axis = (name, number) =>
    h(
      "label.wide",
      {},
      `Go to ${name}`,
      numberInput(undefined, (at) => goTo(number, at), { step: 1 }),
    );
  fill(
    toolbar,
    axis("x", 0),
    !isStrip() && axis("y", 1),
    dimensions === 3 &&
      labelled("Slice", h("input", { type: "range", min: 0, max: height - 1, value: 0, oninput: setLayer })),
  );
}

// The finite map keeps them. A world without them may be slow to find, so it is not begun unasked.
function showLeftOut(sentences, accept) {
  const heading = `A world has no edges and no total, so it ${accept ? "cannot keep" : "leaves out"} some of the map's rules`;
  const card = h(
    "details.card.advice",
    { open: Boolean(accept) },
    h("summary", {}, heading),
    sentences.map((text) => h("p", {}, text)),
    accept && h("div.group.actions", {}, button("Leave them out of the world", accept)),
  );
  fill(leftOut, sentences.length > 0 && card);
}

function begin(model, order, { left_out, numbers, most_cells }) {
  const [squares, failures] = [new Map(), new Map()];
  world = { model, order, numbers, squares, failures, mostCells: most_cells, layer: 0, kept: 0, isFetching: false };
  accepted = String(left_out);
  if (String(model.lattice.outline) !== String(viewport.lattice.outline)) {
    Object.assign(viewport, { zoom: model.lattice === SQUARES ? 8 : 24, centre: model.lattice.centre([0, 0]) });
  }
  viewport.lattice = model.lattice;
  if (isStrip()) goTo(1, model.height / 2);
  showToolbar(model);
  showLeftOut(left_out);
  viewport.redraw();
}

export const worldView = {
  element: h("section", {}, toolbar, leftOut, trouble, h("div.stage", {}, viewport.element), status),
  leave() {
    fetching.stop();
    world = null;
  },
  // What Export sends, once there is a world.
  get order() {
    return world && { ...world.order, region: exportedRegion() };
  },
  async load(signal) {
    this.leave();
    for (const part of [toolbar, leftOut, trouble, status]) fill(part);
    viewport.redraw();
    const asked = order();
    const answer = await ask("/studio/endless", asked, signal);
    const model = await Model.of(answer.model);
    signal.throwIfAborted();
    const accept = () => begin(model, { ...asked, recipe: answer.recipe }, answer);
    if (answer.left_out.length && String(answer.left_out) !== accepted) showLeftOut(answer.left_out, accept);
    else accept();
  },
};
