// Regions, rooms, zones and paths, drawn over a map.

import { tints } from "./board.js";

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

// Gives a function that draws it.
export function overlay({ labels, route }, [width, height], layer) {
  if (route) return (view) => drawRoute(view, route, layer);
  const ranks = new Map([...new Set(labels)].map((label, rank) => [label, rank]));
  const canvas = tints(width, height, (cell) => {
    const label = labels[layer * width * height + cell];
    return label >= 0 && [...COLOURS[ranks.get(label) % COLOURS.length], 130];
  });
  return (view) => view.image(canvas);
}

function drawRoute(view, route, layer) {
  const path = new Path2D();
  route.forEach(([x, y, z = 0], place) => {
    const [lastX, lastY] = route[place - 1] ?? [x, y];
    const wraps = Math.abs(x - lastX) > view.size[0] / 2 || Math.abs(y - lastY) > view.size[1] / 2;
    path[z === layer && place && !wraps ? "lineTo" : "moveTo"](...view.toScreen(x + 0.5, y + 0.5));
  });
  for (const [strokeStyle, lineWidth] of [
    ["#000", 6],
    ["#ff6b81", 3],
  ]) {
    Object.assign(view.pen, { strokeStyle, lineWidth, lineJoin: "round", lineCap: "round" }).stroke(path);
  }
}
