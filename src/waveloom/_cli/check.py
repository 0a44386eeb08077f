"""`waveloom check`"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._api.check import check
from .._api.model import Model, load
from .._errors import within
from .._formats import read_added_levels
from .._model.check import Violation
from .._model.limits import MAX_MAP_CELLS
from .._model.tiles import number_tiles
from .._recipe.modelling import reading_of
from .._recipe.reading import recipe_path
from .exits import SUCCESS, VIOLATIONS


def check_maps(sources: Sequence[str], keys: Mapping[str, Any], last: Path, as_json: bool) -> int:
    """A recipe is never one of several sources, so all that follows one is a map."""
    count = 1 if len(sources) > 1 and recipe_path(sources[0]) else len(sources)
    model, code = load(sources[:count], **keys), SUCCESS
    for path in (*map(Path, sources[count:]), last):
        for level, violations in _judged(model, path):
            place = {"map": str(path), "level": level} if level else {"map": str(path)}
            for violation in violations:
                print(json.dumps(place | vars(violation)) if as_json else violation)
            if not as_json:
                name = f"{level} in {path}" if level else path
                faults = f"has {len(violations):,} violation{'s' if len(violations) > 1 else ''}"
                print(f"{name} {faults if violations else 'obeys the rules'}.")
            code = VIOLATIONS if violations else code
    return code


def _judged(model: Model, path: Path) -> Iterator[tuple[str | None, list[Violation]]]:
    """Each level that Waveloom added, or else the file's one map."""
    levels = read_added_levels(path, reading_of(model._recipe))
    if len(levels) < 2:
        yield next(iter(levels), None), check(model, path)
        return
    for level, sample in levels.items():
        with within(f"{level} in {path}"):
            tiles, [grid] = number_tiles([sample], MAX_MAP_CELLS)
            violations = check(model, np.array([str(tile) for tile in tiles])[grid])
        yield level, violations
