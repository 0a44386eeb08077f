"""What a map is made of, apart from its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ..._grid import Orientation
from ..flips import flip_flags
from ..format import warn
from .schema import Header, Layer, Look
from .sheets import Sheet

# The top four bits of a cell's number. On hexagons the last two turn it by 60 and 120 degrees.
H, V, D, HEX = 8, 4, 2, 1
FLAG_SHIFT = 28
_FLAGS = flip_flags(H, V, D)


class Piece(NamedTuple):
    """What one layer has in one cell."""

    sheet: Sheet
    number: int
    flags: int = 0

    @property
    def way(self) -> Orientation:
        return Orientation.numbered(_FLAGS.index(self.flags & ~HEX))

    @property
    def degrees(self) -> int:
        """Clockwise, on hexagons."""
        return 60 * bool(self.flags & D) + 120 * bool(self.flags & HEX)

    def turned(self, way: Orientation) -> "Piece":
        return self._replace(flags=_FLAGS[self.way.then(way).number] | self.flags & HEX)


Pieces = tuple[Piece | None, ...]  # bottom first
Nest = tuple[Look, ...]  # a layer's groups, outermost first, and then itself


@dataclass(frozen=True, eq=False)
class Layout:
    file: Path
    header: Header
    layers: Sequence[Nest]
    sheets: Sequence[Sheet]
    others: Sequence[tuple[int, Nest]] = ()  # object and image layers, each with the number of tile layers below it

    @property
    def all_layers(self) -> list[tuple[Nest, int | None]]:
        """Bottom first. A tile layer comes with its depth in a stack."""
        entries: list[tuple[float, Nest, int | None]] = [(below - 0.5, nest, None) for below, nest in self.others]
        entries += [(depth, nest, depth) for depth, nest in enumerate(self.layers)]
        return [(nest, depth) for _, nest, depth in sorted(entries, key=lambda entry: entry[0])]

    @property
    def hexagonal(self) -> bool:
        return self.header.orientation == "hexagonal"


def merged(layouts: Sequence[Layout]) -> Layout:
    """Samples' layers are matched from the bottom up. The first sample to have a layer gives its settings."""
    first, layers = layouts[0], list[Nest]()
    for layout in layouts:
        if any(ours[-1].name != theirs[-1].name for ours, theirs in zip(layers, layout.layers, strict=False)):
            message = "%s: its layers are not named as in %s, so they are matched by their order."
            warn(message, layout.file, first.file)
        layers += layout.layers[len(layers) :]
    sheets = [sheet for layout in layouts for sheet in layout.sheets]
    others = [(below, nest) for layout in layouts for below, nest in layout.others if not is_image(nest)]
    return with_others(Layout(first.file, first.header, layers, sheets), others)


def with_others(layout: Layout, given: Sequence[tuple[int, Nest]]) -> Layout:
    """With those object and image layers. They and their groups are matched by name, and the first wins."""
    groups = {path_of(nest[:end]): nest[end - 1] for nest in layout.layers for end in range(1, len(nest))}
    others: dict[tuple[str, ...], tuple[int, Nest]] = {}
    for below, nest in given:
        around = [groups.setdefault(path_of(nest[:end]), nest[end - 1]) for end in range(1, len(nest))]
        others.setdefault(path_of(nest), (below, (*around, nest[-1])))
    return replace(layout, others=list(others.values()))


def is_image(nest: Nest) -> bool:
    return isinstance(nest[-1], Layer) and nest[-1].type == "imagelayer"


def path_of(nest: Nest) -> tuple[str, ...]:
    return tuple(look._key for look in nest)
