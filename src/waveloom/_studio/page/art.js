// A model as the server describes it, with the pictures of its tiles.

import { h } from "./dom.js";

const canvasOf = (width, height) => h("canvas", { width, height });

export const nameOf = (tile) => (tile.orientation ? `${tile.name} ${tile.orientation}` : tile.name);
const inFull = (tile) => `${tile.name} ${tile.orientation}`;
export const spoken = (name) => (name === "" ? "(empty)" : name === " " ? "(space)" : name);

export class Model {
  static #latest = { atlas: null };

  static async of(description) {
    if (Model.#latest.atlas !== description.atlas) {
      const bytes = Uint8Array.from(atob(description.atlas.split(",")[1]), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      Model.#latest = { atlas: description.atlas, image, sized: new Map() };
    }
    return Object.assign(new Model(), description, Model.#latest);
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

  draw(pen, tile, x, y, side) {
    const [width, height] = this.stamp;
    pen.imageSmoothingEnabled = side < width;
    pen.drawImage(
      this.image,
      (tile % this.columns) * width,
      Math.floor(tile / this.columns) * height,
      width,
      height,
      x,
      y,
      side,
      side,
    );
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
    const [layers, cell] = [grid.length / (n * n), Math.floor(side / n / (grid.length > n * n ? 1.5 : 1))];
    const canvas = h("canvas.tile", { width: layers * (n * cell + 2) - 2, height: n * cell });
    grid.forEach((tile, place) => {
      const [x, y, z] = [place % n, Math.floor(place / n) % n, Math.floor(place / n / n)];
      this.draw(canvas.getContext("2d"), tile, z * (n * cell + 2) + x * cell, y * cell, cell);
    });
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
