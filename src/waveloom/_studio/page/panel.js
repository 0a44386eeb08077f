// A panel is a function of the state, so it is there whether or not a model loads.

import { render } from "./dom.js";
import { state, watch } from "./store.js";

const KEYS = ["project", "recipe", "model", "problem", "unfolded"];

// `more` are the other keys of the state that it shows.
export function panel(id, content, more = []) {
  const element = document.querySelector(`#${id} > div`);
  let [project, names] = [null, ""];
  const draw = () => {
    if (!state.project) return;
    if (state.project.id !== project) element.replaceChildren(); // with any half-typed text
    [project, names] = [state.project.id, String(Object.keys(state.files))];
    render(element, content(state));
  };
  watch([...KEYS, ...more], draw);
  watch(["files"], ({ files }) => names === String(Object.keys(files)) || draw()); // a stroke changes no name
}
