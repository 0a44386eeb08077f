// A picture with the grid that cuts it into tiles. It follows the settings, even while they do not fit.

import { bytesOf } from "./bytes.js";
import { h, list } from "./dom.js";
import { state } from "./store.js";
import { Viewport } from "./viewport.js";

export const isPicture = (name) => /\.(png|gif|bmp|jpe?g|webp|tga|tiff?)$/i.test(name);

const viewport = new Viewport("Picture", draw);
const summary = h("p.hint");
export const cutter = h("div.fieldset", { hidden: true }, viewport.element, viewport.controls, summary);
let [content, picture] = [null, null];

// For each axis: the tiles' `side`, where each of them `starts`, and whether they `fit`, as the server judges that.
function grid() {
  const { tile_size: size, tile_margin: margin = 0, tile_spacing: spacing = 0 } = state.recipe;
  const sides = list(size)
    .flatMap((part) => String(part).match(/\d+/g) ?? [])
    .map(Number);
  return [picture.width, picture.height].map((length, axis) => {
    const side = Math.max(1, sides[axis] ?? sides[0] ?? length);
    const count = Math.max(0, Math.floor((length - margin + spacing) / (side + spacing)));
    const starts = Array.from({ length: count }, (_, place) => margin + place * (side + spacing));
    const spare = length - (starts.at(-1) + side);
    return { side, starts, fits: [0, margin, spacing].includes(spare) };
  });
}

// What no tile covers is red.
function draw(view) {
  if (!picture) return;
  view.image(picture);
  const lines = new Path2D();
  grid().forEach(({ side, starts }, axis) => {
    const band = (from, to) => view.box(...view.bounds.with(axis, from).with(axis + 2, to - from));
    [0, ...starts.map((start) => start + side)].forEach((end, place) => {
      Object.assign(view.pen, { fillStyle: "#ff306099" }).fillRect(...band(end, starts[place] ?? view.size[axis]));
    });
    for (const start of starts) lines.rect(...band(start, start + side));
  });
  Object.assign(view.pen, { strokeStyle: "#fffc", lineWidth: Math.min(1, (grid()[0].side * view.zoom) / 16) }).stroke(
    lines,
  );
}

function show() {
  viewport.element.hidden = viewport.controls.hidden = !picture;
  if (!picture) return (summary.textContent = "This browser cannot show the picture.");
  const [across, down] = grid();
  const tiles = `${across.starts.length}×${down.starts.length} tiles of ${across.side}×${down.side} pixels`;
  summary.textContent = across.fits && down.fits ? tiles : `${tiles}, which do not fill the picture`;
  viewport.resize([picture.width, picture.height]);
}

// With no name, it is put away.
export async function showCutting(name) {
  cutter.hidden = !name;
  if (!name) return;
  if (content !== state.files[name]) {
    const own = (content = state.files[name]);
    const image = await createImageBitmap(new Blob([bytesOf(own)])).catch(() => null);
    if (own !== content) return;
    picture = image;
  }
  show();
}
