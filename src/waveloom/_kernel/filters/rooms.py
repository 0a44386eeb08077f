"""The areas and the number of a view's regions."""

from ..._abi.recipe import Rooms
from ..random import below, one_in
from ..views import IN, OUT, is_in, may_be_in
from .design import ANYTHING, Design, demand, demand_change
from .flood import NO_SITE, fill_region, keep_within, spread_from, wall_up


def prune_rooms(design: Design, index: int) -> int:
    rule = design.recipe.rooms[index]
    site = _find_too_large(design, rule) if rule.most_area < design.board.sites.size else NO_SITE
    return _find_too_small(design, rule) if site == NO_SITE and rule.least_area > 1 else site


def _find_too_large(design: Design, rule: Rooms) -> int:
    views, flood, since = design.views, design.flood, design.flood.number
    keep_within(flood, rule.view, has_doors=False, only_certain=True)
    for touched in range(views.touched_count):
        site = views.touched[touched]
        has_grown = views.changes[rule.view, touched] == IN and flood.marks[site] <= since
        if has_grown and spread_from(flood, site, rule.most_area + 1, since) > rule.most_area:
            return site
    return NO_SITE


def _find_too_small(design: Design, rule: Rooms) -> int:
    views, since = design.views, design.flood.number
    keep_within(design.flood, rule.view, has_doors=False, only_certain=False)
    for touched in range(views.touched_count):
        site = views.touched[touched]
        if views.changes[rule.view, touched] == IN and _is_cramped(design, rule, site, since):
            return site
        if views.changes[rule.view, touched] == OUT:
            for other in design.board.neighbours[site]:
                if _is_cramped(design, rule, other, since):
                    return site
    return NO_SITE


def _is_cramped(design: Design, rule: Rooms, site: int, since: int) -> bool:
    """Walls up a space that is too small, if it can. The floods after `since` have found enough space."""
    flood = design.flood
    if not may_be_in(design.views, rule.view, site) or flood.marks[site] > since:
        return False
    if spread_from(flood, site, rule.least_area, since) == rule.least_area:
        return False
    return flood.certain > 0 or wall_up(flood, rule.view, 0) != NO_SITE


def judge_rooms(design: Design, index: int, finished: bool) -> int:
    """What is certain shows the rooms that are too large, and what is possible those that are too small."""
    rule, flood, random = design.recipe.rooms[index], design.flood, design.random
    fault = blamed = rooms = 0
    for only_certain in True, False:
        keep_within(flood, rule.view, False, only_certain)
        since, rooms = flood.number, 0
        for site in range(design.board.sites.size):
            if is_in(design.views, rule.view, site) and flood.marks[site] <= since:
                area = fill_region(flood, site)
                wrong = max(0, area - rule.most_area) if only_certain else 1 if area < rule.least_area else 0
                rooms, fault = rooms + 1, fault + wrong
                if wrong and below(random, fault) < wrong:
                    blamed = flood.queue[below(random, area)]
    missing, extra = max(0, rule.least_count - rooms) if finished else 0, max(0, rooms - rule.most_count)
    if fault:
        demand(design, rule.view, blamed, ANYTHING if one_in(random, 2) else OUT)
    elif missing or extra:  # adding to the view can make a room or join two, and taking away can split or remove one
        demand_change(design, rule.view, IN if one_in(random, 2) else OUT)
    return fault + missing + extra
