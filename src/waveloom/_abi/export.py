"""A `.wlr` file: the sections of an `Export`, and then the CRC-32 of all before it, in 8 bytes.

Every version ends so, and so a damaged file is never taken for a newer one. Games ship these files: a change here or
in `recipe` needs a new version, and the kernel must still open the old ones, which `tests/saved` holds.
"""

import zlib
from typing import Any

from .sections import pack_sections
from .structs import I32, U8, U16, U32, Array, Struct

MAGIC = int.from_bytes(b"WAVE.WLR", "little")
VERSION = 1
CHECKSUM_BYTES = 8


class About(Struct):
    width: int  # of the usual map
    height: int
    depth: int
    orientations: int
    tile_width: int
    tile_height: int
    atlas_columns: int


class SavedTile(Struct):
    name: U32
    orientation: U32
    first_tag: U32
    tags: U32


class Word(Struct):
    """A name, a name with an orientation, or a tag."""

    text: U32
    first_meaning: U32
    meanings: U32


class Export(Struct):
    """A name, a tag, a word's text and a title are each an offset in `text`."""

    about: Array[About]  # just one
    recipe: Array[U8]  # compiled
    tiles: Array[SavedTile]
    tags: Array[U32]
    words: Array[Word]
    meanings: Array[U16]  # tiles
    titles: Array[U32]  # [constraints]
    text: Array[U8]  # UTF-8, with a zero after each string. The first is empty
    drawn: Array[I32]  # [sites] as in a job. If there is any, the usual size is the only one
    mask: Array[U8]  # [sites] if there is a drawing
    atlas: Array[U8]  # a PNG


def sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(CHECKSUM_BYTES, "little")


def pack(**sections: Any) -> bytes:
    """Takes the fields of `Export`."""
    return sealed(pack_sections(Export, MAGIC, VERSION, sections))
