// One layer of a map as a picture, which is repainted a cell at a time.

import { h } from "./dom.js";
import { boxAround, cornersOf, overlap, SQUARES, trace } from "./lattice.js";

const LARGEST = 2048; // pixels along a side

// Colours are 0xRRGGBBAA.
export const NOTHING_FITS = 0xff3060ff;
export const channels = (colour) => [24, 16, 8, 0].map((shift) => (colour >>> shift) & 255);

// The mean colour of a sprite is dimmed by the clear pixels around its art.
function undimmed(colour) {
  const [red, green, blue, alpha] = channels(colour);
  return `rgb(${[red, green, blue].map((level) => (level * 255) / (alpha || 255)).join(" ")})`;
}

// Its `paint` gives a cell a share of a tile's art, and the rest of one colour.
export const emptyBoard = (model, size, largest = LARGEST) =>
  new (model.lattice === SQUARES ? PixelBoard : SpriteBoard)(model, size, largest);

export function boardOf(model, size, grid, layer = 0, largest = LARGEST) {
  const [board, area] = [emptyBoard(model, size, largest), size[0] * size[1]];
  board.fill(grid.slice(layer * area, (layer + 1) * area));
  return board;
}

// Squares do not overlap, so their pixels are copied, which is far quicker than drawing each.
class PixelBoard {
  #stale = true;

  constructor(model, [width, height], largest) {
    const side = Math.max(1, Math.min(Math.max(...model.stamp), Math.floor(largest / Math.max(width, height))));
    Object.assign(this, { width, side, tiles: model.pixels(side) });
    this.data = new ImageData(width * side, height * side);
    this.target = h("canvas", { width: width * side, height: height * side });
  }

  fill(grid) {
    const words = this.tiles.map((bytes) => new Uint32Array(bytes.buffer));
    const [out, { side, width }] = [new Uint32Array(this.data.data.buffer), this];
    for (let cell = 0; cell < grid.length; cell++) {
      const [from, first] = [words[grid[cell]], this.#first(cell)];
      for (let y = 0; y < side; y++)
        for (let x = 0; x < side; x++) out[first + y * width * side + x] = from[y * side + x];
    }
    this.#stale = true;
  }

  #first(cell) {
    return (Math.floor(cell / this.width) * this.width * this.side + (cell % this.width)) * this.side;
  }

  paint(cell, tile, share, colour) {
    const [out, side, from, first] = [this.data.data, this.side, this.tiles[tile], this.#first(cell)];
    for (let channel = 0; channel < 4; channel++) {
      const rest = ((colour >>> (24 - 8 * channel)) & 255) * (1 - share);
      for (let y = 0; y < side; y++) {
        const row = 4 * (first + y * this.width * side) + channel;
        for (let x = 0; x < side; x++) out[row + 4 * x] = rest + share * from[4 * (y * side + x) + channel];
      }
    }
    this.#stale = true;
  }

  get canvas() {
    if (this.#stale) this.target.getContext("2d").putImageData(this.data, 0, 0);
    this.#stale = false;
    return this.target;
  }
}

// Art may overhang its cell, so all that touches a change is drawn again, from back to front.
class SpriteBoard {
  #looks = [];
  #stale = null; // the box around the changes

  constructor(model, [width, height], largest) {
    const { lattice } = model;
    const bounds = lattice.bounds([0, 0, width, height]);
    const scale = Math.min(model.stamp[0] / lattice.sprite[0], largest / Math.max(bounds[2], bounds[3]));
    Object.assign(this, { model, width, bounds, scale, order: lattice.backToFront([width, height]) });
    this.target = h("canvas", {
      width: Math.round(bounds[2] * scale) || 1,
      height: Math.round(bounds[3] * scale) || 1,
    });
  }

  fill(grid) {
    this.#looks = Array.from(grid, (tile) => [tile, 1, 0]);
    this.#stale = this.bounds;
  }

  paint(at, ...look) {
    this.#looks[at] = look;
    const box = this.model.lattice.artBox(this.#cell(at));
    this.#stale = boxAround([box, this.#stale ?? box].flatMap(cornersOf));
  }

  get canvas() {
    if (this.#stale) this.#redraw(this.#stale);
    this.#stale = null;
    return this.target;
  }

  #cell(at) {
    return [at % this.width, Math.floor(at / this.width)];
  }

  #inPixels(point) {
    return point.map((at, axis) => (at - this.bounds[axis]) * this.scale);
  }

  // It grows to whole pixels, so that neighbours leave no hairline.
  #pixelBox(box) {
    const [first, , last] = cornersOf(box).map((corner) => this.#inPixels(corner));
    return boxAround([first.map((at) => Math.floor(at + 1e-6)), last.map((at) => Math.ceil(at - 1e-6))]);
  }

  #redraw(stale) {
    const [pen, { lattice }, window] = [this.target.getContext("2d"), this.model, this.#pixelBox(stale)];
    pen.save();
    pen.clip(trace(new Path2D(), cornersOf(window)));
    pen.clearRect(...window);
    for (const at of this.order) {
      const [cell, look] = [this.#cell(at), this.#looks[at]];
      const box = this.#pixelBox(lattice.artBox(cell));
      if (!look || !overlap(box, window)) continue;
      const [tile, share, colour] = look;
      if (share < 1) {
        const corners = lattice.polygon(cell).map((corner) => this.#inPixels(corner));
        Object.assign(pen, { globalAlpha: 1, fillStyle: undimmed(colour) }).fill(trace(new Path2D(), corners));
      }
      pen.globalAlpha = share;
      this.model.draw(pen, tile, ...box);
    }
    pen.restore();
  }
}

// Gives a function that shades a view's cells. `colourOf` gives [r, g, b, a] or nothing for a cell's index.
export function tints(lattice, [width, height], colourOf) {
  if (lattice === SQUARES) {
    const [data, canvas] = [new ImageData(width, height), h("canvas", { width, height })];
    for (let at = 0; at < width * height; at++) data.data.set(colourOf(at) || [], 4 * at);
    canvas.getContext("2d").putImageData(data, 0, 0);
    return (view) => view.image(canvas);
  }
  const paths = new Map();
  for (let at = 0; at < width * height; at++) {
    const [red, green, blue, alpha] = colourOf(at) || [];
    if (!alpha) continue;
    const colour = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
    if (!paths.has(colour)) paths.set(colour, new Path2D());
    trace(paths.get(colour), lattice.polygon([at % width, Math.floor(at / width)]));
  }
  return (view) => paths.forEach((path, colour) => view.fillPath(path, colour));
}
