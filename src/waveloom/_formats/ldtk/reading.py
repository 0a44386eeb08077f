"""Levels as samples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from ..._errors import BadInput, listing, within
from ..._grid import ORIENTATIONS, Orientation
from ..._model.limits import MAX_PIXELS
from ..._model.tiles import Sample, Tile, TileGrid
from ..format import Reading, warn
from .choosing import added_levels, chosen_layers, map_level, named_levels, sample_level, with_their_twins
from .level import Piece, Stack, faded
from .project import Project, ProjectFile, open_project, project_of
from .schema import Layer, Level
from .twins import with_twins

_QUARTER = Orientation(1, False)
_FLIPS = dict(zip((way for way in ORIENTATIONS if way.turns % 2 == 0), (0, 1, 3, 2), strict=True))


def read(path: Path, reading: Reading) -> Sample:
    opened = open_project(path)
    level = map_level(opened, reading.level) if reading.is_map else sample_level(opened)
    return _alone(opened, level, reading)


def read_levels(path: Path, reading: Reading, names: Sequence[str]) -> list[Sample]:
    opened = open_project(path)
    levels, chosen = named_levels(opened, names, reading.layers)
    return _samples(opened, levels, chosen, reading)


def read_added(path: Path, reading: Reading) -> dict[str, Sample]:
    opened = open_project(path)
    return {level.identifier: _alone(opened, level, reading) for level in added_levels(opened)}


def _alone(opened: ProjectFile, level: Level, reading: Reading) -> Sample:
    names = with_their_twins(opened, level, reading.layers) if reading.is_map else reading.layers
    return _samples(opened, [level], chosen_layers(opened, [level], names), reading)[0]


def _samples(opened: ProjectFile, levels: list[Level], chosen: set[str], reading: Reading) -> list[Sample]:
    """Their tiles all belong to the first level, so that a map can mix them."""
    learnt = [[layer for layer in level.layers if layer.name in chosen] for level in levels]
    opened, home, learnt = with_twins(opened, levels[0], learnt)
    project, samples = project_of(opened, home), []
    for level, layers in zip(levels, learnt, strict=True):
        origin = f"{opened.path}#{level.identifier}" if len(levels) > 1 else str(opened.path)
        with within(f"level {level.identifier!r}"):
            samples.append(_sample(project, layers, origin, reading))
    if not reading.is_map:
        _tell_what_is_left(project, levels, chosen)
    return samples


def _sample(project: Project, layers: list[Layer], origin: str, reading: Reading) -> Sample:
    width, height = min(layer.width for layer in layers), min(layer.height for layer in layers)
    if not 0 < width * height <= reading.most_cells:
        raise BadInput(f"it has {width}x{height} cells, and may have 1 to {reading.most_cells:,}. Resize it.")
    labels, stacks, side = np.zeros((height, width), np.int32), list[tuple[Piece, ...]]([()]), layers[0].side
    for layer in layers[::-1]:
        stacks = _stacked(labels, stacks, layer, side)
    return Sample(
        labels, lambda label: _tile(Stack(project, side, stacks[label])), is_scene=True, origin=origin, turned=_turned
    )


def _stacked(labels: TileGrid, stacks: list[tuple[Piece, ...]], layer: Layer, side: int) -> list[tuple[Piece, ...]]:
    """Lays a layer over `labels`, in place, and gives what each label now means."""
    (height, width), numbers = labels.shape, dict[tuple[Piece, ...], int]({(): 0})
    if layer.kind == "IntGrid":
        values, above = np.unique(
            np.reshape(layer.int_grid_csv, (layer.height, layer.width))[:height, :width], return_inverse=True
        )
        tops: list[tuple[Piece, ...]] = [(Piece(layer.name, value),) if value else () for value in values.tolist()]
    else:
        cells, above = defaultdict(list), np.zeros(labels.shape, np.intp)
        for tile in layer.grid_tiles:
            cells[tile.px[1] // side, tile.px[0] // side].append(Piece(layer.name, tile.t, tile.f))
        for (y, x), pieces in cells.items():
            if 0 <= y < height and 0 <= x < width:
                above[y, x] = numbers.setdefault(tuple(pieces), len(numbers))
        tops = list(numbers)
    pairs, which = np.unique(labels.astype(np.int64) * len(tops) + above.reshape(labels.shape), return_inverse=True)
    if len(pairs) * side**2 > MAX_PIXELS:
        raise BadInput(f"it has {len(pairs):,} different tiles of {side} pixels, too many to draw. Use fewer --layers.")
    labels[:] = which.reshape(labels.shape)
    return [stacks[pair // len(tops)] + tops[pair % len(tops)] for pair in pairs.tolist()]


def _tell_what_is_left(project: Project, levels: list[Level], chosen: set[str]) -> None:
    for tileset, picture in project.sheets.values():
        if tileset.rel_path and picture is None:
            warn("%s is an Aseprite file, so its tiles are grey outside LDtk.", Path(tileset.rel_path).name)
    left = [
        repr(layer.name)
        for level in levels
        for layer in level.layers
        if layer.entity_instances or (layer.is_drawn and layer.name not in chosen)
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
    return Tile("+".join(words), tags=frozenset(tags), art=np.array(art), _source=stack)


def _turned(tile: Tile, way: Orientation) -> Tile:
    """Flips go into the pieces, so that a mirrored tile is the same as one that was drawn mirrored."""
    stack = tile._source
    if not isinstance(stack, Stack) or all(piece.flips is None for piece in stack.pieces):
        return tile
    flips = next(bits for even, bits in _FLIPS.items() if way in (even, even.then(_QUARTER)))
    pieces = (piece if piece.flips is None else piece._replace(flips=piece.flips ^ flips) for piece in stack.pieces)
    tile = _tile(replace(stack, pieces=tuple(pieces)))
    if way.turns % 2 == 0 or tile.art is None:
        return tile
    return replace(tile, orientation=_QUARTER.number, art=np.ascontiguousarray(_QUARTER.of_array(tile.art, y_axis=0)))
