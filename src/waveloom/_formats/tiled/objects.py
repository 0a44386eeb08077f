"""Tiled's objects, each of which belongs to one cell."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..._grid import Orientation
from .geometry import Lattice, Point, Site, rotated
from .layout import Layout, Nest, Piece
from .schema import ObjectEntry, Vertex

_HAIR = 1 / 64  # of a pixel


@dataclass(frozen=True, eq=False)
class MapObject:
    saved: ObjectEntry  # what the map itself says
    whole: ObjectEntry  # that, over its template
    piece: Piece | None  # of a tile object
    nest: Nest  # its layer
    layout: Layout  # its map
    site: Site  # its cell there
    offset: Point  # of its x and y, from that cell's corner
    by_id: Mapping[int, "MapObject"] = field(repr=False)  # all of that map's objects

    @property
    def class_name(self) -> str:
        """A tile object inherits its tile's."""
        own = self.whole.type or self.whole.class_
        if own or not self.piece:
            return own
        tile = self.piece.sheet.entry(self.piece.number)
        return tile.type or tile.class_

    @property
    def title(self) -> str:
        """For messages."""
        name = self.whole.name or self.class_name
        return repr(name) if name else f"object {self.saved.id}"

    @property
    def tags(self) -> set[str]:
        inherited = self.piece.sheet.tags(self.piece.number) if self.piece else set()
        return {self.whole.name, self.class_name, *inherited} - {""}

    @functools.cached_property
    def label(self) -> str:
        """Its part of a tile's name. Objects that differ only in their offsets or properties share one."""
        whole = self.whole
        words = ":".join(filter(None, [whole.name, self.class_name]))
        if whole.point:
            return words or "point"
        tile = self.piece and (self.piece.sheet.label(self.piece.number), self.piece.flags)
        corners = [part for vertex in whole.polygon or whole.polyline or () for part in (vertex.x, vertex.y)]
        numbers = [round(100 * number) for number in (whole.width, whole.height, whole.rotation, *corners)]
        return f"{words}#{hashlib.blake2b(repr((whole.shape, tile, numbers)).encode(), digest_size=3).hexdigest()}"

    def turned(self, way: Orientation) -> "MapObject":
        """With its cell, on an orthogonal map. Tile objects and text move, but stay upright."""
        lattice, whole = Lattice(self.layout.header, None), self.whole
        changes: dict[str, Any] = {}
        if whole.shape not in ("tile", "text", "point"):
            changes = {"rotation": -whole.rotation if way.mirrored else whole.rotation}
            if way.turns % 2:
                changes |= {"width": whole.height, "height": whole.width}
            if vertices := whole.polygon or whole.polyline:
                points = (_turned((vertex.x, vertex.y), way) for vertex in vertices)
                changes[whole.shape] = [Vertex.model_construct(x=x, y=y) for x, y in points]
        after = whole.model_copy(update=changes)
        (width, height), (dx, dy) = lattice.cell, anchor(whole, self.piece, lattice)
        x, y = _turned((self.offset[0] + dx - width / 2, self.offset[1] + dy - height / 2), way)
        x, y = x + width / 2, y + height / 2
        # The far edges belong to the next cells. A point that was on the grid stays on it.
        x, y = (x % width, y % height) if whole.point else (min(x, width - _HAIR), min(y, height - _HAIR))
        dx, dy = anchor(after, self.piece, lattice)
        return replace(self, saved=self.saved.model_copy(update=changes), whole=after, offset=(x - dx, y - dy))


Group = tuple[MapObject, ...]  # all that one cell has


@dataclass(frozen=True)
class Furnishings:
    """All that a map has besides its tiles."""

    layout: Layout
    objects: Sequence[MapObject]
    shape: tuple[int, ...]
    origin: Point  # of its first cell, on the screen
    next_id: int


def labels_of(group: Group) -> str:
    return "".join(sorted(f"@{one.label}" for one in group))


def anchor(whole: ObjectEntry, piece: Piece | None, lattice: Lattice) -> Point:
    """The point that decides an object's cell, from its x and y: a shape's middle, or a tile object's foot."""
    if whole.shape in ("point", "polygon", "polyline"):
        return 0, 0
    if not piece:
        return rotated((whole.width / 2, whole.height / 2), whole.rotation)
    header = lattice.header
    (across, down), (width, height) = alignment(piece, header.orientation), size_of(whole, piece)
    foot = (0.5 - across) * width, (1 - down) * height - min(height, header.tileheight) / 2
    x, y = rotated(foot, whole.rotation)
    if header.orientation == "isometric":
        x *= header.tileheight / header.tilewidth
        return y + x, y - x
    return x, y


def size_of(whole: ObjectEntry, piece: Piece) -> Point:
    """Of a tile object, which by default is as large as its tile."""
    if whole.width and whole.height:
        return whole.width, whole.height
    height, width, _ = piece.sheet.art(piece.number).shape
    return whole.width or width, whole.height or height


def alignment(piece: Piece, orientation: str) -> Point:
    """Where a tile object's x and y lie in its picture, as shares of its width and height."""
    word = piece.sheet.saved.objectalignment
    if word == "unspecified":
        word = "bottom" if orientation == "isometric" else "bottomleft"
    across = 0 if word.endswith("left") else 1 if word.endswith("right") else 0.5
    return across, 0 if word.startswith("top") else 1 if word.startswith("bottom") else 0.5


def _turned(point: Point, way: Orientation) -> Point:
    x, y = point
    for _ in range(way.turns):
        x, y = y, -x
    return -x if way.mirrored else x, y
