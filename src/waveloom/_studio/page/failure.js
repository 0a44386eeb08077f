// Why there is no map.

import { worded } from "./advice.js";
import { button, h } from "./dom.js";
import { canLock } from "./locks.js";
import { edit } from "./project.js";
import { state } from "./store.js";
import { pinsOnMap } from "./work.js";

// The server knows pins as further constraints, and locks as a drawn map.
function inPageTerms(message, constraints) {
  const [first, hasLocks] = [state.recipe.constraints?.length ?? 0, state.held && canLock(state.recipe)];
  const pins = constraints.map((number) => pinsOnMap(state)[number - first]).filter(Boolean);
  let text = message.replace(/constraint (\d+), place:/g, (whole, number) => (number > first ? "a pin:" : whole));
  if (hasLocks)
    text = text.replaceAll("what is drawn", "what is locked").replace(/, (a larger hole|`repair=True`)/g, "");
  const unpin = () => edit((work) => (work.pins = work.pins.filter((pin) => !pins.includes(pin))));
  return worded(
    text,
    pins.length > 0 && button(pins.length > 1 ? "Remove these pins" : "Remove this pin", unpin),
    hasLocks && button("Remove the locks", () => edit((work) => (work.locks = null))),
  );
}

export function failureCard({ status, message, constraints = [], around = {} }, model) {
  const sides = Object.entries(around).map(([side, { count, patterns }]) => [
    h("h3", {}, `On its ${side}${count > 1 ? `, one of ${count}` : ""}`),
    model.figures(patterns),
  ]);
  return [
    h("h2", {}, status === "impossible" ? "No map is possible" : "The search gave up"),
    inPageTerms(message, constraints),
    sides.length > 0 && [h("p", {}, "Around the marked spot:"), sides],
  ];
}
