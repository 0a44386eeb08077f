// Chooses several tiles or tags by their pictures, or other words.

import { spoken } from "./art.js";
import { button, h, list, nameInput, remover } from "./dom.js";
import { isUnfolded, toggleFold } from "./folds.js";
import { keyIn, namesTiles } from "./schema.js";
import { state } from "./store.js";

const MOST_OFFERED = 400;

function tileWords() {
  const { model, recipe } = state;
  const tags = [...Object.keys(recipe.tags ?? {}), ...(model?.tiles ?? []).flatMap((tile) => tile.tags)];
  return [...new Set([...(model?.names ?? []), ...tags])];
}

// What can be picked for a list of names.
export function wordsAt(path) {
  const { model, recipe } = state;
  if (path[0] === "tags") return tileWords().filter((word) => word !== path[1]);
  if (path[0] === "coarse") return [];
  const sockets = Object.values(recipe.tiles ?? {}).flatMap((tile) => Object.values(tile.sockets ?? {}));
  const others = {
    sides: model?.sides,
    side: model?.sides,
    sockets: path[0] === "tiles" ? model?.sides : [...new Set(sockets.flatMap((socket) => socket.split(/[ /]+/)))],
    samples: list(recipe.source).map((name) => name.split("/").pop()),
    where: model?.coarse_words,
    tags: Object.keys(recipe.tags ?? {}),
  };
  return others[keyIn(path)] ?? (namesTiles(path) ? tileWords() : []);
}

// Of a tile, or of a tag's first.
export function pictureOf(word, side) {
  const { model } = state;
  const named = model?.numberOf(word) ?? -1;
  const tile = named >= 0 ? named : (model?.tiles.findIndex(({ tags }) => tags.includes(word)) ?? -1);
  return tile >= 0 && model.swatch(tile, side);
}

// A button that offers words, and the offer. A word that is not among them can be typed.
export function adder({ label, path }, onadd) {
  const [words, areTiles] = [wordsAt(path), namesTiles(path)];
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

export function picker(field, chosen, onset) {
  const [label, areTiles] = [field.label, namesTiles(field.path)];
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
    adder(field, (word) => onset([...new Set([...chosen, word])])),
  );
}
