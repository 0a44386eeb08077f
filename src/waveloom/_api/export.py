"""A model as a `.wlr` file, from which a game makes maps without Python."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from .._abi import export as abi
from .._constraints.custom import Constraint
from .._errors import BadInput
from .._formats.image import png
from .._grid import has_turned_hexagons
from .._model.rules import Rules
from .._model.tiles import Tile
from .._render.stamps import stamps
from .._solve.compiling import compiled
from .._solve.problem import Problem
from .job import Job, strategy_of
from .model import Model


class _Text:
    """Strings, each followed by a zero, and known by where they begin."""

    def __init__(self) -> None:
        self.data, self._offsets = bytearray(1), {"": 0}

    def add(self, string: str) -> int:
        if "\0" in string:
            raise BadInput(f"{string!r} holds a NUL character, which ends a name in C. Rename it.")
        if string not in self._offsets:
            self._offsets[string] = len(self.data)
            self.data += string.encode() + b"\0"
        return self._offsets[string]


def exported(model: Model) -> bytes:
    """Raises `BadInput` for what a game cannot run."""
    _refuse_what_needs_python(model)
    job, text = Job(model), _Text()
    problem, rules = job.problem, job.problem.rules
    problem.check_fit()
    size = dict(zip(("width", "height", "depth"), (*problem.sites.shape[::-1], 1), strict=False))
    has_twelve = has_turned_hexagons(rules.stagger, [tile.orientation for tile in rules.tiles])
    atlas, layout = _atlas(rules.tiles)
    sections = {
        "about": [abi.About(orientations=12 if has_twelve else 8, **size, **layout)],
        "recipe": np.frombuffer(compiled(problem, strategy_of(job.recipe)), np.uint8),
        "titles": [text.add(problem.title(number)) for number in range(len(problem.constraints))],
        "atlas": np.frombuffer(atlas, np.uint8),
        **_tile_sections(rules.tiles, text),
        **_word_sections(rules, text),
        **_canvas_sections(problem),
    }
    return abi.pack(**sections, text=np.frombuffer(text.data, np.uint8))


def _refuse_what_needs_python(model: Model) -> None:
    recipe = model._recipe
    for number, rule in enumerate(recipe.constraints):
        if isinstance(rule, Constraint):
            kind = type(rule).__name__
            raise BadInput(f"constraint {number + 1}: {kind} is written in Python, which a game lacks. Leave it out.")
    if recipe.zones or model._coarse is not None:
        raise BadInput("coarse and zones cannot be exported, since only Python makes a coarse map. Leave them out.")
    if recipe.repair:
        raise BadInput("repair cannot be exported. Repair the map first, and give the result as --drawn.")


def _tile_sections(tiles: Sequence[Tile], text: _Text) -> dict[str, Any]:
    records, tags = [], list[int]()
    for tile in tiles:
        name, own = text.add(tile.name), sorted(tile.tags)
        records.append(abi.SavedTile(name=name, orientation=tile.orientation, first_tag=len(tags), tags=len(own)))
        tags += map(text.add, own)
    return {"tiles": records, "tags": tags}


def _word_sections(rules: Rules, text: _Text) -> dict[str, Any]:
    words, meanings = [], list[int]()
    for word, tiles in sorted(rules.vocabulary.meanings.items()):
        words.append(abi.Word(text=text.add(word), first_meaning=len(meanings), meanings=len(tiles)))
        meanings += tiles
    return {"words": words, "meanings": meanings}


def _canvas_sections(problem: Problem) -> dict[str, Any]:
    return {"drawn": problem.canvas.kept.ravel(), "mask": problem.canvas.inside.ravel()} if problem.canvas else {}


def _atlas(tiles: Sequence[Tile]) -> tuple[bytes, dict[str, int]]:
    """About as many columns as rows, since graphics cards limit each side of a texture."""
    art = stamps(tiles)
    count, height, width, _ = art.shape
    columns = math.isqrt(count - 1) + 1
    rows = np.pad(art, [(0, -count % columns), (0, 0), (0, 0), (0, 0)]).reshape(-1, columns, height, width, 4)
    picture = Image.fromarray(rows.swapaxes(1, 2).reshape(-1, columns * width, 4))
    return png(picture), {"tile_width": width, "tile_height": height, "atlas_columns": columns}
