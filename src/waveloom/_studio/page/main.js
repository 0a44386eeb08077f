// Joins the header, the panels and the views to the project.

import { worded } from "./advice.js";
import { Model } from "./art.js";
import { useSchema } from "./constraints.js";
import { button, fill, h } from "./dom.js";
import "./exporting.js";
import { inspectView } from "./inspect.js";
import { mapView } from "./map.js";
import "./opening.js";
import "./painter.js";
import { canRedo, canUndo, emit, forgetHistory, on, open, order, project, redo, restore, undo } from "./project.js";
import { starter } from "./samples.js";
import { seedsView } from "./seeds.js";
import { ask, download, Latest, reporting } from "./server.js";
import { useSuffixes } from "./settings.js";
import { state, update, watch } from "./store.js";
import "./tags.js";
import "./tiles.js";
import { watchView } from "./watch.js";
import { worldView } from "./world.js";

const VIEWS = { Map: mapView, Watch: watchView, Seeds: seedsView, World: worldView, Inspect: inspectView };
const $ = (id) => document.getElementById(id);
const [viewing, learning] = [new Latest(), new Latest()];
let [view, loads, relearn] = [mapView, 0, null];

function refresh() {
  const load = ++loads;
  const ready = () => load === loads && ($("view").ariaBusy = false);
  $("view").ariaBusy = true;
  viewing.grace = view.grace ?? 0;
  viewing.run((signal, report) => view.load(signal, ready, report).finally(ready));
}

// The panels need the tiles even while a constraint is half written. They can wait for the end of a stroke.
function describeModel(delay) {
  clearTimeout(relearn);
  const bare = () => order({ constraints: [], preferences: [], drawn: undefined, hole: undefined });
  relearn = setTimeout(
    () => learning.run(async (signal) => update({ model: await Model.of(await ask("/studio/model", bare(), signal)) })),
    delay,
  );
}

function show(name) {
  view.leave?.();
  viewing.stop();
  view = VIEWS[name];
  for (const tab of $("tabs").children) tab.ariaSelected = tab.textContent === name;
  $("view").ariaLabel = name;
  fill($("view"), view.element);
  refresh();
}

const openExample = async (name) => open(await (await fetch(`/studio/examples/${name}`)).json());
const start = await (await fetch("/studio/start")).json();
update({ server: start });
useSchema(start.schema);
useSuffixes(start.readable);
fill(
  $("tabs"),
  Object.keys(VIEWS).map((name) => button(name, () => update({ view: name }), { role: "tab" })),
);
$("examples").append(
  ...Object.entries(start.examples).map(([name, title]) => h("option", { value: name, title }, name)),
);
$("examples").onchange = ({ target }) => {
  openExample(target.value);
  target.value = "";
};
$("new").onclick = () => open(starter());
$("undo").onclick = undo;
$("redo").onclick = redo;
$("bundle").onclick = () => reporting(() => download("/studio/bundle", order()));
document.onkeydown = (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("[type=text]"))
    return;
  event.preventDefault();
  (event.shiftKey ? redo : undo)();
};
on("edited", () => ([$("undo").disabled, $("redo").disabled] = [!canUndo(), !canRedo()]));

on("model", ({ warnings }) =>
  fill(
    $("warnings"),
    warnings.map((text) => h("div.card.advice", {}, worded(text))),
  ),
);
on("replaced", () => fill($("warnings")));

if (!(await restore(start.opened))) {
  if (start.opened) open(start.opened);
  else await openExample("village");
  forgetHistory();
}
watch(["model"], ({ model }) => model && emit("model", model));
watch(["blamed"], ({ blamed }) => emit("blamed", blamed));
watch(["recipe"], () => emit("constraints"));
watch(["problem", "notice"], ({ problem, notice }) => {
  Object.assign($("problem"), { textContent: notice ?? problem ?? "", hidden: !(notice ?? problem) });
  $("view").classList.toggle("stale", Boolean(problem));
});
on("changed", () => {
  refresh();
  describeModel(200);
});
describeModel(0);
watch(["view"], () => show(state.view));
