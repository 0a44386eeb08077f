"""The words for a model's tiles: names, names with an orientation, tags, and the pieces of stacks."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .._errors import unknown
from .names import composed
from .tiles import Tile


def _in_full(tile: Tile) -> str:
    return f"{tile.name} {tile.orientation}"


def by_piece(tiles: Sequence[Tile]) -> dict[str, list[int]]:
    """The tiles that hold each piece on any layer. A piece may be a tile's whole name too, but not after a star."""
    holders: dict[str, list[int]] = {}
    for number, tile in enumerate(tiles):
        for piece in map(composed, tile._pieces):
            for word in piece, f"*{piece}":
                holders.setdefault(word, []).append(number)
    return holders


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
        self._tiles, self.meanings = tiles, by_piece(tiles) | tagged | named  # the later meanings win

    def tiles(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """Which tiles the names mean, with one more entry, always false, for -1 to index."""
        chosen = np.zeros(len(self._tiles) + 1, bool)
        for name in map(composed, names):
            if name not in self.meanings:
                raise unknown(
                    "tile or tag", name, [word for tile in self._tiles for word in (tile.name, *sorted(tile.tags))]
                )
            chosen[self.meanings[name]] = True
        return chosen
