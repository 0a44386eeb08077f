// The controls for values that hold no others. Each takes a field's `path`, `value`, `shape`, `label` and perhaps
// `placeholder`, and a function that sets the value.

import { checkbox, h, labelled, list, numberInput, select, textInput } from "./dom.js";
import { addFile } from "./opening.js";
import { picker } from "./picker.js";
import { keyIn, putAt } from "./schema.js";
import { state } from "./store.js";

const NEW_FILE = "/"; // which is no file's name
const YES_NO = { true: "yes", false: "no" };

const axes = () => [..."xyz"].slice(0, state.model?.dimensions ?? 2);

export function group({ label, isBare }, content, className = "fieldset") {
  return h("div", { className, role: "group", ariaLabel: label }, !isBare && h("span.caption", {}, label), content);
}

function text({ label, value, shape }, onset) {
  const input = textInput(value, (typed) => void onset(typed || undefined), { placeholder: shape.usual });
  return labelled(label, input);
}

function number({ label, value, shape, placeholder = shape.usual ?? "" }, onset) {
  const [min, max] = [shape.minimum ?? shape.exclusiveMinimum, shape.maximum ?? Number.MAX_SAFE_INTEGER];
  const step = shape.multipleOf ?? (shape.isWhole ? 1 : "any");
  return labelled(label, numberInput(value, onset, { min, max, step, placeholder }));
}

function partsOfNumbers(key) {
  if (key === "region" || key === "reroll") return [...axes(), ..."whd".slice(0, axes().length)];
  return /^(offset|via|(.*_)?at)$/.test(key) ? axes() : [];
}

function numbers({ label, path, value, shape, placeholder = partsOfNumbers(keyIn(path)).join(", ") }, onset) {
  const parse = (typed) => {
    const parsed = (typed.match(/[^\s,;x×]+/g) ?? []).map(Number);
    if (!parsed.every(shape.isWhole ? Number.isSafeInteger : Number.isFinite)) {
      return `Give ${shape.isWhole ? "whole numbers" : "numbers"}, with commas between.`;
    }
    onset(parsed.length ? parsed : undefined);
  };
  return labelled(label, textInput(list(value).join(", "), parse, { placeholder }));
}

// A key that is given counts as given even if it has its default, so a default is left out.
function flag({ label, value, shape }, onset) {
  return checkbox(label, value ?? shape.usual ?? false, (isOn) => onset(isOn === shape.usual ? undefined : isOn));
}

function choice({ label, value, shape, placeholder = "default" }, onset) {
  const choices = shape.choices.filter((one) => one !== "z" || axes().includes(one));
  const [shown, usual] = [String(value ?? shape.usual ?? ""), shape.usual];
  const options = [...new Set([...(usual === undefined ? [""] : []), ...choices.map(String), shown])];
  const pick = (picked) => onset(choices.find((one) => String(one) === picked && one !== usual));
  const worded = options.map((option) => [option, YES_NO[option] ?? (option || placeholder)]);
  return labelled(label, select(worded, shown, pick, { ariaLabel: label }));
}

function words(field, onset) {
  const chosen = list(field.value ?? field.shape.usual);
  const offered = field.shape.words.filter((word) => word !== "z" || axes().includes(word) || chosen.includes(word));
  const toggle = (word) => (isOn) => onset(offered.filter((one) => (one === word ? isOn : chosen.includes(one))));
  const boxes = offered.map((word) => checkbox(word, chosen.includes(word), toggle(word)));
  return group(field, h("div.group", {}, boxes), "fieldset beside");
}

// An empty list is left out, unless it is a tag or holds a place in another list.
function names(field, onset) {
  const { path } = field;
  const mayGo = typeof path.at(-1) === "string" && !(path[0] === "tags" && path.length === 2);
  const change = (chosen) => onset(chosen.length || !mayGo ? chosen : undefined);
  return group(
    field,
    picker(field, list(field.value).map(String), change),
    field.isBare ? "fieldset" : "fieldset beside",
  );
}

function file({ label, path, value, isBare, placeholder = "None" }, onset) {
  const isUsable = (name) => state.server.readable.some((suffix) => name.toLowerCase().endsWith(suffix));
  const known = [...new Set([...list(value), ...Object.keys(state.files).filter(isUsable)])].sort();
  const onchange = ({ target }) => {
    const picked = target.value;
    target.value = value ?? ""; // until a file is chosen
    if (picked === NEW_FILE) addFile(({ recipe }, name) => putAt(recipe, path, name));
    else onset(picked || undefined);
  };
  const options = [["", placeholder], ...known, [NEW_FILE, "Another file…"]];
  const control = select(options, value ?? "", null, { ariaLabel: label, onchange });
  return isBare ? control : labelled(label, control);
}

export const CONTROLS = { text, number, numbers, flag, choice, words, names, file };
