"""The objects of a finished map: those that the drawn map had, and copies of those that were learnt."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._model.tiles import TileMap
from .geometry import Lattice, Site
from .objects import Furnishings, Group, MapObject


class Placed(NamedTuple):
    source: MapObject
    id: int
    site: Site
    x: float
    y: float
    kept: bool  # from the drawn map


def drawn_furnishings(tilemap: TileMap) -> Furnishings | None:
    source = tilemap.original.source if tilemap.original else None
    return source if isinstance(source, Furnishings) else None


def place(tilemap: TileMap, lattice: Lattice, groups: Sequence[Sequence[Group]]) -> list[Placed]:
    """`groups` has, for each tile, the objects of each of the sample's cells that hold it. The seed picks one."""
    drawn, placed = drawn_furnishings(tilemap), list[Placed]()
    ids = itertools.count(drawn.next_id if drawn else 1)
    furnished = np.array([bool(choices) for choices in groups])[tilemap.grid]

    def put(one: MapObject, site: Site, kept: bool) -> None:
        left, top = lattice.corner(*site)
        number = one.saved.id if kept and one.saved.id else next(ids)
        placed.append(Placed(one, number, site, left + one.offset[0], top + one.offset[1], kept))

    if drawn and (original := tilemap.original):
        furnished &= original.changed
        for one in drawn.objects:
            x, y = one.site[0] + original.offset[0], one.site[1] + original.offset[1]
            if not (is_within(one.site, drawn.shape) and original.changed[y, x]):
                put(one, (x, y), kept=True)
    sites = np.argwhere(furnished).tolist()
    for (y, x), draw in zip(sites, np.random.PCG64(tilemap.seed % 2**64).random_raw(len(sites)).tolist(), strict=True):
        choices = groups[tilemap.grid[y, x]]
        for one in choices[draw % len(choices)]:
            put(one, (x, y), kept=False)
    return placed


def is_within(site: Site, shape: tuple[int, ...]) -> bool:
    return 0 <= site[0] < shape[1] and 0 <= site[1] < shape[0]
