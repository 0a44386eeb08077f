// A map in three dimensions, which turns and zooms. deck.gl draws it, and is fetched only when it is first needed.

import { imageOf } from "./art.js";
import { bytesOf } from "./bytes.js";
import { button, h } from "./dom.js";
import { ask } from "./server.js";

const HELP = "Drag, or press Shift and arrows, to turn. Arrows pan, and plus and minus zoom.";
const FIRST_ANGLES = { rotationX: 32, rotationOrbit: 35 };
const MATERIAL = { ambient: 0.6, diffuse: 0.55, shininess: 1, specularColor: [0, 0, 0] };
const WRAPS = { repeat: "repeat", clamp: "clamp-to-edge", mirror: "mirror-repeat" };
const OVER_ALL = { depthCompare: "always", depthWriteEnabled: false };

let hasWebGl;

// Gives deck.gl, or null if this browser or this install cannot run it.
async function library() {
  hasWebGl ??= Boolean(h("canvas").getContext("webgl2"));
  if (hasWebGl) await import("/studio/deck.js").catch(() => {});
  return globalThis.deck ?? null;
}

// A corner's number has its x, y and z as bits. Without normals, each face is shaded flat.
const CUBE = {
  attributes: {
    positions: {
      size: 3,
      value: Float32Array.from({ length: 24 }, (_, at) => ((Math.floor(at / 3) >> (at % 3)) & 1) - 0.5),
    },
  },
  indices: { size: 1, value: Uint16Array.from("021123456576014154263673042462135375", Number) },
};

function meshOf({ attributes, indices, texture, wraps }, textures) {
  const floats = ([name, text]) => [
    name,
    { size: name === "texCoords" ? 2 : 3, value: new Float32Array(bytesOf(text).buffer) },
  ];
  return {
    mesh: {
      attributes: Object.fromEntries(Object.entries(attributes).map(floats)),
      indices: { size: 1, value: new Uint32Array(bytesOf(indices).buffer) },
    },
    ...(wraps && {
      texture: textures[texture],
      textureParameters: { addressModeU: WRAPS[wraps[0]], addressModeV: WRAPS[wraps[1]], magFilter: "nearest" },
    }),
  };
}

export class Space {
  onhover = () => {}; // called with a cell's index, or null
  #gl = null;
  #deck = null;
  #kit = null; // the tiles' bodies
  #size = null;
  #view = {};
  #fitted = true;

  constructor(label) {
    this.canvas = h("canvas", { role: "application", ariaLabel: `${label} in 3D`, ariaDescription: HELP });
    const turn = (degrees) => this.#look({ rotationOrbit: this.#view.rotationOrbit + degrees });
    const zoom = (doublings) => this.#look({ zoom: this.#view.zoom + doublings });
    const controls = [
      button("↶", () => turn(-45), { ariaLabel: "Turn left" }),
      button("↷", () => turn(45), { ariaLabel: "Turn right" }),
      button("−", () => zoom(-0.5), { ariaLabel: "Zoom out" }),
      button("+", () => zoom(0.5), { ariaLabel: "Zoom in" }),
      button("Fit", () => this.fit()),
    ];
    this.element = h("div.viewport", {}, this.canvas, h("div.group.end", {}, controls));
    this.element.oncontextmenu = (event) => event.preventDefault();
  }

  // Gives whether there can be a 3D view.
  async load(model, order, signal) {
    this.#gl ??= await library();
    if (!this.#gl) return false;
    if (this.#kit?.look !== model.look) {
      const { bodies, textures, tiles, height } = await ask("/studio/bodies", order, signal);
      const images = await Promise.all(textures.map(imageOf));
      const meshes = bodies.map((parts) => parts.map((part) => meshOf(part, images)));
      this.#kit = { look: model.look, meshes, tiles, height };
    }
    return true;
  }

  // `tileAt` gives a cell's tile, or -1 for none. Marks have `at`, `colour` as [r, g, b, a], and `scale`.
  // A route has `cells` and `colour`.
  show({ size, tileAt, marks, routes }) {
    const isResized = String(size) !== String(this.#size);
    this.#size = size;
    this.#deck ??= this.#start();
    if (isResized) this.fit();
    const solids = this.#kit.meshes.length ? this.#bodies(tileAt) : this.#voxels(tileAt);
    this.#deck.setProps({ layers: [this.#floor(), solids, this.#marks(marks), this.#routes(routes)] });
  }

  fit() {
    if (!this.#size) return;
    const [width, depth, layers = 1] = this.#size;
    const box = [width, -depth, layers * this.#kit.height];
    const pixels = Math.min(this.element.clientWidth, 1.1 * this.element.clientHeight) || 600;
    this.#look({
      ...FIRST_ANGLES,
      target: box.map((length) => length / 2),
      zoom: Math.log2((0.92 * pixels) / Math.hypot(...box)),
    });
    this.#fitted = true;
  }

  #start() {
    const { AmbientLight, Deck, DirectionalLight, LightingEffect, OrbitView } = this.#gl;
    const lights = {
      sky: new AmbientLight({ intensity: 1 }),
      sun: new DirectionalLight({ intensity: 0.9, direction: [1, 2, -3] }),
      fill: new DirectionalLight({ intensity: 0.2, direction: [-3, -2, 0] }),
    };
    return new Deck({
      canvas: this.canvas,
      views: new OrbitView({ orbitAxis: "Z", fovy: 25, far: 100, controller: true }),
      viewState: this.#view,
      effects: [new LightingEffect(lights)],
      onViewStateChange: ({ viewState }) => this.#look(viewState),
      onResize: () => this.#fitted && this.fit(),
      onHover: ({ object }) => this.onhover(object?.at ?? null),
    });
  }

  #look(changes) {
    [this.#view, this.#fitted] = [{ ...this.#view, ...changes }, false];
    this.#deck?.setProps({ viewState: this.#view });
  }

  get #cells() {
    return this.#size.reduce((cells, length) => cells * length);
  }

  // `lift` is the share of a cell's height above its floor.
  #point([x, y, z = 0], lift) {
    return [x + 0.5, -y - 0.5, (z + lift) * this.#kit.height];
  }

  #place(at, lift) {
    const [width, depth] = this.#size;
    return this.#point([at % width, Math.floor(at / width) % depth, Math.floor(at / width / depth)], lift);
  }

  #floor() {
    const [width, depth] = this.#size;
    const ring = [
      [0, 0],
      [width, 0],
      [width, -depth],
      [0, -depth],
      [0, 0],
    ];
    return new this.#gl.PathLayer({
      id: "floor",
      data: [{ path: ring }],
      getColor: [90, 98, 118],
      widthUnits: "pixels",
      billboard: true,
    });
  }

  // One layer draws all the instances of a mesh.
  #bodies(tileAt) {
    const { meshes, tiles } = this.#kit;
    const instances = meshes.map(() => []);
    for (let at = 0, cells = this.#cells; at < cells; at++) {
      const tile = tiles[tileAt(at)];
      if (tile) instances[tile.body].push({ at, matrix: tile.matrix, position: this.#place(at, 0) });
    }
    const shared = {
      getTransformMatrix: ({ matrix }) => matrix,
      getColor: [255, 255, 255],
      material: MATERIAL,
      pickable: true,
    };
    return meshes.map((parts, body) =>
      (instances[body].length ? parts : []).map(
        (part, number) =>
          new this.#gl.SimpleMeshLayer({ id: `${body}.${number}`, data: instances[body], ...part, ...shared }),
      ),
    );
  }

  // Those that others hide on all six sides are left out.
  #voxels(tileAt) {
    const [width, depth, layers = 1] = this.#size;
    const colours = Array.from({ length: this.#cells }, (_, at) => this.#kit.tiles[tileAt(at)]?.color);
    const isFilled = (at) => colours[at]?.[3] > 0;
    const axes = [
      [1, width],
      [width, depth],
      [width * depth, layers],
    ];
    const isHidden = (at) =>
      axes.every(([step, length]) => {
        const place = Math.floor(at / step) % length;
        return place > 0 && place < length - 1 && isFilled(at - step) && isFilled(at + step);
      });
    const shown = [...colours.keys()].filter((at) => isFilled(at) && !isHidden(at));
    return this.#cubes(
      "voxels",
      shown.map((at) => ({ at, colour: colours[at], scale: 1 })),
      { pickable: true },
    );
  }

  #marks(marks) {
    return this.#cubes("marks", marks, { parameters: OVER_ALL });
  }

  #cubes(id, data, more) {
    return new this.#gl.SimpleMeshLayer({
      id,
      data,
      mesh: CUBE,
      material: MATERIAL,
      getPosition: ({ at }) => this.#place(at, 0.5),
      getColor: ({ colour }) => colour,
      getScale: ({ scale }) => [scale, scale, scale * this.#kit.height],
      ...more,
    });
  }

  #routes(routes) {
    return new this.#gl.PathLayer({
      id: "routes",
      data: routes,
      getPath: ({ cells }) => cells.map((cell) => this.#point(cell, 0.5)),
      getColor: ({ colour }) => colour,
      getWidth: 4,
      widthUnits: "pixels",
      billboard: true,
      jointRounded: true,
      parameters: OVER_ALL,
    });
  }
}
