"""The two ways in which a search can end without a map."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self

from PIL import Image

from .._errors import WaveloomError, within
from .._formats import for_suffix, image
from .._formats.files import write_all
from .._grid import Position
from .._solve.explain import Explanation


class NoMap(WaveloomError):
    position: Position | None = None
    """Where nothing fitted, or where the search failed most; None if it met no dead end."""
    neighbors: dict[str, tuple[str, ...]]
    """The tiles that were possible on each side that took part in the clash."""
    constraints: tuple[int, ...]
    """Indices of a minimal set of constraints that clash, or of those that stood in the search's way."""
    seed: int
    seconds: float
    _status: str
    _patterns: dict[str, list[int]]
    _draw: Callable[[], Image.Image]

    @classmethod
    def _of(cls, why: Explanation, seed: int, seconds: float, draw: Callable[[], Image.Image]) -> Self:
        failure = cls(why.message)
        failure.position, failure.neighbors, failure.constraints = why.position, why.neighbours, why.constraints
        failure.seed, failure.seconds, failure._patterns, failure._draw = seed, seconds, why.patterns, draw
        return failure

    def _record(self) -> dict[str, Any]:
        """As the server reports it. The command line puts flags in the message."""
        details = {key: getattr(self, key) for key in ("seed", "position", "neighbors", "constraints")}
        return {"status": self._status, "message": str(self), **details}

    def image(self) -> Image.Image:
        """The half-decided map, with the spot marked."""
        return self._draw()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves `image()` as a PNG."""
        with within(path):
            write_all({Path(path): for_suffix(Path(path), {".png": image.png})(self.image())})

    def __reduce__(self) -> tuple[object, ...]:
        """Crosses to another process without the search behind its picture."""
        return type(self), self.args, {key: value for key, value in vars(self).items() if key != "_draw"}


class Impossible(NoMap):
    """It is proved that no map obeys the rules."""

    _status = "impossible"


class GaveUp(NoMap):
    """The budget or the time ran out. A map may still exist."""

    _status = "gave_up"


@contextlib.contextmanager
def in_coarse_map() -> Iterator[None]:
    try:
        yield
    except NoMap as failure:
        failure.args = (f"The coarse map failed. {failure._with_flags}",)
        raise
