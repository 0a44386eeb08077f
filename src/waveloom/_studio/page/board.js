// One layer of a map as a picture, which is repainted a cell at a time.

import { h } from "./dom.js";

const LARGEST = 2048; // pixels along a side

export class Board {
  #stale = true;

  constructor(model, width, height, largest = LARGEST) {
    const side = Math.max(1, Math.min(Math.max(...model.stamp), Math.floor(largest / Math.max(width, height))));
    Object.assign(this, { width, height, side, tiles: model.pixels(side) });
    this.data = new ImageData(width * side, height * side);
    this.target = h("canvas", { width: width * side, height: height * side });
  }

  static of(model, [width, height], grid, layer = 0, largest = LARGEST) {
    const board = new Board(model, width, height, largest);
    const words = board.tiles.map((bytes) => new Uint32Array(bytes.buffer));
    const [out, side] = [new Uint32Array(board.data.data.buffer), board.side];
    for (let cell = 0; cell < width * height; cell++) {
      const [from, first] = [words[grid[layer * width * height + cell]], board.#first(cell)];
      for (let y = 0; y < side; y++)
        for (let x = 0; x < side; x++) out[first + y * width * side + x] = from[y * side + x];
    }
    return board;
  }

  #first(cell) {
    return (Math.floor(cell / this.width) * this.width * this.side + (cell % this.width)) * this.side;
  }

  // A share of a tile's art, and the rest of one colour, 0xRRGGBBAA.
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

export const NOTHING_FITS = 0xff3060ff;

// One pixel for each cell, from a function that gives [r, g, b, a] or nothing.
export function tints(width, height, colourOf) {
  const data = new ImageData(width, height);
  for (let cell = 0; cell < width * height; cell++) data.data.set(colourOf(cell) || [], 4 * cell);
  const canvas = h("canvas", { width, height });
  canvas.getContext("2d").putImageData(data, 0, 0);
  return canvas;
}
