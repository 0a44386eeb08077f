"""What object layers and image layers hold in a written map."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..._errors import listing
from ..._model.tiles import TileMap
from ..documents import Json
from ..format import warn
from .geometry import Lattice
from .layout import FLAG_SHIFT, Nest, path_of
from .placing import Placed, drawn_furnishings
from .references import References
from .schema import PLAIN_TYPES, Layer, Property
from .sidecars import Sidecars
from .syntax import is_xml

_USUAL = {"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": True}  # Some readers need all.


class ObjectLayers:
    def __init__(
        self, tilemap: TileMap, lattice: Lattice, placed: Sequence[Placed], firsts: Mapping[str, int], to: Sidecars
    ) -> None:
        """`firsts` has the number of each tile set's first tile."""
        self._tilemap, self._lattice, self._firsts, self._sidecars = tilemap, lattice, firsts, to
        self._drawn, self._references = drawn_furnishings(tilemap), References(placed)
        self._objects: dict[tuple[str, ...], list[Json]] = {}
        for one in placed:
            self._objects.setdefault(path_of(one.source.nest), []).append(self._object(one))
        self.next_id = max([self._drawn.next_id if self._drawn else 1, *(one.id + 1 for one in placed)])
        if self._references.dropped:
            message = "These properties refer to objects that the map lacks, so they are unset: %s."
            warn(message, listing(list(self._references.dropped)))
        if self._drawn:
            kept = {one.source for one in placed if one.kept}
            if lost := [one.title for one in self._drawn.objects if one not in kept]:
                warn("The objects in cells that changed are left out: %s.", listing(lost))

    def content(self, nest: Nest) -> Json:
        layer = nest[-1]
        assert isinstance(layer, Layer)
        if layer.type == "objectgroup":
            node = layer.model_dump(include={"type", "draworder", "color"}, exclude_none=True)
            return node | {"objects": self._objects.get(path_of(nest), [])}
        drawn, original = self._drawn, self._tilemap.original
        assert drawn  # Only a drawn map's image layers are kept.
        assert original
        x, y = self._lattice.on_screen(self._lattice.corner(*original.offset), len(self._tilemap.grid))
        keys = {"type", "imagewidth", "imageheight", "transparentcolor", "repeatx", "repeaty"}
        return layer.model_dump(include=keys, exclude_defaults=True) | {
            "image": self._sidecars.moved(layer.image or "", drawn.layout.file),
            "offsetx": _tidy(layer.offsetx + x - drawn.origin[0]),
            "offsety": _tidy(layer.offsety + y - drawn.origin[1]),
        }

    def _object(self, placed: Placed) -> Json:
        """An instance of a template lists only what it overrides."""
        one = placed.source
        saved, file = one.saved, one.layout.file
        node = {"id": placed.id} | ({} if saved.template else _USUAL)
        node |= saved.model_dump(exclude={"id", "gid", "properties"}, by_alias=True, exclude_unset=True)
        node |= {"x": placed.x, "y": placed.y}
        if saved.class_ and not saved.type:
            node.pop("type", None)
        if saved.template:
            node["template"] = self._sidecars.moved(saved.template, file)
        if saved.gid and one.piece:
            node["gid"] = self._firsts[one.piece.sheet.name] + one.piece.number | one.piece.flags << FLAG_SHIFT
        if properties := self._properties(saved.properties, file, functools.partial(self._references.mended, placed)):
            node["properties"] = properties
        return {key: _tidy(value) if isinstance(value, float) else value for key, value in node.items()}

    def _properties(self, properties: Sequence[Property], file: Path, refer: Callable[[str, int], int]) -> list[Json]:
        nodes = []
        for one in properties:
            node = one.model_dump(include={"name", "propertytype"}, exclude_defaults=True) | {"type": one.type}
            if one.type == "class":
                members = self._properties(one.properties, file, refer)
                values = {member["name"]: member.get("value") for member in members}
                nodes.append(node | ({"properties": members} if is_xml(self._sidecars.path) else {"value": values}))
            elif one.type == "object":
                nodes.append(node | {"value": refer(one.name, one.value)})
            elif one.type == "file":
                nodes.append(node | {"value": self._sidecars.moved(str(one.value), file)})
            elif one.type in PLAIN_TYPES:
                nodes.append(node | {"value": one.value})
            else:
                warn("%s: the %s property %r is not carried over.", file.name, one.type, one.name)
        return nodes


def _tidy(number: float) -> float:
    """Without the noise of subtracting one corner and adding another."""
    number = round(float(number), 9)
    return int(number) if number.is_integer() else number
