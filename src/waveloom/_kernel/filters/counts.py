"""How many sites are in a view."""

from ..._abi.recipe import NONE, UNLIMITED, Count
from ..steering import STEEP, add_aim
from ..views import EITHER, IN, OUT, UNCOVERED, covered, restrict, set_state
from .design import Bounds, Design, demand_change
from .flood import NO_SITE


def prepare_count(design: Design, index: int) -> None:
    rule, bounds = design.recipe.counts[index], design.bounds[index]
    if rule.rest_of == NONE:
        _bound(rule, covered(design.views, rule.view), bounds)
    else:
        _bound_rest(design, rule, bounds)
    if bounds.low > 0 or bounds.high < design.board.sites.size:
        add_aim(design.steering, rule.view, bounds.low, bounds.high, STEEP)


def _bound(rule: Count, sites: int, bounds: Bounds) -> None:
    """A share is compared as a quotient, since 3 / 9 is the float 1 / 3 though 9 × (1 / 3) need not be 3."""
    low, high = max(0, int(rule.least_share * sites) - 1), min(sites, int(rule.most_share * sites) + 1)
    while low < sites and low / sites < rule.least_share:
        low += 1
    while high > 0 and high / sites > rule.most_share:
        high -= 1
    bounds.low, bounds.high = max(low, rule.least), min(high if rule.most_share < 1 else UNLIMITED, rule.most)


def _bound_rest(design: Design, rule: Count, bounds: Bounds) -> None:
    """What parts of a view must hold is not there for the rest of it to take."""
    recipe, views, whole = design.recipe, design.views, design.bounds[rule.rest_of]
    bounds.high = whole.high
    for index in range(len(recipe.counts)):
        part, least = recipe.counts[index].view, design.bounds[index].low
        if least and recipe.views[part].tiles == recipe.views[rule.view].tiles and _is_part(design, part, rule.view):
            bounds.high -= least
            for site in range(design.board.sites.size):
                if views.states[part, site] != UNCOVERED:
                    set_state(views, rule.view, site, UNCOVERED)
    if bounds.high == whole.high:
        bounds.high = UNLIMITED


def _is_part(design: Design, part: int, whole: int) -> bool:
    for site in range(design.board.sites.size):
        if design.views.states[part, site] != UNCOVERED and design.views.states[whole, site] == UNCOVERED:
            return False
    return covered(design.views, part) < covered(design.views, whole)


def prune_count(design: Design, index: int) -> int:
    """A full view is closed site by site as the search comes near, so a reopening has no map-wide ban to undo."""
    views, view = design.views, design.recipe.counts[index].view
    room = design.bounds[index].high - views.tallies[view, IN]
    if room > 0:
        return NO_SITE
    for touched in range(views.touched_count):
        site = views.touched[touched]
        if room < 0 and views.changes[view, touched] == IN:
            return site
        if views.states[view, site] == EITHER and not restrict(views, view, site, OUT):
            return site
    return NO_SITE


def judge_count(design: Design, index: int, finished: bool) -> int:
    view, bounds = design.recipe.counts[index].view, design.bounds[index]
    tally = design.views.tallies[view]
    surplus, shortage = tally[IN] - bounds.high, bounds.low - tally[IN] - tally[EITHER]
    shortage = 1 if bounds.is_refuted else shortage
    if surplus > 0 or shortage > 0:
        demand_change(design, view, OUT if surplus > 0 else IN)
    return max(0, surplus, shortage)


def counts_hold(design: Design) -> bool:
    """Of a finished map. Unlike other constraints, these are known without a pass over it."""
    for index in range(len(design.bounds)):
        count = design.views.tallies[design.recipe.counts[index].view, IN]
        if not design.bounds[index].low <= count <= design.bounds[index].high:
            return False
    return True
