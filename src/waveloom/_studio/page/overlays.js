// Regions, rooms, zones, routes and locks, drawn over a map.

import { counted, h } from "./dom.js";

const COLOURS = [
  [95, 208, 197],
  [242, 185, 92],
  [255, 107, 129],
  [140, 150, 255],
  [170, 220, 90],
  [230, 130, 230],
  [90, 170, 255],
  [255, 140, 70],
];
const MOVES = { walk: [255, 255, 255], jump: [255, 214, 64], climb: [120, 230, 140], drop: [120, 190, 255] };
const [START, GOAL, PICKUP] = [COLOURS[4], COLOURS[2], COLOURS[7]];
const ARROW_GAP = 44; // pixels
const MOST_CAPTIONS = 400;

const rgb = (colour) => `rgb(${colour.slice(0, 3).join(" ")})`;
const colourOf = (number) => COLOURS[number % COLOURS.length];
const moveColour = (name) => MOVES[name] ?? COLOURS[5];
const isOn = (layer) => (position) => (position[2] ?? 0) === layer;
const onScreen = (view, position) => view.toScreen(...view.lattice.centre(position));

// A key has `text`, and the `colours` that it explains.
export const legendOf = (keys) =>
  keys.map(({ colours, text }) => {
    const swatch = h(
      "span.colours",
      {},
      colours.map((colour) => h("i", { style: `background: ${rgb(colour)}` })),
    );
    return h("p.key", {}, swatch, text);
  });

// Gives its `legend`, and `draw` for one layer. `tint` colours a cell, and `routes` are for the 3D view.
export const overlayOf = (given, number) => (given.moves ? route : given.locks ? locks : areas)(given, number);

// Each overlay begins with another colour. With `names`, each label has a key of its own.
function areas({ labels, captions = [], summary, names }, first) {
  const colours = captions.slice(0, 4).map((_, label) => colourOf(first + label));
  return {
    legend: names?.map((text, label) => ({ colours: [colourOf(first + label)], text })) ?? [{ colours, text: summary }],
    tint: (at) => labels[at] >= 0 && [...colourOf(first + labels[at]), 130],
    draw(view, layer) {
      const shown = captions.filter(({ at }) => isOn(layer)(at)).slice(0, MOST_CAPTIONS);
      for (const { at, text } of shown) caption(view, at, text, [255, 255, 255]);
    },
  };
}

function locks({ locks }) {
  const doors = new Map(locks.flatMap(({ cells }, number) => cells.map((at) => [at, [...colourOf(number), 170]])));
  return {
    legend: locks.map(({ key, door }, number) => ({
      colours: [colourOf(number)],
      text: `Key ${number + 1} (${key}) opens door ${number + 1} (${door})`,
    })),
    tint: (at) => doors.get(at),
    draw(view, layer) {
      locks.forEach(({ keys, doors }, number) => {
        const [ownKeys, ownDoors] = [keys, doors].map((all) => all.filter(isOn(layer)).slice(0, MOST_CAPTIONS));
        for (const door of ownKeys.length ? ownDoors : []) {
          view.stroke(
            lineThrough([ownKeys[0], door].map((at) => onScreen(view, at))),
            rgb(colourOf(number)),
            1.5,
            [2, 7],
          );
        }
        for (const at of ownKeys) caption(view, at, `key ${number + 1}`, colourOf(number), -1);
        for (const at of ownDoors) caption(view, at, `door ${number + 1}`, colourOf(number), -1);
      });
    },
  };
}

// Each move has its `name`, and `cells` from where it begins to where it ends.
function route({ moves, start, goal, pickups }) {
  const names = [...new Set(moves.map(({ name }) => name))];
  const doublesBack = new Set(moves.map(({ cells }) => String(cells.at(-1)))).size < moves.length;
  const keyOf = (name) => ({
    colours: [moveColour(name)],
    text: `${name} × ${moves.filter((move) => move.name === name).length}`,
  });
  return {
    legend: [
      {
        colours: [START, GOAL],
        text: `A route of ${counted(moves.length, "move")}, from the start to the ${goal ? "goal" : "furthest pickup"}`,
      },
      ...names.map(keyOf),
      ...(pickups.length ? [{ colours: [PICKUP], text: `${counted(pickups.length, "pickup")}, ringed` }] : []),
    ],
    routes: moves.map(({ name, cells }) => ({ cells, colour: moveColour(name) })),
    draw(view, layer) {
      const wraps = ({ cells }) =>
        cells.some(
          (at, place) =>
            place &&
            view.size.some((length, axis) => Math.abs(at[axis] - cells[place - 1][axis]) > Math.max(1, length / 2)),
        );
      const shown = moves.filter((move) => move.cells.every(isOn(layer)) && !wraps(move));
      const lines = shown.map(({ name, cells }) => {
        const points = cells.map((at) => onScreen(view, at));
        return { name, points: name === "jump" ? arc(points, view.zoom) : points };
      });
      if (doublesBack) keepRight(lines, 0.22 * view.zoom);
      for (const name of names) {
        const path = new Path2D();
        for (const line of lines) if (line.name === name) path.addPath(lineThrough(line.points));
        view.stroke(path, rgb(moveColour(name)), 2.5);
      }
      drawArrows(view, lines);
      for (const at of pickups.filter(isOn(layer))) {
        const ring = new Path2D();
        ring.arc(...onScreen(view, at), 0.65 * view.zoom, 0, 2 * Math.PI);
        view.stroke(ring, rgb(PICKUP), 1.5);
      }
      if (isOn(layer)(start)) caption(view, start, "start", START, -1);
      if (goal && isOn(layer)(goal)) caption(view, goal, "goal", GOAL, -1);
    },
  };
}

function lineThrough(points) {
  const path = new Path2D();
  for (const point of points) path.lineTo(...point);
  return path;
}

// A curve from the first point to the last, which peaks a little above the highest.
function arc(points, zoom) {
  const [[x0, y0], [x1, y1]] = [points[0], points.at(-1)];
  const peak = Math.min(...points.map(([, y]) => y)) - 0.35 * zoom;
  const control = peak - Math.sqrt((y0 - peak) * (y1 - peak));
  return Array.from({ length: 17 }, (_, step) => {
    const share = step / 16;
    return [x0 + (x1 - x0) * share, y0 * (1 - share) ** 2 + 2 * control * share * (1 - share) + y1 * share ** 2];
  });
}

// Moves each point aside, so that the way there and the way back lie apart.
function keepRight(lines, pixels) {
  const points = lines.flatMap((line) => line.points);
  const differs = (point) => (other) => String(other) !== String(point);
  const moved = points.map((point, place) => {
    const near = [points.slice(Math.max(0, place - 2), place).reverse(), points.slice(place + 1, place + 3)];
    const [before, after] = near.map((others) => others.find(differs(point)) ?? point);
    const [dx, dy] = [after[0] - before[0], after[1] - before[1]];
    const scale = pixels / (Math.hypot(dx, dy) || 1);
    return [point[0] - dy * scale, point[1] + dx * scale];
  });
  for (const line of lines) line.points = moved.splice(0, line.points.length);
}

function drawArrows(view, lines) {
  let since = ARROW_GAP / 2;
  for (const { name, points } of lines) {
    points.slice(1).forEach(([x, y], place) => {
      const [dx, dy] = [x - points[place][0], y - points[place][1]];
      if ((since += Math.hypot(dx, dy)) < ARROW_GAP) return;
      since = 0;
      const [tip, angle] = [[x - dx / 2, y - dy / 2], Math.atan2(dy, dx)];
      const barb = (turn) => [tip[0] - 7 * Math.cos(angle + turn), tip[1] - 7 * Math.sin(angle + turn)];
      view.stroke(lineThrough([barb(0.6), tip, barb(-0.6)]), rgb(moveColour(name)), 2.5);
    });
  }
}

// On a cell, or with a `side` of -1, above it.
function caption(view, position, text, colour, side = 0) {
  const [x, y] = onScreen(view, position);
  const at = [x, y + side * (view.zoom / 2 + 8)];
  const style = { font: "bold 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" };
  Object.assign(view.pen, style, { strokeStyle: "#000", lineWidth: 4, lineJoin: "round", fillStyle: rgb(colour) });
  view.pen.setLineDash([]);
  view.pen.strokeText(text, ...at);
  view.pen.fillText(text, ...at);
}
