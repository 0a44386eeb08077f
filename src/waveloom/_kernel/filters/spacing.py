"""Sites of a view that may not be close, or too many in a row."""

from collections.abc import Callable

from ..._abi.recipe import SQUARE
from ..grid import opposite
from ..random import one_in
from ..views import IN, OUT, is_in
from .design import Design, demand
from .flood import NO_SITE, add, begin, wall_up, widen


def _is_crowded(design: Design, index: int, site: int) -> bool:
    """Leaves in the flood the site, and then those that are too near it."""
    rule, flood, first = design.recipe.spacings[index], design.flood, 0
    begin(flood)
    add(flood, site, NO_SITE)
    for _ in range(rule.distance - 1):
        first = widen(flood, first)
        if first == flood.size:
            break
        for other in flood.queue[first : flood.size]:
            if is_in(design.views, rule.view, other):
                return True
    return False


def _runs_too_far(design: Design, index: int, site: int) -> bool:
    """Leaves in the flood the site, and then the ends of its runs that may grow no more."""
    flood, sites, neighbours = design.flood, design.board.sites, design.board.neighbours
    rule = design.recipe.runs[index]
    # A run that outgrows the longest line has gone round a wrapping map, and has no end.
    longest = min(
        rule.longest, max(sites.width, sites.height, sites.depth) if sites.settings.lattice == SQUARE else sites.size
    )
    begin(flood)
    add(flood, site, NO_SITE)
    for back in range(0, sites.directions, 2):
        before, after, length = neighbours[site, back], neighbours[site, opposite(back)], 1
        while length <= longest and is_in(design.views, rule.view, before):
            before, length = neighbours[before, back], length + 1
        while length <= longest and is_in(design.views, rule.view, after):
            after, length = neighbours[after, opposite(back)], length + 1
        flood.visits += length
        if length > longest:
            return True
        for end in before, after:
            if length == longest and end != sites.size:
                add(flood, end, site)
    return False


def _functions_of(
    view_of: Callable[[Design, int], int], is_broken: Callable[[Design, int, int], bool]
) -> tuple[Callable[[Design, int], int], Callable[[Design, int, bool], int]]:
    """How a rule prunes and judges, given its test of one site."""

    def prune(design: Design, index: int) -> int:
        views, view = design.views, view_of(design, index)
        for touched in range(views.touched_count):
            site, is_new = views.touched[touched], views.changes[view, touched] == IN
            if is_new and (is_broken(design, index, site) or wall_up(design.flood, view, 1) != NO_SITE):
                return site
        return NO_SITE

    def judge(design: Design, index: int, finished: bool) -> int:
        view, fault, blamed = view_of(design, index), 0, 0
        for site in range(design.board.sites.size):
            if is_in(design.views, view, site) and is_broken(design, index, site):
                fault += 1
                if one_in(design.random, fault):
                    blamed = site
        demand(design, view, blamed, OUT)
        return fault

    return prune, judge


def _spaced_view(design: Design, index: int) -> int:
    return design.recipe.spacings[index].view


def _run_view(design: Design, index: int) -> int:
    return design.recipe.runs[index].view


prune_spacing, judge_spacing = _functions_of(_spaced_view, _is_crowded)
prune_run, judge_run = _functions_of(_run_view, _runs_too_far)
