// Starts the page, and keeps the view in step with the work. The other parts follow the store by themselves.

import "./constraints.js";
import { followDisk } from "./disk.js";
import { button, fill } from "./dom.js";
import "./exporting.js";
import { inspectView } from "./inspect.js";
import "./learning.js";
import "./library.js";
import { mapView } from "./map.js";
import "./messages.js";
import "./opening.js";
import "./painter.js";
import { redo, undo } from "./project.js";
import { openFirst } from "./projects.js";
import { seedsView } from "./seeds.js";
import { download, get, Latest, reporting } from "./server.js";
import "./settings.js";
import { state, update, watch } from "./store.js";
import "./tags.js";
import "./tiles.js";
import { watchView } from "./watch.js";
import { worldView } from "./world.js";

const VIEWS = { Map: mapView, Watch: watchView, Seeds: seedsView, World: worldView, Inspect: inspectView };
const $ = (id) => document.getElementById(id);
const viewing = new Latest();
let [view, loads] = [null, 0];

function show(name) {
  view?.leave?.();
  viewing.stop();
  view = VIEWS[name];
  viewing.grace = view.grace ?? 0;
  for (const tab of $("tabs").children) tab.ariaSelected = tab.textContent === name;
  $("view").ariaLabel = name;
  fill($("view"), view.element);
}

function refresh() {
  const load = ++loads;
  const ready = () => load === loads && ($("view").ariaBusy = false);
  $("view").ariaBusy = true;
  viewing.run((signal, report) => view.load(signal, ready, report).finally(ready));
}

// A field that takes typing has its own Undo.
function onkeydown(event) {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("[type=text], [type=number]");
  const save = () => {
    if (isTyping) event.target.blur();
    $("save").click();
  };
  const actions = { s: !$("save").hidden && save, ...(!isTyping && { y: redo, z: event.shiftKey ? redo : undo }) };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

update({ server: await get("/studio/start") });
await openFirst();

const tabs = Object.keys(VIEWS).map((name) => button(name, () => update({ view: name }), { role: "tab" }));
fill($("tabs"), tabs);
$("undo").onclick = undo;
$("redo").onclick = redo;
$("bundle").onclick = () => reporting(() => download("/studio/bundle", state.order));
document.onkeydown = onkeydown;

watch(["history"], ({ history }) => {
  [$("undo").disabled, $("redo").disabled] = [!history.past.length, !history.future.length];
});
watch(["view"], () => show(state.view));
watch(["view", "order"], refresh);
followDisk();
