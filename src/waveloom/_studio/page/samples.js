// The samples that can be painted, as the files that the recipe names.

import { base64, base64Of } from "./bytes.js";
import { SQUARES } from "./lattice.js";
import { png } from "./png.js";

export const isColour = (name) => /^#([0-9a-f]{6}|[0-9a-f]{8})$/.test(name);

export const TOOLS = [
  ["brush", "Brush"],
  ["fill", "Fill"],
];

const quoted = (field) => `"${field.replaceAll('"', '""')}"`;
const WRITERS = {
  png: (rows) => base64Of(png(rows)),
  txt: (rows) => base64(rows.map((row) => `${row.join("")}\n`).join("")),
  csv: (rows) => base64(rows.map((row) => `${row.map(quoted).join(",")}\n`).join("")),
};

export const suffixOf = (name) => name.split(".").pop().toLowerCase();
export const isPaintable = (name) => Object.hasOwn(WRITERS, suffixOf(name));
export const encoded = (name, rows) => WRITERS[suffixOf(name)](rows);

export function starter() {
  const [grass, sand, water] = ["#6fae58", "#e6d29a", "#3f7fc1"];
  const ring = (x, y) => Math.hypot(x - 7, (y - 7) * 1.2);
  const rows = Array.from({ length: 16 }, (_, y) =>
    Array.from({ length: 16 }, (_, x) => (ring(x, y) < 3.3 ? water : ring(x, y) < 4.8 ? sand : grass)),
  );
  return { recipe: { source: ["sample.png"], size: [64, 64] }, files: { "sample.png": WRITERS.png(rows) } };
}

export function flooded(rows, [x, y], name, lattice = SQUARES) {
  const [old, waiting] = [rows[y][x], [[x, y]]];
  while (old !== name && waiting.length) {
    const [x, y] = waiting.pop();
    if (rows[y]?.[x] !== old) continue;
    rows[y][x] = name;
    waiting.push(...lattice.beside([x, y]));
  }
}
