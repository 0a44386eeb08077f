// Reads the recipe's JSON Schema. A path is a list of keys and indices that leads to a value of the recipe.

import { list } from "./dom.js";
import { state } from "./store.js";

// Every other list of names holds tiles and tags.
const NOT_TILES = ["sides", "side", "sockets", "layers", "level", "samples", "where"];

const own = (outer, step) => (outer !== undefined && Object.hasOwn(outer, step) ? outer[step] : undefined);

export const isTable = (value) => value instanceof Object && !Array.isArray(value);
export const valueAt = (recipe, path) => path.reduce(own, recipe);
export const isWithin = (path, outer) => outer.every((step, depth) => step === path[depth]);
export const keyIn = (path) => path.findLast((step) => typeof step === "string");

// Undefined removes the value.
export function putAt(recipe, path, value) {
  let parent = recipe;
  for (const [depth, step] of path.slice(0, -1).entries()) {
    parent = parent[step] = own(parent, step) ?? (typeof path[depth + 1] === "number" ? [] : {});
  }
  if (value !== undefined) parent[path.at(-1)] = value;
  else if (Array.isArray(parent)) parent.splice(path.at(-1), 1);
  else delete parent[path.at(-1)];
}

// The plain schemas of which a value may suit any.
export function optionsOf(schema) {
  if (schema.$ref) return optionsOf(state.server.schema.$defs[schema.$ref.split("/").pop()]);
  if (schema.additionalProperties === true) return [state.server.schema]; // a recipe within the recipe
  return (schema.anyOf ?? schema.oneOf)?.flatMap(optionsOf) ?? (schema.type === "null" ? [] : [schema]);
}

const isNumber = ({ type }) => type === "number" || type === "integer";

// Which control suits: its `type`, with what that needs. `options` has every form that the value could take.
export function shapeOf(schema, value) {
  const options = optionsOf(schema);
  const find = (type) => options.find((option) => option.type === type);
  const shape = (type, more) => ({ ...more, type, options, usual: schema.default ?? undefined });
  const tables = options.filter((option) => option.type === "object");
  if (tables.length && (isTable(value) || tables.length === options.length)) {
    const table = tables.find(({ properties }) => properties?.kind?.const === value?.kind) ?? tables[0];
    return table.properties ? shape("table", table) : shape("map", { item: table.additionalProperties });
  }
  if (find("array")) {
    const item = find("array").items ?? find("array").prefixItems[0];
    const [items, least] = [optionsOf(item), find("array").minItems ?? 0];
    if (items[0].enum && find("boolean")) return shape("choice", { choices: [false, true, ...items[0].enum] });
    if (items[0].enum) return shape("words", { words: items[0].enum });
    if (items.every(isNumber)) return shape("numbers", { isWhole: items[0].type === "integer", least });
    if (String(items.map(({ type }) => type)) === "string,integer") return shape("names");
    return shape("list", { item, least });
  }
  const [first] = options;
  if (first.enum) return shape("choice", { choices: first.enum });
  if (isNumber(first)) return shape("number", { ...first, isWhole: first.type === "integer" });
  return shape(first.type === "boolean" ? "flag" : first.format === "path" ? "file" : "text");
}

// The step to each value within one, with its schema. A table gives the keys that it lacks too.
export function partsOf(shape, value) {
  if (shape.type === "table") return Object.entries(shape.properties);
  if (shape.type === "map") return Object.keys(value ?? {}).map((key) => [key, shape.item]);
  return shape.type === "list" ? list(value).map((_, index) => [index, shape.item]) : [];
}

// Every value that the recipe has, at any depth.
export function* slotsOf(value, schema = state.server.schema, path = []) {
  const shape = shapeOf(schema, value);
  yield { path, shape, value };
  for (const [step, part] of partsOf(shape, value)) {
    if (value[step] !== undefined) yield* slotsOf(value[step], part, [...path, step]);
  }
}

// Whether the names there are the model's. A coarse recipe has a model of its own.
export const namesTiles = (path) => path[0] === "tags" || (path[0] !== "coarse" && !NOT_TILES.includes(keyIn(path)));
const isKeyedByTiles = (path) => namesTiles(path) && ["tiles", "weights"].includes(path.at(-1));

// A pair may name one variant of a tile, as "road 1".
const means = (path, name) => (word) =>
  word === name || (["neighbors", "exceptions"].includes(path[0]) && word.replace(/ \d+$/, "") === name);

// Where the recipe names a tile or a tag: the paths of lists that hold it, and of tables that have it as a key.
export function usesOf(recipe, name) {
  const uses = ({ path, shape, value }) =>
    shape.type === "names"
      ? namesTiles(path) && list(value).some(means(path, name))
      : shape.type === "map" && isKeyedByTiles(path) && Object.hasOwn(value, name);
  return [...slotsOf(recipe)].filter(uses).map(({ path }) => path);
}

// Puts other names, or none, in its place.
export function replaceUses(recipe, name, others) {
  for (const path of usesOf(recipe, name).reverse()) {
    const value = valueAt(recipe, path);
    if (isTable(value)) {
      for (const other of others) value[other] ??= value[name];
      delete value[name];
    } else putAt(recipe, path, [...new Set(list(value).flatMap((one) => (means(path, name)(one) ? others : [one])))]);
  }
}
