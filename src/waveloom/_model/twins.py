"""Tiles that are each other's mirror image or turn, such as the two ends of a roof."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from .._grid import Orientation
from .tiles import Pixels, Tile


class Twins:
    """By declaration, or else by their art. `mirrors` and `turns` give the name that each name becomes."""

    def __init__(self, tiles: Sequence[Tile], mirrors: Mapping[str, str], turns: Mapping[str, str]) -> None:
        self._mirrors, self._turns = mirrors, turns
        self._named = {tile.name: tile for tile in tiles if not tile.orientation}
        looks = {tile: _look(tile.art) for tile in tiles if tile.art is not None}
        counts = Counter(looks.values())
        self._by_look = {
            look: tile for tile, look in looks.items() if counts[look] == 1
        }  # or no one twin could be told

    def of(self, tile: Tile, way: Orientation) -> Tile | None:
        """Another tile that is this one turned that way, if there is one."""
        if tile.name in self._mirrors or tile.name in self._turns:
            name = tile.name
            for _ in range(way.turns):
                name = self._turns.get(name, name)
            twin = self._named.get(self._mirrors.get(name, name) if way.mirrored else name)
        elif tile.art is not None and _look(tile.art) in self._by_look:
            twin = self._by_look.get(_look(way.of_array(tile.art, y_axis=0)))
        else:
            twin = None
        return None if twin is None or twin.name == tile.name else twin


def _look(art: Pixels) -> Hashable:
    return art.shape, art.tobytes()
