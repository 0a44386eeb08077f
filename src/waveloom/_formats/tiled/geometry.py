"""Where cells lie in the coordinates that Tiled gives to objects."""

import itertools
import math
from typing import NamedTuple

from ..._grid import Stagger
from .schema import Header

Point = tuple[float, float]
Site = tuple[int, int]  # x and y


class Lattice(NamedTuple):
    header: Header
    stagger: Stagger | None

    @property
    def cell(self) -> tuple[int, int]:
        """An isometric map measures along its own two axes, in which a cell is a square."""
        header = self.header
        return header.tileheight if header.orientation == "isometric" else header.tilewidth, header.tileheight

    def corner(self, x: int, y: int) -> Point:
        """The top left of the box around a cell."""
        across, down = self._steps
        if not self.stagger:
            return x * across, y * down
        if self.stagger.columns:
            return x * across, y * down + (down // 2 if x % 2 == self.stagger.odd else 0)
        return x * across + (across // 2 if y % 2 == self.stagger.odd else 0), y * down

    def site_at(self, point: Point) -> Site:
        """Rounding keeps a point on a cell's edge there when it is copied to another cell."""
        (across, down), (width, height) = self._steps, self.cell
        x, y = math.floor(round(point[0], 3) / across), math.floor(round(point[1], 3) / down)
        if not (stagger := self.stagger):
            return x, y

        def distance(site: Site) -> float:
            left, top = self.corner(*site)
            dx, dy = point[0] - left - width / 2, point[1] - top - height / 2
            return round(math.hypot(dx, dy) if stagger.hexagonal else abs(dx) * height + abs(dy) * width, 3)

        nearby = itertools.product((x, x - 1), (y, y - 1))
        return min(nearby, key=lambda site: (distance(site), self.corner(*site)))

    def on_screen(self, point: Point, rows: int) -> Point:
        """In a map of so many rows."""
        header, (x, y) = self.header, point
        if header.orientation == "isometric":
            return ((x - y) / header.tileheight + rows) * header.tilewidth / 2, (x + y) / 2
        if header.orientation == "oblique":
            return x + y / header.tileheight * header.skewx, y + x / header.tilewidth * header.skewy
        return point

    @property
    def _steps(self) -> tuple[int, int]:
        """From one column to the next, and from one row."""
        width, height = self.cell
        if not self.stagger:
            return width, height
        side = self.header.hexsidelength if self.stagger.hexagonal else 0
        if self.stagger.columns:
            return max(1, (width - side) // 2 + side), max(1, height // 2 * 2)
        return max(1, width // 2 * 2), max(1, (height - side) // 2 + side)


def rotated(point: Point, degrees: float) -> Point:
    """Clockwise on the screen, about the origin."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos
