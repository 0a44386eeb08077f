"""Tiled's tile sets: their pictures, and what they say of each tile."""

import hashlib
import os
from pathlib import Path

import numpy as np

from ..._errors import BadInput
from ..._model.tiles import Pixels
from ..._validation import validated
from ..documents import Json
from ..files import admitted
from ..format import warn
from ..image import SUFFIXES, Pictures
from .project import Project
from .schema import TileEntry, TileSetFile
from .syntax import AGAIN

# The properties by which the tiles of our own atlas are known again.
NAME, ORIENTATION = "waveloom-name", "waveloom-orientation"


def beside(file: Path, source: str) -> Path:
    """As in Tiled, links in `source` are not followed: that would look at the disk before the guards do."""
    return Path(os.path.normpath(file.parent.resolve() / source.replace("\\", "/")))


def _can_draw(image: Path) -> bool:
    """Tiled also draws SVG, Aseprite and more."""
    return image.suffix.lower() in ("", *SUFFIXES)


class Sheet:
    """A tile set, which `file` either is or embeds."""

    def __init__(self, node: Json, file: Path, pictures: Pictures, project: Project, *, embedded: bool) -> None:
        self.node, self.file, self.embedded = node, file.absolute(), embedded
        self.pictures, self._project = pictures, project
        self.saved = saved = validated(TileSetFile, node)
        self.name = saved.name or "tiles"
        self.entries = {entry.id: entry for entry in saved.tiles}
        sources = [saved.image, *(entry.image for entry in saved.tiles)]
        self.images = tuple(beside(self.file, source) for source in sources if source)
        self._columns, self._count = self._measured()
        self.span = max(self._count, max(self.entries, default=0) + 1)
        self._stand_ins: dict[int, Pixels] = {}

    def _measured(self) -> tuple[int, int]:
        """How many columns and tiles its image has. A missing image is no fault until one of its tiles is used."""
        saved = self.saved
        if not saved.image:
            return 0, 0
        if not saved.tilewidth * saved.tileheight:
            raise BadInput(f"its tiles are {saved.tilewidth}x{saved.tileheight} pixels. {AGAIN}")
        height, width, listed = saved.imageheight, saved.imagewidth, saved.tilecount
        if admitted(self.images[0]).is_file() and _can_draw(self.images[0]):
            (height, width, _), listed = self.pictures.get(self.images[0], saved.transparentcolor).shape, 0
        columns = max(0, width - saved.margin + saved.spacing) // (saved.tilewidth + saved.spacing)
        rows = max(0, height - saved.margin + saved.spacing) // (saved.tileheight + saved.spacing)
        return columns, columns * rows or listed

    def entry(self, number: int) -> TileEntry:
        return self.entries.get(number) or TileEntry(id=number)

    def art(self, number: int) -> Pixels:
        """An animated tile shows its first frame."""
        number = next((frame.tileid for frame in self.entry(number).animation), number)
        saved, entry = self.saved, self.entry(number)
        if entry.image:
            file = beside(self.file, entry.image)
            if not _can_draw(file):
                height = entry.height or entry.imageheight or saved.tileheight
                return self._stand_in(file, number, height, entry.width or entry.imagewidth or saved.tilewidth)
            pixels = self.pictures.get(file, entry.transparentcolor)[entry.y :, entry.x :]
            if pixels.size:
                return pixels[: entry.height or None, : entry.width or None]
        elif saved.image and _can_draw(self.images[0]):
            pixels = self.pictures.get(self.images[0], saved.transparentcolor)[saved.margin :, saved.margin :]
            if number < self._count:
                row, column = divmod(number, self._columns)
                y, x = row * (saved.tileheight + saved.spacing), column * (saved.tilewidth + saved.spacing)
                return np.asarray(pixels[y : y + saved.tileheight, x : x + saved.tilewidth])
        elif number < self._count:
            return self._stand_in(self.images[0], number, saved.tileheight, saved.tilewidth)
        elif entry.image == "" or (saved.image == "" and "element" in self.node):
            raise BadInput(f"tile set {self.name!r} has an image that is not a file. Give it an image file in Tiled.")
        raise BadInput(f"tile set {self.name!r} has no picture for tile {number}. Restore it, or erase it in Tiled.")

    def _stand_in(self, file: Path, number: int, height: int, width: int) -> Pixels:
        """A colour with a lopsided mark, since flips that look alike are taken for one tile."""
        if not self._stand_ins:
            message = "%s: only Tiled can draw %s files, so its tiles are plain colours in pictures and scenes."
            warn(message, file.name, file.suffix)
        if number not in self._stand_ins:
            admitted(file)  # so that it goes wherever the tile set goes
            height, width = max(height, 1), max(width, 1)
            self.pictures.count(height, width)
            colour = hashlib.blake2b(f"{self.name}:{number}".encode(), digest_size=3).digest()
            art = self._stand_ins[number] = np.full((height, width, 4), (*colour, 255), np.uint8)
            art[: 1 + height // 8, : 2 + width // 4, :3] ^= 128
        return self._stand_ins[number]

    def label(self, number: int) -> tuple[str, int]:
        """A tile's name, and the orientation that its art has already."""
        values = {one.name: one.value for one in self.entry(number).properties}
        orientation = values.get(ORIENTATION)
        return str(values.get(NAME, f"{self.name}:{number}")), orientation % 8 if isinstance(orientation, int) else 0

    def tags(self, number: int) -> set[str]:
        entry = self.entry(number)
        values = self._project.defaults(entry.type or entry.class_) | {one.name: one.value for one in entry.properties}
        if entry.objectgroup and entry.objectgroup.objects:
            values.setdefault("collides", True)
        flags = {name for name, value in values.items() if value is True or value == "true"}
        return {entry.type, entry.class_, *flags} - {""}
