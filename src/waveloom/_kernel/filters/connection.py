"""One region, perhaps without loops."""

from ..._abi.recipe import UNLIMITED, Connection
from ..._abi.structs import U32, Array
from ..board import sites_shown_by
from ..grid import opposite
from ..random import below, one_in
from ..steering import MILD, add_aim
from ..views import EITHER, IN, OUT, covered, is_in, may_be_in, restrict
from .design import ANYTHING, Design, demand
from .flood import (
    NO_SITE,
    add,
    begin,
    door_view,
    fill_region,
    is_linked,
    keep_within,
    list_pockets,
    reached,
    spread_from,
    wall_up,
    widen,
)

_NATURAL = 0.8  # of the share that the weights would give
_MOST_STEPS = 8192  # of one search for pockets. The few that are larger cost less to mend than to look for
_POCKET_PRICE = 16  # in sites, which each pocket adds to a fault beyond its own


def prepare_connection(design: Design, index: int) -> None:
    """The easiest way to stay connected is to stay empty, so steering leans against that."""
    view = design.recipe.connections[index].view
    least = _NATURAL * design.recipe.views[view].share * covered(design.views, view)
    add_aim(design.steering, view, least, UNLIMITED, MILD)


def prune_connection(design: Design, index: int) -> int:
    rule, flood = design.recipe.connections[index], design.flood
    if not (rule.loops_allowed or design.views.is_first_look):
        site = _find_new_loop(design, rule)
        if site != NO_SITE:
            return site
    if design.may_fall_apart:
        return NO_SITE
    keep_within(flood, rule.view, rule.has_doors, only_certain=False)
    _seed_cuts(design)
    for pocket in list_pockets(flood, NO_SITE, _MOST_STEPS):
        site = _seal(design, pocket)
        if site != NO_SITE:
            return site
    return NO_SITE


def _find_new_loop(design: Design, rule: Connection) -> int:
    views, flood = design.views, design.flood
    keep_within(flood, rule.view, rule.has_doors, only_certain=True)
    for touched in range(views.touched_count):
        joined = False
        for direction in range(flood.neighbours.width):
            joined |= views.changes[door_view(flood, direction), touched] == IN
        if joined and _closes_loop(design, views.touched[touched]):
            return views.touched[touched]
    return NO_SITE


def _closes_loop(design: Design, site: int) -> bool:
    """Whether two of its neighbours would still be joined without it."""
    flood = design.flood
    begin(flood)
    for direction in range(flood.neighbours.width):
        if is_linked(flood, site, direction):
            add(flood, flood.neighbours[site, direction], NO_SITE)
    return flood.size > 1 + len(list_pockets(flood, site, UNLIMITED))


def _seed_cuts(design: Design) -> None:
    """Queues both ends of each link that was just lost, where they may still be in the view."""
    views, flood = design.views, design.flood
    begin(flood)
    for touched in range(views.touched_count):
        site = views.touched[touched]
        for direction in range(flood.neighbours.width):
            if views.changes[door_view(flood, direction), touched] == OUT:
                if may_be_in(views, flood.view, site):
                    add(flood, site, NO_SITE)
                if may_be_in(views, door_view(flood, opposite(direction)), flood.neighbours[site, direction]):
                    add(flood, flood.neighbours[site, direction], NO_SITE)


def _seal(design: Design, pocket: int) -> int:
    """Only one side of a cut can be in the view. Returns the site of a conflict, if there is one."""
    views, flood, view = design.views, design.flood, design.flood.view
    fill_region(flood, pocket)
    inside, everywhere = flood.certain, views.tallies[view, IN]
    if not inside:
        return wall_up(flood, view, 0) if everywhere or design.may_shape else NO_SITE
    if inside < everywhere:
        return pocket
    # All of the view is in the pocket, so the rest of the map must be empty. That is legal, but seldom wanted.
    if design.may_shape and flood.size < views.tallies[view, EITHER]:
        return pocket
    for site in range(design.board.sites.size):
        is_beyond = views.states[view, site] == EITHER and flood.marks[site] != flood.number
        if is_beyond and not restrict(views, view, site, OUT):
            return site
    return NO_SITE


def has_island(design: Design, cells: Array[U32]) -> bool:
    """Whether a small region apart from the rest lies in some cells of a finished map.

    Pruning misses one that a patch makes in empty land, since no link is lost there.
    """
    flood = design.flood
    for rule in design.recipe.connections:
        keep_within(flood, rule.view, rule.has_doors, only_certain=True)
        since, enough = flood.number, min(len(cells), design.views.tallies[rule.view, IN])
        for cell in cells:
            for site in sites_shown_by(design.board, cell):
                is_new = is_in(design.views, rule.view, site) and flood.marks[site] <= since
                if is_new and spread_from(flood, site, enough, since) < enough:
                    return True
    return False


def judge_connection(design: Design, index: int, finished: bool) -> int:
    rule, flood, random = design.recipe.connections[index], design.flood, design.random
    keep_within(flood, rule.view, rule.has_doors, only_certain=False)
    since, pockets, blamed, outside, largest, in_largest = flood.number, -1, 0, 0, 0, 0
    for site in range(design.board.sites.size):
        if is_in(design.views, rule.view, site) and flood.marks[site] <= since:
            size = fill_region(flood, site)
            member = flood.queue[below(random, size)]
            if size > largest:
                size, member, largest, in_largest = largest, in_largest, size, member
            pockets, outside = pockets + 1, outside + size
            if pockets and one_in(random, pockets):
                blamed = member
    if pockets <= 0:
        return 0 if rule.loops_allowed else _count_loops(design, rule)
    if one_in(random, 6):
        demand(design, rule.view, blamed, ANYTHING)
    elif one_in(random, 3):  # every gap may be one that nothing can cross
        _demand_erosion(design, blamed)
    else:
        _demand_bridge(design, blamed)
    return len(flood.neighbours.flat) + _POCKET_PRICE * pockets + outside  # worse than any loops


def _demand_erosion(design: Design, pocket: int) -> None:
    """Of the sites that a flood reaches last, without which the rest of the pocket is still one piece."""
    size = fill_region(design.flood, pocket)
    for site in design.flood.queue[max(0, size - (1 << below(design.random, 7))) : size]:
        demand(design, design.flood.view, site, OUT)


def _demand_bridge(design: Design, pocket: int) -> None:
    """Across one of the narrowest gaps between a pocket and the rest of the view."""
    flood, random, first, end = design.flood, design.random, 0, NO_SITE
    fill_region(flood, pocket)
    skipped = below(random, 1 << below(random, 6))
    for site in reached(flood):
        flood.parents[site] = NO_SITE
    while first < flood.size and skipped >= 0:
        first = widen(flood, first)
        for site in flood.queue[first : flood.size]:
            if skipped >= 0 and may_be_in(design.views, flood.view, site):
                end, skipped = site, skipped - 1
    is_exact = one_in(random, 2)  # or else the search finds its own way, which may bend
    demand(design, flood.view, pocket if end == NO_SITE else end, ANYTHING)
    while end != NO_SITE and flood.parents[end] != NO_SITE:
        site, end = end, flood.parents[end]
        for direction in range(flood.neighbours.width):
            if flood.neighbours[site, direction] == end:
                demand(design, door_view(flood, direction), site, IN if is_exact else ANYTHING)
                demand(design, door_view(flood, opposite(direction)), end, IN if is_exact else ANYTHING)


def _count_loops(design: Design, rule: Connection) -> int:
    flood = design.flood
    keep_within(flood, rule.view, rule.has_doors, only_certain=True)
    since, loops, blamed = flood.number, 0, 0
    for site in range(design.board.sites.size):
        if is_in(design.views, rule.view, site) and flood.marks[site] <= since:
            size = fill_region(flood, site)
            if flood.links // 2 >= size:  # a tree has one link fewer
                loops, blamed = loops + flood.links // 2 - size + 1, flood.loop
    demand(design, rule.view, blamed, ANYTHING if one_in(design.random, 2) else OUT)
    return loops
