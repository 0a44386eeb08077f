"""The words for a model's tiles: names, names with an orientation, and tags."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .._errors import unknown
from .names import composed
from .tiles import Tile


def _in_full(tile: Tile) -> str:
    return f"{tile.name} {tile.orientation}"


class Vocabulary:
    def __init__(self, tiles: Sequence[Tile], aliases: Mapping[Tile, Tile]) -> None:
        named: dict[str, list[int]] = {}
        tagged: dict[str, list[int]] = {}
        for number, tile in enumerate(tiles):
            for name in {tile.name, _in_full(tile)}:
                named.setdefault(composed(name), []).append(number)
            for tag in tile.tags:
                tagged.setdefault(composed(tag), []).append(number)
        for alias, tile in aliases.items():
            named.setdefault(composed(_in_full(alias)), named[composed(_in_full(tile))])
        self._tiles, self._numbers = tiles, tagged | named  # a tile's own name comes before a tag

    def tiles(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """Which tiles the names mean, with one more entry, always false, for -1 to index."""
        chosen = np.zeros(len(self._tiles) + 1, bool)
        for name in map(composed, names):
            if name not in self._numbers:
                raise unknown(
                    "tile or tag", name, [word for tile in self._tiles for word in (tile.name, *sorted(tile.tags))]
                )
            chosen[self._numbers[name]] = True
        return chosen
