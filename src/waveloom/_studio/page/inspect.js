// The Inspect view: what was learnt, and advice.

import { worded } from "./advice.js";
import { Model } from "./art.js";
import { button, fill, h } from "./dom.js";
import { order } from "./project.js";
import { remediesFor } from "./remedies.js";
import { ask, Latest } from "./server.js";

const [MOST_LISTED, MOST_BESIDE] = [600, 24];
const [page, side] = [h("div.scroll"), h("div.side")];
const loading = new Latest();

const fact = (value, text) => h("div.card", {}, h("b", {}, value), h("span.hint", {}, text));
const percent = (share) => `${Math.round(100 * share)}%`;
const times = (count) => `×${Number(count.toPrecision(4))}`;

function showNeighbours(model, patterns, pattern) {
  loading.run(async (signal) => {
    const allowed = await ask("/studio/neighbours", { ...order(), pattern }, signal);
    fill(
      side,
      h("h2", {}, `Pattern ${pattern}, ${times(patterns[pattern].count)}`),
      model.pattern(patterns[pattern].grid, 90),
      Object.entries(allowed).map(([name, others]) => [
        h("h3", {}, `On its ${name}: ${others.length}`),
        model.figures(others.slice(0, MOST_BESIDE).map((other) => patterns[other].grid)),
      ]),
    );
  });
}

export const inspectView = {
  element: h("section", {}, h("div.stage", {}, page, side)),
  leave: () => loading.stop(),
  async load(signal) {
    const asked = order();
    const model = await Model.of(await ask("/studio/model", asked, signal));
    const {
      tiles,
      patterns,
      memory,
      trials,
      styles: [style],
      advice,
      unmeasured,
    } = await ask("/api/inspect", asked, signal);
    const commonest = [...patterns.keys()]
      .sort((one, other) => patterns[other].count - patterns[one].count)
      .slice(0, MOST_LISTED);
    const entry = (number) =>
      h(
        "figure",
        {},
        button(model.pattern(patterns[number].grid, 48), () => showNeighbours(model, patterns, number), {
          className: "swatch",
          ariaLabel: `Pattern ${number}`,
        }),
        h("div", {}, times(patterns[number].count)),
      );
    fill(
      page,
      h(
        "div.facts",
        {},
        fact(patterns.length, `patterns of ${tiles.length} tiles`),
        fact(`${(memory / 2 ** 20).toFixed(1)} MB`, "to search this size"),
        fact(`${trials.contradicted} of ${trials.runs}`, `trial runs met a dead end; ${trials.solved} were solved`),
        style &&
          fact(
            style.verdict,
            `${percent(style.familiar)} of 3×3 windows are the sample's, and ${percent(style.copied)} of 8×8`,
          ),
      ),
      h("h2", {}, "Advice"),
      advice.map((one) =>
        h(
          "div.card.advice",
          {},
          worded(one.message, remediesFor(one, tiles, model)),
          h(
            "div.group",
            {},
            one.tiles.slice(0, MOST_BESIDE).map((tile) => model.swatch(tile)),
          ),
        ),
      ),
      unmeasured.map((what) => h("p.hint", {}, `Not measured: ${what}.`)),
      !advice.length && !unmeasured.length && h("p.hint", {}, "Nothing looks wrong."),
      h("h2", {}, patterns.length > MOST_LISTED ? `The commonest ${MOST_LISTED} patterns` : "Patterns"),
      h("div.patterns", {}, commonest.map(entry)),
    );
    showNeighbours(model, patterns, commonest[0]);
  },
};
