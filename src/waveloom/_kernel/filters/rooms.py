"""The areas and the number of a view's regions."""

from ..chance import below
from ..jit import compiled, signed
from ..views import IN, OUT
from ..wave import NO_CONFLICT, Wave
from .design import ANYTHING, Design, Filter, demand, demand_change
from .flood import CERTAINLY, NO_LIMIT, POSSIBLY, region, wall_up


@compiled
def _is_cramped(design: Design, wave: Wave, rule: Filter, site: int, since: int) -> bool:
    """Walls up a space that is too small, if it can. Floods after `since` have found enough space."""
    if not design.views.states[rule.subject, site] & IN or design.flood.marks[site] > since:
        return False
    if region(design, rule, site, POSSIBLY, rule.low, since) == rule.low:
        return False
    return design.flood.at.certain > 0 or wall_up(design, wave, rule.subject, 0) != NO_CONFLICT


@compiled
def prune_rooms(design: Design, wave: Wave, rule: Filter) -> int:
    views, flood = design.views, design.flood
    since = flood.at.mark
    for index in range(views.at.touched if rule.high < len(views.cells) else 0):
        site = signed(views.touched[index])
        grown = views.news[rule.subject, index] == IN and flood.marks[site] <= since
        if grown and region(design, rule, site, CERTAINLY, rule.high + 1, since) > rule.high:
            return int(site)
    since = flood.at.mark
    for index in range(views.at.touched if rule.low > 1 else 0):
        site = signed(views.touched[index])
        if views.news[rule.subject, index] == IN and _is_cramped(design, wave, rule, site, since):
            return int(site)
        if views.news[rule.subject, index] == OUT:
            for other in views.neighbours[site]:
                if _is_cramped(design, wave, rule, signed(other), since):
                    return int(site)
    return NO_CONFLICT


@compiled
def judge_rooms(design: Design, wave: Wave, rule: Filter, finished: bool) -> int:
    flood, fault, blamed, rooms = design.flood, 0, 0, 0
    for lens in CERTAINLY, POSSIBLY:
        since, rooms = flood.at.mark, 0
        for site in range(len(design.views.cells)):
            if design.views.states[rule.subject, site] == IN and flood.marks[site] <= since:
                area = region(design, rule, site, lens, NO_LIMIT, since)
                wrong = max(0, area - rule.high) if lens == CERTAINLY else signed(area < rule.low)
                rooms, fault = rooms + 1, fault + wrong
                if wrong and below(design.dice, fault) < wrong:
                    blamed = signed(flood.queue[below(design.dice, area)])
    missing, extra = finished * max(0, rule.fewest - rooms), max(0, rooms - rule.most)
    if fault:
        demand(design, rule.subject, blamed, OUT if below(design.dice, 2) else ANYTHING)
    elif missing or extra:  # adding to the view can make a room or join two, and taking away can split or remove one
        demand_change(design, wave, rule.subject, IN + below(design.dice, 2))
    return fault + missing + extra
