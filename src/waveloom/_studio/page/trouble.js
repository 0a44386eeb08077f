// Finds the value of the recipe that a message of the server is about.

import { list } from "./dom.js";
import { isTable, isWithin, partsOf, shapeOf, slotsOf, usesOf, valueAt } from "./schema.js";
import { STOPPED, UNREACHED } from "./server.js";
import { state } from "./store.js";

// Follows the keys in front of the text, as in "preferences.2.weight: …". Lists are counted from 1.
function followed(text, schema, value, path = []) {
  for (const [step, part] of partsOf(shapeOf(schema, value), value)) {
    const word = String(typeof step === "number" ? step + 1 : step);
    const end = [".", ": ", " "].find((mark) => text.startsWith(word + mark));
    if (!end || (end === " " && value?.[step] === undefined)) continue;
    if (end === " ") return { path: [...path, step], text };
    return followed(text.slice(word.length + end.length), part, value?.[step], [...path, step]);
  }
  return { path, text };
}

function unknownIn(message) {
  return message.match(/unknown tile(?: or tag)? (['"])(.*?)\1\. /)?.[2].replaceAll("\\\\", "\\");
}

// Gives its `path`, the `text` to put beside it, and any name that is `unknown`. Pins count as constraints.
function located(message, recipe) {
  const { schema, settings } = state.server;
  const isNamedFirst = ({ shape, value }) => shape.type === "file" && message.startsWith(`${value}: `);
  const [file, unknown] = [[...slotsOf(recipe)].find(isNamedFirst), unknownIn(message)];
  const spelt = message
    .slice(file ? file.value.length + 2 : 0)
    .replace(/^constraint (\d+)/, "constraints.$1")
    .replace(/^tile (['"])(.*?)\1: /, "tiles.$2: ");
  const found = followed(spelt, schema, recipe);
  // A message about one of the map's settings always begins with its key.
  const isMeant = (path) => (found.path.length ? isWithin(path, found.path) : !settings.includes(path[0]));
  const use = unknown !== undefined && usesOf(recipe, unknown).find(isMeant);
  if (use) return { ...found, unknown, path: isTable(valueAt(recipe, use)) ? [...use, unknown] : use };
  if (found.path.length) return found;
  const key = [...message.matchAll(/`(\w+)/g)].map((match) => match[1]).find((word) => word in schema.properties);
  const fallback = list(recipe.source).length ? ["source"] : ["tiles"];
  return { text: message, path: key ? [key] : (file?.path ?? fallback) };
}

let latest = {};

// That of the state's problem, or null.
export function trouble() {
  const { problem, order } = state;
  if (!problem || problem === STOPPED || problem === UNREACHED) return null;
  if (problem !== latest.problem || order !== latest.order)
    latest = { problem, order, trouble: located(problem, order.recipe) };
  return latest.trouble;
}
