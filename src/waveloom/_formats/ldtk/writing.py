"""A copy of the project, with each map as one more level."""

import itertools
import json
import re
from pathlib import Path

from ..._errors import BadInput
from ..._model.limits import MAX_MAP_CELLS
from ..._model.tiles import TileMap
from ..documents import Json
from ..format import warn
from .entities import MOST_ENTITIES
from .instances import add_entities
from .level import MOST_PLACED, Content, Stack, contents, entities_in, obstacle
from .naming import free_names, fresh_iid
from .paths import mover, rebased
from .project import Project, worlds_of
from .schema import World
from .toc import with_entities_listed

_GAP = 64  # pixels between levels
_ROW = 5  # new levels side by side
_MOST_LEVELS = 1000
_FEWER = "Use a smaller --count or --size, or put {seed} in the name."


def write(tilemap: TileMap, path: Path) -> dict[Path, bytes]:
    copy = Copy(path, 1)
    copy.add(tilemap)
    return copy.files()


class Copy:
    """Takes up to `count` maps of one size, which were learnt from one project."""

    def __init__(self, path: Path, count: int) -> None:
        if count > _MOST_LEVELS:
            raise BadInput(f"at most {_MOST_LEVELS:,} levels can be added to one project. {_FEWER}")
        self._path, self._count, self._placed, self._entities = path, count, 0, 0
        self._project: Project | None = None
        self._levels: list[Json] = []
        self._inputs: set[Path] = set()

    def add(self, tilemap: TileMap) -> str:
        if cause := obstacle(tilemap):
            raise BadInput(cause)
        stacks = [tile._source for tile in tilemap.tiles if isinstance(tile._source, Stack)]
        self._project, layers = stacks[0].project, contents(tilemap, stacks[0])
        self._inputs.update(*(project.files for project in {stack.project for stack in stacks}))
        self._placed += sum(len(content.placed) for content in layers)
        if self._count * sum(content.values.size for content in layers) > MAX_MAP_CELLS:
            raise BadInput(f"the new levels' layers would have more than {MAX_MAP_CELLS:,} cells in all. {_FEWER}")
        if self._placed > MOST_PLACED:
            raise BadInput(f"the new levels would have more than {MOST_PLACED:,} tiles in all. {_FEWER}")
        cast = entities_in(tilemap, stacks[0])
        self._entities += len(cast.placements)
        if self._entities > MOST_ENTITIES:
            raise BadInput(f"the new levels would have more than {MOST_ENTITIES:,} entities in all. {_FEWER}")
        level = _level(tilemap, stacks[0], layers, len(self._levels))
        add_entities(level, cast, self._project)
        self._levels.append(level)
        return str(level["identifier"])

    def files(self) -> dict[Path, bytes]:
        if not (project := self._project):
            return {}
        path, move = self._path, mover(project.path.parent, self._path.parent)
        document = rebased(project.document, move) | {"nextUid": self._levels[-1]["uid"] + 1}
        levels = rebased(self._levels, move)
        worlds_of(document)[home_of(project)[0]]["levels"] += levels
        if project.root.toc is not None:
            document["toc"] = with_entities_listed(document["toc"], levels, project)
        files = _split(document, path) if project.root.external_levels else {}
        files[path] = document
        inputs = [source for source in self._inputs if source.exists()]
        for file in files:
            if file.exists() and any(map(file.samefile, inputs)):
                raise BadInput(
                    f"it would replace {file.name}, which the map was learnt from. Give the copy another name."
                )
        return {
            file: json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
            for file, content in files.items()
        }


def home_of(project: Project) -> tuple[int, int]:
    """The indices of its level's world, and of the level in that."""
    return next(
        (number, index)
        for number, world in enumerate(project.worlds)
        for index, level in enumerate(world.levels)
        if level is project.level
    )


def _level(tilemap: TileMap, home: Stack, layers: list[Content], earlier: int) -> Json:
    """`earlier` counts the new levels before this one."""
    project = home.project
    world, index = home_of(project)
    sample = worlds_of(project.document)[world]["levels"][index]
    uid = project.next_uid + earlier
    name = next(itertools.islice(free_names(project.levels, project.root.identifier_style), earlier, None))
    height, width = (cells * home.side for cells in tilemap.grid.shape)
    x, y = _position(project.worlds[world], width, height, earlier)
    iids = (fresh_iid(sample.get("iid"), uid, tilemap.seed, part) for part in itertools.count())
    identity = {"identifier": name, "useAutoIdentifier": False, "iid": next(iids), "uid": uid}
    instances = [
        raw | layer_of(project, content) | {"iid": next(iids), "levelId": uid}
        for raw, content in zip(sample["layerInstances"], layers, strict=True)
    ]
    for instance in instances:
        instance.pop("intGrid", None)  # the values again, in the form of LDtk 0.x
    place = {"worldX": x, "worldY": y, "pxWid": width, "pxHei": height, "__neighbours": []}
    absent = dict.fromkeys(["bgRelPath", "bgPos", "__bgPos", "externalRelPath"])
    return {**sample, **identity, **place, **absent, "layerInstances": instances}


def _position(world: World, width: int, height: int, earlier: int) -> tuple[int, int]:
    """New levels go in rows, to the right of all the old ones. A linear world places its levels itself."""
    if world.is_linear:
        return -1, -1
    across = down = 1
    if world.world_layout == "GridVania":
        across, down = world.world_grid_width or 1, world.world_grid_height or 1
    if not earlier and (width % across or height % down):
        warn(
            "The world's grid is %dx%d pixels and the level is %dx%d: LDtk may resize it.", across, down, width, height
        )
    row, column = divmod(earlier, _ROW)
    left = _rounded_up(max(level.world_x + level.px_wid for level in world.levels) + _GAP, across)
    return left + column * _rounded_up(width + _GAP, across), row * _rounded_up(height + _GAP, down)


def _rounded_up(length: int, step: int) -> int:
    return length + -length % step


def layer_of(project: Project, content: Content) -> Json:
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
    files, taken = dict[Path, Json](), set[str]()
    for world in worlds_of(document):
        for index, level in enumerate(world["levels"]):
            name = re.sub(r"\W", "_", level["identifier"])[:60]
            while name.casefold() in taken:  # Windows and macOS ignore case
                name += "_"
            taken.add(name.casefold())
            file = path.parent / path.stem / f"{name}.ldtkl"
            files[file] = level | {"externalRelPath": None}
            stub = level | {"externalRelPath": f"{path.stem}/{file.name}", "layerInstances": None}
            world["levels"][index] = {key: value for key, value in stub.items() if key != "__header__"}
    return files
