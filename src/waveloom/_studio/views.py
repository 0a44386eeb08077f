"""What the page shows of a model and of a map."""

import base64
import functools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from .._api.failures import NoMap
from .._api.level import height_of
from .._api.run import Run
from .._constraints.graphs import graph_of
from .._constraints.paths import Route
from .._constraints.regions import Connected, Rooms
from .._errors import BadInput
from .._formats import image, read_source
from .._grid import Position
from .._model.rules import Rules
from .._model.solids import has_solids
from .._model.tiles import Sample, Tile, TileGrid, number_tiles
from .._render.stamps import stamps
from .._solve.problem import Problem
from .._solve.snapshot import pattern_odds
from .._world.plan import meaning
from .frames import Changes, Record
from .jobs import Pulse
from .orders import Opened

_LARGEST_STAMP = 48  # pixels
_MOST_PATTERNS = 12
_LARGEST_PAINTED = 128  # cells along a sample's side


def data_url(picture: Image.Image) -> str:
    return f"data:image/png;base64,{base64.b64encode(image.png(picture)).decode()}"


def _atlas(tiles: Sequence[Tile]) -> Record:
    art = stamps(tiles)
    shrink = -(-max(art.shape[1:3]) // _LARGEST_STAMP)
    pictures = [Image.fromarray(stamp).reduce(shrink) for stamp in art]
    (width, height), columns = pictures[0].size, math.isqrt(len(art) - 1) + 1
    atlas = Image.new("RGBA", (columns * width, columns * height))
    for number, picture in enumerate(pictures):
        atlas.paste(picture, (number % columns * width, number // columns * height))
    listed = [{"name": tile.name, "orientation": tile.orientation, "tags": sorted(tile.tags)} for tile in tiles]
    return {"tiles": listed, "atlas": data_url(atlas), "stamp": [width, height], "columns": columns}


@functools.lru_cache(maxsize=4)
def _of_rules(rules: Rules) -> Record:
    painted = any(isinstance(tile._source, image.Painter) for tile in rules.tiles)
    return _atlas(rules.tiles) | {
        **{key: getattr(rules, key) for key in ("n", "dimensions", "learnt", "sides", "symmetry")},
        "patterns": len(rules.patterns),
        "solid": has_solids(rules.tiles),
        "staggered": bool(rules.stagger),
        "pictured": painted or image.is_isometric(rules.patterns.shape[1:], rules.tiles),
    }


def model_view(job: Opened, rules: Rules) -> Record:
    """A drawn map may add tiles to the model's own rules."""
    model, height = job.model, height_of(job.model)
    needs = (meaning(rule, rules.dimensions, bool(height)).refusal for rule in model._recipe.constraints)
    edged = [number for number, cause in enumerate(needs) if cause]
    return _of_rules(rules) | {"height": height, "edged": edged, "warnings": job.warnings}


def sample_view(path: Path) -> Record:
    sample = read_source(path)
    if not isinstance(sample, Sample) or sample.labels.ndim != 2 or max(sample.labels.shape) > _LARGEST_PAINTED:
        raise BadInput(f"only a 2D sample of up to {_LARGEST_PAINTED} cells a side can be painted here.")
    tiles, [grid] = number_tiles([sample])
    return {"rows": np.array([tile.name for tile in tiles])[grid].tolist()}


def map_view(run: Run, pulse: Pulse) -> Record:
    search, problem = run._search, run._job.problem
    view = {"size": problem.sites.shape[::-1], "seed": run.seed}
    try:
        result = run.finish(pulse)
    except NoMap as failure:
        shown = problem.rules.shown
        around = {
            side: {"count": len(patterns), "patterns": shown[patterns[:_MOST_PATTERNS]].tolist()}
            for side, patterns in failure._patterns.items()
        }
        return view | failure._record() | {"frame": Changes(search).frame(), "around": around}
    grid, overlays = result.grid, list(_overlays(problem, result.grid))
    return view | {"status": "solved", "seconds": result.seconds, "grid": grid.ravel().tolist(), "overlays": overlays}


def _overlays(problem: Problem, grid: TileGrid) -> Iterator[Record]:
    """Each has a label for each cell, which is -1 for none, or a route."""
    for rule in problem.constraints:
        if isinstance(rule, Connected | Rooms):
            members = problem.showing_any(grid, rule.tiles)
            labels = graph_of(problem, grid, members, rule.sockets if isinstance(rule, Connected) else ()).labels()
            name = "Regions" if isinstance(rule, Connected) else "Rooms"
            yield {"name": name, "labels": np.where(members.ravel(), labels, -1).tolist()}
        elif isinstance(rule, Route):
            yield {"name": "Path", "route": rule.shortest(problem, grid)}
    if problem.zoning:
        yield {"name": "Zones", "labels": problem.zoning.numbers.ravel().tolist()}


def cell_view(run: Run, decisions: int, position: Position, pulse: Pulse) -> Record:
    """The likeliest patterns that are left at a moment of a search."""
    search = run._search
    search.problem.sites.box(position + (1,) * len(position))
    search.advance(decisions, pulse)
    odds, shown = pattern_odds(search, position), search.problem.rules.shown
    likeliest = np.argsort(-odds, kind="stable")[: min(_MOST_PATTERNS, np.count_nonzero(odds))]
    return {
        "count": int(np.count_nonzero(odds)),
        "patterns": shown[likeliest].tolist(),
        "odds": odds[likeliest].tolist(),
    }


def neighbours_view(rules: Rules, pattern: int) -> Record:
    if pattern >= len(rules.patterns):
        raise BadInput(f"pattern: there are only {len(rules.patterns):,}. Count from 0.")
    own = np.arange(len(rules.patterns)) == pattern
    return {side: np.flatnonzero(rules.allowed_beside(own, number)).tolist() for number, side in enumerate(rules.sides)}
