"""A level's layer has one tile set. Where the samples give it another, the project gains a twin of the layer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..._errors import BadInput
from ..._validation import validated
from ..documents import Json
from ..format import warn
from .naming import fresh_iid
from .project import ProjectFile, worlds_of
from .schema import Layer, Level, Root, Tileset


def twin_name(layer: str, tileset: Tileset) -> str:
    """The editor would merge a run of underscores."""
    return re.sub("_+", "_", f"{layer}_{tileset.identifier or tileset.uid}")


def with_twins(
    opened: ProjectFile, home: Level, samples: Sequence[Sequence[Layer]]
) -> tuple[ProjectFile, Level, list[list[Layer]]]:
    """The project, its home level and each sample's layers, once every tile has a layer of `home` to go on."""
    tilesets: dict[int | None, Tileset] = {tileset.uid: tileset for tileset in opened.root.defs.tilesets}
    own = {layer.name: layer for layer in home.layers}
    twins: dict[str, tuple[Layer, Tileset]] = {}

    def placed(layer: Layer) -> Layer:
        if layer.kind != "Tiles" or not layer.is_drawn or layer.tileset == own[layer.name].tileset:
            return layer
        tileset = tilesets[layer.tileset]
        name = twin_name(layer.name, tileset)
        if name not in own:
            twins[name] = layer, tileset
        elif (own[name].kind, own[name].side, own[name].tileset) != (layer.kind, layer.side, layer.tileset):
            raise BadInput(f"{layer.name!r} has several tile sets, and one needs the name {name!r}. Rename that layer.")
        return layer.model_copy(update={"name": name})

    renamed = [list(map(placed, layers)) for layers in samples]
    if not twins:
        return opened, home, renamed
    for uid, (name, (layer, tileset)) in enumerate(twins.items(), opened.next_uid):
        warn("The levels give %r different tile sets, so some of its tiles go on a new layer, %r.", layer.name, name)
        _add_layer(opened.document, layer.layer_def_uid, name, uid, tileset)
    grown = replace(opened, root=validated(Root, opened.document))
    return grown, next(new for old, new in zip(opened.levels, grown.levels, strict=True) if old is home), renamed


def _add_layer(document: Json, original: int, name: str, uid: int, tileset: Tileset) -> None:
    """Just above the original, and empty in every level."""
    definitions = document["defs"]["layers"]
    index = next(index for index, definition in enumerate(definitions) if definition["uid"] == original)
    definitions.insert(index, definitions[index] | {"identifier": name, "uid": uid, "tilesetDefUid": tileset.uid})
    twin = {"__identifier": name, "layerDefUid": uid, "gridTiles": [], "overrideTilesetUid": None}
    twin |= {"__tilesetDefUid": tileset.uid, "__tilesetRelPath": tileset.rel_path}
    for level in (level for world in worlds_of(document) for level in world["levels"]):
        layers = level.get("layerInstances") or []
        for index, layer in enumerate(layers):
            if layer["layerDefUid"] == original:
                layers.insert(index, layer | twin | {"iid": fresh_iid(level["uid"], layer.get("iid"), uid)})
                break
    document["nextUid"] = uid + 1
