"""Which rules have a meaning without edges, and all that a worker needs to make any block."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .._constraints.amounts import Count, Density
from .._constraints.base import Rule
from .._constraints.brief import Constraints
from .._constraints.custom import Constraint
from .._constraints.paths import Route
from .._constraints.placing import Border, Forbid, Mirror, Place
from .._constraints.preferences import Preference
from .._constraints.regions import Connected, Rooms
from .._constraints.spacing import MaxRun, Spacing
from .._errors import BadInput, listing
from .._grid import Box, side_names
from .._model.limits import MAX_CHUNK
from .._model.rules import Rules
from .._model.tiles import TileGrid
from .._solve.problem import Problem
from .._solve.search import Search
from .._solve.strategy import Strategy
from .chunks import Chunks
from .hierarchy import Hierarchy


@dataclass(frozen=True, eq=False)
class Plan:
    rules: Rules
    constraints: Constraints
    preferences: tuple[Preference, ...]
    origin: object
    strategy: Strategy
    timeout: float | None  # for each search
    seed: int
    chunks: Chunks
    hierarchy: Hierarchy | None

    def search(self, problem: Problem, seed: int, budget: float = 1) -> Search:
        return Search(problem, self.strategy._replace(budget=self.strategy.budget * budget), seed, self.timeout)

    def unseen(self) -> "Plan":
        """For searches whose maps are never shown."""
        return replace(self, strategy=self.strategy.first_pass())


def has_position(rule: Rule | Constraint) -> bool:
    return isinstance(rule, Place) or (isinstance(rule, Forbid) and rule.region is not None)


def repeated(background: TileGrid, box: Box) -> TileGrid:
    lines = zip(box.corner, box.shape, background.shape, strict=True)
    return background[np.ix_(*(np.arange(first, first + length) % period for first, length, period in lines))]


def chunks_for(rules: Rules, constraints: Constraints, side: int | None, height: int | None) -> Chunks:
    """The frame holds all that a rule can see from inside a block."""
    reaches = [rule.distance - 1 for rule in constraints if isinstance(rule, Spacing)]
    reaches += [rule.length for rule in constraints if isinstance(rule, MaxRun)]
    reach = max(1, rules.n - 1, *reaches)
    frame = 2 * reach if rules.stagger and not rules.stagger.hexagonal else reach + reach % 2
    smallest = -(-max(frame, rules.n) // 4) * 8  # half a chunk holds a frame, and a background holds a window
    slow = constraints or len(rules.patterns) > 256  # smaller chunks answer sooner, but cost more Python for each cell
    side = side or max(smallest, 32 if rules.dimensions == 3 else 64 if slow else 128)
    if not smallest <= side <= MAX_CHUNK:
        remedy = "Use a larger --chunk." if smallest <= MAX_CHUNK else f"The limit is {MAX_CHUNK:,}, so shorten it."
        raise BadInput(f"a rule reaches {reach:,} cells, which needs chunks of {smallest:,}. {remedy}")
    if height is not None and height < rules.n:
        raise BadInput(
            f"a height of {height} is too small for a window {rules.n} wide. Enlarge it or use a smaller -n."
        )
    return Chunks(side, frame, rules.dimensions, height)


def refuse_rules_with_edges(plan: Plan) -> None:
    faults = list(_rules_with_edges(plan))
    if faults:
        raise BadInput("\n".join(["an endless world cannot keep these. Remove or change them:", *faults]))


def _rules_with_edges(plan: Plan) -> Iterator[str]:
    for number, rule in enumerate(plan.constraints, 1):
        cause = why_it_needs_edges(rule, plan.chunks.dimensions, bool(plan.chunks.height))
        if isinstance(rule, Place) and len(rule.box) == 2 * plan.chunks.dimensions:
            cause = plan.chunks.why_it_is_outside(Box.of_region(rule.box))
        if cause:
            yield f"  constraint {number}, {rule}\n    {cause}"
    for number, preference in enumerate(plan.preferences, 1):
        bounded = plan.chunks.height and "xyz"[plan.chunks.dimensions - 1]
        if preference.image is not None or preference.along not in (None, bounded):
            yield f"  preference {number}\n    It is stretched from edge to edge. Use zones."


def why_it_needs_edges(rule: Rule | Constraint, dimensions: int, has_height: bool) -> str | None:
    edges = side_names(dimensions)[-2:] if has_height else ()
    match rule:
        case Border() if not (rule.sides and set(rule.sides) <= set(edges)):
            return f"The only sides are {listing(edges)}." if edges else "There is no edge."
        case Count():
            return "There is no total. Use density, which holds in each chunk, or place."
        case Rooms() if rule.min_count or rule.max_count is not None:
            return "There is no total. Leave out min_count and max_count."
        case Density() if rule.region:
            return "It holds in each chunk. Leave out region."
        case Connected(loops=False):
            return "A loop can be larger than any chunk. Leave out loops."
        case Mirror():
            return "There is no middle."
        case Route():
            return "A route can be longer than any chunk. Use connected."
        case Constraint():
            return "A rule of your own judges a whole map."
    return None
