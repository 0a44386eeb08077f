// Where cells lie on the screen: as squares, diamonds or hexagons. Its unit is the width of a cell.

const NEARBY = [0, -1, 1].flatMap((y) => [0, -1, 1].map((x) => [x, y]));

// The left, top, width and height of some points.
export function boxAround(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

export const cornersOf = ([x, y, width, height]) => [
  [x, y],
  [x + width, y],
  [x + width, y + height],
  [x, y + height],
];

export const overlap = (one, other) =>
  [0, 1].every((axis) => one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2]);

export class Lattice {
  // The server describes it in pixels of the tiles' art.
  constructor({ across, down, outline, sprite, stagger }) {
    const [, , width, height] = boxAround(outline);
    const scaled = (point) => point.map((pixels) => pixels / width);
    [this.across, this.down, this.sprite] = [across, down, sprite].map(scaled);
    this.outline = outline.map(scaled);
    this.height = height / width;
    this.stagger = stagger && { ...stagger, shift: scaled(stagger.shift) };
  }

  // The top left of the box around a cell.
  corner(cell) {
    const { across, down, stagger } = this;
    const shift = stagger && Math.abs(cell[stagger.axis] % 2) === stagger.parity ? stagger.shift : [0, 0];
    return shift.map((by, axis) => cell[0] * across[axis] + cell[1] * down[axis] + by);
  }

  centre(cell) {
    const [x, y] = this.corner(cell);
    return [x + 0.5, y + this.height / 2];
  }

  polygon(cell) {
    const [left, top] = this.corner(cell);
    return this.outline.map(([x, y]) => [left + x, top + y]);
  }

  // Of a cell's art, which stands on the bottom left corner of its box.
  artBox(cell) {
    const [x, y] = this.corner(cell);
    return [x, y + this.height - this.sprite[1], ...this.sprite];
  }

  // Of the art of a block of cells. With a stagger, the outermost may be in the second line.
  bounds([x, y, width, height]) {
    const ends = (first, length) => [0, 1, length - 2, length - 1].map((at) => first + clamp(at, 0, length - 1));
    const cells = ends(x, width).flatMap((column) => ends(y, height).map((row) => [column, row]));
    return boxAround(cells.flatMap((cell) => cornersOf(this.artBox(cell))));
  }

  cellAt(point) {
    const [[a, b], [c, d], x, y] = [this.across, this.down, point[0] - 0.5, point[1] - this.height / 2];
    const guess = [x * d - y * c, y * a - x * b].map((steps) => Math.floor(steps / (a * d - b * c) + 0.5));
    const nearby = NEARBY.map(([dx, dy]) => [guess[0] + dx, guess[1] + dy]);
    return nearby.find((cell) => this.#holds(cell, point)) ?? guess;
  }

  // The cells that share a side with it. Each is its image through the middle of that side.
  beside(cell) {
    const centre = this.centre(cell);
    return this.polygon(cell).flatMap((corner, place, corners) => {
      const last = corners.at(place - 1);
      return String(corner) === String(last)
        ? []
        : [this.cellAt(centre.map((at, axis) => corner[axis] + last[axis] - at))];
    });
  }

  // The least block of cells that covers a box, as x, y, width and height.
  cellsUnder(box) {
    const [x, y, width, height] = boxAround(cornersOf(box).map((point) => this.cellAt(point)));
    return [x, y, width + 1, height + 1];
  }

  // The indices of a map's cells, in an order in which art hides what lies behind it.
  backToFront([width, height]) {
    const depths = Array.from(
      { length: width * height },
      (_, at) => this.corner([at % width, Math.floor(at / width)])[1],
    );
    return [...depths.keys()].sort((one, other) => depths[one] - depths[other]);
  }

  // A point is within a convex polygon if it is not to the left of one side and to the right of another.
  #holds(cell, [x, y]) {
    const turns = this.polygon(cell).map(([x1, y1], place, corners) => {
      const [x0, y0] = corners.at(place - 1);
      return Math.sign((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0));
    });
    return !(turns.includes(1) && turns.includes(-1));
  }
}

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export const SQUARES = new Lattice({ across: [1, 0], down: [0, 1], outline: cornersOf([0, 0, 1, 1]), sprite: [1, 1] });

export function trace(path, points) {
  points.forEach((point, place) => path[place ? "lineTo" : "moveTo"](...point));
  path.lineTo(...points[0]); // closePath takes time in proportion to all that the path holds
  return path;
}
