"""The one form that every model takes."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import unknown
from .._grid import Orientation, Stagger, side_names
from .tiles import Tile, TileGrid
from .twins import Twins
from .vocabulary import Vocabulary

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


class Joins(NamedTuple):
    """Along one axis, pattern b may follow pattern a if `(ahead[a], behind[b])` is one of the pairs.

    Patterns that share a face share their rules, so nothing here grows with the square of the patterns.
    """

    behind: Indices  # [patterns] the face each shows towards lower x, y or z
    ahead: Indices  # [patterns]
    pairs: Indices  # [pairs, 2], without repeats

    @classmethod
    def of_equal_faces(cls, behind: Indices, ahead: Indices) -> "Joins":
        shared = np.flatnonzero(np.bincount(behind[np.isin(behind, ahead)]))
        return cls(behind, ahead, np.stack([shared, shared], axis=1))

    @classmethod
    def of_table(cls, follows: Flags) -> "Joins":
        """From `follows[a, b]`. Patterns whose rules are the same get one face."""
        (ahead, rows), (behind, columns) = (_group_rows(table) for table in (follows, follows.T))
        return cls(behind, ahead, np.argwhere(follows[np.ix_(rows, columns)]))

    def towards(self, direction: int) -> tuple[Indices, Indices, Indices]:
        """The faces that look in a direction along this axis, those that look back, and their pairs."""
        return (
            (self.ahead, self.behind, self.pairs) if direction % 2 else (self.behind, self.ahead, self.pairs[:, ::-1])
        )

    def table(self) -> Flags:
        """`follows[a, b]`, for every two patterns."""
        fits = np.zeros((self.ahead.max() + 1, self.behind.max() + 1), bool)
        fits[tuple(self.pairs.T)] = True
        return fits[np.ix_(self.ahead, self.behind)]


def _group_rows(table: Flags) -> tuple[Indices, Indices]:
    """Which group of equal rows each row is in, and one row of each group."""
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    _, firsts, groups = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return groups, firsts


class Heights(NamedTuple):
    """[heights, patterns] how often the samples have each pattern at each height, counted from the bottom."""

    usual: Indices
    tall: Indices  # for a map that is taller than every sample. The last row holds for all above it

    def of_map(self, shape: tuple[int, ...]) -> Indices:
        """For each row or layer of a grid of cells."""
        counts, heights = self.usual if shape[0] <= len(self.usual) else self.tall, np.arange(shape[0])
        return counts[np.minimum(heights[::-1] if len(shape) == 2 else heights, len(counts) - 1)]


@dataclass(frozen=True, eq=False)
class Rules:
    tiles: tuple[Tile, ...]
    patterns: TileGrid  # [patterns, (n,) n, n] the tiles that each shows; n is 1 unless they overlap
    weights: NDArray[np.float64]  # [patterns]; 0 means only where placed
    joins: tuple[Joins, ...]  # along x, y[, z]
    # [n + 1, patterns], if the bottom edge is special: which windows may begin on the bottom row,
    # on the row above, and so on; the last holds for all higher rows.
    ground: Flags | None = None
    learnt: bool = True  # from samples, not declared
    aliases: Mapping[Tile, Tile] = field(default_factory=dict)  # orientations that look like a tile that is listed
    stagger: Stagger | None = None
    symmetry: int = 1  # that it was learnt or declared with
    origins: Mapping[str, Flags] = field(default_factory=dict)  # the patterns of each sample, by its file's name
    samples: tuple[tuple[TileGrid, Stagger | None], ...] = ()  # in each orientation that was learnt
    contacts: tuple[Indices, ...] = ()  # of an adjacent model, along each axis: [pairs, 3] two tiles and their count
    heights: Heights | None = None  # of a side view
    twins: Twins | None = None
    factors: Mapping[str, float] = field(default_factory=dict)  # on how often a sample's tiles are used, by name
    cut: Flags | None = None  # [directions, tiles] that may not lie on that edge, if objects are kept whole
    without_fragments: "Rules | None" = None  # if prefabs have added some

    @property
    def own(self) -> "Rules":
        return self.without_fragments or self

    @property
    def n(self) -> int:
        return int(self.patterns.shape[1])

    @property
    def dimensions(self) -> int:
        return self.patterns.ndim - 1

    @property
    def sides(self) -> tuple[str, ...]:
        """Users' words for the directions."""
        return self.stagger.side_names if self.stagger else side_names(self.dimensions)

    @property
    def shown(self) -> TileGrid:
        """[patterns, places]"""
        return self.patterns.reshape(len(self.patterns), -1)

    @property
    def sample_height(self) -> int:
        return max(len(grid) for grid, _ in self.samples)

    @functools.cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.tiles, self.aliases)

    @property
    def is_upright(self) -> bool:
        """Whether turning a window would take it off its ground."""
        return self.dimensions == 2 and self.heights is not None

    def images(self, way: Orientation) -> Indices:
        """Each tile, turned that way: its own variant, or its twin. One that has neither stands for itself."""
        numbers = {tile: number for number, tile in enumerate(self.tiles)}

        def image(tile: Tile) -> Tile:
            variant = Tile(tile.name, Orientation.numbered(tile.orientation).then(way).number)
            variant = self.aliases.get(variant, variant)
            if variant in numbers and variant != tile:
                return variant
            return (self.twins and self.twins.of(tile, way)) or tile

        return np.array([numbers[image(tile)] for tile in self.tiles])

    def mirror_images(self, axis: int) -> Indices:
        """Each tile, flipped along an axis of the map's arrays."""
        return self.images((Orientation(0, False), Orientation(2, True), Orientation(0, True))[axis - self.dimensions])

    def doors(self, sockets: Sequence[str]) -> Flags:
        """[directions, tiles + 1]: the tiles that have one of the sockets on each side."""
        known = sorted({word for tile in self.tiles for side in tile._sockets for word in side})
        for socket in sockets:
            if socket not in known:
                raise unknown("socket", socket, known)
        doors = np.zeros((len(self.sides), len(self.tiles) + 1), bool)
        for number, tile in enumerate(self.tiles):
            for direction, words in enumerate(tile._sockets):
                doors[direction, number] = not words.isdisjoint(sockets)
        return doors

    def allowed_beside(self, options: Flags, direction: int) -> Flags:
        """The patterns that may lie in that direction from at least one of the options."""
        near, far, pairs = self.joins[direction // 2].towards(direction)
        return np.isin(far, pairs[np.isin(pairs[:, 0], near[options]), 1])

    def endless(self) -> Flags:
        """The patterns that can lie any distance from a map's edges. Ground and sky are meant to end."""
        upright = self.heights is not None or self.ground is not None or self.dimensions == 3
        sides = range(len(self.sides) - 2 if upright else len(self.sides))
        alive = self.weights > 0
        while True:
            left = np.all([alive, *(self.allowed_beside(alive, side) for side in sides)], axis=0)
            if left.sum() == alive.sum():
                return alive
            alive = left
