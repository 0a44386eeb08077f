// Chooses several tiles or tags by their pictures, or other words.

import { spoken } from "./art.js";
import { button, h, nameInput, remover } from "./dom.js";
import { isUnfolded, toggleFold } from "./folds.js";
import { state } from "./store.js";

const MOST_OFFERED = 400;

export function tileWords() {
  const { model, recipe } = state;
  const tags = [...Object.keys(recipe.tags ?? {}), ...(model?.tiles ?? []).flatMap((tile) => tile.tags)];
  return [...new Set([...(model?.names ?? []), ...tags])];
}

// Of a tile, or of a tag's first.
export function pictureOf(word, side) {
  const { model } = state;
  const named = model?.numberOf(word) ?? -1;
  const tile = named >= 0 ? named : (model?.tiles.findIndex(({ tags }) => tags.includes(word)) ?? -1);
  return tile >= 0 && model.swatch(tile, side);
}

// A button that offers words, and the offer. A word that is not among them can be typed.
export function adder({ label, path, words, areTiles }, onadd) {
  const [fold, names] = [[...path, null], new Set(areTiles ? state.model?.names : [])];
  const offer = (word) => {
    const more = { key: word, title: spoken(word), ariaLabel: `Add ${spoken(word)}` };
    if (names.has(word)) return button(pictureOf(word, 28), () => onadd(word), { ...more, className: "swatch" });
    return button([areTiles && pictureOf(word, 16), spoken(word)], () => onadd(word), { ...more, className: "chip" });
  };
  const more = { className: "adder", ariaLabel: `Add to ${label}`, ariaExpanded: isUnfolded(fold) };
  return [
    button(isUnfolded(fold) ? "Done" : "+", () => toggleFold(fold), more),
    isUnfolded(fold) &&
      h(
        "div.offer",
        {},
        h("div.swatches", {}, words.slice(0, MOST_OFFERED).map(offer)),
        nameInput((word) => void onadd(word), { placeholder: "Type a name", ariaLabel: `Name to add to ${label}` }),
      ),
  ];
}

// `offered` is as `adder` takes it.
export function picker(offered, chosen, onset) {
  const { label, areTiles } = offered;
  const chip = (word) =>
    remover(
      [areTiles && pictureOf(word, 16), spoken(word), h("span.hint", {}, "×")],
      () => onset(chosen.filter((other) => other !== word)),
      { key: word, className: "chip", ariaLabel: `Remove ${spoken(word)} from ${label}` },
    );
  return h(
    "div.group",
    {},
    chosen.map(chip),
    adder(offered, (word) => onset([...new Set([...chosen, word])])),
  );
}
