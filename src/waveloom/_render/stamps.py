"""What each tile looks like."""

import colorsys
from collections.abc import Sequence

import numpy as np
from PIL import Image

from .._errors import BadInput
from .._model.limits import MAX_PIXELS
from .._model.tiles import BLANK, Pixels, Tile

_PLAIN_SIDE = 8  # pixels, when no tile has art
_GOLDEN_TURN = 0.381966  # of the hue circle: each new colour falls in the widest gap
_USUAL = {" ": (24, 24, 32), "#": (62, 60, 78), ".": (214, 204, 180), "~": (70, 130, 200), "-": (170, 210, 240)}


def stamps(tiles: Sequence[Tile]) -> Pixels:
    """[tiles, y, x, RGBA], all as large as the largest art."""
    sizes = [tile.art.shape[:2] for tile in tiles if tile.art is not None] or [(_PLAIN_SIDE, _PLAIN_SIDE)]
    height, width = np.max(sizes, axis=0).tolist()
    if len(tiles) * height * width > MAX_PIXELS:
        raise BadInput(f"{len(tiles):,} tiles of {width}x{height} pixels are too many to draw. Use smaller art.")
    result = np.empty((len(tiles), height, width, 4), np.uint8)
    for number, tile in enumerate(tiles):
        if tile is BLANK:
            result[number] = 0
        elif tile.art is None:
            result[number] = (*_stand_in_colour(tile, number), 255)
        elif tile.art.shape[:2] == (height, width):
            result[number] = tile.art
        else:
            result[number] = Image.fromarray(tile.art).resize((width, height), Image.Resampling.NEAREST)
    result[result[..., 3] == 0] = 0  # as pictures are read, so that `check` knows them again
    return result


def _stand_in_colour(tile: Tile, number: int) -> tuple[int, ...]:
    shares = colorsys.hsv_to_rgb(0.3 + number * _GOLDEN_TURN, 0.55, (0.9, 0.7, 0.5)[number // 5 % 3])
    return _USUAL.get(str(tile), tuple(round(255 * share) for share in shares))
