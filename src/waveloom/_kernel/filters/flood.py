"""Breadth-first searches over the sites of a view."""

from ..._abi.recipe import UNLIMITED
from ..._abi.structs import I32, U32, Array, Ref, Struct, Table
from ..grid import opposite
from ..primitives import Arena, allocate, inlined
from ..views import EITHER, IN, OUT, Views, is_in, restrict

NO_SITE = -1


class Flood(Struct):
    """Each flood has a number, and marks the sites that it reaches with it."""

    views: Ref[Views]
    neighbours: Table[U32]
    view: int  # that `spread` keeps within
    has_doors: bool  # whether two sites are linked only where both have a door on the side that they share
    only_certain: bool  # whether it keeps to sites that are IN, or takes those that may be too
    number: int
    marks: Array[int]  # [sites + 1] the last flood to reach each
    queue: Array[U32]  # [sites]
    size: int  # of the queue
    steps: Array[I32]  # [sites] from the flood's start
    parents: Array[I32]  # [sites] where each was reached from
    certain: int  # sites in it that are IN
    links: int  # between its sites, counted from both ends
    loop: int  # a site on a loop, if it has one
    visits: int  # not yet counted as work
    # For `list_pockets`: each front's queue is a linked list.
    heads: Array[I32]
    tails: Array[I32]
    nexts: Array[I32]
    pockets: Array[U32]


def lay_out_flood(flood: Flood, arena: Arena, views: Views) -> None:
    sites = views.board.sites.size
    flood.views, flood.neighbours = views, views.board.neighbours
    flood.marks = allocate(arena, sites + 1)
    flood.queue = allocate(arena, sites)
    flood.steps = allocate(arena, sites)
    flood.parents = allocate(arena, sites)
    flood.heads = allocate(arena, sites)
    flood.tails = allocate(arena, sites)
    flood.nexts = allocate(arena, sites)
    flood.pockets = allocate(arena, sites)


def keep_within(flood: Flood, view: int, has_doors: bool, only_certain: bool) -> None:
    flood.view, flood.has_doors, flood.only_certain = view, has_doors, only_certain


@inlined
def door_view(flood: Flood, direction: int) -> int:
    return flood.view + 1 + direction if flood.has_doors else flood.view


@inlined
def is_linked(flood: Flood, site: int, direction: int) -> bool:
    here = flood.views.states[door_view(flood, direction), site]
    there = flood.views.states[door_view(flood, opposite(direction)), flood.neighbours[site, direction]]
    if flood.only_certain:
        return (here == IN) & (there == IN)
    return here & there & IN != 0


@inlined
def begin(flood: Flood) -> None:
    flood.number += 1
    flood.size = 0


@inlined
def reached(flood: Flood) -> Array[U32]:
    return flood.queue[: flood.size]


@inlined
def add(flood: Flood, site: int, parent: int) -> None:
    """Queues a site, unless this flood has it."""
    if flood.marks[site] != flood.number:
        flood.marks[site], flood.queue[flood.size], flood.parents[site] = flood.number, site, parent
        flood.steps[site] = 0 if parent == NO_SITE else flood.steps[parent] + 1
        flood.size += 1


def spread(flood: Flood, limit: int, since: int) -> int:
    """Follows links. Returns the size, or `limit` on reaching that or a site of another flood after number `since`."""
    done = flood.certain = flood.links = 0
    while done < flood.size < limit:
        site, known = flood.queue[done], 0
        done += 1
        flood.visits += 1
        flood.certain += is_in(flood.views, flood.view, site)
        for direction in range(flood.neighbours.width):
            if is_linked(flood, site, direction):
                other = flood.neighbours[site, direction]
                if since < flood.marks[other] < flood.number:
                    return limit
                known += flood.marks[other] == flood.number
                flood.links += 1
                add(flood, other, site)
        if known > 1:
            flood.loop = site
    return min(flood.size, limit)


def spread_from(flood: Flood, site: int, limit: int, since: int) -> int:
    begin(flood)
    add(flood, site, NO_SITE)
    return spread(flood, limit, since)


def fill_region(flood: Flood, site: int) -> int:
    return spread_from(flood, site, UNLIMITED, flood.number)


def widen(flood: Flood, first: int) -> int:
    """Adds all neighbours of the queue from `first` on, linked or not. Returns where they begin."""
    end = flood.size
    for site in flood.queue[first:end]:
        for other in flood.neighbours[site]:
            if other != len(flood.neighbours):
                add(flood, other, site)
    flood.visits += end - first
    return end


def wall_up(flood: Flood, view: int, first: int) -> int:
    """Keeps the queue's sites from `first` on out of a view. Returns the site of a conflict, if there is one."""
    for site in flood.queue[first : flood.size]:
        if flood.views.states[view, site] == EITHER and not restrict(flood.views, view, site, OUT):
            return site
    return NO_SITE


def list_pockets(flood: Flood, without: int, most_steps: int) -> Array[U32]:
    """A site of each region, but one, that holds some of the queue's sites. `without` counts as a wall.

    A front grows from each site, one step each in turn, and fronts that meet merge. It ends when one is left, so it
    costs about as much as the pockets and the detours, however large the last region is. It misses those that need
    more steps than it may take.
    """
    left, listed, found = flood.size, flood.size, 0
    for seed in reached(flood):
        flood.parents[seed] = flood.heads[seed] = flood.tails[seed] = seed
        flood.nexts[seed] = NO_SITE
    while left > 1 and most_steps > 0:
        kept, most_steps = 0, most_steps - listed
        for front in flood.queue[:listed]:
            if left > 1 and flood.parents[front] == front:
                left -= _advance(flood, front, without)
                if flood.heads[front] != NO_SITE:
                    flood.queue[kept] = front
                    kept += 1
                elif left > 1:
                    flood.pockets[found] = front
                    found, left = found + 1, left - 1
        flood.visits += listed
        listed = kept
    return flood.pockets[:found]


def _advance(flood: Flood, front: int, without: int) -> int:
    """Takes one site from a front's queue. Returns how many other fronts it met and took over."""
    site, met = flood.heads[front], 0
    flood.heads[front] = flood.nexts[site]
    for direction in range(flood.neighbours.width):
        other = flood.neighbours[site, direction]
        if other == without or not is_linked(flood, site, direction):
            continue
        if flood.marks[other] != flood.number:
            flood.marks[other], flood.parents[other], flood.nexts[other] = flood.number, front, NO_SITE
            _append(flood, front, other, other)
        rival = _front_of(flood, other)
        if rival != front:
            flood.parents[rival] = front
            met += 1
            if flood.heads[rival] != NO_SITE:
                _append(flood, front, flood.heads[rival], flood.tails[rival])
    return met


@inlined
def _front_of(flood: Flood, site: int) -> int:
    """Union-find, with path halving."""
    parents = flood.parents
    while parents[site] != site:
        parents[site] = parents[parents[site]]
        site = parents[site]
    return site


@inlined
def _append(flood: Flood, front: int, head: int, tail: int) -> None:
    if flood.heads[front] == NO_SITE:
        flood.heads[front] = head
    else:
        flood.nexts[flood.tails[front]] = head
    flood.tails[front] = tail
