"""Small maps that are made only to be measured."""

from collections.abc import Callable

from .._grid import Grid
from .._model.rules import Rules
from .._solve.problem import Problem
from .._solve.search import Search
from .._solve.strategy import Strategy

Report = Callable[[float], object] | None


def trial_size(rules: Rules) -> tuple[int, ...]:
    size = (12, 12, 8) if rules.dimensions == 3 else (32, 32)
    return size if rules.heights is None else (*size[:-1], rules.sample_height)


def trial(rules: Rules, strategy: Strategy, seed: int = 0, report: Report = None) -> Search:
    """Of the model alone, without constraints."""
    search = Search(Problem(rules, Grid.of_size(trial_size(rules), False, rules.stagger)), strategy, seed)
    search.advance(report=report)
    return search
