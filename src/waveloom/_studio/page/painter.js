// The Sample panel. The sample is the project's file, and the rows here are only a reading of it.

import { spoken } from "./art.js";
import { cutter, isPicture, showCutting } from "./cutting.js";
import { button, choice, fill, h, labelled, list, nameInput, numberInput, render, select } from "./dom.js";
import { reveal } from "./folds.js";
import { edit } from "./project.js";
import { encoded, flooded, isColour, isPaintable, suffixOf, TOOLS } from "./samples.js";
import { isScene, scenePainter, showScene } from "./scenes.js";
import { ask, Latest, Refusal } from "./server.js";
import { state, watch } from "./store.js";
import { Viewport } from "./viewport.js";

const [LARGEST, USUAL_TILE] = [128, 16];
const reading = new Latest();
let chosen = {}; // for one `project`: the `file`, the palette's `names` and the `brush`
let sample = null; // a `file`, its `content`, and its `rows` or the `refusal` to read them
let waiting = []; // changes that were made while the file was being read, as just after Undo
let tool = "brush";

const viewport = new Viewport("Sample", (view) => {
  sample?.rows?.forEach((row, y) => row.forEach((name, x) => stamp(view.pen, name, ...view.box(x, y, 1, 1))));
});
const [above, below, palette, tools, sides] = [h("div"), h("div"), h("div.group"), h("div"), h("div.group")];
const easel = h("div.fieldset", {}, viewport.element, palette, h("div.group", {}, tools, viewport.controls), sides);
fill(document.querySelector("#sample > div"), above, easel, scenePainter, cutter, below);

const isCut = (name) => isPicture(name) && state.recipe.tile_size !== undefined;
const hasRows = (name) => isPaintable(name) && !isCut(name);
const paintable = () =>
  list(state.recipe.source).filter((name) => (hasRows(name) || isScene(name) || isCut(name)) && name in state.files);
const isCurrent = (read) => read?.file === chosen.file && read?.content === state.files[chosen.file];

// A tile that the model does not have yet shows as its name.
function stamp(pen, name, x, y, width, height) {
  const tile = state.model?.numberOf(name) ?? -1;
  if (tile >= 0 && !isColour(name)) return state.model.draw(pen, tile, x, y, Math.max(width, height));
  Object.assign(pen, { fillStyle: isColour(name) ? name : "#555" }).fillRect(x, y, width, height);
  Object.assign(pen, { fillStyle: "#fff", font: `${height * 0.7}px monospace`, textAlign: "center" });
  if (!isColour(name)) pen.fillText(name, x + width / 2, y + height * 0.75, width);
}

// `change` takes the rows, and gives new ones or nothing.
function paint(change, gesture) {
  if (!isCurrent(sample)) return waiting.push([change, gesture]);
  const rows = sample.rows && change(sample.rows);
  if (!rows) return;
  sample = { ...sample, rows, content: encoded(sample.file, rows) };
  edit(({ files }) => (files[sample.file] = sample.content), gesture);
}

viewport.tool = ([x, y], gesture) => {
  const [{ brush }, fills] = [chosen, tool === "fill"];
  paint((rows) => {
    if ([undefined, brush].includes(rows[y]?.[x])) return null;
    const painted = rows.map((row) => [...row]);
    if (fills) flooded(painted, [x, y], brush);
    else painted[y][x] = brush;
    return painted;
  }, gesture);
};

// The last row and column fill any new room.
function resize({ width, height }) {
  const stretched = (items, length = items.length) =>
    Array.from({ length }, (_, place) => items[place] ?? items.at(-1));
  paint((rows) => stretched(rows, height).map((row) => stretched(row, width)));
}

function addTile(name) {
  const isOneCharacter = [...new Intl.Segmenter().segment(name)].length === 1;
  if (suffixOf(chosen.file) === "txt" && !isOneCharacter) return "In a text file, a tile is one character.";
  chosen = { ...chosen, brush: name, names: [...new Set([...chosen.names, name])] };
  show();
}

function swatch(name) {
  const canvas = h("canvas.tile", { width: 24, height: 24 });
  stamp(canvas.getContext("2d"), name, 0, 0, 24, 24);
  return [name, canvas, { className: "swatch", title: spoken(name), ariaLabel: `Paint ${spoken(name)}` }];
}

function explanation() {
  const sources = list(state.recipe.source);
  if (chosen.file) return sample?.refusal;
  if (!sources.length) return "This is a tile set. Its rules are under Tiles.";
  return `${sources.join(", ")} cannot be painted here. Edit it in its own tool, and drop it in again.`;
}

// Whole tiles have no palette to reduce.
function cut() {
  edit(({ recipe }) => {
    recipe.tile_size = USUAL_TILE;
    delete recipe.colors;
  });
  reveal("tile_size");
}

function show() {
  const [files, rows, text] = [paintable(), sample?.rows, explanation()];
  render(
    above,
    files.length > 1 && select(files, chosen.file, choose, { ariaLabel: "Sample to paint" }),
    text && h("p.hint", {}, text),
  );
  const mayCut = list(state.recipe.source).some((name) => isPicture(name) && !isCut(name));
  render(below, mayCut && button("Cut into tiles", cut));
  easel.hidden = !rows;
  if (!rows) return;
  const colour = () => h("input", { type: "color", onchange: ({ target }) => addTile(target.value) });
  const side = (label, key, value) => {
    const more = { min: 1, max: LARGEST, step: 1, required: true };
    return labelled(
      label,
      numberInput(value, (cells) => resize({ [key]: cells }), more),
    );
  };
  render(
    palette,
    choice("Palette", chosen.names.map(swatch), chosen.brush, (brush) => (chosen = { ...chosen, brush }), "swatches"),
    labelled("New tile", suffixOf(chosen.file) === "png" ? colour() : nameInput(addTile)),
  );
  render(
    tools,
    choice("Tool", TOOLS, tool, (picked) => (tool = picked)),
  );
  render(sides, side("Columns", "width", rows[0].length), side("Rows", "height", rows.length));
  viewport.resize([rows[0].length, rows.length]);
}

async function read(file, content, signal) {
  try {
    const { rows } = await ask("/studio/sample", { name: file, files: { [file]: content } }, signal);
    if (suffixOf(file) === "png" && !rows.flat().every(isColour))
      throw new Refusal("its greys are too fine to paint here.");
    return { file, content, rows };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { file, content, refusal: error.message.startsWith(file) ? error.message : `${file}: ${error.message}` };
  }
}

function choose(file) {
  if (file !== chosen.file || state.project.id !== chosen.project || !hasRows(file ?? "")) {
    [chosen, sample, waiting] = [{ project: state.project.id, file, names: [] }, null, []];
  }
  show();
  showScene(file && isScene(file) ? file : null);
  showCutting(file && isCut(file) ? file : null);
  if (!file || !hasRows(file) || isCurrent(sample)) return reading.stop();
  reading.run(async (signal) => {
    const found = await read(file, state.files[file], signal);
    if (!isCurrent(found) || !hasRows(file)) return;
    const names = [...new Set([...chosen.names, ...(found.rows?.flat() ?? [])])];
    [sample, chosen] = [found, { ...chosen, names, brush: chosen.brush ?? names[1] ?? names[0] }];
    show();
    for (const [change, gesture] of waiting.splice(0)) paint(change, gesture);
  });
}

watch(["project", "recipe", "files"], ({ project }) => {
  if (project) choose(paintable().includes(chosen.file) ? chosen.file : paintable()[0]);
});
watch(["model"], () => sample && show());
