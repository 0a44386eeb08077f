"""From a coarse map to the zone of each site of a finer one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._constraints.zones import Zone, Zoning
from .._errors import within
from .._grid import Box
from .._model.rules import Indices
from .._model.tiles import Tile, TileGrid
from .._model.vocabulary import Vocabulary
from .dice import UNIT, Numbers, between, derived, noise

_OCTAVES = ((1, 4), (3, 2), (7, 1))  # waves to a coarse cell, and their share of the warp


class Hierarchy(NamedTuple):
    zones: tuple[Zone, ...]
    zone_of_tile: Indices  # of the coarse map
    zoom: int
    blend: int
    warp: float

    def coarse_box(self, box: Box) -> Box:
        """What `zoning` reads of the coarse map, which is 2D."""
        (y, x), (height, width) = _plan_of(box).grown([self.blend] * 2)
        top, left = y // self.zoom, x // self.zoom
        shape = (y + height - 1) // self.zoom - top + 1, (x + width - 1) // self.zoom - left + 1
        return Box((top, left), shape).grown([2, 2])  # the warp and the rounding each reach one cell

    def zoning(self, box: Box, coarse: TileGrid, seed: int, wraps: bool = False) -> Zoning:
        from scipy.ndimage import maximum_filter, minimum_filter

        plan = _plan_of(box)
        outer = plan if wraps else plan.grown([self.blend] * 2)
        ys, xs = (np.arange(first, first + length) for first, length in zip(outer.corner, outer.shape, strict=True))
        numbers = self._numbers(ys, xs, self.coarse_box(box), self.zone_of_tile[coarse], seed)
        highest, lowest = (
            sweep(numbers, 2 * self.blend + 1, mode="wrap") for sweep in (maximum_filter, minimum_filter)
        )
        numbers, strict = (
            np.broadcast_to(part[plan.part_in(outer)], box.shape) for part in (numbers, highest == lowest)
        )
        return Zoning(self.zones, numbers, strict)

    def _numbers(self, ys: Numbers, xs: Numbers, box: Box, zones: Indices, seed: int) -> Indices:
        """Each site is pushed aside by noise. The four coarse cells around it then vote, which rounds the corners."""
        y, x = ys[:, None] - box.corner[0] * self.zoom, xs - box.corner[1] * self.zoom
        if not self.warp:
            return zones[y // self.zoom, x // self.zoom]
        (row, down), (column, across) = (
            between(
                (2 * line + 1 - self.zoom) * UNIT + self._push(ys, xs, derived(seed, "warp", axis)),
                2 * self.zoom * UNIT,
            )
            for axis, line in enumerate((y, x))
        )
        voters = np.stack([zones[row + below, column + right] for below in (0, 1) for right in (0, 1)])
        shares = np.stack([high * wide for high in (UNIT - down, down) for wide in (UNIT - across, across)])
        votes = np.stack([(shares * (voters == voter)).sum(axis=0) for voter in voters])
        return np.asarray(np.take_along_axis(voters, votes.argmax(axis=0)[None], axis=0)[0])

    def _push(self, ys: Numbers, xs: Numbers, seed: int) -> Numbers:
        """In halves of a site, times UNIT."""
        waves = sum(share * noise(seed + count, ys, xs, max(2, self.zoom // count)) for count, share in _OCTAVES)
        return np.asarray(
            waves * round(2 * self.zoom * self.warp * UNIT) // (UNIT * sum(share for _, share in _OCTAVES))
        )


def _plan_of(box: Box) -> Box:
    return Box(box.corner[-2:], box.shape[-2:])


def zones_of_tiles(zones: Sequence[Zone], tiles: Sequence[Tile]) -> Indices:
    """The first zone that names each tile of the coarse map."""
    numbers, words = np.full(len(tiles), len(zones)), Vocabulary(tiles, {})
    for number, zone in reversed(list(enumerate(zones))):
        with within(f"zones.{number + 1}.where"):
            numbers[words.tiles(zone.where)[:-1]] = number
    return numbers


def extended(grid: TileGrid, box: Box) -> TileGrid:
    """A part of a finite map, whose edge tiles go on for ever."""
    lines = zip(box.corner, box.shape, grid.shape, strict=True)
    part: TileGrid = grid[
        np.ix_(*(np.arange(first, first + length).clip(0, last - 1) for first, length, last in lines))
    ]
    return part
