"""What the page shows of a model and of a map."""

import functools
import uuid
from pathlib import Path

import numpy as np

from .._api.failures import NoMap
from .._api.level import height_of
from .._api.run import Run
from .._errors import BadInput
from .._formats import image, read_source
from .._formats.image.hexagons import Hexagon
from .._grid import Position
from .._model.rules import Rules
from .._model.solids import has_solids
from .._model.tiles import Sample, number_tiles
from .._solve.snapshot import pattern_odds
from .frames import Changes, Record
from .jobs import Pulse
from .looks import looks_of
from .orders import Opened
from .overlays import overlays_of

_MOST_PATTERNS = 12
_LARGEST_PAINTED = 128  # cells along a sample's side


@functools.lru_cache(maxsize=4)
def _of_rules(rules: Rules) -> Record:
    sources = [tile._source for tile in rules.tiles]
    return looks_of(rules.tiles, rules.stagger) | {
        **{key: getattr(rules, key) for key in ("n", "dimensions", "learnt", "sides", "symmetry")},
        "look": uuid.uuid4().hex,  # tells the page that these rules are not those whose bodies it has
        "patterns": len(rules.own.patterns),
        "solid": has_solids(rules.tiles),
        "staggered": bool(rules.stagger),
        # An editor draws more than the cells: objects, auto-layers and art that overhangs.
        "pictured": any(isinstance(one, image.Painter) and not isinstance(one, Hexagon) for one in sources),
    }


def model_view(job: Opened, rules: Rules) -> Record:
    """A drawn map may add tiles to the model's own rules."""
    return _of_rules(rules) | {"height": height_of(job.model), "warnings": job.warnings}


def sample_view(path: Path) -> Record:
    sample = read_source(path)
    if not isinstance(sample, Sample) or sample.labels.ndim != 2 or max(sample.labels.shape) > _LARGEST_PAINTED:
        raise BadInput(f"only a 2D sample of up to {_LARGEST_PAINTED} cells a side can be painted here.")
    tiles, [grid] = number_tiles([sample])
    return {"rows": np.array([tile.name for tile in tiles])[grid].tolist()}


def map_view(run: Run, pulse: Pulse, measured: bool) -> Record:
    """A map that is `measured` has its measures in place of its overlays."""
    view = {"size": run._job.problem.sites.shape[::-1], "seed": run.seed}
    try:
        result = run.finish(pulse)
    except NoMap as failure:
        search, shown = run._search, run._job.problem.rules.shown
        around = {
            side: {"count": len(patterns), "patterns": shown[patterns[:_MOST_PATTERNS]].tolist()}
            for side, patterns in failure._patterns.items()
        }
        return view | failure._record() | {"frame": Changes(search).frame(), "around": around}
    more = {"measures": result.measures} if measured else {"overlays": list(overlays_of(run._job.problem, result.grid))}
    return view | {"status": "solved", "seconds": result.seconds, "grid": result.grid.ravel().tolist()} | more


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
