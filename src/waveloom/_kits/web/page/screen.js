// Draws a level from its recipe's atlas: the part around the player, and the whole.

const COLUMNS = 30; // cells that are in view, at most
const ROWS = 15;
const EASING = 45; // milliseconds in which the player's picture covers most of a step

const clamped = (value, most) => Math.max(0, Math.min(value, most));

export class Screen {
  #view;
  #whole;
  #picture = document.createElement("canvas"); // of the level alone
  #level;
  #atlas;
  #shown; // where the player is drawn, between cells
  #time = 0;

  constructor(view, whole) {
    this.#view = view;
    this.#whole = whole;
  }

  /** `atlas` is the recipe's, with its PNG decoded as `image`. */
  show(level, atlas) {
    this.#level = level;
    this.#atlas = atlas;
    this.#shown = { ...level.start };
    const size = (columns, rows) => ({ width: columns * atlas.tileWidth, height: rows * atlas.tileHeight });
    for (const canvas of [this.#picture, this.#whole]) Object.assign(canvas, size(level.width, level.height));
    Object.assign(this.#view, size(Math.min(COLUMNS, level.width), Math.min(ROWS, level.height)));
    level.grid.forEach((_, cell) => this.paint(cell % level.width, Math.floor(cell / level.width)));
  }

  paint(x, y) {
    const { image, columns, tileWidth: width, tileHeight: height } = this.#atlas;
    const tile = this.#level.grid[y * this.#level.width + x];
    const source = [(tile % columns) * width, Math.floor(tile / columns) * height, width, height];
    this.#picture.getContext("2d").drawImage(image, ...source, x * width, y * height, width, height);
  }

  draw(player, time) {
    const share = 1 - Math.exp((this.#time - time) / EASING);
    this.#time = time;
    for (const axis of ["x", "y"]) this.#shown[axis] += (player[axis] - this.#shown[axis]) * share;
    const [x, y] = [this.#shown.x * this.#atlas.tileWidth, this.#shown.y * this.#atlas.tileHeight].map(Math.round);
    for (const canvas of [this.#view, this.#whole]) {
      const left = clamped(x - Math.floor(canvas.width / 2), this.#picture.width - canvas.width);
      const top = clamped(y - Math.floor(canvas.height / 2), this.#picture.height - canvas.height);
      const context = canvas.getContext("2d");
      context.drawImage(this.#picture, -left, -top);
      this.#drawPlayer(context, x - left, y - top);
    }
  }

  #drawPlayer(context, x, y) {
    const [across, down] = [this.#atlas.tileWidth / 8, this.#atlas.tileHeight / 8];
    for (const [colour, left, top, width, height] of [
      ["#3a1420", 1, 1, 6, 7],
      ["#ff4f6d", 2, 2, 4, 5],
      ["#ffffff", 2, 3, 1, 1],
      ["#ffffff", 5, 3, 1, 1],
    ]) {
      context.fillStyle = colour;
      context.fillRect(x + left * across, y + top * down, width * across, height * down);
    }
  }
}
