"""The rule that a map's edge cuts no object."""

from collections.abc import Iterator

import numpy as np

from .._model.check import Violation, positions
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .board import Board


def cuts(board: Board, pinned: Flags) -> Iterator[tuple[Flags, Flags]]:
    """For each side, the sites on that edge and the tiles that it would cut. What is drawn or pinned may be cut."""
    if board.rules.cut is not None:
        for direction, tiles in enumerate(board.rules.cut):
            spare = len(board.rules.tiles) + 1 - len(tiles)
            yield board.edge(direction) & board.free & ~pinned, np.pad(tiles, (0, spare))


def cut_objects(board: Board, pinned: Flags, grid: TileGrid) -> Iterator[Violation]:
    for side, (edge, tiles) in zip(board.rules.sides, cuts(board, pinned), strict=False):
        for position in positions(edge & tiles[grid]):
            tile = board.rules.tiles[grid[position[::-1]]]
            yield Violation(position, f"{str(tile)!r} is part of something that the {side} edge cuts")
