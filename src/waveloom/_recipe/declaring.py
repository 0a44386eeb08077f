"""A recipe's `tiles` and `neighbors` as a tile set."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import ImageColor

from .._errors import BadInput, listing, unknown, within
from .._formats.array import sample_of_array
from .._formats.folder import SOLID_SUFFIXES, SolidReader
from .._formats.image import Pictures
from .._grid import Orientation, Stagger, side_names
from .._model.solids import Solid, Voxels, channels
from .._model.tiles import Pixels
from .._model.tileset import Declared, Pair, Socket, TileSet, check_tile_count
from .._render.blocks import from_above, voxels_of
from .hexagons import on_hexagons, stagger_of, with_hexagonal_art
from .schema import Learning, Neighbors, Switch, TileEntry


def _has_model(entry: TileEntry) -> bool:
    return isinstance(entry.art, Path) and entry.art.suffix.lower() in SOLID_SUFFIXES


def art_of(entry: TileEntry, pictures: Pictures) -> Pixels | None:
    if entry.art is None:
        return None if entry.color is None else np.array([[ImageColor.getcolor(entry.color, "RGBA")]], np.uint8)
    if entry.color is not None:
        raise BadInput("it has both art and color. Keep one.")
    if _has_model(entry):
        raise BadInput("only the tiles of a tile set can be 3D models. Give it a color.")
    if not isinstance(entry.art, np.ndarray):
        return pictures.get(entry.art)
    if not (sample := sample_of_array(entry.art)).is_image:
        raise BadInput("its art is not a picture. Give uint8 pixels indexed [y, x, RGB or RGBA].")
    return channels(sample.labels)


def tileset_of(recipe: Learning, base: TileSet | None) -> TileSet:
    """The recipe's own tiles, or its additions to those of a file or folder."""
    sides = set[str]().union(
        *(table.by_side() for table in recipe.neighbors), *(tile.sockets for tile in recipe.tiles.values())
    )
    models = any(map(_has_model, recipe.tiles.values()))
    deep = sides & {"back", "front"} or (models and not sides & {"top", "bottom"})
    dimensions = base.dimensions if base else 3 if deep else 2
    base = base or TileSet([Declared(name) for name in recipe.tiles], dimensions=dimensions)
    check_tile_count(len(base.tiles))
    if stagger := stagger_of(sides):
        base = on_hexagons(base, stagger)
    tiles, read_solid, pictures = {}, SolidReader(), Pictures()
    for tile in base.tiles:
        if tile.name in tiles:
            raise BadInput(f"two tiles are named {tile.name!r}. Rename one.")
        tiles[tile.name] = tile
    for name, entry in recipe.tiles.items():
        if name not in tiles:
            raise unknown("tile", name, tiles)
        with within(f"tile {name!r}"):
            if _has_model(entry) and isinstance(entry.art, Path) and entry.color is None:
                with within(entry.art):
                    tiles[name] = _amended(replace(tiles[name], source=read_solid(entry.art)), entry, None, base)
            else:
                tiles[name] = _amended(tiles[name], entry, art_of(entry, pictures), base)
    pairs = [*base.pairs, *pairs_of("neighbors", recipe.neighbors, dimensions, stagger)]
    exceptions = list(pairs_of("exceptions", recipe.exceptions, dimensions, stagger))
    amended = list(tiles.values())
    drawn = with_hexagonal_art(amended, stagger) if stagger else _with_plans(amended)
    return replace(base, tiles=drawn, pairs=pairs, exceptions=exceptions)


def _with_plans(tiles: Sequence[Declared]) -> list[Declared]:
    """A model's flat art is the view from above."""
    solids = {tile.name: tile.source for tile in tiles if isinstance(tile.source, Solid)}
    kinds = {
        name: "x".join(map(str, solid.colours.shape[::-1])) + " voxels" if isinstance(solid, Voxels) else "a mesh"
        for name, solid in solids.items()
    }
    for (first, one), (second, other) in itertools.pairwise(kinds.items()):
        if one != other:
            raise BadInput(f"{first!r} is {one}, but {second!r} is {other}. Make all tiles one kind and size.")
    plans = dict(zip(solids, map(from_above, voxels_of(list(solids.values()))), strict=True))
    return [replace(tile, art={0: plans[tile.name]}) if tile.name in plans else tile for tile in tiles]


def _amended(tile: Declared, entry: TileEntry, art: Pixels | None, tileset: TileSet) -> Declared:
    return replace(
        tile,
        weight=tile.weight if entry.weight is None else entry.weight,
        art=tile.art if art is None else {0: art},
        sockets=_sockets(entry.sockets, tileset) if entry.sockets else tile.sockets,
        shape=entry.shape or tile.shape,
        orientations=_orientations(tile, entry, tileset.orientations),
    )


def _orientations(tile: Declared, entry: TileEntry, every: Sequence[Orientation]) -> tuple[Orientation, ...]:
    """Those that the source allows, unless the entry itself says `turn` or `mirror`."""
    ways = set(tile.orientations)
    if entry.turn and "turn" in entry.model_fields_set:
        ways = {way.then(turn) for way in ways for turn in every if not turn.mirrored}
    if entry.mirror and "mirror" in entry.model_fields_set:
        ways = {way.then(flip) for way in ways for flip in every if not flip.turns}
    wanted = (way for way in every if (entry.turn or not way.turns) and (entry.mirror or not way.mirrored))
    return tuple(way for way in wanted if way in ways)


def _sockets(given: Mapping[str, str], tileset: TileSet) -> tuple[Socket, ...]:
    sides, dimensions = tileset.sides, tileset.dimensions
    for side in given:
        if (spaced := re.sub("[-_]", " ", side)) != side and stagger_of({spaced}):
            raise BadInput(f'there is no side {side!r}. Write "{spaced}", in quotes.')
        if side not in sides:
            raise unknown("side", side, sides)
    if missing := [side for side in sides if side not in given]:
        raise BadInput(f"it has no socket for {listing(missing)}. Give one for each side.")
    sockets = []
    for direction, side in enumerate(sides):
        rows = [row.split() for row in given[side].split("/")]
        if not rows[0] or any(len(row) != len(rows[0]) for row in rows) or (dimensions == 2 and len(rows) > 1):
            raise BadInput(f"socket {given[side]!r} cannot be used. Give words; in 3D, / separates equally long rows.")
        words = np.array(rows if dimensions == 3 else rows[0])
        sockets.append(words if tileset.stagger else np.expand_dims(words, dimensions - 1 - direction // 2))
    return tuple(sockets)


def pairs_of(key: str, tables: Sequence[Neighbors], dimensions: int, stagger: Stagger | None = None) -> Iterator[Pair]:
    sides = stagger.side_names if stagger else side_names(dimensions)
    axes = list(zip(sides[::2], sides[1::2], strict=True))
    for number, table in enumerate(tables, 1):
        given = table.by_side()
        axis = next((axis for axis, ends in enumerate(axes) if set(ends) == set(given)), None)
        if axis is None:
            wanted = listing([" and ".join(ends) for ends in axes], last="or")
            raise BadInput(f"{key}.{number}: it has the sides {listing(list(given)) or 'none'}. Give {wanted}.")
        for first, second in itertools.product(*(given[side] for side in axes[axis])):
            yield Pair(first, second, axis, not isinstance(table, Switch) or table.touch)
