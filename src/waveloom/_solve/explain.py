"""Why a search ended without a map, in the user's tiles, sides and positions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from .._abi import job as abi
from .._abi.job import AROUND_TROUBLE, STARTS
from .._errors import listing
from .._grid import Position, opposite
from .._model.names import glyphs, legend
from .._model.rules import Flags, Rules
from .clash import clashing, in_the_way
from .search import Search
from .strategy import FOREVER

_OPEN = "?"
_MOST_DRAWN = 8
_REASONS = {
    abi.NO_START: "There is no start to stand on.",
    abi.NO_ROUTE: "The goal cannot be reached.",
    abi.KEY_OUT_OF_REACH: "A key cannot be reached.",
    abi.PICKUP_OUT_OF_REACH: "A pickup cannot be reached.",
    abi.TRAP: "There is a trap, from which no goal can be reached.",
    abi.LOCK_SKIPPED: "A lock can be skipped.",
    abi.NO_ROOM: "The prefab fits nowhere, or not that often.",
}


@dataclass(frozen=True)
class Explanation:
    message: str
    position: Position | None = None
    neighbours: dict[str, tuple[str, ...]] = field(default_factory=dict)
    constraints: tuple[int, ...] = ()
    patterns: dict[str, list[int]] = field(default_factory=dict)  # behind `neighbours`


def explain(search: Search, report: Callable[[float], object] | None = None) -> Explanation:
    problem, trouble = search.problem, search.report.trouble
    if search.status == "impossible" and problem.constraints:
        if blamed := clashing(search, report):
            return _of_constraints(search, blamed)
        strategy = search.strategy._replace(recovery="backtrack", resemble=0)
        bare = Search(replace(problem, constraints=()), strategy, 0)
        bare.advance(FOREVER if search.report.decisions else 0, report)
        search = bare if bare.status == "impossible" else search
        problem, trouble = search.problem, search.report.trouble
    if trouble < 0:
        return Explanation(f"{_headline(search)} It had met no dead end. {_advice(search)}")
    if search.status == "gave_up" and problem.constraints and (blamed := in_the_way(search, report)):
        return _of_constraints(search, blamed, is_tried=True)
    if search.culprit is not None:
        return _of_constraints(search, [search.culprit])
    rules, position = problem.linked_rules, problem.cells.position(trouble)
    start = search.unpack(search.rows(STARTS, trouble, 1)[0])
    sides = _clashing_sides(rules, start, search.unpack(search.rows(AROUND_TROUBLE, 0, 2 * len(rules.joins))))
    neighbours = {_side(rules, side): _names(rules, rules.shown[options, 0]) for side, options in sides.items()}
    if search.report.decisions:
        spot = f"The most dead ends ({search.report.trouble_conflicts:,}) were at {position}."
    else:
        spot = f"Nothing fits at {position}."
    cause = _cause(rules, start, sides, neighbours)
    if problem.canvas and not problem.sites.corner and not start.any():
        cause = "Nothing that the model knows fits what is drawn around it."
    message = "\n".join([f"{_headline(search)} {spot}", cause, _advice(search)])
    patterns = {_side(rules, side): np.flatnonzero(options).tolist() for side, options in sides.items()}
    return Explanation(message, position, neighbours, patterns=patterns)


def _of_constraints(search: Search, blamed: list[int], is_tried: bool = False) -> Explanation:
    problem, trouble = search.problem, search.report.trouble
    position = problem.cells.position(trouble) if trouble >= 0 else None
    if search.status == "impossible":
        kept = "the neighbours" if problem.sites.corner else "what is drawn"
        others = listing([kept] * bool(problem.canvas) + ["the zones"] * bool(problem.zoning) + ["the model"])
        lead = "These constraints clash" if len(blamed) > 1 else "This constraint clashes"
        lead, advice = f"{lead}, given {others}:", f"Loosen or remove {'one of them' if len(blamed) > 1 else 'it'}."
        advice += " Or try a larger --chunk." * bool(problem.sites.corner)
    elif is_tried and blamed != [search.culprit]:
        lead = f"A map was found without {'any one of these constraints' if len(blamed) > 1 else 'this constraint'}:"
        advice = f"Loosen {'one' if len(blamed) > 1 else 'it'}. {_advice(search, 'Or try')}"
    else:
        lead, advice = f"It kept failing this constraint, near {position}:", f"Loosen it. {_advice(search, 'Or try')}"
    if search.culprit in blamed and search.report.reason in _REASONS:
        advice = f"{_REASONS[search.report.reason]} {advice}"
    lines = [f"{_headline(search)} {lead}", *(f"  {problem.title(number)}" for number in blamed), advice]
    return Explanation("\n".join(lines), position, constraints=tuple(blamed))


def _side(rules: Rules, direction: int) -> str:
    return rules.sides[direction] if direction < len(rules.sides) else "mirror side"


def _headline(search: Search) -> str:
    if search.status == "impossible" and search.problem.sites.corner and search.problem.canvas:
        return "They leave no way to fill it."
    if search.status == "impossible":
        wrapping = "wrapping " * any(search.problem.sites.wraps)
        proof = ": every choice was tried" * bool(search.report.decisions)
        return f"No {wrapping}{search.problem.sites} map obeys these rules{proof}."
    return f"The search ran out of {search.ran_out_of} with {int(100 * search.report.progress)}% of the map decided."


def _advice(search: Search, lead: str = "Try") -> str:
    problem, rules, remedies = search.problem, search.problem.rules, []
    if search.ran_out_of == "choices":
        remedies += ["no --mask (the mirror holds under its edge too)"]
    elif search.status == "gave_up":
        more = {"time": "a longer --timeout", "budget": "a larger --budget", "memory": "--recovery auto"}
        remedies += [more[search.ran_out_of]] + ["another --seed"] * bool(search.report.conflicts)
    remedies += ["a larger --blend"] * bool(problem.zoning)
    if problem.sites.corner:
        remedies += ["a larger --chunk"]
    else:
        remedies += ["a larger hole", "--repair"] * bool(problem.canvas and problem.canvas.inside.all())
        remedies += ["another --size"] + ["--no-periodic"] * any(problem.sites.wraps)
    remedies += ["--no-ground"] * (rules.ground is not None) + ["a smaller -n"] * (rules.n > 2)
    remedies += ["a sample that shows this case" if rules.n > 1 else "a tile or a pair that fits there"]
    return f"{lead} {listing(remedies, len(remedies), 'or')}."


def _clashing_sides(rules: Rules, start: Flags, scene: Flags) -> dict[int, Flags]:
    """The neighbours' options on a minimal set of sides that leave nothing; on all, if they leave something."""
    sides = {side: options for side, options in enumerate(scene) if options.any()}
    for side in list(sides):
        others = {other: options for other, options in sides.items() if other != side}
        if not _fitting(rules, start, others).any():
            sides = others
    return sides


def _fitting(rules: Rules, start: Flags, sides: dict[int, Flags]) -> Flags:
    for side, options in sides.items():
        start = start & rules.allowed_beside(options, opposite(side))
    return start


def _names(rules: Rules, tiles: np.ndarray) -> tuple[str, ...]:
    return tuple(str(rules.tiles[tile]) for tile in np.unique(tiles))


def _cause(rules: Rules, start: Flags, sides: dict[int, Flags], neighbours: dict[str, tuple[str, ...]]) -> str:
    if not start.any():
        return "No tile is allowed there at all." if rules.n == 1 else "No window of the sample is allowed there."
    clash = not _fitting(rules, start, sides).any()
    if rules.n > 1:
        lead = "No window of the sample fits" if clash else "The choices there led nowhere"
        return f"{lead} beside these:\n{_drawn(rules, sides)}"
    beside = [f"{listing(list(map(repr, tiles)), 4, 'or')} on its {side}" for side, tiles in neighbours.items()]
    return f"{'No tile may have' if clash else 'The choices there led nowhere with'} {listing(beside)}."


def _drawn(rules: Rules, sides: dict[int, Flags]) -> str:
    """The windows that are left on each side, or what they have in common if they are many."""
    short, lines, used = np.array([*glyphs(rules.tiles), _OPEN], object), [], set()
    for side, options in sides.items():
        windows = rules.patterns[options]
        lines.append(f"on its {_side(rules, side)}" + f", one of {len(windows)}" * (len(windows) > 1))
        if len(windows) > _MOST_DRAWN:
            windows = np.where((windows == windows[0]).all(axis=0), windows[:1], -1)
            lines[-1] += f" ({_OPEN} where they differ)"
        used.update(windows[windows >= 0].tolist())
        rows = short[windows.reshape(len(windows), -1, rules.n).swapaxes(0, 1)]
        lines += ["  " + "  ".join(map("".join, row)) for row in rows]
    meanings = legend(rules.tiles, sorted(used))
    return "\n".join(lines + [f"where {meanings}."] * bool(meanings))
