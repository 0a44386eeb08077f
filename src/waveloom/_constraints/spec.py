"""All that is asked of one map, and the check of it."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import numpy as np
from pydantic import PlainValidator, ValidationInfo

from .._errors import BadInput, entry, listing, unknown, within
from .._model.check import Violation, positions, rule_violations
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._validation import validated
from .amounts import Count, Density
from .base import Rule
from .board import Board
from .custom import Constraint, faults_by
from .paths import Route
from .placing import Border, Forbid, Mirror, Place
from .prefabs import Prefab
from .preferences import Preference
from .regions import Connected, Rooms
from .spacing import MaxRun, Spacing
from .whole import cut_objects
from .zones import Zoning

Kind = TypeVar("Kind")
Constraints = tuple[Rule | Constraint, ...]

AnyRule = Border | Place | Forbid | Count | Density | Spacing | MaxRun | Mirror | Connected | Rooms | Route | Prefab
KINDS: dict[str, type[Rule]] = {get_args(rule.model_fields["kind"].annotation)[0]: rule for rule in get_args(AnyRule)}


def _constraint(given: Any, info: ValidationInfo) -> Rule | Constraint:
    if isinstance(given, Rule | Constraint):
        return given
    if isinstance(given, type):
        raise BadInput(f"{given.__name__} is a class. Give an instance of it: {given.__name__}().")
    if not isinstance(given, dict) or "kind" not in given:
        raise BadInput(f"it should be a table with a kind: {listing(list(KINDS), len(KINDS), 'or')}.")
    if str(given["kind"]) not in KINDS:
        raise unknown("kind", str(given["kind"]), KINDS)
    return validated(KINDS[given["kind"]], given, info.context or Path())


AnyConstraint = Annotated[Any, PlainValidator(_constraint, json_schema_input_type=AnyRule)]


@dataclass(frozen=True, eq=False)
class Spec(Board):
    constraints: Constraints = ()
    preferences: tuple[Preference, ...] = ()
    origin: object = ""  # the recipe that they came from
    waived: frozenset[int] = frozenset()  # constraints, while looking for those that clash
    scopes: Mapping[int, Flags] = field(default_factory=dict)  # of the constraints that have one, in a world's block
    zoning: Zoning | None = None

    def board_for(self, number: int) -> Board:
        """As one constraint sees it."""
        return Board(self.rules, self.sites, self.canvas, scope=self.scopes[number]) if number in self.scopes else self

    def each(self, kind: type[Kind]) -> list[tuple[int, Kind]]:
        numbered = enumerate(self.constraints)
        return [(number, rule) for number, rule in numbered if isinstance(rule, kind) and number not in self.waived]

    @contextlib.contextmanager
    def reading(self, number: int, key: str = "constraints") -> Iterator[None]:
        with within(self.origin), within(entry(key, number)):
            yield

    def title(self, number: int) -> str:
        return f"constraint {number + 1}, {self.constraints[number]}"

    def pinned(self) -> Flags:
        """The sites whose tile a constraint names. A waived one counts, or waiving it could do harm."""
        pinned = np.zeros(self.sites.shape, bool)
        for number, pin in enumerate(self.constraints):
            if isinstance(pin, Border | Place):
                with self.reading(number):
                    pinned |= pin.where(self.board_for(number))
        return pinned

    def _judged(self, grid: TileGrid) -> tuple[Flags, ...]:
        """The free sites and the binding ones, unless all are. To the model, a prefab is like a drawn part."""
        prefabs = [rule for rule in self.constraints if isinstance(rule, Prefab)]
        if not prefabs:
            return (self.free, self.binding) if self.canvas else ()
        covered = np.any([prefab.covered(self, grid) for prefab in prefabs], axis=0)
        return self.free & ~covered, self.binding & (~covered | np.isin(grid, self.rules.own.patterns))

    def violations(self, grid: TileGrid) -> Iterator[Violation]:
        """A tile that the model lacks is -1, or one that only a drawing has."""
        yield from rule_violations(self.rules.own, grid, self.sites, *self._judged(grid))
        if self.canvas:
            for position in positions(~self.free & self.inside & (grid != self.canvas.kept)):
                yield Violation(position, "this is not the tile that was drawn")
        if self.rules.cut is not None:
            yield from cut_objects(self, self.pinned(), grid)
        if self.zoning:
            yield from self.zoning.violations(self, grid)
        for number, rule in enumerate(self.constraints):
            if number in self.waived:
                continue
            board = self.board_for(number)
            with self.reading(number):
                found = list(rule.violations(board, grid) if isinstance(rule, Rule) else faults_by(rule, board, grid))
            yield from (Violation(fault.position, f"{fault.message} ({self.title(number)})") for fault in found)
