"""A part of a world that could not be made."""

from .._grid import Position
from .._solve.explain import Explanation
from .._solve.search import Search
from .._solve.snapshot import Snapshot, snapshot


class Stuck(Exception):
    """Holds only plain values, since it may come from another machine."""

    def __init__(self, why: Explanation, scene: Snapshot, spot: Position | None, proved: bool) -> None:
        super().__init__(why, scene, spot, proved)
        self.why, self.scene, self.spot, self.proved = why, scene, spot, proved

    @classmethod
    def of(cls, search: Search, why: Explanation, *, proved: bool = False) -> "Stuck":
        corner = search.problem.sites.position(0)
        spot = why.position and tuple(at - first for at, first in zip(why.position, corner, strict=True))
        return cls(why, snapshot(search), spot, proved)
