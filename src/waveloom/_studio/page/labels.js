// What the page calls a recipe's keys. One that is not listed goes by its own name.

const WORDS = {
  source: ["Source", "The samples to learn from, or a tile set"],
  layers: ["Layers", "The layers to learn; all, if none is named"],
  level: ["Level", "The levels to learn, or “all”"],
  objects: ["Learn objects", "Tiled’s objects and LDtk’s entities are learnt too"],
  colors: ["Colours", "Reduces the picture to this many colours first"],
  tile_size: ["Tile size", "Cuts the picture into tiles of this many pixels: 16, or 16, 24"],
  sheet: ["Tile sheet", "The picture is a tile set, joined by its edges"],
  tolerance: ["Tolerance", "How much two edges may differ, of 255, and still join"],
  model: ["Model", "Overlapping learns windows, adjacent learns which tiles touch, and auto chooses from the sample"],
  n: ["Window (n)", "The width of the windows that are learnt"],
  symmetry: ["Symmetry", "1 learns it as drawn, 2 also mirrored, and 8 in every turn"],
  resemble: ["Resemble", "Effort spent on giving the map the sample’s mix of things; 1 is usual"],
  rarity: ["Favour rare", "0 keeps the weights, 1 levels them, and 2 inverts them"],
  periodic: ["Map wraps", "The map tiles without a seam"],
  periodic_input: ["Sample wraps", "The sample’s right edge joins its left, and its bottom its top"],
  ground: ["Ground", "The sample’s bottom edge is the map’s, and appears nowhere else"],
  side_view: ["Side view", "Things keep the heights at which the sample has them"],
  whole: ["Whole objects", "The map’s edge cuts no object"],
  neighbors: ["Neighbours", "Pairs that may touch"],
  exceptions: ["Exceptions", "Pairs that are switched on or off after all other rules"],
  coarse: ["Coarse map", "A drawn map or a recipe, whose tiles choose the zones"],
  zoom: ["Zoom", "Cells along the side of each coarse cell"],
  blend: ["Blend", "Cells on each side of a border where any tile may appear"],
  warp: ["Warp", "How far borders wander, in coarse cells"],
  chunk: ["Chunk", "Cells along the side of a world’s chunk"],
  height: ["World height", "Makes the world a strip of this height"],
  drawn: ["Drawn map", "A map to keep, whose holes are filled"],
  hole: ["Hole", "The tile that marks the cells to fill"],
  reroll: ["Region to redo", "A part of the drawn map to make anew"],
  offset: ["Offset", "The drawn map’s corner in a larger one"],
  repair: ["Repair", "Changes the drawn map until it obeys the recipe"],
  mask: ["Mask", "A picture whose light part is the map’s shape"],
  order: ["Order", "Which cell is decided next"],
  noise: ["Noise", "Randomness in that order, in bits"],
  recovery: ["Recovery", "What the search does at a dead end"],
  budget: ["Budget", "Work allowed, as a multiple of the usual"],
  timeout: ["Timeout", "Seconds of searching allowed"],
  scale: ["Picture scale", "Enlarges exported pictures"],
};

export const plainLabel = (key) => key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");
export const singular = (label) => ({ Neighbours: "Pair", All: "Set", Via: "Step" })[label] ?? label.replace(/s$/, "");
export const labelOf = (key) => WORDS[key]?.[0] ?? plainLabel(key);
export const hintOf = (key) => WORDS[key]?.[1];
