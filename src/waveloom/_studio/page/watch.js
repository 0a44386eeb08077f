// The Watch view: a search, step by step.

import { Model } from "./art.js";
import { Display, lookIn } from "./display.js";
import { button, checkbox, counted, fill, h, labelled, select } from "./dom.js";
import { failureCard } from "./failure.js";
import { clamp } from "./lattice.js";
import { legendOf } from "./overlays.js";
import { order } from "./project.js";
import { ask, Latest, lines } from "./server.js";
import { Timeline } from "./timeline.js";

const MARKS = {
  chosen: { colour: [255, 255, 255, 255], isOutline: true, text: "The chosen cell" },
  narrowed: { colour: [95, 208, 197, 85], text: "Narrowed by propagation" },
  deadEnd: { colour: [255, 107, 129, 255], isOutline: true, text: "A dead end, which is backtracked" },
  reopened: { colour: [242, 185, 92, 153], text: "Reopened by a repair" },
};

const display = new Display("Search");
const [side, status] = [h("div.side"), h("p.status", { role: "status" })];
const hovering = new Latest();
let [model, asked, timeline, end, pointed] = [];
let [playing, speed, heat] = [false, 60, false];

const play = button("Play", () => setPlaying(!playing), { className: "primary" });
const scrubber = h("input", {
  type: "range",
  min: 0,
  max: 0,
  value: 0,
  oninput: (event) => pauseAt(event.target.valueAsNumber),
});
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
  checkbox("Entropy", heat, setHeat),
  display.controls,
);

const isAtEnd = () => end && timeline.at === timeline.frames.length - 1;
const mostBits = () => Math.log2(model.patterns + 1);

// From dark blue to violet, which no mark uses.
const heatColour = (share) => [25 + 165 * share ** 1.5, 35 + 85 * share, 95 + 160 * Math.sqrt(share)].map(Math.round);

function lookOf(state, at) {
  if (!heat || !state.entropy[at]) return lookIn(state, at);
  const [red, green, blue] = heatColour(Math.min(1, state.entropy[at] / mostBits()));
  return [state.tiles[at], 0, (red << 24) | (green << 16) | (blue << 8) | 255];
}

function marks() {
  const { cells, dead_ends, chosen } = timeline.frame;
  if (isAtEnd()) return [];
  return [
    ...Array.from(timeline.at ? cells : [], (at, place) => ({
      at,
      ...MARKS[timeline.reopened(place) ? "reopened" : "narrowed"],
    })),
    ...dead_ends.map((at) => ({ at, ...MARKS.deadEnd })),
    ...(chosen === null ? [] : [{ at: chosen, ...MARKS.chosen }]),
  ];
}

function setHeat(isOn) {
  heat = isOn;
  if (!timeline) return;
  display.repaint(timeline.state.tiles.keys(), marks());
  showCell(null);
}

function seek(target) {
  const changed = timeline.seek(clamp(target, 0, timeline.frames.length - 1));
  display.repaint(changed, marks());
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
  if (!timeline) return;
  setPlaying(false);
  seek(target);
  showCell(pointed);
}

function setPlaying(isOn) {
  playing = isOn && Boolean(timeline);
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

function help() {
  const ramp = {
    colours: [0, 0.2, 0.4, 0.6, 0.8, 1].map(heatColour),
    text: `Entropy, from 0 to ${mostBits().toFixed(1)} bits`,
  };
  return [
    h("h2", {}, "What you see"),
    legendOf([
      ...Object.values(MARKS).map(({ colour, text }) => ({ colours: [colour], text })),
      ...(heat ? [ramp] : []),
    ]),
    h("p.hint", {}, "Pause and point at a cell to see what it may still become."),
  ];
}

function showCell(position) {
  hovering.stop();
  if (isAtEnd() && end.message) return fill(side, h("div.failure", {}, failureCard(end, model)));
  if (!position || playing) return fill(side, help());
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

display.onhover = (position) => {
  if (String(position) === String(pointed)) return;
  pointed = position;
  if (timeline && !playing) showCell(position);
};

export const watchView = {
  element: h("section", {}, toolbar, h("div.stage", {}, display.element, side), status),
  leave() {
    setPlaying(false);
    hovering.stop();
  },
  async load(signal, ready, report) {
    this.leave();
    [asked, timeline, end, pointed] = [order(), null, null, null];
    model = await Model.of(await ask("/studio/model", asked, signal));
    let [size, search] = [];
    for await (const records of lines("/api/steps", asked, signal)) {
      for (const record of records) {
        if (record.size) [size, search] = [record.size, new Timeline(record.size)];
        else if (record.status) end = record;
        else search.add(record);
      }
      if (!search?.frames.length) continue;
      scrubber.max = search.frames.length - 1;
      if (timeline) continue;
      await begin(search, size, signal);
      ready();
    }
    report({ blamed: end?.constraints ?? [] });
    if (!playing) pauseAt(timeline.at);
  },
};

async function begin(search, size, signal) {
  search.seek(0);
  const map = {
    model,
    size,
    order: asked,
    look: (at) => lookOf(search.state, at),
    get position() {
      return search === timeline && isAtEnd() ? end.position : null;
    },
  };
  await display.show(map, signal);
  timeline = search;
  pauseAt(0);
}
