// The Tags panel.

import { button, h, labelled, list, nameInput, question, remover, textInput } from "./dom.js";
import { idOf, toggleFold } from "./folds.js";
import { field, setAt } from "./form.js";
import { labelOf, singular } from "./labels.js";
import { panel } from "./panel.js";
import { edit } from "./project.js";
import { isTable, replaceUses, usesOf } from "./schema.js";
import { state } from "./store.js";

function complaintAbout(name) {
  if (!name.trim()) return "Give it a name.";
  if (Object.hasOwn(state.recipe.tags ?? {}, name)) return "Another tag has that name.";
  if (state.model?.names.includes(name)) return "A tile has that name.";
}

function add(name) {
  const complaint = complaintAbout(name);
  if (complaint) return complaint;
  setAt(["tags", name], []);
  toggleFold(["tags", name, null]);
}

function rename(tag, name) {
  const change = ({ recipe }) => {
    replaceUses(recipe, tag, [name]);
    recipe.tags = Object.fromEntries(
      Object.entries(recipe.tags).map(([key, rule]) => [key === tag ? name : key, rule]),
    );
  };
  return complaintAbout(name) ?? void edit(change);
}

function userAt([key, step]) {
  const kind = key === "constraints" && state.recipe.constraints[step].kind;
  if (kind) return `Constraint ${step + 1} (${kind})`;
  return `${singular(labelOf(key))} ${typeof step === "number" ? step + 1 : `“${step}”`}`;
}

async function remove(tag) {
  const [KEEP, DROP] = ["Put its tiles there instead", "Remove it there too"];
  const uses = usesOf(state.recipe, tag).filter(([key, step]) => key !== "tags" || step !== tag);
  const rule = state.recipe.tags[tag];
  const tagged = state.model?.tiles.filter(({ tags }) => tags.includes(tag)).map(({ name }) => name);
  const isListed = !isTable(rule) && !uses.some(([key]) => key === "tiles");
  const members = isListed ? list(rule).filter((name) => name !== tag) : [...new Set(tagged)];
  const users = h(
    "ul",
    {},
    [...new Set(uses.map(userAt))].map((text) => h("li", {}, text)),
  );
  const answers = members.length ? [KEEP, DROP] : [DROP];
  const answer = uses.length ? await question(`Delete “${tag}”? These use it:`, users, ...answers) : DROP;
  if (!answer) return;
  edit(({ recipe }) => {
    for (const tile of Object.values(recipe.tiles ?? {})) tile.tags &&= tile.tags.filter((other) => other !== tag);
    replaceUses(recipe, tag, answer === KEEP ? members : []);
    delete recipe.tags[tag];
  });
}

function tagCard([tag, rule]) {
  const [path, schema] = [["tags", tag], state.server.schema.properties.tags.additionalProperties];
  const asRule = () => setAt(path, list(rule).length ? { all: [list(rule)] } : {});
  return h(
    "div.card",
    {},
    h(
      "div.line",
      {},
      textInput(tag, (name) => rename(tag, name), { className: "name", ariaLabel: `Name of the tag ${tag}` }),
      !isTable(rule) && button("Refine", asRule, { className: "bare", title: "Intersect sets, or leave tiles out" }),
      remover("×", () => remove(tag), { className: "bare", ariaLabel: `Delete the tag ${tag}` }),
    ),
    field(path, schema, { label: tag, isBare: true }),
  );
}

panel("tags", ({ recipe }) => [
  h("p.hint", {}, "A tag names several tiles, for use in constraints."),
  Object.entries(recipe.tags ?? {}).map(tagCard),
  h("div.field", { id: idOf(["tags"]) }, labelled("New tag", nameInput(add))),
]);
