// The Map view: the result, with pins, locks and overlays.

import { Model, nameOf, spoken } from "./art.js";
import { Board, NOTHING_FITS, tints } from "./board.js";
import { isPin } from "./constraints.js";
import { button, checkbox, choice, fill, h, labelled } from "./dom.js";
import { failureCard, markSpot } from "./failure.js";
import { canLock, withLocks, withoutLocks } from "./locks.js";
import { overlay } from "./overlays.js";
import { edit, newSeed, on, order, project } from "./project.js";
import { ask, Latest } from "./server.js";
import { Viewport } from "./viewport.js";

const [toolbar, palette, status] = [h("div.group.toolbar"), h("div.toolbar"), h("p.status", { role: "status" })];
const side = h("div.side.failure", { hidden: true, role: "alert" });
const viewport = new Viewport("Map", draw);
const picturing = new Latest(100);
const shown = new Set();
let [map, board, picture, locks, overlays] = [null, null, null, null, []];
let [tool, brush, layer, asPicture, layout] = ["pan", 0, 0, true, ""];

const showsPicture = () => map.model.pictured && map.grid && asPicture;
const indexOf = ([x, y]) => (layer * map.size[1] + y) * map.size[0] + x;
const positionOf = (cell) => (map.size.length === 3 ? [...cell, layer] : cell);

function draw(view) {
  if (!map) return;
  if (showsPicture()) return picture && view.image(picture);
  view.image(board.canvas);
  for (const drawOverlay of overlays) drawOverlay(view);
  if (locks) view.image(locks);
  for (const { at } of (project.recipe.constraints ?? []).filter(isPin)) {
    if ((at[2] ?? 0) === layer) view.outline(at[0], at[1], 1, 1, "#f2b95c");
  }
  markSpot(view, map.position, map.model.n);
}

function pin(cell, gesture) {
  const at = positionOf(cell);
  const pinned = tool === "pin" ? [{ kind: "place", tiles: [map.model.exactName(brush)], at }] : [];
  const others = (project.recipe.constraints ?? []).filter((rule) => !isPin(rule) || String(rule.at) !== String(at));
  edit(({ recipe }) => (recipe.constraints = [...others, ...pinned]), gesture);
}

// Dragging marks a box. One that begins on a locked cell unlocks.
function lock([x, y], gesture) {
  gesture.start ??= { x, y, locks: project.locks, unlocks: project.locks.includes(indexOf([x, y])) };
  const { start } = gesture;
  const cells = new Set(start.locks);
  for (let row = Math.min(y, start.y); row <= Math.max(y, start.y); row++) {
    for (let column = Math.min(x, start.x); column <= Math.max(x, start.x); column++) {
      cells[start.unlocks ? "delete" : "add"](indexOf([column, row]));
    }
  }
  edit((next) => (next.locks = [...cells]), gesture);
}

function reroll() {
  edit((next) => {
    if (map.grid && canLock(next.recipe)) withLocks(next, map);
    next.recipe.seed = newSeed();
  });
}

function showLocks() {
  const locked = new Set(project.locks);
  const tint = (cell) => locked.has(indexOf([0, 0]) + cell) && [255, 255, 255, 95];
  locks = locked.size ? tints(map.size[0], map.size[1], tint) : null;
  viewport.redraw();
}

function failedBoard() {
  const [[width, height], { tiles, odds, colors }] = [map.size, map.frame];
  const partial = new Board(map.model, width, height);
  for (let cell = 0, at = layer * width * height; cell < width * height; cell++, at++) {
    partial.paint(cell, tiles[at], odds[at], odds[at] ? colors[at] : NOTHING_FITS);
  }
  return partial;
}

function show(needsPicture = true) {
  viewport.tool = showsPicture() ? null : { pin, unpin: pin, lock }[tool];
  palette.hidden = tool !== "pin";
  if (showsPicture()) return needsPicture ? picturing.run(loadPicture) : picturing.stop();
  picturing.stop();
  board = map.grid ? Board.of(map.model, map.size, map.grid, layer) : failedBoard();
  overlays = (map.overlays ?? []).filter(({ name }) => shown.has(name)).map((one) => overlay(one, map.size, layer));
  showLocks();
  viewport.resize(map.size.slice(0, 2));
}

async function loadPicture(signal) {
  const size = map.size.length === 3 ? map.size.with(2, layer + 1) : map.size;
  const grid = map.grid.slice(
    0,
    size.reduce((cells, length) => cells * length),
  );
  const image = h("img", { src: await ask("/studio/picture", { ...map.order, size, grid }, signal) });
  await image.decode();
  signal.throwIfAborted();
  picture = image;
  viewport.resize([image.width / 8, image.height / 8]);
}

// The tools work on the cells of one layer, and the top one is mostly sky.
function pickTool(picked) {
  tool = picked;
  if (tool === "pan" || !showsPicture()) return;
  [asPicture, layer] = [false, 0];
  renderToolbar();
}

function renderToolbar() {
  const changing = (change) => (value) => {
    change(value);
    show();
  };
  const toggle = (name) =>
    changing((isOn) => {
      shown[isOn ? "add" : "delete"](name);
      if (!isOn || !showsPicture()) return;
      asPicture = false;
      renderToolbar();
    });
  const tools = [
    ["pan", "Pan"],
    ["pin", "Pin"],
    ["unpin", "Unpin"],
    ["lock", "Lock", { disabled: !canLock(project.recipe) }],
  ];
  const oninput = changing((event) => (layer = event.target.valueAsNumber));
  fill(
    toolbar,
    button("Reroll", reroll, { className: "primary", title: "A new seed. Locked cells stay." }),
    choice("Map tool", tools, tool, changing(pickTool)),
    button("Unlock all", () => edit(withoutLocks)),
    map.model.pictured &&
      checkbox(
        map.size.length === 3 ? "Isometric" : "As drawn",
        asPicture,
        changing((isOn) => (asPicture = isOn)),
      ),
    map.size.length === 3 &&
      labelled("Slice", h("input", { type: "range", min: 0, max: map.size[2] - 1, value: layer, oninput })),
    overlayNames().map((name) => checkbox(name, shown.has(name), toggle(name))),
  );
  const swatches = map.model.tiles.map((tile, number) => {
    const name = spoken(nameOf(tile));
    return [number, map.model.swatch(number), { className: "swatch", title: name, ariaLabel: `Pin ${name}` }];
  });
  fill(
    palette,
    Object.assign(
      choice("Tile to pin", swatches, brush, (number) => (brush = number)),
      { className: "swatches" },
    ),
  );
}

const overlayNames = () => [...new Set((map.overlays ?? []).map(({ name }) => name))];

function showStatus(cell) {
  const summary = map.grid ? `solved in ${Math.round(map.seconds * 1000)} ms` : "no map";
  const here =
    cell &&
    map.grid &&
    !showsPicture() &&
    `(${positionOf(cell).join(", ")}) ${spoken(nameOf(map.model.tiles[map.grid[indexOf(cell)]]))}`;
  status.textContent = [map.size.join("×"), `seed ${map.seed}`, `${map.model.patterns} patterns`, summary, here]
    .filter(Boolean)
    .join(" · ");
}

viewport.onhover = (cell) => map && showStatus(cell);
on("edited", () => map && showLocks());

export const mapView = {
  element: h("section", {}, toolbar, palette, h("div.stage", {}, viewport.element, side), status),
  grace: 250,
  async load(signal, ready, report) {
    const asked = order();
    const answer = await ask("/studio/map", asked, signal);
    const model = await Model.of(answer.model);
    if (String(answer.size) !== String(map?.size)) layer = (answer.size[2] ?? 1) - 1;
    map = { ...answer, model, order: asked };
    layer = map.position?.[2] ?? layer;
    brush = Math.min(brush, model.tiles.length - 1);
    const wanted = String([model.atlas, map.size, overlayNames(), map.position, canLock(project.recipe)]);
    if (layout !== wanted) renderToolbar();
    layout = wanted;
    side.hidden = Boolean(map.grid);
    fill(side, !map.grid && failureCard(map, model));
    report({ blamed: map.constraints ?? [] });
    if (showsPicture()) await loadPicture(signal);
    show(false);
    showStatus();
  },
};
