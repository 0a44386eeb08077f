"""Tiled's maps and tile sets."""

from ..format import Format
from .reading import is_tiled, read, read_document
from .repainting import repaint
from .writing import spell, write

__all__ = ["FORMATS", "is_tiled", "read_document"]

_MAP, _TILESET = Format(read, write, spell, choices=("layers",), repaint=repaint), Format(read)
FORMATS = {".tmx": _MAP, ".tmj": _MAP, ".tsx": _TILESET, ".tsj": _TILESET}
