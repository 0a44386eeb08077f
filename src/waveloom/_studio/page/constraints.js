// The Constraints panel, with the pins and locks that were set on the map.

import { spoken } from "./art.js";
import { button, counted, h, remover } from "./dom.js";
import { idOf } from "./folds.js";
import { appender, card, complaintAt } from "./form.js";
import { panel } from "./panel.js";
import { pictureOf } from "./picker.js";
import { edit } from "./project.js";
import { shapeOf } from "./schema.js";
import { state } from "./store.js";
import { trouble } from "./trouble.js";
import { pinsOnMap } from "./work.js";

const MOST_PINS_LISTED = 12;

const ruleSchema = () => state.server.schema.properties.constraints.items;

// Values that do something, where the schema's least would not.
function startingValues(kind) {
  const { names = [], dimensions = 2 } = state.model ?? {};
  const [common, rare] = [names.slice(0, 1), names.slice(-1)];
  const values = {
    count: { tiles: rare, min: 1 },
    density: { min: 0.3 },
    forbid: { tiles: rare },
    max_run: { length: 12 },
    path: { from: rare, to: rare, through: common, solid: common, jump_height: 3, jump_length: 3 },
    place: { at: Array(dimensions).fill(0) },
    prefab: { min: 1 },
    rooms: { min_area: 4 },
    spacing: { tiles: rare, distance: 2 },
  };
  return values[kind];
}

function ruleCard(rule, number) {
  const shape = shapeOf(ruleSchema(), rule);
  return card(["constraints", number], shape, `Constraint ${number + 1}`, state.blamed.includes(number));
}

// The server counts the pins on from the constraints.
function pinsCard({ recipe, pins, blamed }) {
  const [first, onMap] = [recipe.constraints?.length ?? 0, pinsOnMap(state)];
  const [key, number] = trouble()?.path ?? [];
  const refused = key === "constraints" && number >= first ? [number] : [];
  const atFault = [...blamed, ...refused].map((one) => onMap[one - first]).filter(Boolean);
  const chip = (pin) => {
    const text = `${spoken(pin.tile)} at ${pin.at.join(", ")}`;
    const remove = () => edit((work) => (work.pins = pins.filter((other) => other !== pin)));
    const more = { key: text, className: atFault.includes(pin) ? "chip blamed" : "chip", ariaLabel: `Unpin ${text}` };
    return remover([pictureOf(pin.tile, 16), text, h("span.hint", {}, "×")], remove, more);
  };
  return h(
    "div.card",
    { role: "group", ariaLabel: "Pins" },
    h("div.group", {}, [...new Set([...atFault, ...pins.slice(-MOST_PINS_LISTED)])].map(chip)),
    refused.length > 0 && complaintAt(trouble().path),
    button(`Clear ${counted(pins.length, "pin")}`, () => edit((work) => (work.pins = [])), { className: "bare" }),
  );
}

function locksCard(locks) {
  const unlock = () => edit((work) => (work.locks = null));
  const text = counted(Object.keys(locks.cells).length, "locked cell");
  return h("div.card.line", { key: "locks" }, text, button("Unlock them", unlock, { className: "bare" }));
}

function content({ recipe, pins, locks }) {
  return h(
    "div.fieldset",
    { id: idOf(["constraints"]) },
    (recipe.constraints ?? []).map(ruleCard),
    pins.length > 0 && pinsCard(state),
    locks && locksCard(locks),
    complaintAt(["constraints"]),
    appender(["constraints"], ruleSchema(), "Constraint", startingValues),
  );
}

panel("constraints", content, ["pins", "locks", "blamed"]);
