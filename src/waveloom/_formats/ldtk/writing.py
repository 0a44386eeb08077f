"""A copy of the project, with the map as one more level."""

import itertools
import json
import re
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..._errors import BadInput
from ..._model.tiles import TileMap
from ..documents import Json
from ..files import relative
from ..format import warn
from .level import Content, Stack, contents, obstacle
from .project import NEW_LEVEL, Project, worlds_of

_PATH_KEYS = ("relPath", "externalRelPath", "bgRelPath", "__tilesetRelPath")
_GAP = 64  # pixels between the new level and the others


def write(tilemap: TileMap, path: Path) -> dict[Path, bytes]:
    if cause := obstacle(tilemap):
        raise BadInput(cause)
    home = next(tile._source for tile in tilemap.tiles if isinstance(tile._source, Stack))
    project = home.project
    document = _rebased(project.document, _mover(project.path.parent, path.parent))
    _add_level(document, tilemap, home)
    files = _split(document, path) if project.root.external_levels else {}
    files[path] = document
    inputs = {file for tile in tilemap.tiles if isinstance(tile._source, Stack) for file in tile._source.project.files}
    for file in files:
        if file.exists() and any(source.exists() and file.samefile(source) for source in inputs):
            raise BadInput(f"it would replace {file.name}, which the map was learnt from. Give the copy another name.")
    return {
        file: json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
        for file, content in files.items()
    }


def _mover(old: Path, new: Path) -> Callable[[Any], Any]:
    old, new = old.resolve(), new.resolve()

    def move(path: Any) -> Any:
        if isinstance(path, list):
            return list(map(move, path))
        if not isinstance(path, str) or not path or old == new or re.match(r"/|[A-Za-z]:", path):
            return path
        return relative(old / path, new)

    return move


def _rebased(node: Any, move: Callable[[Any], Any], in_path_field: bool = False) -> Any:
    """A deep copy whose paths lead to the same files from another folder."""
    if isinstance(node, list):
        return [_rebased(item, move, in_path_field) for item in node]
    if not isinstance(node, dict):
        return node
    in_path_field |= node.get("__type") in ("FilePath", "Array<FilePath>")
    keys = (*_PATH_KEYS, "__value", "params") if in_path_field else _PATH_KEYS
    return {key: move(value) if key in keys else _rebased(value, move, in_path_field) for key, value in node.items()}


def _add_level(document: Json, tilemap: TileMap, home: Stack) -> None:
    project = home.project
    world, levels = project.worlds[project.world], worlds_of(document)[project.world]["levels"]
    sample = next(raw for raw, level in zip(levels, world.levels, strict=True) if level is project.level)
    others = [level for world in project.worlds for level in world.levels]
    uid, taken = max(project.root.next_uid, *(level.uid + 1 for level in others)), {old.identifier for old in others}
    name = next(name for number in itertools.count(1) if (name := f"{NEW_LEVEL}_{number}") not in taken)
    height, width = (cells * home.side for cells in tilemap.grid.shape)

    def iid(part: int) -> str:
        """Fresh, yet the same in every run."""
        return str(uuid.uuid5(uuid.NAMESPACE_OID, ascii((sample.get("iid"), uid, tilemap.seed, part))))

    x = y = -1
    if world.world_layout in ("Free", "GridVania"):
        x, y = max(level.world_x + level.px_wid for level in world.levels) + _GAP, 0
    if world.world_layout == "GridVania":
        across, down = world.world_grid_width or 1, world.world_grid_height or 1
        x += -x % across
        if width % across or height % down:
            warn(
                "The world's grid is %dx%d pixels and the level is %dx%d: LDtk may resize it.",
                across,
                down,
                width,
                height,
            )
    layers = [
        raw | _layer(project, content) | {"iid": iid(number), "levelId": uid}
        for number, (raw, content) in enumerate(zip(sample["layerInstances"], contents(tilemap, home), strict=True), 1)
    ]
    for layer in layers:
        layer.pop("intGrid", None)  # the values again, in the form of LDtk 0.x
    identity = {"identifier": name, "useAutoIdentifier": False, "iid": iid(0), "uid": uid}
    place = {"worldX": x, "worldY": y, "pxWid": width, "pxHei": height, "__neighbours": []}
    absent = dict.fromkeys(["bgRelPath", "bgPos", "__bgPos", "externalRelPath"])
    levels.append(sample | identity | place | absent | {"layerInstances": layers})
    document["nextUid"] = uid + 1


def _layer(project: Project, content: Content) -> Json:
    layer, values, placed = content
    definition = project.definitions[layer.layer_def_uid]
    tiles = [
        {
            "px": [tile.x, tile.y],
            "src": project.sheets[layer.tileset].tileset.corner(tile.tile),
            "f": tile.flips,
            "t": tile.tile,
            "d": [tile.cell] if tile.rule is None else [tile.rule, tile.cell],
            "a": tile.alpha,
        }
        for tile in placed
    ]
    return {
        "__cWid": values.shape[1],
        "__cHei": values.shape[0],
        "pxOffsetX": 0,
        "pxOffsetY": 0,
        "__pxTotalOffsetX": definition.px_offset_x,
        "__pxTotalOffsetY": definition.px_offset_y,
        "intGridCsv": values.ravel().tolist() if layer.kind == "IntGrid" else [],
        "gridTiles": tiles if layer.kind == "Tiles" else [],
        "autoLayerTiles": [] if layer.kind == "Tiles" else tiles,
        "entityInstances": [],
    }


def _split(document: Json, path: Path) -> dict[Path, Json]:
    """Moves each level to a file in the folder that LDtk gives a project of this name."""
    files = dict[Path, Json]()
    for world in worlds_of(document):
        for index, level in enumerate(world["levels"]):
            name = re.sub(r"\W", "_", level["identifier"])[:60]
            while (file := path.parent / path.stem / f"{name}.ldtkl") in files:
                name += "_"
            files[file] = level | {"externalRelPath": None}
            stub = level | {"externalRelPath": f"{path.stem}/{file.name}", "layerInstances": None}
            world["levels"][index] = {key: value for key, value in stub.items() if key != "__header__"}
    return files
