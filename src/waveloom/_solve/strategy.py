"""The attempts that a search makes, in order, and how much work it may spend on them."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from .._kernel.agenda import ENTROPY, FEWEST, SCANLINE

FOREVER = 1 << 62
_BACKTRACKS = 16  # in a row, before a repair
_PATIENCE = 16
_BACKGROUND = 32
_PATCHED = 60  # times that each cell is in a patch, with the usual effort
_ORDERS = {"auto": ENTROPY, "entropy": ENTROPY, "fewest": FEWEST, "scanline": SCANLINE}


class Strategy(NamedTuple):
    order: str = "auto"
    recovery: str = "auto"
    noise: float = 0.001
    rarity: float = 0.0
    budget: float = 1.0
    resemble: float = 0.0

    def first_pass(self) -> "Strategy":
        """The same search, with next to no effort spent on patches after it."""
        return self._replace(resemble=min(self.resemble, 1e-9))


class Attempt(NamedTuple):
    order: int
    conflicts: int = FOREVER
    backtracks: int = FOREVER  # in a row
    patience: int = 0  # for repairs
    background: int = 0  # the longest side of a small wrapping map to repeat and rewrite

    @property
    def exhaustive(self) -> bool:
        return self.backtracks == FOREVER


def attempts(strategy: Strategy, repeatable: bool) -> Iterator[Attempt]:
    """Round a wrapping map, a seam can hold a fault that no local repair removes. A repeated small map has none."""
    order = _ORDERS[strategy.order]
    if strategy.recovery == "backtrack":
        yield Attempt(order)
    elif strategy.recovery == "restart":
        yield from itertools.repeat(Attempt(order, conflicts=0, backtracks=0))
    else:
        for effort in (1 << min(lap, 20) for lap in itertools.count()):
            repairing = Attempt(order, backtracks=_BACKTRACKS, patience=_PATIENCE * effort)
            yield repairing
            if repeatable:
                yield repairing._replace(background=min(_BACKGROUND * effort, 4 * _BACKGROUND))
            if strategy.order == "auto":
                yield repairing._replace(order=SCANLINE)
            yield Attempt(order, conflicts=1000 * effort**2)


def work_allowed(strategy: Strategy, cells: int, patterns: int) -> int:
    """A pass without conflicts costs up to about `patterns` for each cell. Small maps get a floor."""
    return min(FOREVER, int(strategy.budget * ((1 << 28) + 64 * cells * (patterns + 32))))


def cells_to_patch(strategy: Strategy, cells: int) -> int:
    """In all patches together. Small maps get a floor."""
    return int(strategy.resemble * _PATCHED * (cells + 256))


def first_reach(patterns: int) -> int:
    """Halves the work of propagating, and seldom costs a conflict. The kernel extends it if it does."""
    return max(4, min(32, patterns // 4), patterns // 12)
