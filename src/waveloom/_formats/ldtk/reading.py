"""Levels as samples."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..._errors import BadInput, listing, within
from ..._grid import ORIENTATIONS, Orientation
from ..._model.limits import MAX_PIXELS
from ..._model.tiles import Sample, Tile, TileGrid
from ..format import Reading, warn
from .choosing import (
    added_levels,
    apart_from_entities,
    chosen_layers,
    map_level,
    named_levels,
    sample_level,
    with_their_twins,
)
from .entities import Cell, Kind, Part, entities_of, in_order, parts_by_cell
from .level import Piece, Stack, faded
from .placing import DrawnLevel
from .project import Project, ProjectFile, open_project, project_of
from .schema import Layer, Level
from .sprites import part_art
from .twins import with_twins

_Item = TypeVar("_Item")

_QUARTER = Orientation(1, False)
_FLIPS = dict(zip((way for way in ORIENTATIONS if way.turns % 2 == 0), (0, 1, 3, 2), strict=True))


def read(path: Path, reading: Reading) -> Sample:
    opened = open_project(path)
    level = map_level(opened, reading.level) if reading.is_map else sample_level(opened)
    return _alone(opened, level, reading)


def read_levels(path: Path, reading: Reading, names: Sequence[str]) -> list[Sample]:
    opened = open_project(path)
    levels, chosen = named_levels(opened, names, apart_from_entities(opened, reading)[0])
    return _samples(opened, levels, chosen, reading)


def read_added(path: Path, reading: Reading) -> dict[str, Sample]:
    opened = open_project(path)
    return {level.identifier: _alone(opened, level, reading) for level in added_levels(opened)}


def _alone(opened: ProjectFile, level: Level, reading: Reading) -> Sample:
    names = apart_from_entities(opened, reading)[0]
    names = with_their_twins(opened, level, names) if reading.is_map else names
    return _samples(opened, [level], chosen_layers(opened, [level], names), reading)[0]


def _samples(opened: ProjectFile, levels: list[Level], chosen: set[str], reading: Reading) -> list[Sample]:
    """Their tiles all belong to the first level, so that a map can mix them."""
    learnt = [[layer for layer in level.layers if layer.name in chosen] for level in levels]
    opened, home, learnt = with_twins(opened, levels[0], learnt)
    project, samples, kinds = project_of(opened, home), [], dict[str, Kind]()
    peopled = apart_from_entities(opened, reading)[1]
    for level, layers in zip(levels, learnt, strict=True):
        origin = f"{opened.path}#{level.identifier}" if len(levels) > 1 else str(opened.path)
        with within(f"level {level.identifier!r}"):
            entities = entities_of(project, level, layers[0].side) if peopled else []
            parts = parts_by_cell((entity for entity in entities if entity.layer.name in peopled), kinds)
            samples.append(replace(_sample(project, level, layers, parts, reading), origin=origin))
    if not reading.is_map:
        _tell_what_is_left(project, levels, chosen)
        if not reading.objects and any(layer.entity_instances for level in levels for layer in level.layers):
            warn("Entities are not learnt. To learn them too, use --objects.")
    return samples


def _sample(
    project: Project, level: Level, layers: list[Layer], parts: dict[Cell, tuple[Part, ...]], reading: Reading
) -> Sample:
    width, height = min(layer.width for layer in layers), min(layer.height for layer in layers)
    if not 0 < width * height <= reading.most_cells:
        raise BadInput(f"it has {width}x{height} cells, and may have 1 to {reading.most_cells:,}. Resize it.")
    labels, stacks, side = np.zeros((height, width), np.int32), list[tuple[Piece, ...]]([()]), layers[0].side
    for layer in layers[::-1]:
        stacks = _stacked(labels, stacks, layer, side)
    above, tops = _numbered(parts, labels.shape)
    pairs = _overlaid(labels, above, len(tops), side)

    def tile_of(label: int) -> Tile:
        below, top = pairs[label]
        return _tile(Stack(project, side, stacks[below], tops[top]))

    source = DrawnLevel(project, level, side, (height, width))
    return Sample(labels, tile_of, is_scene=True, turned=_turned, source=source)


def _stacked(labels: TileGrid, stacks: list[tuple[Piece, ...]], layer: Layer, side: int) -> list[tuple[Piece, ...]]:
    """Lays a layer over `labels`, in place, and gives what each label now means."""
    height, width = labels.shape
    if layer.kind == "IntGrid":
        values, above = np.unique(
            np.reshape(layer.int_grid_csv, (layer.height, layer.width))[:height, :width], return_inverse=True
        )
        tops: list[tuple[Piece, ...]] = [(Piece(layer.name, value),) if value else () for value in values.tolist()]
    else:
        cells = defaultdict(list)
        for tile in layer.grid_tiles:
            cells[tile.px[0] // side, tile.px[1] // side].append(Piece(layer.name, tile.t, tile.f))
        above, tops = _numbered(cells, labels.shape)
    return [stacks[below] + tops[top] for below, top in _overlaid(labels, above, len(tops), side)]


def _numbered(
    cells: Mapping[Cell, Sequence[_Item]], shape: tuple[int, ...]
) -> tuple[NDArray[np.intp], list[tuple[_Item, ...]]]:
    """A number for what each cell holds, and what the numbers mean."""
    grid, numbers = np.zeros(shape, np.intp), dict[tuple[_Item, ...], int]({(): 0})
    for (x, y), items in cells.items():
        if 0 <= y < shape[0] and 0 <= x < shape[1]:
            grid[y, x] = numbers.setdefault(tuple(items), len(numbers))
    return grid, list(numbers)


def _overlaid(labels: TileGrid, above: NDArray[np.intp], count: int, side: int) -> list[tuple[int, int]]:
    """Relabels in place. Each new label is a pair of an old one and one of the `count` in `above`."""
    pairs, which = np.unique(labels.astype(np.int64) * count + above.reshape(labels.shape), return_inverse=True)
    if len(pairs) * side**2 > MAX_PIXELS:
        raise BadInput(f"it has {len(pairs):,} different tiles of {side} pixels, too many to draw. Use fewer --layers.")
    labels[:] = which.reshape(labels.shape)
    return [divmod(pair, count) for pair in pairs.tolist()]


def _tell_what_is_left(project: Project, levels: list[Level], chosen: set[str]) -> None:
    for tileset, picture in project.sheets.values():
        if tileset.rel_path and picture is None:
            warn("%s is an Aseprite file, so its tiles are grey outside LDtk.", Path(tileset.rel_path).name)
    left = [
        repr(layer.name) for level in levels for layer in level.layers if layer.is_drawn and layer.name not in chosen
    ]
    if left:
        warn(
            "These layers are left out: %s. Only chosen IntGrid and tile layers of one grid size are learnt.",
            listing(list(dict.fromkeys(left))),
        )
    if any(level.bg_rel_path for level in levels):
        warn("Background images are not carried over.")
    shifted = [
        repr(level.identifier)
        for level in levels
        if len({(layer.px_offset_x, layer.px_offset_y) for layer in level.layers if layer.name in chosen}) > 1
    ]
    if shifted:
        warn("The layers are shifted against each other in %s, and are learnt as if they were not.", listing(shifted))


def _tile(stack: Stack) -> Tile:
    project, words, tags = stack.project, [], set()
    layers, art = {layer.name: layer for layer in project.layers}, Image.new("RGBA", (stack.side, stack.side))
    for piece in stack.pieces:
        layer = layers[piece.layer]
        tags.add(layer.name)
        if piece.flips is None:
            values = project.definitions[layer.layer_def_uid].int_grid_values
            value = next((value for value in values if value.value == piece.number), None)
            word = value.identifier if value and value.identifier else str(piece.number)
            tags.update([word] if value and value.identifier else [])
            picture = Image.new("RGBA", art.size, value.color if value else "grey")
        else:
            word = f"{piece.number}{('', 'x', 'y', 'xy')[piece.flips]}"
            picture = project.sheets[layer.tileset].cut(piece.number, piece.flips)
        words.append(f"{layer.name}:{word}")
        if layer.visible:
            art.alpha_composite(faded(picture, layer.opacity))
    for part in stack.parts:
        words.append(part.name)
        tags |= part.tags
        if part.entity.layer.visible:
            art.alpha_composite(part_art(part, stack.side))
    unflipped = (f"{piece.layer}:{piece.number}" for piece in stack.pieces if piece.flips)
    pieces = frozenset([*words, *unflipped])
    return Tile("+".join(words), tags=frozenset(tags), art=np.array(art), _source=stack, _pieces=pieces)


def _turned(tile: Tile, way: Orientation) -> Tile:
    """Flips go into the pieces, so that a mirrored tile is the same as one that was drawn mirrored."""
    stack = tile._source
    if not isinstance(stack, Stack):
        return tile
    if all(piece.flips is None for piece in stack.pieces) and all(part.entity.span == (1, 1) for part in stack.parts):
        return tile
    flips = next(bits for even, bits in _FLIPS.items() if way in (even, even.then(_QUARTER)))
    pieces = (piece if piece.flips is None else piece._replace(flips=piece.flips ^ flips) for piece in stack.pieces)
    tile = _tile(replace(stack, pieces=tuple(pieces), parts=in_order(part.flipped(flips) for part in stack.parts)))
    if way.turns % 2 == 0 or tile.art is None:
        return tile
    return replace(tile, orientation=_QUARTER.number, art=np.ascontiguousarray(_QUARTER.of_array(tile.art, y_axis=0)))
