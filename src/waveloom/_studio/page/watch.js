// The Watch view: a search, step by step.

import { Model } from "./art.js";
import { Board, NOTHING_FITS } from "./board.js";
import { button, checkbox, counted, fill, h, labelled, select } from "./dom.js";
import { failureCard, markSpot } from "./failure.js";
import { order } from "./project.js";
import { ask, Latest, lines } from "./server.js";
import { Timeline } from "./timeline.js";
import { Viewport } from "./viewport.js";

const viewport = new Viewport("Search", draw);
const [side, status] = [h("div.side"), h("p.status", { role: "status" })];
const hovering = new Latest();
let [model, asked, size, timeline, board, end] = [];
let [playing, speed, heat, layer] = [false, 60, false, 0];

const play = button("Play", () => setPlaying(!playing), { className: "primary" });
const scrubber = h("input", {
  type: "range",
  min: 0,
  max: 0,
  value: 0,
  oninput: (event) => pauseAt(event.target.valueAsNumber),
});
const slice = h("input", {
  type: "range",
  min: 0,
  value: 0,
  oninput: (event) => repaint(() => (layer = event.target.valueAsNumber)),
});
const sliceLabel = Object.assign(labelled("Slice", slice), { hidden: true });
const toolbar = h(
  "div.group.toolbar",
  {},
  play,
  button("Back", () => pauseAt(timeline?.at - 1)),
  button("Step", () => pauseAt(timeline?.at + 1)),
  h("label.grow", {}, "Time", scrubber),
  labelled(
    "Speed",
    select(
      [
        [4, "slow"],
        [60, "medium"],
        [600, "fast"],
      ],
      speed,
      (value) => (speed = Number(value)),
    ),
  ),
  checkbox("Entropy", heat, (isOn) => repaint(() => (heat = isOn))),
  sliceLabel,
);

const area = () => size[0] * size[1];
const isAtEnd = () => end && timeline.at === timeline.frames.length - 1;

function heatColour(bits) {
  const share = Math.min(1, bits / Math.log2(model.patterns + 1));
  const [red, green, blue] = [60 + 195 * Math.sqrt(share), 20 + 210 * share ** 2, 110 - 50 * share].map(Math.round);
  return (red << 24) | (green << 16) | (blue << 8) | 255;
}

function paint(cells) {
  const { tiles, odds, entropy, colors } = timeline.state;
  for (const at of cells) {
    const cell = at - layer * area();
    if (cell < 0 || cell >= area()) continue;
    if (heat && entropy[at]) board.paint(cell, tiles[at], 0, heatColour(entropy[at]));
    else board.paint(cell, tiles[at], odds[at], odds[at] || entropy[at] ? colors[at] : NOTHING_FITS);
  }
  viewport.redraw();
}

function repaint(change) {
  change();
  if (timeline) paint(timeline.state.tiles.keys());
}

function draw(view) {
  const frame = timeline?.frame;
  if (!frame) return;
  view.image(board.canvas);
  if (isAtEnd()) return markSpot(view, end.position, model.n);
  const boxOf = (at) => Math.floor(at / area()) === layer && [at % size[0], Math.floor(at / size[0]) % size[1], 1, 1];
  const each = (cells, action) => cells.forEach((at, place) => boxOf(at) && action(boxOf(at), place));
  each(timeline.at ? frame.cells : [], (box, place) => {
    view.pen.fillStyle = timeline.reopened(place) ? "#f2b95c99" : "#5fd0c555";
    view.pen.fillRect(...view.box(...box));
  });
  each(frame.dead_ends, (box) => view.outline(...box, "#ff6b81"));
  each(frame.chosen === null ? [] : [frame.chosen], (box) => view.outline(...box, "#fff"));
}

function seek(target) {
  paint(timeline.seek(Math.max(0, Math.min(timeline.frames.length - 1, target))));
  scrubber.value = timeline.at;
  const past = timeline.frames.slice(0, timeline.at + 1);
  const total = (count) => past.reduce((sum, frame) => sum + count(frame), 0);
  const ending = isAtEnd() && end.status.replace("_", " ");
  const counts = [
    counted(timeline.frame.decisions, "decision"),
    counted(
      total((frame) => frame.dead_ends.length),
      "dead end",
    ),
    counted(
      total((frame) => frame.repairs),
      "repair",
    ),
  ];
  status.textContent = [...counts, ending].filter(Boolean).join(" · ");
}

function pauseAt(target) {
  if (!timeline?.frame) return;
  setPlaying(false);
  seek(target);
  showCell(viewport.cursor);
}

function setPlaying(isOn) {
  playing = isOn && Boolean(timeline?.frame);
  play.textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (isAtEnd()) seek(0);
  let [last, owed] = [performance.now(), 0];
  const tick = (now) => {
    if (!playing) return;
    owed += (Math.min(100, Math.max(0, now - last)) * speed) / 1000;
    seek(timeline.at + Math.floor(owed));
    [last, owed] = [now, owed % 1];
    if (isAtEnd()) pauseAt(timeline.at);
    else requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
  showCell(null);
}

function showCell(cell) {
  hovering.stop();
  if (isAtEnd() && end.message) return fill(side, h("div.failure", {}, failureCard(end, model)));
  const keys = [
    ["chosen", "The chosen cell"],
    ["wave", "Narrowed by propagation"],
    ["dead", "A dead end, which is backtracked"],
    ["undone", "Reopened by a repair"],
  ];
  const help = [
    h("h2", {}, "What you see"),
    keys.map(([name, text]) => h(`p.key.${name}`, {}, text)),
    h("p.hint", {}, "Pause and point at a cell to see what it may still become."),
  ];
  if (!cell || playing) return fill(side, help);
  const position = size.length === 3 ? [...cell, layer] : cell;
  hovering.run(async (signal) => {
    await new Promise((resolve) => setTimeout(resolve, 60));
    const { count, patterns, odds } = await ask(
      "/studio/cell",
      { ...asked, position, decisions: timeline.frame.decisions },
      signal,
    );
    fill(
      side,
      h("h2", {}, `Cell (${position.join(", ")})`),
      h("p", {}, `${counted(count, "pattern")} left${count > odds.length ? ". The likeliest:" : ""}`),
      model.figures(
        patterns,
        odds.map((share) => `${(100 * share).toFixed(1)}%`),
      ),
    );
  });
}

viewport.onhover = (cell) => timeline?.frame && !playing && showCell(cell);

export const watchView = {
  element: h("section", {}, toolbar, h("div.stage", {}, viewport.element, side), status),
  leave() {
    setPlaying(false);
    hovering.stop();
  },
  async load(signal, ready, report) {
    this.leave();
    [asked, timeline, end] = [order(), null, null];
    model = await Model.of(await ask("/studio/model", asked, signal));
    for await (const records of lines("/api/steps", asked, signal)) {
      for (const record of records) {
        if (record.size) begin(record.size);
        else if (record.status) end = record;
        else timeline.add(record);
      }
      scrubber.max = Math.max(0, (timeline?.frames.length ?? 0) - 1);
      if (!timeline?.frames.length || timeline.frame) continue;
      seek(0);
      showCell(null);
      ready();
    }
    report({ blamed: end?.constraints ?? [] });
    if (!playing) pauseAt(timeline.at);
  },
};

function begin(mapSize) {
  size = mapSize;
  timeline = new Timeline(area() * (size[2] ?? 1));
  board = new Board(model, size[0], size[1], 1024);
  layer = Math.min(layer, (size[2] ?? 1) - 1);
  Object.assign(slice, { max: (size[2] ?? 1) - 1, value: layer });
  sliceLabel.hidden = size.length < 3;
  viewport.resize(size.slice(0, 2));
}
