// Chooses several tiles, tags or other words.

import { spoken } from "./art.js";
import { fill, h, list, select } from "./dom.js";

export const wordsOf = (model) => [...new Set([...model.tiles.flatMap((tile) => tile.tags), ...model.names])];

export function picker(label, given, words, model, onset) {
  const chips = h("div.group");
  const render = (chosen) => {
    const change = (next) => {
      onset(next);
      render(next);
    };
    const chip = (word) => {
      const tile = model?.numberOf(word) ?? -1;
      const onclick = () => change(chosen.filter((other) => other !== word));
      return h(
        "button.chip",
        { onclick, ariaLabel: `Remove ${spoken(word)} from ${label}` },
        tile >= 0 && model.swatch(tile, 16),
        spoken(word),
        " ×",
      );
    };
    const rest = words.filter((word) => !chosen.includes(word));
    const choices = [[-1, "Add…"], ...rest.map((word, place) => [place, spoken(word)])];
    fill(
      chips,
      chosen.map(chip),
      select(choices, -1, (place) => change([...chosen, rest[place]]), { ariaLabel: `Add to ${label}` }),
    );
  };
  render(list(given).map(String));
  return h("div.picker", { role: "group", ariaLabel: label }, label, chips);
}
