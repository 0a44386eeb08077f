"""Short ways to write tiles down."""

import itertools
import string
import unicodedata
from collections.abc import Sequence

from .._errors import listing
from .tiles import BLANK, Tile

_FIRST_IDEOGRAPH = 0x4E00  # a run of single characters longer than the tile limit


def characters(text: str) -> list[str]:
    """As a reader counts them: an emoji with its modifiers, or a letter with its accents, is one."""
    if text.isascii():
        return list(text)
    from .graphemes import CHARACTER

    return CHARACTER.findall(text)


def composed(name: str) -> str:
    """An accented letter has two encodings, which look the same and must be one tile."""
    return unicodedata.normalize("NFC", name)


def colour_name(rgba: int) -> str:
    return f"#{rgba >> 8:06x}" if rgba & 255 == 255 else f"#{rgba:08x}"


def glyphs(tiles: Sequence[Tile]) -> list[str]:
    """One character for each tile: the names if they are that short, or else stand-ins."""
    names = [str(tile) for tile in tiles]
    # A lone accent or half a flag is one character too, but would fuse with its neighbour in a row.
    if all(characters(name * 2) == [name, name] and name not in "\r\n" for name in names):
        return names
    stand_ins = itertools.chain(string.ascii_letters + string.digits, map(chr, itertools.count(_FIRST_IDEOGRAPH)))
    return [tile.name if tile is BLANK else next(stand_ins) for tile in tiles]


def legend(tiles: Sequence[Tile], used: Sequence[int]) -> str:
    """What the stand-ins of the used tiles mean; empty if they need none."""
    short = glyphs(tiles)
    meanings = [f"{short[tile]} is {tiles[tile]}" for tile in used if short[tile] != str(tiles[tile])]
    return listing(meanings, most=len(meanings))
