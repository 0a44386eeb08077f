"""A project with all its levels, and the one that new levels are modelled on."""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..._errors import BadInput, within
from ..._validation import validated
from ..documents import Json, read_json
from ..files import checked
from ..image import Pictures
from .schema import Layer, LayerDef, Level, Root, Tileset, World

_MOST_BYTES = 128 << 20  # in a project and its level files together
_AGAIN = "Open the project in LDtk and save it again."
_STAND_IN = (150, 150, 160)


class Sheet(NamedTuple):
    tileset: Tileset
    picture: Image.Image | None

    def cut(self, tile: int, flips: int) -> Image.Image:
        (x, y), side = self.tileset.corner(tile), self.tileset.tile_grid_size
        if self.picture is None or x >= self.picture.width or y >= self.picture.height:
            art = Image.new("RGBA", (side, side), (*_STAND_IN, 0 if self.picture else 255))
        else:
            art = self.picture.crop((x, y, x + side, y + side))
        for bit, flip in (1, Image.Transpose.FLIP_LEFT_RIGHT), (2, Image.Transpose.FLIP_TOP_BOTTOM):
            art = art.transpose(flip) if flips & bit else art
        return art

    def is_opaque(self, tile: int) -> bool:
        if self.picture is not None:
            return bool(np.asarray(self.cut(tile, 0))[..., 3].min() == 255)
        cached = self.tileset.cached_pixel_data
        return cached is not None and (cached.opaque_tiles or "")[tile : tile + 1] == "1"


@dataclass(frozen=True, eq=False)
class ProjectFile:
    """What a project's files hold."""

    path: Path
    files: frozenset[Path]
    document: Json  # with the levels of other files put in
    root: Root

    @property
    def worlds(self) -> list[World]:
        return [self.root, *self.root.worlds]

    @property
    def levels(self) -> list[Level]:
        return [level for world in self.worlds for level in world.levels]

    @property
    def next_uid(self) -> int:
        return max(self.root.next_uid, *(level.uid + 1 for level in self.levels))

    @functools.cached_property
    def addresses(self) -> dict[str, Json]:
        """What a reference to each entity holds, by its iid."""
        return {
            iid: {"entityIid": iid, "layerIid": layer.iid, "levelIid": level.iid, "worldIid": self.iid_of(world)}
            for world in self.worlds
            for level in world.levels
            for layer in level.layers
            for entity in layer.entity_instances
            if isinstance(entity, dict) and isinstance(iid := entity.get("iid"), str)
        }

    def iid_of(self, world: World) -> str:
        return (self.root.dummy_world_iid or world.iid) if world is self.root else world.iid


@dataclass(frozen=True, eq=False)
class Project(ProjectFile):
    level: Level  # which gives new levels their world, fields and layer settings
    definitions: dict[int, LayerDef]
    sheets: dict[int | None, Sheet]

    @property
    def layers(self) -> list[Layer]:
        """Top first."""
        return self.level.layers

    @functools.cached_property
    def world(self) -> World:
        return next(world for world in self.worlds if any(level is self.level for level in world.levels))

    @property
    def world_iid(self) -> str:
        return self.iid_of(self.world)

    @functools.cached_property
    def _entity_pictures(self) -> tuple[Pictures, dict[int, Image.Image | None]]:
        return Pictures(), {uid: sheet.picture for uid, sheet in self.sheets.items() if uid is not None}

    def entity_picture(self, uid: int) -> Image.Image | None:
        """Of a tile set. None if it cannot be read: entities are saved correctly without it."""
        pictures, loaded = self._entity_pictures
        if uid not in loaded:
            loaded[uid] = None
            for tileset in self.root.defs.tilesets:
                if tileset.uid == uid:
                    with contextlib.suppress(BadInput):
                        loaded[uid] = _sheet(tileset, self.path.parent, pictures).picture
        return loaded[uid]


def worlds_of(document: Json) -> list[Json]:
    """A project with one world keeps its levels at the top."""
    return [document, *document.get("worlds", [])]


def read_document(path: Path) -> Json:
    return read_json(path, _MOST_BYTES, _AGAIN)


def open_project(path: Path) -> ProjectFile:
    document = read_document(path)
    if str(document.get("jsonVersion")).startswith("0."):
        raise BadInput("it was saved before LDtk 1.0. Open it in a newer LDtk and save it again.")
    root, files, spare = validated(Root, document), {path.resolve()}, _MOST_BYTES - path.stat().st_size
    for world, raw in zip([root, *root.worlds], worlds_of(document), strict=True):
        for index, level in enumerate(world.levels):
            if level.layer_instances is None and level.external_rel_path:
                with within(file := path.parent / level.external_rel_path):
                    raw["levels"][index] = read_json(file, spare, _AGAIN)
                    world.levels[index] = validated(Level, raw["levels"][index])
                    spare -= file.stat().st_size
                files.add(file.resolve())
    return ProjectFile(path, frozenset(files), document, root)


def check_levels(opened: ProjectFile, levels: Sequence[Level]) -> None:
    definitions = {layer.uid: layer for layer in opened.root.defs.layers}
    tilesets = {tileset.uid: tileset for tileset in opened.root.defs.tilesets}
    for level in levels:
        for layer in level.layers:
            with within(f"level {level.identifier!r}, layer {layer.name!r}"):
                _check(layer, definitions, tilesets)
        if _outline(level) != _outline(levels[0]):
            raise BadInput(f"levels {levels[0].identifier!r} and {level.identifier!r} have different layers. {_AGAIN}")


def project_of(opened: ProjectFile, level: Level) -> Project:
    """Loads the tile sets of a level that has been checked."""
    path, root, pictures = opened.path, opened.root, Pictures()
    tilesets, sheets = {tileset.uid: tileset for tileset in root.defs.tilesets}, dict[int | None, Sheet]()
    for layer in level.layers:
        with within(f"level {level.identifier!r}, layer {layer.name!r}"):
            if layer.tileset is not None and layer.tileset not in sheets:
                sheets[layer.tileset] = _sheet(tilesets[layer.tileset], path.parent, pictures)
    definitions = {layer.uid: layer for layer in root.defs.layers}
    return Project(path.absolute(), opened.files, opened.document, root, level, definitions, sheets)


def _outline(level: Level) -> list[tuple[str, str, int, int]]:
    return [(layer.name, layer.kind, layer.side, layer.layer_def_uid) for layer in level.layers]


def _check(layer: Layer, definitions: dict[int, LayerDef], tilesets: dict[int, Tileset]) -> None:
    if layer.layer_def_uid not in definitions:
        cause = "the project does not define this layer"
    elif layer.tileset not in tilesets and (layer.tileset is not None or layer.grid_tiles):
        cause = "the project does not define its tile set"
    elif layer.kind == "IntGrid" and len(layer.int_grid_csv) != layer.width * layer.height:
        cause = f"intGridCsv has {len(layer.int_grid_csv):,} values for {layer.width}x{layer.height} cells"
    elif any(
        len(rule.pattern) != rule.size**2
        for group in definitions[layer.layer_def_uid].auto_rule_groups
        for rule in group.rules
    ):
        cause = "the pattern of one of its rules has the wrong length"
    else:
        return
    raise BadInput(f"{cause}. {_AGAIN}")


def _sheet(tileset: Tileset, folder: Path, pictures: Pictures) -> Sheet:
    if not tileset.rel_path:  # LDtk's built-in icons
        return Sheet(tileset, None)
    with within(path := folder / tileset.rel_path):
        if checked(path).suffix.lower() in (".ase", ".aseprite"):
            return Sheet(tileset, None)
        return Sheet(tileset, Image.fromarray(pictures.get(path)))
