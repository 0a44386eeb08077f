// The World view: an endless map, fetched in squares as they come into sight.

import { Model } from "./art.js";
import { Board } from "./board.js";
import { button, fill, h, labelled, numberInput } from "./dom.js";
import { hasLocks, withoutLocks } from "./locks.js";
import { edit, order } from "./project.js";
import { ask, Latest } from "./server.js";
import { state } from "./store.js";
import { Viewport } from "./viewport.js";

const [SIDE, MOST_KEPT, MOST_EXPORTED] = [64, 160, 512];
const viewport = new Viewport("World", draw);
const [toolbar, notice, status] = [h("div.group.toolbar"), h("div.toolbar"), h("p.status", { role: "status" })];
const fetching = new Latest();
let [squares, model, asked, busy, layer] = [new Map(), null, null, false, 0];

const isStrip = () => model.dimensions === 2 && model.height;

// Their corners, nearest first.
function inSight() {
  const [[left, top], [right, bottom]] = [viewport.toCells(0, 0), viewport.toCells(...viewport.extent)];
  const line = (from, to) =>
    Array.from(
      { length: Math.floor(to / SIDE) - Math.floor(from / SIDE) + 1 },
      (_, step) => (Math.floor(from / SIDE) + step) * SIDE,
    );
  const distance = ([x, y]) => Math.hypot(x + SIDE / 2 - viewport.centre[0], y + SIDE / 2 - viewport.centre[1]);
  return (isStrip() ? [0] : line(top, bottom))
    .flatMap((y) => line(left, right).map((x) => [x, y]))
    .sort((one, other) => distance(one) - distance(other));
}

function draw(view) {
  if (!model) return;
  view.leastZoom = Math.max(...view.extent) / SIDE / 9;
  let missing = 0;
  for (const corner of inSight()) {
    const square = squares.get(String(corner));
    if (square)
      view.image(
        (square.canvas ??= Board.of(model, square.size, square.grid, layer, 768).canvas),
        ...corner,
        square.size,
      );
    else missing++;
  }
  status.textContent = `Centre (${view.centre.map(Math.round).join(", ")}) · ${missing ? "making…" : "drag to explore"}`;
  if (missing && !busy) fetching.run(fetchMissing);
}

// After a failure, `busy` stays set until the recipe changes.
async function fetchMissing(signal) {
  busy = true;
  const found = squares;
  for (let corner; (corner = inSight().find((one) => !found.has(String(one))));) {
    const region = [...corner, SIDE, isStrip() || SIDE];
    const { size, grid } = await ask("/api/world", { ...asked, region }, signal);
    found.set(String(corner), { size, grid });
    if (found.size > MOST_KEPT) found.delete(found.keys().next().value);
    viewport.redraw();
  }
  busy = false;
}

function goTo(axis, at = 0) {
  viewport.centre[axis] = at;
  viewport.redraw();
}

function setLayer(event) {
  layer = event.target.valueAsNumber;
  for (const square of squares.values()) square.canvas = null;
  viewport.redraw();
}

function refuse(edged) {
  const remove = () => {
    edit((next) => {
      next.recipe.constraints = next.recipe.constraints?.filter((_, number) => !edged.includes(number));
      withoutLocks(next);
    });
  };
  const names = edged.map((number) => `constraint ${number + 1} (${state.recipe.constraints[number].kind})`);
  const text = [...names, hasLocks(state.order.recipe) && "the locked cells"].filter(Boolean).join(", ");
  const message = h("p", {}, `A world has no edges and no total, so it cannot keep ${text}.`);
  fill(notice, h("div.card.advice", {}, message, button("Remove them", remove)));
  status.textContent = "";
}

export const worldView = {
  element: h("section", {}, toolbar, notice, h("div.stage", {}, viewport.element), status),
  leave: () => fetching.stop(),
  get region() {
    const [width, height] = viewport.extent.map((pixels) => Math.min(MOST_EXPORTED, Math.ceil(pixels / viewport.zoom)));
    const [x, y] = [width, height].map((cells, axis) => Math.round(viewport.centre[axis] - cells / 2));
    return model && isStrip() ? [x, 0, width, model.height] : [x, y, width, height];
  },
  async load(signal, ready, report) {
    fetching.stop();
    [model, squares, asked] = [null, new Map(), order()];
    const latest = await Model.of(await ask("/studio/model", asked, signal));
    report({ blamed: latest.edged });
    notice.hidden = !latest.edged.length && !hasLocks(state.order.recipe);
    toolbar.hidden = !notice.hidden;
    viewport.redraw();
    if (!notice.hidden) return refuse(latest.edged);
    [model, busy, layer] = [latest, false, 0];
    if (isStrip()) viewport.centre[1] = model.height / 2;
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
      model.dimensions === 3 &&
        labelled("Slice", h("input", { type: "range", min: 0, max: model.height - 1, value: 0, oninput: setLayer })),
      h("span.hint", {}, "Export saves what is in sight."),
    );
  },
};
