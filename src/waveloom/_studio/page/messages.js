// What the page says over the view: problems, news and progress. Also the model's warnings.

import { worded } from "./advice.js";
import { spoken } from "./art.js";
import { button, h, render } from "./dom.js";
import { reveal, unfold } from "./folds.js";
import { edit, undo } from "./project.js";
import { replaceUses, usesOf, valueAt } from "./schema.js";
import { state, update, watch } from "./store.js";
import { trouble } from "./trouble.js";

const $ = (id) => document.getElementById(id);
const closer = (key) => button("×", () => update({ [key]: null }), { className: "bare close", ariaLabel: "Dismiss" });

// A rule that is left with nothing to speak of goes too.
function forget(name) {
  edit((work) => {
    const uses = usesOf(work.recipe, name).filter((path) => path.length === 3 && typeof path[1] === "number");
    replaceUses(work.recipe, name, []);
    const isVital = ([key, , part]) => key !== "constraints" || ["tiles", "from", "to"].includes(part);
    const emptied = uses.filter((path) => isVital(path) && valueAt(work.recipe, path).length === 0);
    const gone = emptied.map(([key, index]) => work.recipe[key][index]);
    for (const [key] of emptied) work.recipe[key] = work.recipe[key].filter((rule) => !gone.includes(rule));
    work.pins = work.pins.filter(({ tile }) => tile !== name);
  });
}

function remedies({ history }) {
  const { path, unknown } = trouble() ?? {};
  return [
    unknown !== undefined && button(`Remove “${spoken(unknown)}” wherever it is used`, () => forget(unknown)),
    path && button("Show where", () => reveal(path)),
    history.past.length > 0 && button("Undo the last change", undo),
    !path && button("Try again", () => update({ order: { ...state.order } })),
  ];
}

watch(["problem"], () => trouble() && unfold(trouble().path));

watch(["problem", "notice"], ({ problem, notice }) => {
  $("problem").hidden = !(notice ?? problem);
  render($("problem"), notice ? [closer("notice"), worded(notice)] : problem && worded(problem, remedies(state)));
});

// Until a project has a map, what is left in the view is another project's.
watch(["problem", "size"], ({ problem, size }) => {
  $("view").classList.toggle("stale", Boolean(problem));
  $("view").classList.toggle("unmapped", !size);
});

watch(["news"], ({ news }) => {
  const buttons = Object.entries(news?.actions ?? {}).map(([label, action]) => button(label, action));
  $("news").hidden = !news;
  render($("news"), news && [h("p", {}, news.text), buttons, closer("news")]);
});

watch(["waits"], ({ waits }) => {
  const shares = waits.map(({ share }) => share).filter(Boolean);
  const share = shares.length ? Math.min(...shares) : undefined;
  $("wait").hidden = !waits.length;
  render(
    $("wait"),
    h("span", {}, share ? `Searching: ${Math.floor(100 * share)}%` : "Working…"),
    h("progress", { key: Boolean(share), value: share, ariaLabel: "Progress" }),
    button("Stop", () => state.waits.forEach(({ stop }) => stop())),
  );
});

watch(["model"], ({ model }) => {
  const cards = model?.warnings.map((text) => h("div.card.advice", {}, worded(text)));
  render($("warnings"), cards);
});
