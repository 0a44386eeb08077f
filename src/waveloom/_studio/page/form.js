// Forms for any part of the recipe, made from its schema. They keep nothing: each is drawn anew from the state.

import { wordsFor } from "./advice.js";
import { spoken } from "./art.js";
import { button, checkbox, h, labelled, list, nameInput, numberInput, remover, select, textInput } from "./dom.js";
import { foldWithin, idOf, isUnfolded, toggleFold, unfold } from "./folds.js";
import { hintOf, labelOf, plainLabel } from "./labels.js";
import { addFile } from "./opening.js";
import { adder, picker, pictureOf, tileWords } from "./picker.js";
import { edit } from "./project.js";
import { isKeyedByTiles, isTable, isWithin, keyIn, namesTiles, optionsOf } from "./schema.js";
import { partsOf, putAt, shapeOf, valueAt } from "./schema.js";
import { state } from "./store.js";
import { trouble } from "./trouble.js";

const NEW_FILE = "/"; // which is no file's name
const YES_NO = { true: "yes", false: "no" };

export const setAt = (path, value) => edit(({ recipe }) => putAt(recipe, path, value));
const axes = () => [..."xyz"].slice(0, state.model?.dimensions ?? 2);
const isTroubled = (path) => Boolean(trouble()) && isWithin(trouble().path, path);

// The server's complaint about exactly that value.
export function complaintAt(path) {
  if (!isTroubled(path) || trouble().path.length !== path.length) return null;
  const isGiven = typeof path.at(-1) === "string" && valueAt(state.recipe, path) !== undefined;
  return h(
    "div.refusal",
    { ariaLive: "polite" },
    h("span", {}, wordsFor(trouble().text)),
    isGiven && button("Leave it out", () => setAt(path, undefined), { className: "bare" }),
  );
}

// What can be picked for a list of names.
function wordsAt(path) {
  const { model, recipe } = state;
  if (path[0] === "tags") return tileWords().filter((word) => word !== path[1]);
  if (path[0] === "coarse") return [];
  const sockets = Object.values(recipe.tiles ?? {}).flatMap((tile) => Object.values(tile.sockets ?? {}));
  const others = {
    sides: model?.sides,
    side: model?.sides,
    sockets: path[0] === "tiles" ? model?.sides : [...new Set(sockets.flatMap((socket) => socket.split(/[ /]+/)))],
    samples: list(recipe.source).map((name) => name.split("/").pop()),
    where: model?.coarse_words,
    tags: Object.keys(recipe.tags ?? {}),
  };
  return others[keyIn(path)] ?? (namesTiles(path) ? tileWords() : []);
}

const offered = ({ label, path }) => ({ label, path, words: wordsAt(path), areTiles: namesTiles(path) });

// What a new value begins as.
export function firstValue(schema, path) {
  const shape = shapeOf(schema);
  if (shape.type === "table") {
    const entries = (shape.required ?? []).map((key) => [key, firstValue(shape.properties[key], [...path, key])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const firsts = {
    names: wordsAt(path).slice(0, 1),
    choice: shape.choices?.[0],
    number: Math.max(1, shape.minimum ?? 1),
    numbers: [1],
    flag: false,
    text: "",
    map: {},
    list: [],
  };
  return shape.options[0].const ?? firsts[shape.type];
}

function numbersInput({ path, value, shape }, onset) {
  const parse = (text) => {
    const numbers = text
      .split(/[\s,;x×]+/)
      .filter(Boolean)
      .map(Number);
    if (!numbers.every(shape.isWhole ? Number.isSafeInteger : Number.isFinite)) {
      return `Give ${shape.isWhole ? "whole numbers" : "numbers"}, with commas between.`;
    }
    onset(numbers.length ? numbers : undefined);
  };
  const key = keyIn(path);
  const corner = /^(offset|(.*_)?at)$/.test(key) ? axes() : [];
  const parts = ["region", "reroll"].includes(key) ? [...axes(), ..."whd".slice(0, axes().length)] : corner;
  return textInput(list(value).join(", "), parse, { placeholder: parts.join(", ") });
}

function fileSelect({ path, value }, onset, more) {
  const isUsable = (name) => state.server.readable.some((suffix) => name.toLowerCase().endsWith(suffix));
  const names = [...new Set([...list(value), ...Object.keys(state.files).filter(isUsable)])].sort();
  const pick = (name) =>
    name === NEW_FILE ? addFile(({ recipe }, added) => putAt(recipe, path, added)) : onset(name || undefined);
  const none = typeof path.at(-1) === "number" && value === undefined ? "Add…" : "None";
  const onchange = ({ target }) => {
    const picked = target.value;
    target.value = value ?? ""; // in case no file is chosen
    pick(picked);
  };
  return select([["", none], ...names, [NEW_FILE, "Another file…"]], value ?? "", null, { ...more, onchange });
}

// Each takes a field's `path`, `value`, `shape` and `label`, and any `placeholder`, and a function that sets the value.
const CONTROLS = {
  text: ({ label, value }, onset) =>
    labelled(
      label,
      textInput(value, (text) => void onset(text || undefined)),
    ),
  numbers: (field, onset) => labelled(field.label, numbersInput(field, onset)),
  file: (field, onset) => labelled(field.label, fileSelect(field, onset, { ariaLabel: field.label })),

  number({ label, value, shape, placeholder = shape.usual ?? "" }, onset) {
    const [min, max] = [shape.minimum ?? shape.exclusiveMinimum, shape.maximum ?? Number.MAX_SAFE_INTEGER];
    const step = shape.multipleOf ?? (shape.isWhole ? 1 : "any");
    return labelled(label, numberInput(value, onset, { min, max, step, placeholder }));
  },

  // A key that is given counts as given even if it has its default, so a default is left out.
  flag({ label, value, shape }, onset) {
    return checkbox(label, value ?? shape.usual ?? false, (isOn) => onset(isOn === shape.usual ? undefined : isOn));
  },

  choice({ label, value, shape, placeholder = "default" }, onset) {
    const choices = shape.choices.filter((one) => one !== "z" || axes().includes(one));
    const [shown, usual] = [String(value ?? shape.usual ?? ""), shape.usual];
    const options = [...new Set([...(usual === undefined ? [""] : []), ...choices.map(String), shown])];
    const pick = (text) => onset(choices.find((one) => String(one) === text && one !== usual));
    const worded = options.map((text) => [text, YES_NO[text] ?? (text || placeholder)]);
    return labelled(label, select(worded, shown, pick, { ariaLabel: label }));
  },

  words({ label, value, shape }, onset) {
    const chosen = list(value ?? shape.usual);
    const words = shape.words.filter((word) => word !== "z" || axes().includes(word) || chosen.includes(word));
    const toggle = (word) => (isOn) => onset(words.filter((one) => (one === word ? isOn : chosen.includes(one))));
    return group(
      label,
      h(
        "div.group",
        {},
        words.map((word) => checkbox(word, chosen.includes(word), toggle(word))),
      ),
    );
  },

  names(field, onset) {
    const mayGo = typeof field.path.at(-1) === "string" && field.path[0] !== "tags";
    const change = (names) => onset(names.length || !mayGo ? names : undefined);
    return group(field.label, picker(offered(field), list(field.value).map(String), change), field.isBare);
  },

  table: ({ label, path, shape, isBare }) => group(label, h("div.card", {}, fields(path, shape)), isBare),

  list(field) {
    const { label, path, value, shape } = field;
    const [items, end] = [partsOf(shape, value), [...path, list(value).length]];
    const item = shapeOf(shape.item);
    if (item.type === "file") {
      const files = [...items.map(([index]) => [...path, index]), end].map((one, index) => {
        const [name, ariaLabel] = [
          list(value)[index],
          index < items.length ? `${label} ${index + 1}` : `Add to ${label}`,
        ];
        return h(
          "div.line",
          { id: idOf(one) },
          fileSelect({ path: one, value: name }, (next) => setAt(one, next), { ariaLabel }),
          complaintAt(one),
        );
      });
      return group(label, files);
    }
    const entries = items.map(([index]) => entry([...path, index], shape.item, `${label} ${index + 1}`));
    const add = () => append(path, firstValue(shape.item, end));
    return group(
      label,
      [entries, h("div.group", {}, button("Add", add, { ariaLabel: `Add to ${label}` }))],
      field.isBare,
    );
  },

  map(field) {
    const { label, path, value, shape } = field;
    const add = (key) => {
      if (!Object.hasOwn(value ?? {}, key)) setAt([...path, key], firstValue(shape.item, [...path, key]));
    };
    const entries = partsOf(shape, value).map(([key]) => entry([...path, key], shape.item, spoken(key)));
    const more = wordsAt(path).length
      ? adder({ ...offered(field), areTiles: isKeyedByTiles(path) }, add)
      : nameInput(add, { placeholder: "New name", ariaLabel: `Add to ${label}` });
    return group(label, [entries, h("div.group", {}, more)], field.isBare);
  },
};

const WIDE = ["names", "words", "table", "list", "map", "file"];

function group(label, content, isBare = false) {
  return h("div.fieldset", { role: "group", ariaLabel: label }, !isBare && h("span.caption", {}, label), content);
}

export function append(path, value) {
  const end = [...path, list(valueAt(state.recipe, path)).length];
  setAt(end, value);
  unfold(end);
}

function removeAt(path) {
  if (typeof path.at(-1) === "number") foldWithin(path.slice(0, -1));
  setAt(path, undefined);
}

// One of a list's or a map's values, which can be removed.
function entry(path, schema, label) {
  const shape = shapeOf(schema, valueAt(state.recipe, path));
  if (shape.type === "table") return card(path, label, () => fields(path, shape));
  const remove = remover("×", () => removeAt(path), { className: "bare", ariaLabel: `Remove ${label}` });
  return h("div.line", { key: path.at(-1) }, field(path, schema, { label }), remove);
}

function summaryOf(value) {
  if (!isTable(value))
    return list(value)
      .map((one) => (one instanceof Object ? `(${summaryOf(one)})` : spoken(String(one))))
      .join(" ");
  const parts = Object.entries(value).filter(([key]) => key !== "kind");
  return parts
    .map(([key, part]) => `${key === "tiles" ? "" : `${key.replaceAll("_", " ")} `}${summaryOf(part)}`)
    .join(", ");
}

// A table that folds away. `content` is called only if it is open.
export function card(path, label, content, { title = label, isBlamed = false } = {}) {
  const [value, isOpen] = [valueAt(state.recipe, path), isUnfolded(path)];
  const heading = [
    h("b", {}, title),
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
    isOpen && [complaintAt(path), content()],
  );
}

// For a key that takes either a table or something simpler.
function switcher({ path, shape, label }) {
  const kinds = new Set(shape.options.map(({ type }) => type === "object"));
  if (kinds.size < 2) return null;
  const [text, next] =
    shape.type === "table" ? ["Simpler form", path[0] === "tags" ? [] : undefined] : ["As a table", {}];
  return button(text, () => setAt(path, next), { className: "bare", ariaLabel: `${label}: ${text.toLowerCase()}` });
}

// `more` may have a `label`, a `placeholder`, another `shape` or `onset`, and `isBare` for a group with no caption.
export function field(path, schema, more = {}) {
  const [key, value] = [path.at(-1), valueAt(state.recipe, path)];
  const isOfRecipe = path.slice(0, -1).every((step) => step === "coarse");
  const label = more.label ?? (isOfRecipe ? labelOf(key) : plainLabel(key));
  const whole = { path, value, label, shape: shapeOf(schema, value), ...more };
  return h(
    `div.field.${WIDE.includes(whole.shape.type) || isTroubled(path) ? "wide" : whole.shape.type}`,
    { id: idOf(path), title: isOfRecipe ? hintOf(key) : undefined },
    CONTROLS[whole.shape.type](whole, more.onset ?? ((next) => setAt(path, next))),
    path[0] !== "tags" && switcher(whole),
    complaintAt(path),
  );
}

// Those of a table, but for the `hidden` ones.
export function fields(path, shape, hidden = []) {
  const isShown = ([key, schema]) => optionsOf(schema)[0].const === undefined && !hidden.includes(key);
  const shown = partsOf(shape).filter(isShown);
  return h(
    "div.form",
    {},
    shown.map(([key, schema]) => field([...path, key], schema)),
  );
}

export const recipeField = (key, more) => field([key], state.server.schema.properties[key], more);

// Whether a key that does not apply needs its control all the same.
export const matters = (path) => valueAt(state.recipe, path) !== undefined || isTroubled(path) || isUnfolded(path);
