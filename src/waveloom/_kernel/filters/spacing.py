"""Sites of a view that may not be close, or too many in a row."""

from ..chance import below
from ..jit import compiled, signed
from ..views import IN, OUT
from ..wave import NO_CONFLICT, Wave
from .design import SPACING, Design, Filter, demand
from .flood import NO_SITE, add, begin, wall_up, widen


@compiled
def _is_crowded(design: Design, rule: Filter) -> bool:
    """Queues the sites that are too near."""
    flood, first = design.flood, 0
    for _ in range(rule.low - 1):
        first = widen(design, first)
        for other in flood.queue[first : flood.at.size]:
            if design.views.states[rule.subject, other] == IN:
                return True
    return False


@compiled
def _runs_too_far(design: Design, rule: Filter, site: int) -> bool:
    """Queues the ends of runs that may grow no more."""
    states, neighbours = design.views.states[rule.subject], design.views.neighbours
    for backwards in range(0, neighbours.shape[1], 2):
        before, after, length = neighbours[site, backwards], neighbours[site, backwards + 1], 1
        while length <= rule.high and states[before] == IN:
            before, length = neighbours[before, backwards], length + 1
        while length <= rule.high and states[after] == IN:
            after, length = neighbours[after, backwards + 1], length + 1
        design.flood.at.visits += length
        if length > rule.high:
            return True
        for end in before, after:
            if length == rule.high and end != len(neighbours):
                add(design.flood, end, site)
    return False


@compiled
def _clashes(design: Design, rule: Filter, site: int) -> bool:
    begin(design.flood)
    add(design.flood, site, NO_SITE)
    return _is_crowded(design, rule) if rule.kind == SPACING else _runs_too_far(design, rule, site)


@compiled
def prune_apart(design: Design, wave: Wave, rule: Filter) -> int:
    views = design.views
    for index in range(views.at.touched):
        if views.news[rule.subject, index] == IN:
            site = signed(views.touched[index])
            if _clashes(design, rule, site) or wall_up(design, wave, rule.subject, 1) != NO_CONFLICT:
                return int(site)
    return NO_CONFLICT


@compiled
def judge_apart(design: Design, rule: Filter) -> int:
    fault = blamed = 0
    for site in range(len(design.views.cells)):
        if design.views.states[rule.subject, site] == IN and _clashes(design, rule, site):
            fault += 1
            blamed = blamed if below(design.dice, fault) else site
    demand(design, rule.subject, blamed, OUT)
    return fault
