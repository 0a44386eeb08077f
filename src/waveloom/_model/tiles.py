"""Tiles, and the example maps that are made of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput
from .._grid import Orientation, Stagger
from .limits import MAX_SAMPLE_CELLS, MAX_TILES

Pixels = NDArray[np.uint8]  # [y, x, RGBA]
TileGrid = NDArray[np.int32]  # [y, x] or [z, y, x] of indices into a tuple of tiles


@dataclass(frozen=True)
class Tile:
    """One thing that a map's cell can hold."""

    name: str
    orientation: int = 0
    """0 to 3 are quarter turns anticlockwise; 4 to 7 are those mirrored left to right."""
    tags: frozenset[str] = field(default=frozenset(), compare=False)
    art: Pixels | None = field(default=None, compare=False, repr=False)
    """RGBA pixels, indexed [y, x] and already turned."""
    _sockets: tuple[frozenset[str], ...] = field(default=(), compare=False, repr=False)  # the words on each side
    _source: object = field(default=None, compare=False, repr=False)  # what its format needs to write it back
    _pieces: frozenset[str] = field(default=frozenset(), compare=False, repr=False)  # the names on its layers

    def __str__(self) -> str:
        return f"{self.name} {self.orientation}" if self.orientation else self.name


BLANK = Tile(" ")  # what lies outside a mask, unless the model has an empty tile. It is known by identity.


@dataclass(frozen=True, eq=False)
class Sample:
    """A map as it was read. A photograph has too many tiles to build, so they stay labels until counted."""

    labels: NDArray[Any]  # [y, x] or [z, y, x]; equal where the tile is
    tile_of: Callable[[Any], Tile] = lambda label: Tile(str(label))
    is_image: bool = False
    is_scene: bool = False  # a map of tiles from an editor, for which `auto` is the default
    origin: str = "the array"
    stagger: Stagger | None = None
    turned: Callable[[Tile, Orientation], Tile] | None = None  # if its tiles turn when it does
    source: object = None  # what its format needs to keep all that is not tiles, such as objects, in a new map


def number_tiles(
    samples: Sequence[Sample], most_cells: int = MAX_SAMPLE_CELLS
) -> tuple[tuple[Tile, ...], list[TileGrid]]:
    """The samples' tiles in order of first appearance, and each sample as indices into them."""
    numbers: dict[Tile, int] = {}
    grids = []
    for sample in samples:
        if (cells := math.prod(sample.labels.shape)) > most_cells:
            advice = "Crop it; for an image, also scale it down and use --colors."
            raise BadInput(f"{sample.origin}: it has {cells:,} cells, and the limit is {most_cells:,}. {advice}")
        labels, firsts, inverse = np.unique(sample.labels, return_index=True, return_inverse=True)
        renumbered = np.empty(len(labels), np.int32)
        for label in np.argsort(firsts)[: MAX_TILES + 1]:
            renumbered[label] = numbers.setdefault(sample.tile_of(labels[label]), len(numbers))
        if len(numbers) > MAX_TILES:
            advice = "Use fewer kinds of tile."
            if sample.is_image:
                advice = "Reduce the colours with --colors 8. For a picture of tiles, give --tile-size."
            count = max(len(labels), len(numbers))
            raise BadInput(f"{sample.origin}: it has {count:,} different tiles; the limit is {MAX_TILES:,}. {advice}")
        grids.append(renumbered[inverse].reshape(sample.labels.shape))
    return tuple(numbers), grids


class Original(NamedTuple):
    """The drawn map that a finished one was made from."""

    source: object  # as in `Sample`
    offset: tuple[int, ...]  # x and y of its corner in the finished map
    changed: NDArray[np.bool_]  # like the finished grid: the sites that were filled, rerolled, repaired or masked


class TileMap(NamedTuple):
    """A finished map, as a format needs it."""

    tiles: tuple[Tile, ...]
    grid: TileGrid
    seed: int
    scale: int = 1  # of pictures
    stagger: Stagger | None = None
    original: Original | None = None
