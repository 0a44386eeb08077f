"""Keeping the best of many maps, and drawing them on one sheet."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from .._api.measures import COUNT, counts_of
from .._api.result import Result
from .._errors import BadInput, within
from .._model.limits import MAX_PIXELS

_GAP, _CAPTION = 8, 16  # pixels
_NARROWEST = 192  # that a caption needs


class Ranking(NamedTuple):
    kept: int
    by: str  # a measure, after a minus if less is better

    @classmethod
    def of(cls, best: int | None, by: str | None) -> "Ranking | None":
        if best and by:
            return cls(best, by)
        if best or by:
            raise BadInput("--best and --by go together. Give both, as in --count 200 --best 10 --by route_length.")
        return None

    @property
    def measure(self) -> str:
        return self.by.removeprefix("-")

    def score(self, result: Result) -> float:
        """A count may also be of a tile, which then joins the result's measures."""
        with within("--by"):
            if self.measure.startswith(COUNT) and result._job:
                result.measures.update(counts_of(result._job.problem, result.grid, [self.measure.removeprefix(COUNT)]))
            if self.measure not in result.measures:
                raise BadInput(f"these maps have no {self.measure!r}. Give one of: {', '.join(result.measures)}.")
        return result.measures[self.measure] * (-1 if self.by.startswith("-") else 1)

    def caption(self, result: Result) -> str:
        return f"seed {result.seed}: {self.measure} {result.measures[self.measure]:g}"


def contact_sheet(results: Sequence[Result], ranking: Ranking) -> Image.Image:
    """In reading order, and about as wide as it is high."""
    width, height = results[0].image().size
    zoom = max(1, _NARROWEST // width)
    across, down = max(width * zoom, _NARROWEST) + _GAP, height * zoom + _CAPTION + _GAP
    columns = min(len(results), max(1, round(math.sqrt(len(results) * down / across))))
    size = columns * across + _GAP, math.ceil(len(results) / columns) * down + _GAP
    if math.prod(size) > MAX_PIXELS:
        raise BadInput(f"the sheet would have {math.prod(size):,} pixels, and the limit is {MAX_PIXELS:,}. Keep fewer.")
    sheet = Image.new("RGBA", size, "white")
    for place, result in enumerate(results):
        left, top = _GAP + place % columns * across, _GAP + place // columns * down
        ImageDraw.Draw(sheet).text((left, top), ranking.caption(result), "black")
        picture = result.image().convert("RGBA").resize((width * zoom, height * zoom), Image.Resampling.NEAREST)
        sheet.alpha_composite(picture, (left, top + _CAPTION))
    return sheet
