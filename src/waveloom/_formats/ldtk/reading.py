"""A level as a sample."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from ..._errors import BadInput, index_of, listing, within
from ..._grid import ORIENTATIONS, Orientation
from ..._model.limits import MAX_PIXELS
from ..._model.tiles import Sample, Tile, TileGrid
from ..format import Reading, warn
from .level import Piece, Stack, faded
from .project import Project, open_project
from .schema import Layer

_QUARTER = Orientation(1, False)
_FLIPS = dict(zip((way for way in ORIENTATIONS if way.turns % 2 == 0), (0, 1, 3, 2), strict=True))


def read(path: Path, reading: Reading) -> Sample:
    project = open_project(path, reading.level, newest=reading.is_map)
    with within(f"level {project.level.identifier!r}"):
        layers = _chosen(project, reading.layers)
        width, height = min(layer.width for layer in layers), min(layer.height for layer in layers)
        if not 0 < width * height <= reading.most_cells:
            raise BadInput(f"it has {width}x{height} cells, and may have 1 to {reading.most_cells:,}. Resize it.")
        labels, stacks, side = np.zeros((height, width), np.int32), list[tuple[Piece, ...]]([()]), layers[0].side
        for layer in layers[::-1]:
            stacks = _stacked(labels, stacks, layer, side)
    if not reading.is_map:
        _tell_what_is_left(project, layers)
    return Sample(labels, lambda label: _tile(Stack(project, side, stacks[label])), turned=_turned)


def _chosen(project: Project, names: tuple[str, ...]) -> list[Layer]:
    """With no names, the layers that are drawn on, in the commonest grid size."""
    usable = [layer for layer in project.layers if layer.kind in ("IntGrid", "Tiles")]
    for name in names:
        if any(layer.name == name and layer.kind == "AutoLayer" for layer in project.layers):
            raise BadInput(f"{name!r} is an auto-layer, which its rules fill in. Name its IntGrid layer instead.")
        index_of("IntGrid or tile layer", name, [layer.name for layer in usable])
    layers = [layer for layer in usable if (layer.name in names if names else layer.is_drawn)]
    if not layers:
        raise BadInput("its IntGrid and tile layers are empty. Draw on one, or choose another level with --level.")
    sides = Counter(layer.side for layer in layers)
    if names and len(sides) > 1:
        raise BadInput(f"the layers have grids of {listing(sorted(sides))} pixels. Name layers of one grid size.")
    side = max(sides, key=lambda side: (sides[side], side))
    return [layer for layer in layers if layer.side == side]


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


def _tell_what_is_left(project: Project, layers: list[Layer]) -> None:
    learnt = {layer.name for layer in layers}
    left = [
        repr(layer.name)
        for layer in project.layers
        if layer.entity_instances or (layer.is_drawn and layer.name not in learnt)
    ]
    if left:
        warn(
            "These layers are left out: %s. Only chosen IntGrid and tile layers of one grid size are learnt.",
            listing(left),
        )
    if project.level.bg_rel_path:
        warn("The level's background image is not carried over.")
    if len({(layer.px_offset_x, layer.px_offset_y) for layer in layers}) > 1:
        warn("The layers are shifted against each other in this level, and are learnt as if they were not.")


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
