// The Map view: the result, with pins, locks and overlays.

import { Model, nameOf, spoken } from "./art.js";
import { tints } from "./board.js";
import { isPin } from "./constraints.js";
import { Display, lookIn } from "./display.js";
import { button, choice, fill, h } from "./dom.js";
import { failureCard } from "./failure.js";
import { canLock, withLocks, withoutLocks } from "./locks.js";
import { edit, newSeed, on, order, project } from "./project.js";
import { ask } from "./server.js";
import { state } from "./store.js";

const [toolbar, palette, status] = [h("div.group.toolbar"), h("div.toolbar"), h("p.status", { role: "status" })];
const side = h("div.side.failure", { hidden: true, role: "alert" });
const display = new Display("Map");
const stage = h("div.stage", {}, display.element, side);
let [map, tool, brush, layout] = [null, "pan", 0, ""];

const indexOf = (cell) => display.indexOf(display.positionOf(cell));

display.decorate = (view) => {
  const locked = new Set(project.locks);
  const tint = (cell) => locked.has(indexOf([0, 0]) + cell) && [255, 255, 255, 95];
  if (locked.size) tints(view.lattice, view.size, tint)(view);
  for (const { at } of (project.recipe.constraints ?? []).filter(isPin)) {
    if ((at[2] ?? 0) === display.layer) view.outline(at[0], at[1], 1, 1, "#f2b95c");
  }
};

function pin(cell, gesture) {
  const at = display.positionOf(cell);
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

function pickTool(picked) {
  tool = picked;
  display.tool = { pin, unpin: pin, lock }[tool];
  palette.hidden = tool !== "pin";
}

function renderToolbar() {
  const tools = [
    ["pan", "Pan"],
    ["pin", "Pin"],
    ["unpin", "Unpin"],
    ["lock", "Lock", { disabled: !canLock(project.recipe) }],
  ];
  fill(
    toolbar,
    button("Reroll", reroll, { className: "primary", title: "A new seed. Locked cells stay." }),
    choice("Map tool", tools, tool, pickTool),
    button("Unlock all", () => edit(withoutLocks)),
    display.controls,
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

function showStatus(position) {
  const made = map.rough
    ? "first pass; making it resemble the sample…"
    : `solved in ${Math.round(map.seconds * 1000)} ms`;
  const here =
    position &&
    map.grid &&
    `(${position.join(", ")}) ${spoken(nameOf(map.model.tiles[map.grid[display.indexOf(position)]]))}`;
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

async function showMap(asked, firstPass, signal, report) {
  const answer = await ask("/studio/map", { ...asked, first_pass: firstPass }, signal);
  const model = await Model.of(answer.model);
  const made = { ...answer, model, order: asked, look: (at) => lookIn(answer.frame, at) };
  await display.show(made, signal);
  map = made;
  brush = Math.min(brush, model.tiles.length - 1);
  const wanted = String([model.atlas, canLock(project.recipe)]);
  if (layout !== wanted) renderToolbar();
  layout = wanted;
  stage.classList.toggle("rough", map.rough);
  side.hidden = Boolean(map.grid);
  fill(side, !map.grid && failureCard(map, model));
  report({ blamed: map.constraints ?? [] });
  showStatus();
}

pickTool("pan");
display.onhover = (position) => map && showStatus(position);
on("edited", () => display.viewport.redraw());

export const mapView = {
  element: h("section", {}, toolbar, palette, stage, status),
  grace: 250,
  async load(signal, ready, report) {
    const [asked, current] = [order(), state.order];
    await showMap(asked, true, signal, report);
    if (map.rough && map.grid && state.order === current) await showMap(asked, false, signal, report);
  },
};
