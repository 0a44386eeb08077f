"""The twelve turns and mirrors of a hexagon, and the pixels that it covers."""

import functools
from collections.abc import Iterable
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from .orientation import Item, Orientation
from .topology import Stagger

POINTY_TOPS = Stagger(columns=False, odd=True, hexagonal=True)
FLAT_TOPS = Stagger(columns=True, odd=True, hexagonal=True)

# Anticlockwise. A hexagon has six of them.
_COMPASS = ("right", "top right", "top", "top left", "left", "bottom left", "bottom", "bottom right")
_MIRRORED = dict(zip(_COMPASS, (*_COMPASS[4::-1], *_COMPASS[:4:-1]), strict=True))
# A socket reads from left to right, or else from top to bottom. On these sides that is clockwise round the tile.
_READ_CLOCKWISE = _COMPASS[:4]


class HexOrientation(Orientation):
    """Its turns are of 60 degrees."""

    stagger: ClassVar[Stagger]

    @classmethod
    def numbered(cls, number: int) -> Self:
        return cls(number % 6, number >= 6)

    @property
    def number(self) -> int:
        return self.turns + 6 if self.mirrored else self.turns

    def then(self, second: Orientation) -> Self:
        turns = self.turns - second.turns if self.mirrored else self.turns + second.turns
        return type(self)(turns % 6, self.mirrored != second.mirrored)

    def of_direction(self, direction: int) -> int:
        sides = self.stagger.side_names
        ring = sorted(sides, key=_COMPASS.index)
        turned = ring[(ring.index(sides[direction]) + self.turns) % 6]
        return sides.index(_MIRRORED[turned] if self.mirrored else turned)

    def of_socket(self, socket: NDArray[Item], direction: int) -> NDArray[Item]:
        sides = self.stagger.side_names
        runs_clockwise = (sides[direction] in _READ_CLOCKWISE) != self.mirrored
        reads_clockwise = sides[self.of_direction(direction)] in _READ_CLOCKWISE
        return socket if runs_clockwise == reads_clockwise else socket[::-1]

    def of_art(self, art: NDArray[Item]) -> NDArray[Item]:
        """The hexagon fills the picture, and keeps its outline even if it is squashed."""
        inside, turned = outline(art.shape[0], art.shape[1], self.stagger.columns), np.zeros_like(art)
        turned[inside] = art[_origins(self.turns, self.mirrored, art.shape[0], art.shape[1], self.stagger.columns)]
        return turned

    def fits(self, height: int, width: int) -> bool:
        return True


class _Pointy(HexOrientation):
    stagger = POINTY_TOPS


class _Flat(HexOrientation):
    stagger = FLAT_TOPS


HEX_ORIENTATIONS: dict[Stagger, tuple[Orientation, ...]] = {
    kind.stagger: tuple(kind(turns, mirrored) for turns in range(6) for mirrored in (False, True))
    for kind in (_Pointy, _Flat)
}


def has_turned_hexagons(stagger: Stagger | None, orientations: Iterable[int]) -> bool:
    """Whether a reader that knows only quarter turns would mistake these numbers."""
    return stagger is not None and stagger.hexagonal and any(orientations)


def tip_length(thickness: int) -> int:
    """How far a hexagon reaches into the next line, given its size from point to point."""
    return thickness // 4


@functools.lru_cache(maxsize=2)
def outline(height: int, width: int, flat: bool) -> NDArray[np.bool_]:
    """The pixels of a hexagon of an even size. Laid in a grid, these cover each pixel exactly once."""
    if flat:
        return outline(width, height, False).T
    y, x = np.ogrid[1 - height : height : 2, 1 - width : width : 2]  # from the centre, in half pixels
    margin = (height - abs(y)) * width - 2 * tip_length(height) * abs(x)
    return np.asarray(np.where(y < 0, margin > 0, margin >= 0))


@functools.lru_cache(maxsize=12)
def _origins(turns: int, mirrored: bool, height: int, width: int, flat: bool) -> tuple[NDArray[np.intp], ...]:
    """For each pixel of the outline, the row and column of the one that turns into it."""
    inside = outline(height, width, flat)
    rows, columns = np.nonzero(inside)
    # In units that make the picture square, a turn's factors are exact, so every machine picks the same pixels.
    x, y = (2.0 * columns + 1 - width) * height, (2.0 * rows + 1 - height) * width
    x = -x if mirrored else x
    for _ in range(turns):
        x, y = (x / 2 - y * 3 / 4, y / 2 + x) if flat else (x / 2 - y, y / 2 + x * 3 / 4)
    columns = ((x + width * height) // (2 * height)).astype(np.intp).clip(0, width - 1)
    rows = ((y + width * height) // (2 * width)).astype(np.intp).clip(0, height - 1)
    while (outside := ~inside[rows, columns]).any():  # rounding would leave holes along the sides
        rows[outside] += np.sign(height // 2 - rows[outside])
        columns[outside] += np.sign(width // 2 - columns[outside])
    return rows, columns
