// The Tags panel.

import { button, fill, h, labelled } from "./dom.js";
import { picker, wordsOf } from "./picker.js";
import { edit, on, project } from "./project.js";

const panel = document.querySelector("#tags > div");
let model = null;

function setTag(tag, members) {
  edit(({ recipe }) => (recipe.tags = { ...recipe.tags, [tag]: members }));
}

function remove(tag) {
  edit(({ recipe }) => delete recipe.tags[tag]);
  render();
}

function add({ target }) {
  if (target.value && !Object.hasOwn(project.recipe.tags ?? {}, target.value)) setTag(target.value, [model.names[0]]);
  setTimeout(render);
}

function render() {
  const card = ([tag, members]) =>
    h(
      "div.card",
      {},
      members.constructor === Object
        ? h("p", {}, `${tag}: ${JSON.stringify(members)}`)
        : picker(
            tag,
            members,
            wordsOf(model).filter((word) => word !== tag),
            model,
            (next) => setTag(tag, next),
          ),
      button("Remove", () => remove(tag), { className: "bare", ariaLabel: `Remove the tag ${tag}` }),
    );
  fill(
    panel,
    h("p.hint", {}, "A tag names several tiles, for use in constraints."),
    Object.entries(project.recipe.tags ?? {}).map(card),
    h("div.form", {}, labelled("New tag", h("input", { type: "text", onchange: add }))),
  );
}

on("model", (latest) => {
  const differs = !model || String(wordsOf(latest)) !== String(wordsOf(model));
  model = latest;
  if (differs) render();
});
on("replaced", () => model && render());
