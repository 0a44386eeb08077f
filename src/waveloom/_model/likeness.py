"""How much a map is like the samples that it was learnt from."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from .._grid import Grid, Stagger
from .limits import MAX_TILES
from .rules import Indices, Rules
from .side_view import is_seen_from_the_side
from .tiles import TileGrid
from .windows import keys, windows

Fault = Literal["empty", "copies", "seam", "heights", "noise"]

_SMALL, _LARGE = 3, 8  # windows that tell noise, and copies
_MEASURED = 128  # cells along each side of a map or a sample, which bounds the cost
# Set on mxgmn's samples: n = 2 is mostly below the first, and n = 5 is mostly above the second.
_FAMILIAR, _COPIED = 0.7, 0.5


class Likeness(NamedTuple):
    things: float  # the share of cells that lack the samples' commonest tile, over that share in the samples
    clumping: float  # how much more often than by chance a tile lies beside itself, over the same in the samples
    seams: int  # kinds of pair that touch in no sample, except across its edges
    toppled: bool  # whether the sample has a ground and a sky, and the map has not
    familiar: float | None  # the share of 3x3 windows that a sample has. Both are None unless the grid is square 2D
    copied: float | None  # and of 8x8 windows
    recurring: float  # the share of the samples' own 3x3 windows that they have more than once

    @property
    def faults(self) -> list[Fault]:
        """If a sample seldom repeats its own windows, a good map has few of them too."""
        strange = self.familiar is not None and self.familiar < min(_FAMILIAR, self.recurring) and self.recurring > 0.6
        found: dict[Fault, bool] = {
            "empty": self.things < 1 / 3,
            "copies": self.copied is not None and self.copied > _COPIED,
            "seam": self.seams > 0,
            "heights": self.toppled,
            "noise": strange or (self.clumping < 0.6 and self.things >= 1 / 3),
        }
        return [fault for fault, present in found.items() if present]


def likeness(rules: Rules, grid: TileGrid) -> Likeness:
    ours, samples = _cropped(grid), [_cropped(sample) for sample, _ in rules.samples]
    counts = np.bincount(np.concatenate([sample.ravel() for sample, _ in rules.samples]))
    pairs, their_pairs = _pairs([(ours, rules.stagger)]), _pairs(rules.samples)
    loose = rules.heights is None and rules.ground is None and not rules.stagger
    familiar = copied = None
    if grid.ndim == 2 and not rules.stagger and min(grid.shape) >= _LARGE:
        familiar, copied = (_found(ours, samples, side) for side in (_SMALL, _LARGE))
    return Likeness(
        things=float((grid != counts.argmax()).mean() / (1 - counts.max() / counts.sum())) if len(counts) > 1 else 1,
        clumping=_clumping(pairs) / _clumping(their_pairs) if _clumping(their_pairs) > 0.3 else 1,
        seams=len(_kinds(pairs) - _kinds(their_pairs)),
        toppled=loose and is_seen_from_the_side(samples[:1]) and not is_seen_from_the_side([grid]),
        familiar=familiar,
        copied=copied,
        recurring=_recurring(samples),
    )


def has_seam(samples: Sequence[tuple[TileGrid, Stagger | None]]) -> bool:
    """Whether wrapping would make tiles touch that touch nowhere else."""
    return bool(_kinds(_pairs(samples, wraps=True)) - _kinds(_pairs(samples)))


def _kinds(numbers: Indices) -> set[int]:
    """NumPy's own set operations import `numpy.ma`, which costs more than a small map."""
    return set(numbers.tolist())


def _cropped(grid: TileGrid) -> TileGrid:
    return grid[(slice(_MEASURED),) * grid.ndim]


def _pairs(grids: Sequence[tuple[TileGrid, Stagger | None]], wraps: bool = False) -> Indices:
    """Each two cells that touch, as a number whose digits are the axis and the two tiles."""

    def each() -> Iterator[Indices]:
        for grid, stagger in grids:
            tiles = grid.ravel().astype(np.intp)
            for axis, ahead in enumerate(Grid(grid.shape, (wraps,) * grid.ndim, stagger).neighbours().T[1::2]):
                inside = ahead < grid.size
                yield (axis * MAX_TILES + tiles[inside]) * MAX_TILES + tiles[ahead[inside]]

    return np.concatenate(list(each()))


def _clumping(pairs: Indices) -> float:
    """0 for tiles that fall at random, and 1 for a map of one tile."""
    firsts, seconds = pairs // MAX_TILES % MAX_TILES, pairs % MAX_TILES
    alike, chance = int((firsts == seconds).sum()), int((np.bincount(firsts) ** 2).sum())
    return (alike * len(pairs) - chance) / (len(pairs) ** 2 - chance) if chance < len(pairs) ** 2 else 1


def _busy_windows(grid: TileGrid, side: int, wraps: bool) -> TileGrid:
    """Small ones of more than one tile, or large ones of which no tile takes nearly all. Such a tile is the median."""
    view = windows(grid, side, (wraps,) * grid.ndim).reshape(-1, *(side,) * grid.ndim)
    flat = np.sort(view.reshape(len(view), -1))
    busy: TileGrid = view[(flat == flat[:, flat.shape[1] // 2, None]).mean(axis=1) < (1 if side == _SMALL else 0.8)]
    return busy


def _found(grid: TileGrid, samples: Sequence[TileGrid], side: int) -> float:
    ours = _busy_windows(grid, side, False)
    if not len(ours):
        return float(side == _SMALL)
    numbers = keys(ours, *(_busy_windows(sample, side, True) for sample in samples), dimensions=2, tiles=MAX_TILES)
    theirs = _kinds(numbers[len(ours) :])
    return sum(number in theirs for number in numbers[: len(ours)].tolist()) / len(ours)


def _recurring(samples: Sequence[TileGrid]) -> float:
    busy = [_busy_windows(sample, _SMALL, True) for sample in samples]
    counts = np.unique(keys(*busy, dimensions=samples[0].ndim, tiles=MAX_TILES), return_counts=True)[1]
    return float(counts[counts > 1].sum() / max(1, counts.sum()))
