"""Which tiles are terrain, and which are parts of objects that stand on it."""

from collections.abc import Sequence

import numpy as np

from .._grid import Grid, Stagger
from .rules import Flags
from .tiles import TileGrid


def cut_by_edges(samples: Sequence[tuple[TileGrid, Stagger | None]], tiles: int) -> Flags:
    """[directions, tiles] those that may be part of an object which an edge on that side would cut.

    Terrain is the commonest tile, and any other that repeats in every direction and runs off the sample's edge. An
    object ends at a tile that has terrain beside it, and never itself.
    """
    here = np.concatenate([grid.ravel() for grid, _ in samples])
    beside = np.concatenate(
        [
            np.append(grid, tiles)[Grid(grid.shape, (False,) * grid.ndim, stagger).neighbours()]
            for grid, stagger in samples
        ]
    ).T

    def found(where: Flags) -> Flags:
        return np.bincount(here[where], minlength=tiles) > 0

    at_edge, repeats = (np.array([found(side == other) for side in beside]) for other in (tiles, here))
    terrain = np.asarray(at_edge.any(axis=0) & repeats.all(axis=0))
    terrain[np.bincount(here).argmax()] = True
    ends = np.array([found(np.append(terrain, False)[side]) for side in beside]) & ~repeats
    return np.asarray(~(terrain | ends | at_edge))
