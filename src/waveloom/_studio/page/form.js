// Forms for any part of the recipe, made from its schema. They keep nothing: each is drawn anew from the state.

import { wordsFor } from "./advice.js";
import { spoken } from "./art.js";
import { CONTROLS, group } from "./controls.js";
import { button, h, list, nameInput, remover, select } from "./dom.js";
import { foldWithin, idOf, isUnfolded, toggleFold, unfold } from "./folds.js";
import { hintOf, labelOf, plainLabel, singular } from "./labels.js";
import { adder, pictureOf, wordsAt } from "./picker.js";
import { edit } from "./project.js";
import { isTable, isWithin, namesTiles, optionsOf, partsOf, putAt, shapeOf, valueAt } from "./schema.js";
import { state } from "./store.js";
import { trouble } from "./trouble.js";
import { idleKeys } from "./work.js";

const NARROW = ["text", "number", "numbers", "flag", "choice"];

export const setAt = (path, value) => edit(({ recipe }) => putAt(recipe, path, value));
const isTroubled = (path) => Boolean(trouble()) && isWithin(trouble().path, path);

// Whether a key that does not apply needs its control all the same.
export const matters = (path) => valueAt(state.recipe, path) !== undefined || isTroubled(path) || isUnfolded(path);

// The server's complaint about exactly that value.
export function complaintAt(path, mayGo = false) {
  if (!isTroubled(path) || trouble().path.length !== path.length) return null;
  const offersRemoval = mayGo && valueAt(state.recipe, path) !== undefined;
  return h(
    "div.refusal",
    { ariaLive: "polite" },
    h("span", {}, wordsFor(trouble().text)),
    offersRemoval && button("Leave it out", () => setAt(path, undefined), { className: "bare" }),
  );
}

// What a new value begins as.
function firstValue(schema, path) {
  const shape = shapeOf(schema);
  if (shape.type === "table") {
    const entries = (shape.required ?? []).map((key) => [key, firstValue(shape.properties[key], [...path, key])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const firsts = {
    names: wordsAt(path).slice(0, 1),
    choice: shape.choices?.[0],
    number: Math.max(1, shape.minimum ?? 1),
    numbers: shape.least > 1 ? [1, 0, 0].slice(0, state.model?.dimensions ?? 2) : [1],
    flag: false,
    text: "",
    map: {},
    list: shape.type === "list" && shape.least ? [firstValue(shape.item, [...path, 0])] : [],
  };
  return shape.options[0].const ?? firsts[shape.type];
}

function append(path, value) {
  const end = [...path, list(valueAt(state.recipe, path)).length];
  setAt(end, value);
  unfold(end);
}

function removeAt(path) {
  if (typeof path.at(-1) === "number") foldWithin(path.slice(0, -1));
  setAt(path, undefined);
}

// Adds to a list. `valuesFor` gives more keys for a table of some kind.
export function appender(path, schema, label, valuesFor = () => ({})) {
  const end = [...path, list(valueAt(state.recipe, path)).length];
  const kinds = new Map(optionsOf(schema).map((option) => [option.properties?.kind?.const, option]));
  const text = `Add ${/^[aeiou]/i.test(label) ? "an" : "a"} ${label.toLowerCase()}`;
  if (kinds.has(undefined))
    return h(
      "div.group",
      {},
      button(text, () => append(path, firstValue(schema, end))),
    );
  const add = (kind) => append(path, { kind, ...firstValue(kinds.get(kind), end), ...valuesFor(kind) });
  const choices = Array.from(kinds.keys(), (kind) => [kind, plainLabel(kind)]);
  return h("div.group", {}, select([["", `${text}…`], ...choices], "", add, { ariaLabel: text }));
}

// One of a list's or a map's values, which can be removed.
function entry(path, schema, label) {
  const shape = shapeOf(schema, valueAt(state.recipe, path));
  if (shape.type === "table") return card(path, shape, label);
  const remove = remover("×", () => removeAt(path), { className: "bare", ariaLabel: `Remove ${label}` });
  return h("div.line.entry-line", { key: path.at(-1) }, field(path, schema, { label }), remove);
}

// A file is removed by choosing none, and the last one takes the list with it.
function fileList({ label, path, value, shape }) {
  const names = list(value);
  const onset = (index) => (name) =>
    name || names.length > 1 ? setAt([...path, index], name) : setAt(path, undefined);
  const more = (index) =>
    index < names.length ? { label: `${label} ${index + 1}` } : { label: `Add to ${label}`, placeholder: "Add…" };
  return [...names, undefined].map((_, index) =>
    field([...path, index], shape.item, { ...more(index), isBare: true, onset: onset(index) }),
  );
}

const CONTAINERS = {
  table: (whole) => group(whole, h("div.card", {}, fields(whole.path, whole.shape))),

  list(whole) {
    const { path, value, shape } = whole;
    if (shapeOf(shape.item).type === "file") return group(whole, fileList(whole));
    const noun = singular(whole.label);
    const entries = partsOf(shape, value).map(([index]) => entry([...path, index], shape.item, `${noun} ${index + 1}`));
    return group(whole, [entries, appender(path, shape.item, noun)]);
  },

  map(whole) {
    const { label, path, value, shape } = whole;
    const add = (key) => {
      if (!Object.hasOwn(value ?? {}, key)) setAt([...path, key], firstValue(shape.item, [...path, key]));
    };
    const entries = partsOf(shape, value).map(([key]) => entry([...path, key], shape.item, spoken(key)));
    const typed = () => nameInput(add, { placeholder: "New name", ariaLabel: `Add to ${label}` });
    return group(whole, [entries, h("div.group", {}, wordsAt(path).length ? adder(whole, add) : typed())]);
  },
};

function summaryOf(value) {
  const item = (one) => (one instanceof Object ? `(${summaryOf(one)})` : spoken(String(one)));
  if (!isTable(value)) return list(value).map(item).join(" ");
  const part = ([key, held]) => (key === "tiles" ? summaryOf(held) : `${key.replaceAll("_", " ")} ${summaryOf(held)}`);
  const parts = Object.entries(value).filter(([key]) => key !== "kind");
  return parts.map(part).join(" · ");
}

// Those of another movement, and the sides of another grid.
function idleKeysOf(path, shape, value) {
  const { model } = state;
  const isPair = model && path[0] !== "coarse" && "top left" in shape.properties;
  const sides = isPair
    ? Object.keys(shape.properties).filter((key) => shapeOf(shape.properties[key]).type === "names")
    : [];
  return [...idleKeys(value), ...sides.filter((side) => !model.sides.includes(side) && !matters([...path, side]))];
}

// A table that folds away.
export function card(path, shape, label, isBlamed = false) {
  const [value, isOpen] = [valueAt(state.recipe, path), isUnfolded(path)];
  const heading = [
    h("b", {}, value.kind ? `${path.at(-1) + 1}. ${plainLabel(value.kind)}` : label),
    namesTiles(path) && pictureOf(list(value.tiles)[0], 16),
    h("span.hint", {}, summaryOf(value)),
  ];
  return h(
    isBlamed || isTroubled(path) ? "div.card.fold.blamed" : "div.card.fold",
    { id: idOf(path), role: "group", ariaLabel: label },
    h(
      "div.line",
      {},
      button(heading, () => toggleFold(path), { className: "heading", ariaExpanded: isOpen }),
      remover("×", () => removeAt(path), { className: "bare", ariaLabel: `Remove ${label.toLowerCase()}` }),
    ),
    isOpen && [complaintAt(path), fields(path, shape, idleKeysOf(path, shape, value))],
  );
}

// For a key that takes either a table or something simpler. Tags have their own.
function switcher({ path, shape, label }) {
  const kinds = new Set(shape.options.map(({ type }) => type === "object"));
  if (kinds.size < 2 || path[0] === "tags") return null;
  const [text, next] = shape.type === "table" ? ["Remove the table", undefined] : ["Write it here instead", {}];
  return button(text, () => setAt(path, next), { className: "bare", ariaLabel: `${label}: ${text.toLowerCase()}` });
}

// `more` may have a `label`, a `placeholder`, another `shape` or `onset`, and `isBare` to show no caption.
export function field(path, schema, more = {}) {
  const [key, value] = [path.at(-1), valueAt(state.recipe, path)];
  const isOfRecipe = path.slice(0, -1).every((step) => step === "coarse");
  const label = more.label ?? (isOfRecipe ? labelOf(key) : plainLabel(key));
  const whole = { path, value, label, shape: shapeOf(schema, value), ...more };
  const { type } = whole.shape;
  return h(
    `div.field.${NARROW.includes(type) && !isTroubled(path) ? type : "wide"}`,
    { id: idOf(path), title: isOfRecipe ? hintOf(key) : undefined },
    type in CONTAINERS ? CONTAINERS[type](whole) : CONTROLS[type](whole, more.onset ?? ((next) => setAt(path, next))),
    switcher(whole),
    complaintAt(path, typeof key === "string" && key !== "source"),
  );
}

// Those of a table, but for the `hidden` ones.
export function fields(path, shape, hidden = []) {
  const isShown = ([key, schema]) => optionsOf(schema)[0].const === undefined && !hidden.includes(key);
  const shown = partsOf(shape)
    .filter(isShown)
    .map(([key, schema]) => field([...path, key], schema));
  return h("div.form", {}, shown);
}

export const recipeField = (key, more) => field([key], state.server.schema.properties[key], more);
