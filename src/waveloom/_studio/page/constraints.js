// The Constraints panel. Its forms come from the recipe's JSON Schema.

import { button, checkbox, counted, fill, h, labelled, list, numberInput, select } from "./dom.js";
import { picker, wordsOf } from "./picker.js";
import { edit, on, project } from "./project.js";

const TILE_KEYS = ["tiles", "from", "to", "through", "solid", "hazards"];
const MOVEMENTS = { walker: ["through", "sockets"], platformer: ["solid", "hazards", "jump_height", "jump_length"] };
const MOST_PINS_LISTED = 4;
const panel = document.querySelector("#constraints > div");
const opened = new Set();
let [kinds, model, blamed] = [{}, null, []];

export const isPin = (rule) => rule.kind === "place" && rule.at;

export function useSchema(schema) {
  const tables = Object.values(schema.$defs).filter((table) => table.properties?.kind);
  kinds = Object.fromEntries(tables.map((table) => [table.properties.kind.const, table.properties]));
}

function firstValues(kind) {
  const [tiles, rare] = [[model.names[0]], [model.names.at(-1)]];
  const special = {
    count: { tiles: rare, min: 1 },
    density: { tiles, min: 0.3 },
    forbid: { tiles: rare },
    max_run: { tiles, length: 12 },
    mirror: {},
    path: { from: rare, to: rare, through: tiles },
    place: { tiles, at: Array(model.dimensions).fill(0) },
    rooms: { tiles, min_area: 4 },
    spacing: { tiles: rare, distance: 2 },
  };
  return { kind, ...(special[kind] ?? { tiles }) };
}

function change(action) {
  edit(({ recipe }) => action((recipe.constraints ??= [])));
}

function field(number, key, schema, retitle) {
  const value = project.recipe.constraints[number][key];
  const label = key.replaceAll("_", " ");
  const onset = (next) => {
    change((rules) =>
      next === undefined || next.length === 0 ? delete rules[number][key] : (rules[number][key] = next),
    );
    retitle();
  };
  const text = (parse, placeholder) => {
    const onchange = (event) => onset(event.target.value.split(/[ ,]+/).filter(Boolean).map(parse));
    return labelled(label, h("input", { type: "text", value: list(value).join(", "), placeholder, onchange }));
  };
  const axes = [..."xyz"].slice(0, model.dimensions);
  if (TILE_KEYS.includes(key)) return picker(label, value, wordsOf(model), model, onset);
  if (key === "sides")
    return picker(label, value, model.dimensions === 3 ? model.sides : ["left", "right", "top", "bottom"], null, onset);
  if (key === "axis") return picker(label, value ?? "x", axes, null, onset);
  if (key === "at") return text(Number, axes.join(", "));
  if (key === "region") return text(Number, [...axes, ..."whd".slice(0, axes.length)].join(", "));
  if (key === "sockets") return text(String, "");
  if (key === "movement")
    return labelled(
      label,
      select(schema.enum, value ?? schema.default, (movement) => setMovement(number, movement)),
    );
  if (schema.type === "boolean") return checkbox(label, value ?? schema.default, onset);
  return labelled(
    label,
    numberInput(value, onset, {
      min: 0,
      step: schema.type === "number" ? "any" : 1,
      placeholder: schema.default ?? "",
    }),
  );
}

function setMovement(number, movement) {
  change((rules) => {
    for (const key of Object.values(MOVEMENTS).flat()) delete rules[number][key];
    const tiles = [model.names[0]];
    Object.assign(
      rules[number],
      { movement },
      movement === "walker" ? { through: tiles } : { solid: tiles, jump_height: 3, jump_length: 3 },
    );
  });
  render();
}

function card(rule, number) {
  const details = h("span.hint");
  const retitle = () => {
    const { kind, ...given } = project.recipe.constraints[number];
    details.textContent = Object.entries(given)
      .map(([key, value]) => `${key === "tiles" ? "" : key} ${list(value).join(" ")}`)
      .join(", ");
  };
  const unused = rule.kind === "path" ? MOVEMENTS[rule.movement === "platformer" ? "walker" : "platformer"] : [];
  const fields = Object.entries(kinds[rule.kind]).filter(([key]) => key !== "kind" && !unused.includes(key));
  const remove = () => {
    change((rules) => rules.splice(number, 1));
    opened.clear();
    render();
  };
  retitle();
  const ontoggle = (event) => (event.target.open ? opened.add(number) : opened.delete(number));
  return h(
    "details.card",
    { open: opened.has(number), ontoggle, id: `constraint-${number}` },
    h("summary", {}, `${number + 1}. ${rule.kind} `, details),
    h(
      "div.form",
      {},
      fields.map(([key, schema]) => field(number, key, schema, retitle)),
      h("div.picker", {}, h("div", {}, button("Remove", remove, { ariaLabel: `Remove constraint ${number + 1}` }))),
    ),
  );
}

function render() {
  if (!model) return;
  const rules = project.recipe.constraints ?? [];
  const pins = rules.filter(isPin).length;
  const listed = (rule, number) =>
    pins <= MOST_PINS_LISTED || !isPin(rule) || blamed.includes(number) || opened.has(number);
  const add = (kind) => {
    opened.add(rules.length);
    change((next) => next.push(firstValues(kind)));
    render();
  };
  const clearPins = () => {
    edit(({ recipe }) => (recipe.constraints = recipe.constraints.filter((rule) => !isPin(rule))));
    opened.clear();
    render();
  };
  fill(
    panel,
    rules.map((rule, number) => listed(rule, number) && card(rule, number)),
    h(
      "div.group",
      {},
      select([["", "Add a constraint…"], ...Object.keys(kinds)], "", add, { ariaLabel: "Add a constraint" }),
      pins > 0 && button(`Clear ${counted(pins, "pin")}`, clearPins),
    ),
  );
  mark();
}

function mark() {
  for (const one of panel.querySelectorAll(".card"))
    one.classList.toggle("blamed", blamed.includes(Number(one.id.split("-")[1])));
}

on("model", (latest) => {
  const differs = !model || String(wordsOf(latest)) !== String(wordsOf(model));
  model = latest;
  if (differs) render();
});
on("replaced", () => {
  opened.clear();
  render();
});
on("constraints", render);
on("blamed", (numbers) => {
  blamed = numbers;
  if (numbers.every((number) => document.getElementById(`constraint-${number}`))) mark();
  else render();
});
