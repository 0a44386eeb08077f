// A panel is a function of the state, so it is there whether or not a model loads.

import { render } from "./dom.js";
import { state, watch } from "./store.js";

const KEYS = ["recipe", "files", "pins", "locks", "model", "neighbours", "problem", "blamed", "unfolded"];

export function panel(id, content) {
  const element = document.querySelector(`#${id} > div`);
  let [shown, names] = [{}, ""];
  watch([...KEYS, "project"], ({ project, files }) => {
    if (!project) return;
    if (project.id !== shown.project?.id) element.replaceChildren(); // with any half-typed text
    const isSame = KEYS.every((key) => key === "files" || shown[key] === state[key]);
    const isOnlyPainted = element.firstChild && isSame && names === String(Object.keys(files));
    [shown, names] = [state, String(Object.keys(files))];
    if (!isOnlyPainted) render(element, content(state));
  });
}
