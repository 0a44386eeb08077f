"""Changes the cells of a level, and keeps all else that its project holds."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..._model.tiles import TileGrid, TileMap, number_tiles
from ..format import Reading
from .level import Stack, contents
from .project import read_document, worlds_of
from .reading import read, read_levels
from .writing import home_of, layer_of

_CELLS = ("intGridCsv", "gridTiles", "autoLayerTiles")


def repaint(path: Path, reading: Reading, levels: Sequence[str], origins: TileGrid) -> dict[Path, bytes]:
    """The auto-layers of what is painted follow it."""
    tiles, [grid] = number_tiles(read_levels(path, reading, levels) if levels else [read(path, reading)])
    stacks = [tile._source for tile in tiles if isinstance(tile._source, Stack)]
    project, names = stacks[0].project, {piece.layer for stack in stacks for piece in stack.pieces}
    painted = {layer.layer_def_uid for layer in project.layers if layer.name in names}
    world, index = home_of(project)
    level = worlds_of(project.document)[world]["levels"][index]
    made = contents(TileMap(tiles, grid.ravel()[origins], 0), stacks[0])
    for saved, content in zip(level["layerInstances"], made, strict=True):
        definition = project.definitions[content.layer.layer_def_uid]
        if painted & {definition.uid, definition.auto_source_layer_def_uid}:
            saved |= {key: value for key, value in layer_of(project, content).items() if key in _CELLS}
    listed = worlds_of(read_document(path))[world]["levels"][index]
    is_apart = listed.get("layerInstances") is None
    file, document = (path.parent / listed["externalRelPath"], level) if is_apart else (path, project.document)
    return {file: json.dumps(document, ensure_ascii=False).encode()}
