// The frames of a search, and the state of every cell at one of them.

const COLUMNS = { tiles: Uint16Array, odds: Float32Array, entropy: Float32Array, colors: Uint32Array };

export class Timeline {
  frames = [];
  at = -1;

  constructor(size) {
    const cells = size.reduce((product, length) => product * length);
    this.state = Object.fromEntries(Object.entries(COLUMNS).map(([name, Column]) => [name, new Column(cells)]));
  }

  add(frame) {
    for (const [name, Column] of Object.entries({ ...COLUMNS, cells: Uint32Array }))
      frame[name] = Column.from(frame[name]);
    this.frames.push(frame);
  }

  get frame() {
    return this.frames[this.at];
  }

  // Gives the cells that changed. A frame that is applied holds what it replaced, so the same swap undoes it.
  seek(target) {
    const changed = new Set();
    while (this.at !== target) {
      const frame = this.at < target ? this.frames[++this.at] : this.frames[this.at--];
      for (const [name, column] of Object.entries(this.state)) {
        const held = frame[name];
        frame.cells.forEach((cell, place) => ([column[cell], held[place]] = [held[place], column[cell]]));
      }
      for (const cell of frame.cells) changed.add(cell);
    }
    return changed;
  }

  // Whether the current frame gave options back to its cell at that place.
  reopened(place) {
    return (
      this.state.entropy[this.frame.cells[place]] > this.frame.entropy[place] + 0.5 || this.frame.entropy[place] === 0
    );
  }
}
