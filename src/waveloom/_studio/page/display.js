// Shows a map, finished or not: as cells, as its editor draws it, or in 3D. Map and Watch each have one.

import { boardOf, channels, emptyBoard, NOTHING_FITS, tints } from "./board.js";
import { checkbox, fill, h, labelled } from "./dom.js";
import { legendOf, overlayOf } from "./overlays.js";
import { ask, Latest } from "./server.js";
import { Space } from "./space.js";
import { Viewport } from "./viewport.js";

const TROUBLE = [255, 107, 129, 255];
const NO_3D = "The 3D view needs WebGL 2 in the browser, and the whole studio extra on the server.";

// What `Board.paint` takes for a cell of a search's frame.
export function lookIn({ tiles, odds, entropy, colors }, at) {
  return [tiles[at], odds[at], odds[at] || entropy[at] ? colors[at] : NOTHING_FITS];
}

const isSolid = (model) => model.dimensions === 3 || model.solid;

export class Display {
  layer = 0;
  decorate = () => {}; // draws over the cells
  onhover = () => {}; // called with a position, or null
  #map = null;
  #board = null;
  #marks = [];
  #drawings = []; // of the overlays that are shown
  #shown = new Set(); // their names
  #tool = null;
  #wantsCells = false;
  #has3d = false;
  #pictures = new WeakMap();
  #picturing = new Latest();
  #layout = "";

  constructor(label) {
    this.viewport = new Viewport(label, (view) => this.#draw(view));
    this.space = new Space(label);
    this.controls = h("div.group.toolset");
    this.legend = h("div.legend", { role: "group", ariaLabel: "Legend", hidden: true });
    this.element = h("div.display", {}, this.viewport.element, this.space.element, this.legend);
    this.space.element.hidden = true;
    this.viewport.onhover = (cell) => this.onhover(cell && this.#mode === "cells" ? this.positionOf(cell) : null);
    this.space.onhover = (at) => this.onhover(at === null ? null : this.#positionAt(at));
  }

  // A map has `model`, `size` and `order`. It has a `grid`, or else `look`, which gives `lookIn` for a cell's index.
  // It may have `overlays`, and the `position` of its trouble, whose `span` is a window's unless it is given.
  async show(map, signal) {
    const has3d = isSolid(map.model) && (await this.space.load(map.model, map.order, signal));
    if (!this.#wantsCells) await this.#fetchPicture(map, signal);
    signal.throwIfAborted();
    const isResized = String(map.size) !== String(this.#map?.size);
    const otherMode = this.#otherMode;
    [this.#map, this.#has3d, this.#marks] = [map, has3d, []];
    if (this.#otherMode === "3D" && otherMode !== "3D") this.#wantsCells = false;
    if (isResized) this.layer = this.#mode === "3D" ? this.#top : 0;
    this.layer = map.position?.[2] ?? this.layer;
    this.#render();
  }

  // Tools work on cells, so one brings them into sight.
  set tool(tool) {
    this.#tool = tool;
    if (tool && this.#map && this.#mode !== "cells") this.#setWantsCells(true);
    else this.viewport.tool = tool;
  }

  // After `look` has changed for those cells. A mark has `at`, `colour` as [r, g, b, a], and perhaps `isOutline`.
  repaint(cells, marks) {
    this.#marks = marks;
    if (this.#mode === "3D") return this.#showSpace();
    const area = this.#area;
    for (const at of cells)
      if (Math.floor(at / area) === this.layer) this.#board.paint(at % area, ...this.#map.look(at));
    this.viewport.redraw();
  }

  positionOf(cell) {
    return this.#map.size.length === 3 ? [...cell, this.layer] : cell;
  }

  indexOf([x, y, z = 0]) {
    return z * this.#area + y * this.#map.size[0] + x;
  }

  #positionAt(at) {
    const [width, depth] = this.#map.size;
    return [at % width, Math.floor(at / width) % depth, Math.floor(at / this.#area)].slice(0, this.#map.size.length);
  }

  get #area() {
    return this.#map.size[0] * this.#map.size[1];
  }

  get #top() {
    return (this.#map.size[2] ?? 1) - 1;
  }

  // What there is beside the cells.
  get #otherMode() {
    return this.#has3d ? "3D" : this.#map?.model.pictured && this.#map.grid ? "As drawn" : null;
  }

  get #mode() {
    return (!this.#wantsCells && this.#otherMode) || "cells";
  }

  get #overlays() {
    return (this.#map.overlays ?? []).filter(({ name }) => this.#shown.has(name)).map(overlayOf);
  }

  async #fetchPicture(map, signal) {
    if (!map.model.pictured || !map.grid || this.#pictures.has(map)) return;
    const src = await ask("/studio/picture", { ...map.order, size: map.size, grid: map.grid }, signal);
    const image = h("img", { src });
    await image.decode();
    this.#pictures.set(map, image);
  }

  // The top layer of a 3D map is mostly sky, and its bottom one hides the rest.
  #setWantsCells(wantsCells) {
    this.#wantsCells = wantsCells;
    if (this.layer === (wantsCells ? this.#top : 0)) this.layer = wantsCells ? 0 : this.#top;
    this.#render();
  }

  #render() {
    const [mode, { model, size }] = [this.#mode, this.#map];
    this.#renderControls();
    const keys = this.#overlays.flatMap((overlay) => overlay.legend);
    fill(this.legend, legendOf(keys));
    this.legend.hidden = !keys.length || mode === "As drawn";
    [this.viewport.element.hidden, this.space.element.hidden] = [mode === "3D", mode !== "3D"];
    this.viewport.tool = mode === "cells" ? this.#tool : null;
    if (mode === "3D") return this.#showSpace();
    if (mode === "As drawn") return this.#showPicture();
    this.#board = this.#newBoard();
    this.#drawings = this.#overlays.flatMap(({ tint, draw }) => [
      tint && tints(model.lattice, size, (cell) => tint(this.layer * this.#area + cell)),
      (view) => draw(view, this.layer),
    ]);
    this.viewport.resize(size.slice(0, 2), model.lattice);
  }

  // They are kept while they suit, so that a slider is not replaced under the pointer.
  #renderControls() {
    const { model, size, overlays = [] } = this.#map;
    const [other, names] = [this.#otherMode, [...new Set(overlays.map(({ name }) => name))]];
    const toggle = (name) => (isOn) => {
      this.#shown[isOn ? "add" : "delete"](name);
      if (isOn && this.#mode === "As drawn") this.#wantsCells = true;
      this.#render();
    };
    const oninput = ({ target }) => {
      this.layer = target.valueAsNumber;
      this.#render();
    };
    const layout = String([other, isSolid(model), this.#wantsCells, size[2], names]);
    if (layout !== this.#layout) {
      fill(
        this.controls,
        other && checkbox(other, !this.#wantsCells, (isOn) => this.#setWantsCells(!isOn)),
        !other && isSolid(model) && h("span.hint", {}, NO_3D),
        size.length === 3 && labelled("Slice", h("input", { type: "range", min: 0, max: this.#top, oninput })),
        names.map((name) => checkbox(name, this.#shown.has(name), toggle(name))),
      );
    }
    this.#layout = layout;
    for (const slider of this.controls.querySelectorAll("[type=range]")) slider.value = this.layer;
  }

  #newBoard() {
    const { model, size, grid, look } = this.#map;
    if (grid) return boardOf(model, size, grid, this.layer);
    const board = emptyBoard(model, size, 1024);
    for (let cell = 0; cell < this.#area; cell++) board.paint(cell, ...look(this.layer * this.#area + cell));
    return board;
  }

  #showPicture() {
    const [map, picture] = [this.#map, this.#pictures.get(this.#map)];
    if (picture) return this.viewport.resize([picture.width / 8, picture.height / 8]);
    this.#picturing.run(async (signal) => {
      await this.#fetchPicture(map, signal);
      this.#render();
    });
  }

  // An undecided cell is empty, unless it is all colour: then it is a small cube.
  #showSpace() {
    const { size, grid, look, position } = this.#map;
    const [end, overlays] = [(this.layer + 1) * this.#area, this.#overlays];
    const marks = this.#marks.map((mark) => ({ ...mark, scale: mark.isOutline ? 0.6 : 0.2 }));
    const tiles = new Int32Array(end);
    for (let at = 0; at < end; at++) {
      const [tile, share, colour] = grid ? [grid[at], 1] : look(at);
      tiles[at] = share === 1 ? tile : -1;
      const colours = [share === 0 && channels(colour), ...overlays.map(({ tint }) => tint?.(at))];
      for (const one of colours) if (one) marks.push({ at, colour: one, scale: 0.3 });
    }
    if (position) marks.push({ at: this.indexOf(position), colour: TROUBLE, scale: 0.9 });
    const routes = overlays.flatMap((overlay) => overlay.routes ?? []);
    this.space.show({ size, tileAt: (at) => tiles[at] ?? -1, marks: marks.filter(({ at }) => at < end), routes });
  }

  #draw(view) {
    if (!this.#map) return;
    if (this.#mode !== "cells") return this.#pictures.has(this.#map) && view.image(this.#pictures.get(this.#map));
    view.image(this.#board.canvas);
    if (this.#top) view.outline(0, 0, ...view.size, "#5a6276", 1); // a slice may be all air
    for (const draw of this.#drawings) draw?.(view);
    for (const { at, colour, isOutline } of this.#marks) {
      const [x, y, z = 0] = this.#positionAt(at);
      const style = `rgb(${colour.slice(0, 3).join(" ")} / ${colour[3] / 255})`;
      if (z === this.layer && isOutline) view.outline(x, y, 1, 1, style);
      else if (z === this.layer) view.shade([x, y], style);
    }
    this.decorate(view);
    const { position, model, span = model.n } = this.#map;
    if (position) view.outline(position[0] - 0.5, position[1] - 0.5, span + 1, span + 1, "#ff6b81", 3);
  }
}
