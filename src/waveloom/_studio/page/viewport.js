// A canvas that pans and zooms, by pointer or keyboard. Its unit is the width of a cell.

import { button, h } from "./dom.js";
import { clamp, cornersOf, SQUARES, trace } from "./lattice.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP = "Arrows move the cursor, Enter uses the tool, Shift and arrows pan, plus and minus zoom, and 0 fits.";

export class Viewport {
  centre = [0, 0];
  zoom = 8;
  leastZoom = 0.1;
  size = null; // in cells; null if there is no edge
  lattice = SQUARES;
  cursor = null;
  tool = null; // called with each cell of a gesture and that gesture; with none, dragging pans
  onhover = () => {};
  #fitted = true;
  #gesture = null;
  #due = false;

  constructor(label, draw) {
    this.draw = draw;
    this.canvas = h("canvas", { tabIndex: 0, role: "application", ariaLabel: label, ariaDescription: HELP });
    this.pen = this.canvas.getContext("2d");
    const controls = [
      button("−", () => this.#zoomBy(1 / 1.5), { ariaLabel: "Zoom out" }),
      button("+", () => this.#zoomBy(1.5), { ariaLabel: "Zoom in" }),
      button("Fit", () => this.fit()),
    ];
    this.controls = h("div.group.end", {}, controls);
    this.element = h("div.viewport", {}, this.canvas, this.controls);
    const onresize = () => {
      this.#gesture = null; // another cell is under the pointer now
      if (this.#fitted) this.fit();
      else this.redraw();
    };
    new ResizeObserver(onresize).observe(this.canvas);
    this.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    Object.assign(this.canvas, {
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: () => (this.#gesture = null),
      onpointercancel: () => (this.#gesture = null),
      onkeydown: (event) => this.#key(event),
      oncontextmenu: (event) => event.preventDefault(),
    });
  }

  get extent() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  // Of the whole map.
  get bounds() {
    return this.lattice.bounds([0, 0, ...this.size]);
  }

  get inSight() {
    return [...this.fromScreen(0, 0), ...this.extent.map((pixels) => pixels / this.zoom)];
  }

  resize(size, lattice = SQUARES) {
    const before = String(this.size && this.bounds);
    Object.assign(this, { size, lattice });
    if (String(this.bounds) !== before) [this.cursor, this.#fitted] = [null, true];
    if (this.#fitted) this.fit();
    else this.redraw();
  }

  fit() {
    if (this.size && this.extent[0]) {
      const [left, top, width, height] = this.bounds;
      this.centre = [left + width / 2, top + height / 2];
      this.zoom = Math.min((this.extent[0] - 16) / width, (this.extent[1] - 16) / height);
    }
    this.#fitted = true;
    this.redraw();
  }

  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      const [[width, height], ratio] = [this.extent, devicePixelRatio];
      Object.assign(this.canvas, { width: width * ratio, height: height * ratio });
      this.pen.scale(ratio, ratio);
      if (width) this.draw(this);
      if (this.cursor) this.outline(...this.cursor, 1, 1, "#fff", 1.5);
    });
  }

  toScreen(...point) {
    return point.map((at, axis) => (at - this.centre[axis]) * this.zoom + this.extent[axis] / 2);
  }

  fromScreen(...point) {
    return point.map((at, axis) => (at - this.extent[axis] / 2) / this.zoom + this.centre[axis]);
  }

  // On whole pixels, so that neighbours leave no hairline.
  box(x, y, width, height) {
    const [[left, top], [right, bottom]] = [this.toScreen(x, y), this.toScreen(x + width, y + height)].map((at) =>
      at.map(Math.round),
    );
    return [left, top, right - left, bottom - top];
  }

  image(source, bounds = this.bounds) {
    this.pen.imageSmoothingEnabled = bounds[2] * this.zoom * devicePixelRatio < source.width;
    this.pen.drawImage(source, ...this.box(...bounds));
  }

  // The path is in the lattice's unit.
  fillPath(path, fillStyle) {
    this.pen.save();
    this.pen.transform(this.zoom, 0, 0, this.zoom, ...this.toScreen(0, 0));
    Object.assign(this.pen, { fillStyle }).fill(path);
    this.pen.restore();
  }

  shade(cell, fillStyle) {
    const corners = this.lattice.polygon(cell).map((corner) => this.toScreen(...corner).map(Math.round));
    Object.assign(this.pen, { fillStyle }).fill(trace(new Path2D(), corners));
  }

  // The path is in pixels. A dark rim keeps it visible on any map.
  stroke(path, colour, line = 2, dashes = []) {
    Object.assign(this.pen, { lineJoin: "round", lineCap: "round" }).setLineDash(dashes);
    Object.assign(this.pen, { strokeStyle: "#000a", lineWidth: line + 2 }).stroke(path);
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: line }).stroke(path);
  }

  // Round a cell, or a block of them.
  outline(x, y, width, height, colour, line = 2) {
    const corners = this.#cornersOf([x, y, width, height]).map((corner) => this.toScreen(...corner).map(Math.round));
    this.stroke(trace(new Path2D(), corners), colour, line);
  }

  #cornersOf(block) {
    const { lattice } = this;
    if (block[2] === 1 && block[3] === 1) return lattice.polygon(block);
    if (lattice.stagger) return cornersOf(lattice.bounds(block.map(Math.round)));
    return cornersOf(block).map(([x, y]) => lattice.centre([x - 0.5, y - 0.5]));
  }

  #cellAt(pixel) {
    return this.lattice.cellAt(this.fromScreen(...pixel));
  }

  #zoomBy(factor, at = this.extent.map((length) => length / 2)) {
    const before = this.fromScreen(...at);
    this.zoom = clamp(this.zoom * factor, this.leastZoom, 128);
    this.#panBy(...this.fromScreen(...at).map((after, axis) => before[axis] - after));
  }

  #panBy(...cells) {
    this.centre = this.centre.map((at, axis) => at + cells[axis]);
    this.#fitted = false;
    this.redraw();
  }

  #wheel(event) {
    event.preventDefault();
    this.#zoomBy(Math.exp(-Math.sign(event.deltaY) * Math.min(0.3, Math.abs(event.deltaY) / 200)), [
      event.offsetX,
      event.offsetY,
    ]);
  }

  #point(cell) {
    const inside = !this.size || cell.every((at, axis) => at >= 0 && at < this.size[axis]);
    if (String(inside ? cell : null) === String(this.cursor)) return false;
    this.cursor = inside ? cell : null;
    this.onhover(this.cursor);
    this.redraw();
    return inside;
  }

  #press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.#gesture = { pans: !this.tool || event.button !== 0, at: [event.offsetX, event.offsetY] };
    this.#point(this.#cellAt([event.offsetX, event.offsetY]));
    if (!this.#gesture.pans && this.cursor) this.tool(this.cursor, this.#gesture);
  }

  #move(event) {
    const [gesture, at] = [this.#gesture, [event.offsetX, event.offsetY]];
    const from = gesture?.at ?? at;
    if (gesture) gesture.at = at;
    if (gesture?.pans) return this.#panBy(...at.map((to, axis) => (from[axis] - to) / this.zoom));
    const steps = Math.ceil((4 * Math.hypot(at[0] - from[0], at[1] - from[1])) / this.zoom) || 1;
    for (let step = 1; step <= steps; step++) {
      const cell = this.#cellAt(at.map((to, axis) => from[axis] + ((to - from[axis]) * step) / steps));
      if (this.#point(cell) && gesture) this.tool(cell, gesture);
    }
  }

  #key(event) {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey) return;
    if (arrow && (event.shiftKey || !this.size)) this.#panBy(...arrow.map((step) => (step * 80) / this.zoom));
    else if (arrow) {
      const from = this.cursor ?? this.lattice.cellAt(this.centre);
      this.#point(from.map((at, axis) => clamp(at + arrow[axis], 0, this.size[axis] - 1)));
    } else if (["Enter", " "].includes(event.key) && this.cursor) this.tool?.(this.cursor, {});
    else if (["+", "=", "-"].includes(event.key)) this.#zoomBy(event.key === "-" ? 1 / 1.5 : 1.5);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}
