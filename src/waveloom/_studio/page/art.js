// A model as the server describes it, with the pictures of its tiles.

import { bytesOf } from "./bytes.js";
import { h } from "./dom.js";
import { Lattice, SQUARES } from "./lattice.js";

const canvasOf = (width, height) => h("canvas", { width, height });

export const nameOf = (tile) => (tile.orientation ? `${tile.name} ${tile.orientation}` : tile.name);
const inFull = (tile) => `${tile.name} ${tile.orientation}`;
export const spoken = (name) => (name === "" ? "(empty)" : name === " " ? "(space)" : name);

export const imageOf = (dataUrl) => createImageBitmap(new Blob([bytesOf(dataUrl.split(",")[1])]));

export class Model {
  static #latest = { atlas: null };

  static async of(description) {
    // A blank tile, such as a mask adds, may leave the atlas as it was.
    const [{ atlas }, count] = [description, description.tiles.length];
    const isSame = Model.#latest.atlas === atlas && Model.#latest.count === count;
    const art = isSame ? Model.#latest : { atlas, count, image: await imageOf(atlas), sized: new Map() };
    Model.#latest = art;
    const lattice = description.lattice ? new Lattice(description.lattice) : SQUARES;
    return Object.assign(new Model(), description, art, { lattice });
  }

  get names() {
    return [...new Set(this.tiles.map((tile) => tile.name))];
  }

  numberOf(name) {
    return this.tiles.findIndex((tile) => tile.name === name || inFull(tile) === name);
  }

  // A bare name would also mean the tile's other orientations.
  exactName(number) {
    const tile = this.tiles[number];
    return this.tiles.some((other) => other !== tile && other.name === tile.name) ? inFull(tile) : tile.name;
  }

  draw(pen, tile, x, y, across, down = across) {
    const [width, height] = this.stamp;
    const [left, top] = [(tile % this.columns) * width, Math.floor(tile / this.columns) * height];
    pen.imageSmoothingEnabled = across < width;
    pen.drawImage(this.image, left, top, width, height, x, y, across, down);
  }

  // Each tile's RGBA bytes, as a square of that side.
  pixels(side) {
    if (!this.sized.has(side)) {
      const columns = this.columns;
      const pen = canvasOf(columns * side, columns * side).getContext("2d", { willReadFrequently: true });
      const corner = (tile) => [(tile % columns) * side, Math.floor(tile / columns) * side];
      this.tiles.forEach((_, tile) => this.draw(pen, tile, ...corner(tile), side));
      this.sized.set(
        side,
        this.tiles.map((_, tile) => pen.getImageData(...corner(tile), side, side).data),
      );
    }
    return this.sized.get(side);
  }

  // A window of tiles; the layers of a 3D one lie side by side.
  pattern(grid, side = 54) {
    const n = grid.length === 1 ? 1 : this.n;
    const [layers, bounds] = [grid.length / (n * n), this.lattice.bounds([0, 0, n, n])];
    const scale = Math.floor(side / Math.max(bounds[2], bounds[3]) / (layers > 1 ? 1.5 : 1)) || 1;
    const [width, height] = bounds.slice(2).map((length) => Math.ceil(length * scale));
    const canvas = h("canvas.tile", { width: layers * (width + 2) - 2, height });
    for (let z = 0; z < layers; z++) {
      for (const at of this.lattice.backToFront([n, n])) {
        const [x, y, across, down] = this.lattice.artBox([at % n, Math.floor(at / n)]);
        const box = [(x - bounds[0]) * scale + z * (width + 2), (y - bounds[1]) * scale, across * scale, down * scale];
        this.draw(canvas.getContext("2d"), grid[z * n * n + at], ...box);
      }
    }
    return Object.assign(canvas, {
      role: "img",
      ariaLabel: grid.map((tile) => spoken(nameOf(this.tiles[tile]))).join(" "),
    });
  }

  swatch(tile, side = 24) {
    return Object.assign(this.pattern([tile], side), { ariaHidden: true });
  }

  figures(patterns, captions = []) {
    return h(
      "div.patterns",
      {},
      patterns.map((grid, place) => h("figure", {}, this.pattern(grid), captions[place])),
    );
  }
}
