"""Sites of a view that may not be close, or too many in a row."""

from ..._abi.recipe import SQUARE, Run, Spacing
from ..grid import opposite
from ..random import one_in
from ..views import IN, OUT, is_in
from .design import Design, demand
from .flood import NO_SITE, add, begin, wall_up, widen


def _is_crowded(design: Design, rule: Spacing, site: int) -> bool:
    """Leaves in the flood the site, and then those that are too near it."""
    flood, first = design.flood, 0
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


def prune_spacing(design: Design, index: int) -> int:
    views, rule = design.views, design.recipe.spacings[index]
    for touched in range(views.touched_count):
        site = views.touched[touched]
        is_new = views.changes[rule.view, touched] == IN
        if is_new and (_is_crowded(design, rule, site) or wall_up(design.flood, rule.view, 1) != NO_SITE):
            return site
    return NO_SITE


def judge_spacing(design: Design, index: int, finished: bool) -> int:
    rule, fault, blamed = design.recipe.spacings[index], 0, 0
    for site in range(design.board.sites.size):
        if is_in(design.views, rule.view, site) and _is_crowded(design, rule, site):
            fault += 1
            if one_in(design.random, fault):
                blamed = site
    demand(design, rule.view, blamed, OUT)
    return fault


def _runs_too_far(design: Design, rule: Run, site: int) -> bool:
    """Leaves in the flood the site, and then the ends of its runs that may grow no more."""
    flood, sites, neighbours = design.flood, design.board.sites, design.board.neighbours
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


def prune_run(design: Design, index: int) -> int:
    views, rule = design.views, design.recipe.runs[index]
    for touched in range(views.touched_count):
        site = views.touched[touched]
        is_new = views.changes[rule.view, touched] == IN
        if is_new and (_runs_too_far(design, rule, site) or wall_up(design.flood, rule.view, 1) != NO_SITE):
            return site
    return NO_SITE


def judge_run(design: Design, index: int, finished: bool) -> int:
    rule, fault, blamed = design.recipe.runs[index], 0, 0
    for site in range(design.board.sites.size):
        if is_in(design.views, rule.view, site) and _runs_too_far(design, rule, site):
            fault += 1
            if one_in(design.random, fault):
                blamed = site
    demand(design, rule.view, blamed, OUT)
    return fault
