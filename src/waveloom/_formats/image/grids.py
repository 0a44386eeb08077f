"""Noticing that a picture is a grid of tiles."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Colours = NDArray[Any]  # [y, x]

_SHORTEST_TILE, _LONGEST_TILE = 6, 128
_LEAST_SIDE = 48  # of a picture. A smaller one is a sample of pixels, however regular
_LEAST_CELLS, _MOST_CELLS = 30, 128  # in all, and each way
_MOST_SEEN = 1024  # pixels each way. This and the most cells bound the cost
_PLAINLY = 2.0


def plain_tile_size(colours: Colours) -> int | None:
    """The side of the square tiles, or of the enlarged pixels, of which a picture is plainly made."""
    if max(colours.shape) < _LEAST_SIDE:
        return None
    zoom = _zoom(colours)
    small = colours[::zoom, ::zoom]
    common, seen = math.gcd(*small.shape), small[:_MOST_SEEN, :_MOST_SEEN]
    sides = [side for side in range(2, _LONGEST_TILE + 1) if common % side == 0 and side * zoom >= _SHORTEST_TILE]
    evidence = {side: _evidence(seen, side) for side in sides}
    if evidence and max(evidence.values()) >= _PLAINLY:
        return zoom * max(evidence, key=evidence.__getitem__)
    return zoom if zoom > 1 else None


def _evidence(colours: Colours, side: int) -> float:
    """How many times more kinds of cell there are when the grid is moved by half a cell. Tiles recur only on theirs."""
    rows, columns = (min(length // side - 1, _MOST_CELLS) for length in colours.shape)
    if rows * columns < _LEAST_CELLS:
        return 0.0

    def kinds(start: int) -> int:
        cells = colours[start : start + rows * side, start : start + columns * side].reshape(rows, side, columns, side)
        return len({cell.tobytes() for cell in cells.swapaxes(1, 2).reshape(rows * columns, -1)})

    aligned = kinds(0)
    return kinds(side // 2) / aligned if aligned > 1 else 0.0


def _zoom(colours: Colours) -> int:
    """The greatest step at which all changes of colour lie."""
    changes = [
        int(at) + 1 for view in (colours, colours.T) for at in np.flatnonzero((view[1:] != view[:-1]).any(axis=1))
    ]
    return math.gcd(*colours.shape, *changes) if changes else 1
