// The server's messages name recipe keys, as `n=2` or `colors`. Here they name controls, and buttons apply them.

import { button, h } from "./dom.js";
import { reveal } from "./folds.js";
import { labelOf } from "./labels.js";
import { edit } from "./project.js";
import { state } from "./store.js";

const SETTING = /`(\w+)(?:=(True|False|-?[\d.]+|"[^"`]*"))?`/g;
// Settings that follow one another are meant together. A quoted name is the user's, and is passed over.
const RUN = new RegExp(`(?<!\\w)'[^']*'|${SETTING.source}(?:(?: | and )${SETTING.source})*`, "g");

const valueOf = (text) => JSON.parse(text.replace(/^(True|False)$/, (word) => word.toLowerCase()));
const isKey = (key) => Object.hasOwn(state.server.schema.properties, key);

function settingsIn(run) {
  const found = run.startsWith("`") ? [...run.matchAll(SETTING)] : [];
  return found.every(([, key]) => isKey(key)) ? found.map(([, key, text]) => [key, text && valueOf(text)]) : [];
}

function spoken([key, value]) {
  const words = { true: "on", false: "off" }[value] ?? value;
  return value === undefined ? `“${labelOf(key)}”` : `“${labelOf(key)}” ${words}`;
}

function buttonsFor(settings) {
  const [valued, bare] = [true, false].map((has) => settings.filter(([, value]) => (value !== undefined) === has));
  const apply = () => edit(({ recipe }) => Object.assign(recipe, Object.fromEntries(valued)));
  return [
    valued.length > 0 && button(`Set ${valued.map(spoken).join(", ")}`, apply),
    bare.map((setting) => button(`Go to ${spoken(setting)}`, () => reveal(setting[0]))),
  ];
}

export const wordsFor = (message) => message.replace(RUN, (run) => settingsIn(run).map(spoken).join(" with ") || run);

// Gives a paragraph and a row of buttons, to which `more` are added.
export function worded(message, ...more) {
  const buttons = [...new Set(message.match(RUN))].map((run) => buttonsFor(settingsIn(run)));
  return [h("p.worded", {}, wordsFor(message)), h("div.group.actions", {}, buttons, more)];
}
