// A map as a game sees it. The roles of its tiles are the keys of the recipe's `path` constraint.

export class Level {
  #recipe;
  #roles = new Map();
  #plain;
  keys = new Set(); // the locks that the player can open
  collected = 0;

  constructor(recipe, path, map) {
    this.#recipe = recipe;
    this.path = path;
    this.grid = [...map.grid];
    [this.width, this.height] = map.size;
    const counts = recipe.tiles.map(() => 0);
    const tiles = path.through.length ? recipe.find(path.through) : [...counts.keys()];
    for (const tile of this.grid) counts[tile] += 1;
    this.#plain = tiles.reduce((best, tile) => (counts[tile] > counts[best] ? tile : best));
    const cells = this.grid.map((_, cell) => ({ x: cell % this.width, y: Math.floor(cell / this.width) }));
    this.start = cells.find(({ x, y }) => this.has(path.from, x, y));
    this.pickups = cells.filter(({ x, y }) => this.has(path.collect, x, y)).length;
  }

  isInside(x, y) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height;
  }

  /** Whether a cell has one of the tiles that some words mean. */
  has(words, x, y) {
    if (!this.#roles.has(words)) this.#roles.set(words, new Set(this.#recipe.find(words)));
    return this.isInside(x, y) && this.#roles.get(words).has(this.grid[y * this.width + x]);
  }

  /** Takes what lies in a cell, beats its monster or opens its door. Returns whether that changed it. */
  touch(x, y) {
    const { collect, locks, monsters } = this.path;
    const found = locks.filter(({ key }) => this.has(key, x, y));
    const isPickup = this.has(collect, x, y);
    const isInTheWay = [monsters, ...locks.map(({ door }) => door)].some((words) => this.has(words, x, y));
    if (!(isPickup || found.length || isInTheWay)) return false;
    for (const lock of found) this.keys.add(lock);
    if (isPickup) this.collected += 1;
    this.clear(x, y);
    return true;
  }

  clear(x, y) {
    this.grid[y * this.width + x] = this.#plain;
  }
}
