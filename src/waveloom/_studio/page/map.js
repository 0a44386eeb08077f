// The Map view: the result, with pins, locks and overlays.

import { Model, nameOf, spoken } from "./art.js";
import { tints } from "./board.js";
import { Display, lookIn } from "./display.js";
import { button, choice, fill, h, render } from "./dom.js";
import { failureCard } from "./failure.js";
import { canLock, locksOf } from "./locks.js";
import { edit, lockShown, newSeed, set } from "./project.js";
import { ask } from "./server.js";
import { state, watch } from "./store.js";

const [tools, palette, status] = [h("div.group.toolset"), h("div.toolbar"), h("p.status", { role: "status" })];
const side = h("div.side.failure", { hidden: true, role: "alert" });
const display = new Display("Map");
const stage = h("div.stage", {}, display.element, side);
let [map, tool, brush] = [null, "pan", 0];

const nameAt = (position) => nameOf(map.model.tiles[map.grid[display.indexOf(position)]]);

display.decorate = (view) => {
  const [width] = view.size;
  const isLocked = (cell) => display.positionOf([cell % width, Math.floor(cell / width)]) in state.locks.cells;
  if (state.locks) tints(view.lattice, view.size, (cell) => isLocked(cell) && [255, 255, 255, 95])(view);
  for (const { kind, at } of state.order.recipe.constraints ?? []) {
    if (kind === "place" && at && (at[2] ?? 0) === display.layer) view.outline(at[0], at[1], 1, 1, "#f2b95c");
  }
};

function pin(cell, gesture) {
  const at = display.positionOf(cell);
  const pinned = tool === "pin" ? [{ tile: map.model.exactName(brush), at }] : [];
  edit((work) => (work.pins = [...work.pins.filter((other) => String(other.at) !== String(at)), ...pinned]), gesture);
}

function setLocks(locks, gesture) {
  if (map?.grid && !map.rough && map.order === state.order) lockShown(locks, gesture);
  else edit((work) => (work.locks = locks), gesture);
}

// Dragging marks a box, with the tiles that it had when the drag began. One that begins on a locked cell unlocks.
function lock([x, y], gesture) {
  const old = state.locks?.size.length === map.size.length ? state.locks : { size: map.size, cells: {} };
  gesture.start ??= { x, y, old, shown: map, unlocks: display.positionOf([x, y]) in old.cells };
  const { start } = gesture;
  const [cells, { grid, model, size }] = [{ ...start.old.cells }, start.shown];
  if (!start.unlocks && !grid) return;
  for (let row = Math.min(y, start.y); row <= Math.max(y, start.y); row++) {
    for (let column = Math.min(x, start.x); column <= Math.max(x, start.x); column++) {
      const position = display.positionOf([column, row]);
      if (start.unlocks) delete cells[position];
      else cells[position] ??= nameOf(model.tiles[grid[display.indexOf(position)]]);
    }
  }
  const spanned = size.map((length, axis) => Math.max(length, start.old.size[axis]));
  setLocks(locksOf(spanned, cells), gesture);
}

function pickTool(picked) {
  tool = picked;
  display.tool = { pin, unpin: pin, lock }[tool];
  palette.hidden = tool !== "pin";
  renderTools();
}

function renderTools() {
  const mayLock = canLock(state.recipe);
  if (tool === "lock" && !mayLock) return pickTool("pan");
  const title = mayLock ? "Drag a box. Begin on a locked cell to unlock." : "Locks cannot be added to a drawn map.";
  const options = [
    ["pan", "Pan"],
    ["pin", "Pin"],
    ["unpin", "Unpin"],
    ["lock", "Lock", { disabled: !mayLock, title }],
  ];
  render(
    tools,
    button("Reroll", () => set("seed", newSeed()), { className: "primary", title: "A new seed. Locked cells stay." }),
    choice("Map tool", options, tool, pickTool),
    button("Unlock all", () => setLocks(null), { disabled: !state.locks }),
  );
}

function renderPalette() {
  const swatches = map.model.tiles.map((tile, number) => {
    const name = spoken(nameOf(tile));
    return [number, map.model.swatch(number), { className: "swatch", title: name, ariaLabel: `Pin ${name}` }];
  });
  const pick = (number) => (brush = number);
  render(palette, choice("Tile to pin", swatches, brush, pick, "swatches"));
}

function showStatus(position) {
  const made = map.rough
    ? "first pass; making it resemble the sample…"
    : `solved in ${Math.round(map.seconds * 1000)} ms`;
  const here = position && map.grid && `(${position.join(", ")}) ${spoken(nameAt(position))}`;
  status.textContent = [
    map.size.join("×"),
    `seed ${map.seed}`,
    `${map.model.patterns} patterns`,
    map.grid ? made : "no map",
    here,
  ]
    .filter(Boolean)
    .join(" · ");
}

// The search finds a clash wherever it first shows, which may be beside the pin that caused it.
function blamedPin({ constraints = [] }, { recipe }) {
  const at = constraints.map((number) => recipe.constraints[number]).findLast(({ kind }) => kind === "place")?.at;
  return at && { position: at, span: 1 };
}

async function showMap(order, firstPass, signal, report) {
  const answer = await ask("/studio/map", { ...order, first_pass: firstPass }, signal);
  const model = await Model.of(answer.model);
  const made = { ...answer, ...blamedPin(answer, order), model, order, look: (at) => lookIn(answer.frame, at) };
  await display.show(made, signal);
  const hasNewTiles = model.atlas !== map?.model.atlas || String(model.names) !== String(map.model.names);
  [map, brush] = [made, Math.min(brush, model.tiles.length - 1)];
  if (hasNewTiles) renderPalette();
  stage.classList.toggle("rough", map.rough);
  side.hidden = Boolean(map.grid);
  fill(side, !map.grid && failureCard(map, model));
  report({ blamed: map.constraints ?? [], size: map.size });
  showStatus();
}

pickTool("pan");
display.onhover = (position) => map && showStatus(position);
watch(["recipe", "locks"], renderTools);
watch(["order", "locks"], () => display.viewport.redraw());

export const mapView = {
  element: h("section", {}, h("div.group.toolbar", {}, tools, display.controls), palette, stage, status),
  grace: 250,
  async load(signal, ready, report) {
    const { order } = state;
    await showMap(order, true, signal, report);
    if (map.rough && map.grid && state.order === order) await showMap(order, false, signal, report);
  },
};
