// The Sample panel.

import { spoken } from "./art.js";
import { choice, fill, h, labelled, list, numberInput, select } from "./dom.js";
import { edit, on, project } from "./project.js";
import { encoded, flooded, isColour, isPaintable, suffixOf } from "./samples.js";
import { ask, Latest, Refusal } from "./server.js";
import { Viewport } from "./viewport.js";

const LARGEST = 128;
const panel = document.querySelector("#sample > div");
const palette = h("div");
const loading = new Latest();
let [file, rows, names, brush, tool, model] = [null, null, [], null, "brush", null];

const viewport = new Viewport("Sample", (view) => {
  rows?.forEach((row, y) => row.forEach((name, x) => stamp(view.pen, name, ...view.box(x, y, 1, 1))));
});

// A tile that the model does not have yet shows as its name.
function stamp(pen, name, x, y, width, height) {
  const tile = model?.numberOf(name) ?? -1;
  if (tile >= 0 && !isColour(name)) return model.draw(pen, tile, x, y, Math.max(width, height));
  Object.assign(pen, { fillStyle: isColour(name) ? name : "#555" }).fillRect(x, y, width, height);
  Object.assign(pen, { fillStyle: "#fff", font: `${height * 0.7}px monospace`, textAlign: "center" });
  if (!isColour(name)) pen.fillText(name, x + width / 2, y + height * 0.75, width);
}

viewport.tool = ([x, y], gesture) => {
  if (rows[y][x] === brush) return;
  if (tool === "fill") flooded(rows, [x, y], brush);
  else rows[y][x] = brush;
  save(gesture);
};

function save(gesture) {
  edit(({ files }) => (files[file] = encoded(file, rows)), gesture);
  viewport.resize([rows[0].length, rows.length]);
}

function resize(width, height) {
  if (![width, height].every((cells) => Number.isInteger(cells) && cells > 0 && cells <= LARGEST)) return render();
  rows = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (rows[y] ?? rows.at(-1))[Math.min(x, rows[0].length - 1)]),
  );
  save();
}

function addTile(name) {
  if (!name) return;
  brush = suffixOf(file) === "txt" ? [...new Intl.Segmenter().segment(name)][0].segment : name;
  names = [...new Set([...names, brush])];
  renderPalette();
}

function renderPalette() {
  const options = names.map((name) => {
    const canvas = h("canvas.tile", { width: 24, height: 24 });
    stamp(canvas.getContext("2d"), name, 0, 0, 24, 24);
    return [name, canvas, { className: "swatch", title: spoken(name), ariaLabel: `Paint ${spoken(name)}` }];
  });
  fill(
    palette,
    Object.assign(
      choice("Palette", options, brush, (name) => (brush = name)),
      { className: "swatches" },
    ),
  );
}

function render() {
  const sources = list(project.recipe.source).filter(isPaintable);
  const type = suffixOf(file) === "png" ? "color" : "text";
  const side = (label, value, onset) => labelled(label, numberInput(value, onset, { min: 1, max: LARGEST, step: 1 }));
  fill(
    panel,
    sources.length > 1 && select(sources, file, load, { ariaLabel: "Sample to paint" }),
    viewport.element,
    h(
      "div.group",
      {},
      palette,
      labelled("New tile", h("input", { type, onchange: (event) => addTile(event.target.value) })),
    ),
    h(
      "div.group",
      {},
      choice(
        "Tool",
        [
          ["brush", "Brush"],
          ["fill", "Fill"],
        ],
        tool,
        (picked) => (tool = picked),
      ),
      viewport.controls,
    ),
    h(
      "div.group",
      {},
      side("Columns", rows[0].length, (width) => resize(width, rows.length)),
      side("Rows", rows.length, (height) => resize(rows[0].length, height)),
    ),
  );
  renderPalette();
  viewport.resize([rows[0].length, rows.length]);
}

function explain(text) {
  rows = null;
  fill(panel, h("p.hint", {}, text));
}

function load(name) {
  file = name;
  const sources = list(project.recipe.source);
  if (!name) {
    loading.stop();
    return explain(
      sources.length
        ? `${sources.join(", ")} cannot be painted here. Edit it in its own tool, and drop it in again.`
        : "This is a tile set. Its rules are under Tiles.",
    );
  }
  loading.run(async (signal) => {
    try {
      rows = (await ask("/studio/sample", { name, files: { [name]: project.files[name] } }, signal)).rows;
    } catch (error) {
      if (error instanceof Refusal) return explain(`${name}: ${error.message}`);
      throw error;
    }
    names = [...new Set([...names, ...rows.flat()])];
    brush = names.includes(brush) ? brush : (names[1] ?? names[0]);
    render();
  });
}

on("replaced", ({ isNew }) => {
  const sources = list(project.recipe.source).filter(isPaintable);
  const name = sources.includes(file) && !isNew ? file : sources[0];
  if (isNew || name !== file) [names, brush] = [[], null];
  load(name);
});

on("model", (latest) => {
  model = latest;
  if (rows) renderPalette();
  viewport.redraw();
});
