"""Tiled's tile sets: their pictures, and what they say of each tile."""

import os
from pathlib import Path

import numpy as np

from ..._errors import BadInput
from ..._model.tiles import Pixels
from ..._validation import validated
from ..documents import Json
from ..image import Pictures
from .schema import TileEntry, TileSetFile
from .syntax import AGAIN

# The properties by which the tiles of our own atlas are known again.
NAME, ORIENTATION = "waveloom-name", "waveloom-orientation"


def beside(file: Path, source: str) -> Path:
    """As in Tiled, links in `source` are not followed: that would look at the disk before the guards do."""
    return Path(os.path.normpath(file.parent.resolve() / source.replace("\\", "/")))


class Sheet:
    """A tile set, which `file` either is or embeds."""

    def __init__(self, node: Json, file: Path, pictures: Pictures, *, embedded: bool) -> None:
        self.node, self.file, self.embedded, self.pictures = node, file.absolute(), embedded, pictures
        self.saved = saved = validated(TileSetFile, node)
        self.name = saved.name or "tiles"
        self.entries = {entry.id: entry for entry in saved.tiles}
        sources = [saved.image, *(entry.image for entry in saved.tiles)]
        self.images = tuple(beside(self.file, source) for source in sources if source)
        if "" in sources[1:] or (saved.image == "" and "element" in node):
            raise BadInput("it has an image that is not a file. Give the tile set an image file in Tiled.")
        self._columns = self._rows = 0
        if saved.image:
            if not saved.tilewidth * saved.tileheight:
                raise BadInput(f"its tiles are {saved.tilewidth}x{saved.tileheight} pixels. {AGAIN}")
            height, width, _ = pictures.get(self.images[0], saved.transparentcolor).shape
            self._columns = max(0, width - saved.margin + saved.spacing) // (saved.tilewidth + saved.spacing)
            self._rows = max(0, height - saved.margin + saved.spacing) // (saved.tileheight + saved.spacing)
        self.span = max(self._columns * self._rows, max(self.entries, default=0) + 1)

    def entry(self, number: int) -> TileEntry:
        return self.entries.get(number) or TileEntry(id=number)

    def art(self, number: int) -> Pixels:
        """An animated tile shows its first frame."""
        number = next((frame.tileid for frame in self.entry(number).animation), number)
        saved, entry = self.saved, self.entries.get(number)
        if entry and entry.image:
            pixels = self.pictures.get(beside(self.file, entry.image), entry.transparentcolor)[entry.y :, entry.x :]
            if pixels.size:
                return pixels[: entry.height or None, : entry.width or None]
        elif number < self._columns * self._rows:
            row, column = divmod(number, self._columns)
            y, x = row * (saved.tileheight + saved.spacing), column * (saved.tilewidth + saved.spacing)
            pixels = self.pictures.get(self.images[0], saved.transparentcolor)[saved.margin + y :, saved.margin + x :]
            return np.asarray(pixels[: saved.tileheight, : saved.tilewidth])
        raise BadInput(f"tile set {self.name!r} has no picture for tile {number}. Restore it, or erase it in Tiled.")

    def label(self, number: int) -> tuple[str, int]:
        """A tile's name, and the orientation that its art has already."""
        values = {one.name: one.value for one in self.entry(number).properties}
        orientation = values.get(ORIENTATION)
        return str(values.get(NAME, f"{self.name}:{number}")), orientation % 8 if isinstance(orientation, int) else 0

    def tags(self, number: int) -> set[str]:
        entry = self.entry(number)
        flags = {one.name for one in entry.properties if one.value is True or one.value == "true"}
        return {entry.type, entry.class_, *flags} - {""}
