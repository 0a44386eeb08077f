// Paints a Tiled map or an LDtk level with the tiles that it has. The server rewrites its file, a moment behind the brush.

import { Model, nameOf, spoken } from "./art.js";
import { boardOf } from "./board.js";
import { choice, h, list, render } from "./dom.js";
import { edit } from "./project.js";
import { flooded, suffixOf, TOOLS } from "./samples.js";
import { ask, Latest, Refusal, reporting } from "./server.js";
import { state } from "./store.js";
import { Viewport } from "./viewport.js";
import { same } from "./work.js";

export const isScene = (name) => ["tmx", "tmj", "ldtk"].includes(suffixOf(name));

const reading = new Latest();
let wanted = null; // the `name`, `layers` and `level` of what should be shown
let scene = null; // its `project`, what was `asked`, the `files` since then, and `rows` of tiles; or else a `refusal`
let waiting = []; // strokes that were made while it was being read, as just after Undo
let [tool, brush] = ["brush", null];

const viewport = new Viewport("Sample", (view) => scene?.board && view.image(scene.board.canvas));
const [hint, palette, tools] = [h("p.hint"), h("div"), h("div")];
const easel = h("div.fieldset", {}, viewport.element, palette, h("div.group", {}, tools, viewport.controls));
export const scenePainter = h("div.fieldset", { hidden: true }, easel, hint);

const isCurrent = (one) =>
  one?.project === state.project.id && same(one.wanted, wanted) && same(one.files, state.files);

function paint([x, y], name, fills, gesture) {
  if (!isCurrent(scene)) return waiting.push([[x, y], name, fills, gesture]);
  const tile = scene.model?.tiles.map(nameOf).indexOf(name) ?? -1;
  if (tile < 0 || [undefined, tile].includes(scene.rows[y]?.[x])) return;
  const before = scene.rows.flat();
  if (fills) flooded(scene.rows, [x, y], tile, scene.model.lattice);
  else scene.rows[y][x] = tile;
  const grid = scene.rows.flat();
  grid.forEach((now, at) => now === before[at] || scene.board.paint(at, now, 1, 0));
  viewport.redraw();
  scene.unsaved.set(gesture, grid);
  if (!scene.isSaving) reporting(() => save(scene));
}

viewport.tool = (cell, gesture) => paint(cell, brush, tool === "fill", gesture);

// Each gesture is saved in its turn, so that it is undone alone. A cell names one that held its tile at first.
async function save(own) {
  own.isSaving = true;
  try {
    for (const [gesture, grid] of own.unsaved) {
      own.unsaved.delete(gesture);
      const origins = grid.map((tile, at) => (tile === own.grid[at] ? at : own.firsts[tile]));
      const changed = await ask("/studio/repaint", { ...own.wanted, files: own.filesAtFirst, origins });
      if (own !== scene || !isCurrent(own)) return;
      own.files = { ...own.files, ...changed };
      edit(({ files }) => Object.assign(files, changed), gesture);
    }
  } finally {
    own.isSaving = false;
  }
}

async function read(signal) {
  const about = { project: state.project.id, wanted, files: state.files };
  try {
    const { size, grid, model: description } = await ask("/studio/scene", { ...wanted, files: about.files }, signal);
    const model = await Model.of(description);
    const rows = Array.from({ length: size[1] }, (_, y) => grid.slice(y * size[0], (y + 1) * size[0]));
    const [firsts, board] = [model.tiles.map((_, tile) => grid.indexOf(tile)), boardOf(model, size, grid)];
    return { ...about, filesAtFirst: about.files, model, size, grid, firsts, rows, board, unsaved: new Map() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...about, refusal: error.message };
  }
}

function show() {
  const { model, size, refusal } = scene;
  easel.hidden = !model;
  hint.textContent = refusal ? `${wanted.name} cannot be painted.` : "Objects and entities stay where they are.";
  hint.title = refusal ?? "";
  if (!model) return;
  const names = model.tiles.map(nameOf);
  if (!names.includes(brush)) brush = names[1] ?? names[0];
  const swatch = (name, tile) => {
    const more = { className: "swatch", title: spoken(name), ariaLabel: `Paint ${spoken(name)}` };
    return [name, model.swatch(tile), more];
  };
  render(
    palette,
    choice("Palette", names.map(swatch), brush, (name) => (brush = name), "swatches"),
  );
  render(
    tools,
    choice("Tool", TOOLS, tool, (picked) => (tool = picked)),
  );
  viewport.resize(size, model.lattice);
}

// With no name, it is put away.
export function showScene(name) {
  const { layers, level } = state.recipe;
  const next = name && { name, layers: list(layers), level: list(level) };
  if (!same(next, wanted) || scene?.project !== state.project.id) [scene, waiting, easel.hidden] = [null, [], true];
  [wanted, scenePainter.hidden] = [next, !name];
  if (!name || isCurrent(scene)) return reading.stop();
  reading.run(async (signal) => {
    const found = await read(signal);
    if (!isCurrent(found)) return;
    scene = found;
    show();
    for (const stroke of waiting.splice(0)) paint(...stroke);
  });
}
