"""One region, perhaps without loops."""

from ..chance import below
from ..jit import compiled, signed
from ..views import IN, MAYBE, OUT, restrict
from ..wave import NO_CONFLICT, Wave
from .design import ANYTHING, Design, Filter, demand
from .flood import (
    CERTAINLY,
    NO_LIMIT,
    NO_SITE,
    POSSIBLY,
    add,
    begin,
    bridge,
    door,
    linked,
    pockets,
    region,
    wall_up,
)


@compiled
def _seed_cuts(design: Design, rule: Filter) -> None:
    """Queues both ends of each link that was just lost, where they may still be in the view."""
    views = design.views
    begin(design.flood)
    for index in range(views.at.touched):
        site = views.touched[index]
        for direction in range(views.neighbours.shape[1]):
            if views.news[door(rule, direction), index] == OUT:
                if views.states[rule.subject, site] & IN:
                    add(design.flood, site, NO_SITE)
                if views.states[door(rule, direction ^ 1), views.neighbours[site, direction]] & IN:
                    add(design.flood, views.neighbours[site, direction], NO_SITE)


@compiled
def _seal(design: Design, wave: Wave, rule: Filter, pocket: int) -> int:
    """Only one side of a cut can be in the view."""
    views, flood = design.views, design.flood
    region(design, rule, pocket, POSSIBLY, NO_LIMIT, flood.at.mark)
    inside, everywhere = flood.at.certain, views.tallies[rule.subject, IN]
    if not inside:
        return wall_up(design, wave, rule.subject, 0) if everywhere or views.at.shaping else NO_CONFLICT
    # If all of the view is in the pocket, the rest of the map is left empty: legal, but seldom wanted.
    if inside < everywhere or (views.at.shaping and flood.at.size < views.tallies[rule.subject, MAYBE]):
        return pocket
    for site in range(len(views.cells)):
        beyond = views.states[rule.subject, site] == MAYBE and flood.marks[site] != flood.at.mark
        if beyond and not restrict(views, wave, rule.subject, site, OUT):
            return site
    return NO_CONFLICT


@compiled
def _closes_loop(design: Design, rule: Filter, site: int) -> bool:
    begin(design.flood)
    for direction in range(design.views.neighbours.shape[1]):
        if linked(design.views, rule, site, direction, CERTAINLY):
            add(design.flood, design.views.neighbours[site, direction], NO_SITE)
    return design.flood.at.size - 1 > pockets(design, rule, CERTAINLY, site)


@compiled
def prune_connected(design: Design, wave: Wave, rule: Filter) -> int:
    views = design.views
    for index in range(0 if rule.high or views.at.starting else views.at.touched):
        joined, site = False, signed(views.touched[index])
        for direction in range(views.neighbours.shape[1]):
            joined |= views.news[door(rule, direction), index] == IN
        if joined and _closes_loop(design, rule, site):
            return int(site)
    _seed_cuts(design, rule)
    for pocket in design.flood.dry[: pockets(design, rule, POSSIBLY, NO_SITE)]:
        conflict = _seal(design, wave, rule, signed(pocket))
        if conflict != NO_CONFLICT:
            return conflict
    return NO_CONFLICT


@compiled
def _count_loops(design: Design, rule: Filter) -> int:
    flood, since, loops, blamed = design.flood, design.flood.at.mark, 0, 0
    for site in range(len(design.views.cells)):
        if design.views.states[rule.subject, site] == IN and flood.marks[site] <= since:
            size = region(design, rule, site, CERTAINLY, NO_LIMIT, since)
            more = flood.at.links // 2 - size + 1
            if more:
                loops, blamed = loops + more, flood.at.loop
    demand(design, rule.subject, blamed, OUT if below(design.dice, 2) else ANYTHING)
    return loops


@compiled
def judge_connected(design: Design, rule: Filter) -> int:
    flood, since, regions, blamed = design.flood, design.flood.at.mark, 0, 0
    for site in range(len(design.views.cells)):
        if design.views.states[rule.subject, site] == IN and flood.marks[site] <= since:
            size = region(design, rule, site, POSSIBLY, NO_LIMIT, since)
            regions += 1
            blamed = blamed if below(design.dice, regions) else signed(flood.queue[below(design.dice, size)])
    if regions <= 1:
        return 0 if rule.high else _count_loops(design, rule)
    if below(design.dice, 4):
        region(design, rule, blamed, POSSIBLY, NO_LIMIT, flood.at.mark)
        gap, site = bridge(design, rule.subject, NO_LIMIT)
        design.verdict.radius = gap // 2
        demand(design, rule.subject, site, IN)
    else:  # the narrowest gap may be one that nothing can cross
        demand(design, rule.subject, blamed, ANYTHING)
    return (regions - 1) * design.views.neighbours.size  # worse than any loops
