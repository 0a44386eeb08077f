"""Rules from declared tiles, each of which gives its turned and mirrored variants."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput, unknown, within
from .._grid import HEX_ORIENTATIONS, ORIENTATIONS, Orientation, Stagger, side_names
from .limits import MAX_TILES
from .rules import Joins, Rules
from .solids import Mesh, Voxels
from .tiles import Pixels, Tile

# The orientations that leave a tile of each of mxgmn's shapes as it was.
SHAPES = {"X": range(8), "I": (0, 2, 4, 6), "\\": (0, 2, 5, 7), "L": (0, 5), "T": (0, 4), "F": (0,)}

# Labels laid on one side of a tile: an array with the tile's axes, one thick across that side.
# On a hexagon it is one row.
Socket = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Declared:
    name: str
    weight: float = 1.0  # of all its variants together
    art: Mapping[int, Pixels] = field(default_factory=dict)  # by orientation: one for each variant, or only 0
    sockets: tuple[Socket, ...] = ()  # by direction
    shape: str | None = None  # found from the art and sockets if not given
    orientations: tuple[Orientation, ...] = ORIENTATIONS  # that it may take
    tags: frozenset[str] = frozenset()
    source: object = None  # for `Tile._source`, as drawn


class Pair(NamedTuple):
    """`second` may follow `first` along an axis. Each is a name, or a name and an orientation."""

    first: str
    second: str
    axis: int = 0
    touch: bool = True  # or else it may not


@dataclass(frozen=True, eq=False)
class TileSet:
    tiles: Sequence[Declared]
    pairs: Sequence[Pair] = ()
    subsets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    dimensions: int = 2
    symmetry: int = 8  # unless the user gives one
    exceptions: Sequence[Pair] = ()  # which come after all other rules, in order
    joins_by_art: bool = True  # if it states no rules
    stagger: Stagger | None = None  # of hexagons

    @property
    def sides(self) -> tuple[str, ...]:
        return self.stagger.side_names if self.stagger else side_names(self.dimensions)

    @property
    def orientations(self) -> tuple[Orientation, ...]:
        return HEX_ORIENTATIONS[self.stagger] if self.stagger else ORIENTATIONS


def check_tile_count(count: int) -> None:
    if not 0 < count <= MAX_TILES:
        raise BadInput(f"it gives {count:,} tiles. Declare from 1 to {MAX_TILES:,}, counting their turned variants.")


def declare(tileset: TileSet, *, symmetry: int, subset: str | None, near: NDArray[np.bool_] | None = None) -> Rules:
    """`near[axis, a, b]` lets more variants join than their sockets do."""
    if tileset.stagger and symmetry not in (1, 2, tileset.symmetry):
        raise BadInput("symmetry: hexagons take 1, or 2 to mirror them. Leave it out to turn them too.")
    declared, ways = {tile.name: tile for tile in tileset.tiles}, tileset.orientations[:symmetry]
    chosen = _subset(tileset, subset)
    variants = {name: _variants(declared[name], ways) for name in chosen}
    listed = [(name, way) for name in chosen for way in dict.fromkeys(variants[name].values())]
    check_tile_count(len(listed))
    number_of = {variant: number for number, variant in enumerate(listed)}
    numbers = {(name, way): number_of[name, same] for name in chosen for way, same in variants[name].items()}

    follows = _matching_sockets([_turned_sockets(declared[name], way) for name, way in listed], len(tileset.sides) // 2)
    if near is not None:
        follows |= near
    for pair in (*tileset.pairs, *tileset.exceptions):
        sides = tileset.sides[2 * pair.axis : 2 * pair.axis + 2]
        with within(f"neighbor {sides[0]} {pair.first!r}, {sides[1]} {pair.second!r}"):
            ends = [_parse_variant(text, declared, tileset.orientations) for text in (pair.first, pair.second)]
        for way in ways:
            first, second = (numbers.get((name, drawn.then(way))) for name, drawn in ends)
            axis, forwards = divmod(way.of_direction(2 * pair.axis + 1), 2)
            if first is not None and second is not None:
                follows[(axis, first, second) if forwards else (axis, second, first)] = pair.touch

    tiles = tuple(_tile(declared[name], way) for name, way in listed)
    aliases = {Tile(name, way.number): tiles[number] for (name, way), number in numbers.items()}
    weights = np.array([declared[name].weight / len(set(variants[name].values())) for name, _ in listed])
    patterns = np.arange(len(tiles), dtype=np.int32).reshape(-1, *(1,) * tileset.dimensions)
    joins = tuple(map(Joins.of_table, follows))
    return Rules(
        tiles, patterns, weights, joins, learnt=False, aliases=aliases, stagger=tileset.stagger, symmetry=symmetry
    )


def _subset(tileset: TileSet, subset: str | None) -> list[str]:
    names = [tile.name for tile in tileset.tiles]
    if subset is None:
        return names
    if subset not in tileset.subsets:
        raise unknown("subset", subset, tileset.subsets)
    with within(f"subset {subset!r}"):
        for name in tileset.subsets[subset]:
            if name not in names:
                raise unknown("tile", name, names)
    return [name for name in names if name in tileset.subsets[subset]]


def _parse_variant(text: str, declared: Mapping[str, Declared], ways: Sequence[Orientation]) -> tuple[str, Orientation]:
    name, _, number = text.rpartition(" ")
    if text in declared or not number.isdecimal():
        name, number = text, "0"
    if name not in declared:
        raise unknown("tile", name, declared)
    numbered = {str(way.number): way for way in ways}
    if number not in numbered:
        raise BadInput(f"there is no orientation {number}. Use 0 to {len(ways) - 1}.")
    return name, numbered[number]


def _variants(tile: Declared, ways: Sequence[Orientation]) -> dict[Orientation, Orientation]:
    """Each orientation that the tile can show, mapped to the lowest allowed one that looks the same."""
    if tile.shape:
        unchanged = _unchanged_by_shape(tile.shape)
    else:  # A plain tile looks the same turned, but if it refuses to turn, so do its neighbour pairs.
        as_drawn = _looks(tile, ways[0])
        unchanged = [way for way in tile.orientations if _looks(tile, way) == as_drawn]
    variants: dict[Orientation, Orientation] = {}
    for way in sorted(set(tile.orientations) & set(ways), key=lambda way: way.number):
        if all(way.fits(*art.shape[:2]) for art in tile.art.values()):
            for same in unchanged:
                variants.setdefault(same.then(way), way)
    return variants


def _unchanged_by_shape(shape: str) -> list[Orientation]:
    return [Orientation.numbered(number) for number in SHAPES[shape]]


def _looks(tile: Declared, way: Orientation) -> Hashable:
    art = _art(tile, way)
    return _turned_sockets(tile, way), None if art is None else (art.shape, art.tobytes()), _body(tile, way)


def _body(tile: Declared, way: Orientation) -> Hashable:
    if isinstance(tile.source, Voxels):
        return way.of_array(tile.source.colours).tobytes()
    if not isinstance(tile.source, Mesh) or not tile.source.parts:
        return None
    points = np.concatenate([part.points for part in tile.source.parts])
    centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
    x, y, z = np.rint(centred * 1000 / (abs(centred).max() or 1)).astype(np.int64).T
    for _ in range(way.turns):
        x, y = y, -x
    return np.unique(np.stack([-x if way.mirrored else x, y, z], axis=1), axis=0).tobytes()


def _tile(tile: Declared, way: Orientation) -> Tile:
    turned = sorted((way.of_direction(direction), socket) for direction, socket in enumerate(tile.sockets))
    words = tuple(frozenset(map(str, socket.ravel())) for _, socket in turned)
    return Tile(tile.name, way.number, tile.tags, _art(tile, way), words, tile.source)


def _art(tile: Declared, way: Orientation) -> Pixels | None:
    if not tile.art:
        return None
    for same in _unchanged_by_shape(tile.shape or "F") if len(tile.art) > 1 else ():
        if (number := same.then(way).number) in tile.art:
            return tile.art[number]
    return way.of_art(tile.art[0])


def _turned_sockets(tile: Declared, way: Orientation) -> tuple[Hashable, ...]:
    turned = {way.of_direction(side): way.of_socket(socket, side) for side, socket in enumerate(tile.sockets)}
    return tuple((socket.shape, *socket.ravel().tolist()) for _, socket in sorted(turned.items()))


def _matching_sockets(sockets: Sequence[tuple[Hashable, ...]], axes: int) -> NDArray[np.bool_]:
    """[axis, a, b]: b may follow a. A tile without sockets joins nothing this way."""
    numbers: dict[Hashable, int] = {}
    faces = np.array(
        [[numbers.setdefault(side, len(numbers)) for side in sides] or [-1, -2] * axes for sides in sockets]
    ).T
    follows: NDArray[np.bool_] = faces[1::2, :, None] == faces[0::2, None, :]
    return follows
