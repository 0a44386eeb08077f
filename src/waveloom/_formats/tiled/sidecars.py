"""What a written map refers to."""

import copy
import itertools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from ..._model.tiles import Tile
from ..._render.picture import atlas, check_atlas_size
from ..._render.stamps import stamps
from ..documents import Json
from ..files import relative
from ..image import png
from .sheets import NAME, ORIENTATION, Sheet, beside
from .syntax import dump, is_xml


class Sidecars:
    """The files that go beside the map at `path`."""

    def __init__(self, path: Path) -> None:
        self.path, self.files = path, dict[Path, bytes]()

    def add(self, suffix: str, content: bytes) -> str:
        """Gives it a name that no other content has: what is there may be an input, or in use by another map."""
        for number in itertools.count(1):
            file = self.path.with_name(f"{self.path.stem}.tiles{number if number > 1 else ''}{suffix}")
            is_free = not os.path.lexists(file) or (file.is_file() and file.read_bytes() == content)
            if is_free and self.files.setdefault(file, content) == content:
                break
        return file.name

    def tileset(self, sheet: Sheet) -> Json:
        """An embedded tile set is copied whole, in its own syntax, so that its animations and shapes survive."""
        if not sheet.embedded:
            return {"source": self.moved(sheet.file.name, sheet.file)}
        node = self._moved_xml(sheet) if is_xml(sheet.file) else self._moved_json(sheet.node, sheet.file)
        node.pop("firstgid", None)
        if is_xml(sheet.file) == is_xml(self.path):
            return node
        suffix = ".tsx" if is_xml(sheet.file) else ".tsj"
        return {"source": self.add(suffix, dump(node | {"type": "tileset"}, sheet.file))}

    def moved(self, source: str, origin: Path) -> str:
        return source and relative(beside(origin, source), self.path.parent)

    def _moved_xml(self, sheet: Sheet) -> Json:
        root = copy.deepcopy(sheet.node["element"])
        root.attrib.pop("firstgid", None)
        root.tail = None
        for path, key in (".//image", "source"), (".//property[@type='file']", "value"), (".//object", "template"):
            for element in root.findall(f"{path}[@{key}]"):
                element.set(key, self.moved(element.get(key), sheet.file))
        return {"element": root}

    def _moved_json(self, node: Any, origin: Path) -> Any:
        if isinstance(node, list):
            return [self._moved_json(item, origin) for item in node]
        if not isinstance(node, dict):
            return node
        paths = ["image", "template"] + ["value"] * (node.get("type") == "file")
        moved = {key: self.moved(node[key], origin) for key in paths if isinstance(node.get(key), str)}
        return {key: self._moved_json(value, origin) for key, value in node.items()} | moved

    def atlas(self, tiles: Sequence[Tile], scale: int) -> Json:
        """A tile set for tiles that did not come from Tiled."""
        art = stamps(tiles)
        sheet, height, width = atlas(art), art.shape[1] * scale, art.shape[2] * scale
        rows, columns = len(sheet) // art.shape[1], sheet.shape[1] // art.shape[2]
        check_atlas_size(rows * height * columns * width, scale)
        picture = Image.fromarray(sheet).resize((columns * width, rows * height), Image.Resampling.NEAREST)
        return {
            "name": "tiles",
            "tilewidth": width,
            "tileheight": height,
            "tilecount": rows * columns,
            "columns": columns,
            "margin": 0,
            "spacing": 0,
            "image": self.add(".png", png(picture)),
            "imagewidth": picture.width,
            "imageheight": picture.height,
            "tiles": [{"id": number, "properties": _properties(tile)} for number, tile in enumerate(tiles)],
        }


def _properties(tile: Tile) -> list[Json]:
    return [
        {"name": NAME, "type": "string", "value": tile.name},
        {"name": ORIENTATION, "type": "int", "value": tile.orientation},
        *({"name": tag, "type": "bool", "value": True} for tag in sorted(tile.tags)),
    ]
