"""Breadth-first floods over the sites of a view."""

from ..chance import below
from ..jit import compiled, inlined, signed
from ..views import IN, MAYBE, OUT, Views, restrict
from ..wave import NO_CONFLICT, Wave
from .design import Design, Filter, Flood

# Masks for a state, which leave IN of a site that may be, or must be, in the view.
POSSIBLY, CERTAINLY = IN, MAYBE
NO_SITE = -1
NO_LIMIT = 1 << 40
_HEAD, _TAIL, _NEXT = range(3)


@inlined
def door(rule: Filter, direction: int) -> int:
    return rule.subject + rule.doors * (1 + direction)


@inlined
def linked(views: Views, rule: Filter, site: int, direction: int, lens: int) -> bool:
    here = views.states[door(rule, direction), site]
    there = views.states[door(rule, direction ^ 1), views.neighbours[site, direction]]
    return bool((here & lens == IN) & (there & lens == IN))


@inlined
def begin(flood: Flood) -> None:
    flood.at.mark += 1
    flood.at.size = 0


@inlined
def add(flood: Flood, site: int, parent: int) -> None:
    """Queues a site, unless this flood has it."""
    at = flood.at
    if flood.marks[site] != at.mark:
        flood.marks[site], flood.queue[at.size], flood.parents[site] = at.mark, site, parent
        flood.steps[site] = 0 if parent == NO_SITE else flood.steps[parent] + 1
        at.size += 1


@compiled
def spread(design: Design, rule: Filter, lens: int, limit: int, since: int) -> int:
    """Floods along links. Returns the size, or `limit` on reaching that or a flood marked after `since`."""
    views, flood, at, done = design.views, design.flood, design.flood.at, 0
    at.certain = at.links = 0
    while done < at.size < limit:
        site, known = flood.queue[done], 0
        done += 1
        at.visits += 1
        at.certain += views.states[rule.subject, site] == IN
        for direction in range(views.neighbours.shape[1]):
            if linked(views, rule, site, direction, lens):
                other = views.neighbours[site, direction]
                if since < flood.marks[other] < at.mark:
                    return limit
                known += flood.marks[other] == at.mark
                at.links += 1
                add(flood, other, site)
        if known > 1:
            at.loop = site
    return min(at.size, limit)


@compiled
def region(design: Design, rule: Filter, site: int, lens: int, limit: int, since: int) -> int:
    """As `spread`, from one site."""
    begin(design.flood)
    add(design.flood, site, NO_SITE)
    return spread(design, rule, lens, limit, since)


@compiled
def widen(design: Design, first: int) -> int:
    """Adds all neighbours of the queue from `first` on, linked or not. Returns where they begin."""
    flood, neighbours, end = design.flood, design.views.neighbours, design.flood.at.size
    for index in range(first, end):
        for other in neighbours[flood.queue[index]]:
            if other != len(neighbours):
                add(flood, other, flood.queue[index])
    flood.at.visits += end - first
    return end


@compiled
def bridge(design: Design, goals: int, within: int) -> tuple[int, int]:
    """The distance from the flood to the nearest site that may be in a view, and one of the first steps there."""
    flood, first, gap = design.flood, 0, 0
    while first < flood.at.size:
        first = widen(design, first)
        gap += 1
        for index in range(first, flood.at.size):
            site = signed(flood.queue[index])
            if design.views.states[goals, site] & IN:
                for _ in range(gap - 1 - below(design.dice, min(gap - 1, within))):
                    site = flood.parents[site]
                return gap, site
    return gap, 0


@compiled
def wall_up(design: Design, wave: Wave, view: int, first: int) -> int:
    """Keeps the queue's sites from `first` on out of a view. Returns the site of a conflict, if there is one."""
    for index in range(first, design.flood.at.size):
        site = design.flood.queue[index]
        if design.views.states[view, site] == MAYBE and not restrict(design.views, wave, view, site, OUT):
            return int(site)
    return NO_CONFLICT


@inlined
def _front_of(flood: Flood, site: int) -> int:
    parents = flood.parents
    while parents[site] != site:
        parents[site] = parents[parents[site]]
        site = signed(parents[site])
    return site


@inlined
def _append(flood: Flood, front: int, head: int, tail: int) -> None:
    fronts = flood.fronts
    if fronts[front, _HEAD] == NO_SITE:
        fronts[front, _HEAD] = head
    else:
        fronts[fronts[front, _TAIL], _NEXT] = head
    fronts[front, _TAIL] = tail


@compiled
def _advance(design: Design, rule: Filter, front: int, lens: int, without: int) -> int:
    """Takes one site from a front's queue. Returns how many other fronts it met and took over."""
    views, flood, fronts, met = design.views, design.flood, design.flood.fronts, 0
    site = signed(fronts[front, _HEAD])
    fronts[front, _HEAD] = fronts[site, _NEXT]
    for direction in range(views.neighbours.shape[1]):
        other = signed(views.neighbours[site, direction])
        if other == without or not linked(views, rule, site, direction, lens):
            continue
        if flood.marks[other] != flood.at.mark:
            flood.marks[other], flood.parents[other], fronts[other, _NEXT] = flood.at.mark, front, NO_SITE
            _append(flood, front, other, other)
        rival = _front_of(flood, other)
        if rival != front:
            flood.parents[rival] = front
            met += 1
            if fronts[rival, _HEAD] != NO_SITE:
                _append(flood, front, fronts[rival, _HEAD], fronts[rival, _TAIL])
    return met


@compiled
def pockets(design: Design, rule: Filter, lens: int, without: int) -> int:
    """Lists in `flood.dry` all regions but one that hold the queue's sites. Returns their number.

    A front grows from each site, one step each in turn, and fronts that meet merge. It ends when one is
    left, so it costs about as much as the pockets and the detours, however large the last region is.
    """
    flood, queue, fronts = design.flood, design.flood.queue, design.flood.fronts
    left, listed, dry = flood.at.size, flood.at.size, 0
    for seed in queue[:listed]:
        flood.parents[seed] = fronts[seed, _HEAD] = fronts[seed, _TAIL] = seed
        fronts[seed, _NEXT] = NO_SITE
    while left > 1:
        kept = 0
        for front in queue[:listed]:
            if left > 1 and flood.parents[front] == front:
                left -= _advance(design, rule, signed(front), lens, without)
                if fronts[front, _HEAD] != NO_SITE:
                    queue[kept] = front
                    kept += 1
                elif left > 1:
                    flood.dry[dry] = front
                    dry, left = dry + 1, left - 1
        flood.at.visits += listed
        listed = kept
    return dry
