"""Which rules have a meaning without edges, and all that a worker needs to make any block."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .._constraints.base import InWorld, Rule
from .._constraints.custom import Constraint
from .._constraints.placing import Place
from .._constraints.preferences import Preference
from .._constraints.spec import Constraints
from .._errors import BadInput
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

    def search(self, problem: Problem, seed: int, budget: float = 1, initial: TileGrid | None = None) -> Search:
        strategy = self.strategy._replace(budget=self.strategy.budget * budget)
        return Search(problem, strategy, seed, self.timeout, initial=initial)

    def unseen(self) -> "Plan":
        """For searches whose maps are never shown."""
        return replace(self, strategy=self.strategy.first_pass())


def meaning(rule: Rule | Constraint, dimensions: int = 2, has_height: bool = False) -> InWorld:
    if isinstance(rule, Constraint):
        return InWorld("A rule of your own judges a whole map.")
    return rule.in_world(side_names(dimensions)[-2:] if has_height else ())


def repeated(background: TileGrid, box: Box) -> TileGrid:
    lines = zip(box.corner, box.shape, background.shape, strict=True)
    return background[np.ix_(*(np.arange(first, first + length) % period for first, length, period in lines))]


def chunks_for(rules: Rules, constraints: Constraints, side: int | None, height: int | None) -> Chunks:
    """The frame holds all that a rule can see from inside a block."""
    reach = max(1, rules.n - 1, *(meaning(rule).reach for rule in constraints))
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
        if cause := why_it_needs_edges(rule, plan.chunks):
            yield f"  constraint {number}, {rule}\n    {cause}"
    for number, preference in enumerate(plan.preferences, 1):
        if cause := why_it_needs_edges(preference, plan.chunks):
            yield f"  preference {number}\n    {cause}"


def why_it_needs_edges(rule: Rule | Constraint | Preference, chunks: Chunks) -> str | None:
    if isinstance(rule, Preference):
        bounded = chunks.height and "xyz"[chunks.dimensions - 1]
        is_stretched = rule.image is not None or rule.along not in (None, bounded)
        return "It is stretched from edge to edge. Use zones." if is_stretched else None
    if isinstance(rule, Place) and len(rule.box) == 2 * chunks.dimensions:
        return chunks.why_it_is_outside(Box.of_region(rule.box))
    return meaning(rule, chunks.dimensions, bool(chunks.height)).refusal
