// Why there is no map.

import { worded } from "./advice.js";
import { h } from "./dom.js";

export function failureCard({ status, message, around = {} }, model) {
  const sides = Object.entries(around).map(([side, { count, patterns }]) => [
    h("h3", {}, `On its ${side}${count > 1 ? `, one of ${count}` : ""}`),
    model.figures(patterns),
  ]);
  return [
    h("h2", {}, status === "impossible" ? "No map is possible" : "The search gave up"),
    worded(message),
    sides.length > 0 && [h("p", {}, "Around the marked spot:"), sides],
  ];
}
