"""Why a search ended without a map, in the user's tiles, sides and positions."""

from dataclasses import dataclass, field

import numpy as np

from .._errors import listing
from .._grid import Position, side_names
from .._model.names import glyphs, legend
from .._model.rules import Flags, Rules
from .search import Search

_OPEN = "?"
_MOST_DRAWN = 8


@dataclass(frozen=True)
class Explanation:
    message: str
    position: Position | None = None
    neighbours: dict[str, tuple[str, ...]] = field(default_factory=dict)


def explain(search: Search) -> Explanation:
    trouble = int(search.state.progress.trouble)
    if trouble < 0:
        return Explanation(f"{_headline(search)} It had met no dead end. {_advice(search)}")
    problem, wave = search.problem, search.state.wave
    rules, position = problem.rules, problem.cells.position(trouble)
    start = search.layout.unpack(wave.starts[trouble])
    sides = _clashing_sides(rules, start, search.layout.unpack(search.state.scene))
    names = side_names(rules.dimensions)
    corners = rules.patterns.reshape(len(rules.patterns), -1)[:, 0]
    neighbours = {names[side]: _names(rules, corners[options]) for side, options in sides.items()}
    if search.state.progress.decisions:
        spot = f"The most dead ends ({search.state.failures[trouble]:,}) were at {position}."
    else:
        spot = f"Nothing fits at {position}."
    cause = _cause(rules, start, sides, neighbours)
    return Explanation("\n".join([f"{_headline(search)} {spot}", cause, _advice(search)]), position, neighbours)


def _headline(search: Search) -> str:
    if search.status == "impossible":
        wrapping = "wrapping " * any(search.problem.sites.wraps)
        proof = ": every choice was tried" * bool(search.state.progress.decisions)
        return f"No {wrapping}{search.problem.sites} map obeys these rules{proof}."
    return f"The search ran out of {search.ran_out_of} with {search.decided:.0%} of the map decided."


def _advice(search: Search) -> str:
    rules = search.problem.rules
    remedies = []
    if search.status == "gave_up":
        more = {"time": "a longer --timeout", "budget": "a larger --budget", "memory": "--recovery auto"}
        remedies += [more[search.ran_out_of]] + ["another --seed"] * bool(search.state.progress.conflicts)
    remedies += ["another --size"] + ["--no-periodic"] * any(search.problem.sites.wraps)
    remedies += ["--no-ground"] * (rules.ground is not None) + ["a smaller -n"] * (rules.n > 2)
    remedies += ["a sample that shows this case" if rules.n > 1 else "a tile or a pair that fits there"]
    return f"Try {listing(remedies, len(remedies), 'or')}."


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
        start = start & rules.allowed_beside(options, side ^ 1)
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
        lines.append(f"on its {side_names(rules.dimensions)[side]}" + f", one of {len(windows)}" * (len(windows) > 1))
        if len(windows) > _MOST_DRAWN:
            windows = np.where((windows == windows[0]).all(axis=0), windows[:1], -1)
            lines[-1] += f" ({_OPEN} where they differ)"
        used.update(windows[windows >= 0].tolist())
        rows = short[windows.reshape(len(windows), -1, rules.n).swapaxes(0, 1)]
        lines += ["  " + "  ".join(map("".join, row)) for row in rows]
    meanings = legend(rules.tiles, sorted(used))
    return "\n".join(lines + [f"where {meanings}."] * bool(meanings))
