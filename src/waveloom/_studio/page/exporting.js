// Export: the map, what World shows, or the compiled recipe for a game.

import { fill, h } from "./dom.js";
import { order } from "./project.js";
import { download, Refusal, reporting } from "./server.js";
import { state, watch } from "./store.js";
import { worldView } from "./world.js";

const COMPILED = "wlr";
const format = document.getElementById("format");

function offerFormats({ server, model, recipe, view }) {
  if (!server) return;
  const options = [...server.formats.map((suffix) => [suffix, `.${suffix}`]), [COMPILED, ".wlr, for a game"]];
  if (!format.options.length)
    fill(
      format,
      options.map(([value, text]) => h("option", { value }, text)),
    );
  if (!model) return;
  const [solid, flat] = [model.dimensions === 3 || model.solid, model.dimensions === 2];
  const ldtk = /\.ldtk$/i.test(recipe.source);
  const suits = { vox: solid, glb: solid, tmx: flat, tmj: flat, tscn: flat, ldtk, gif: view !== "World" };
  for (const option of format.options) option.disabled = suits[option.value] === false;
  if (format.selectedOptions[0].disabled) format.value = "png";
}

async function save() {
  if (format.value === COMPILED) return download("/studio/compiled", order());
  if (state.view !== "World") return download("/api/generate", { ...order(), format: format.value });
  if (!worldView.order) throw new Refusal("There is no world to export yet.");
  return download("/api/world", { ...worldView.order, format: format.value });
}

watch(["server", "model", "view"], offerFormats);
document.getElementById("export").onclick = () => reporting(save);
