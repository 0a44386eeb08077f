"""Enough independent ways round something that is not in a view."""

from ..._abi.recipe import Loops
from ..grid import opposite
from ..random import below, one_in
from ..views import IN, is_in
from .design import ANYTHING, Design, demand
from .flood import door_view, fill_region, is_linked, keep_within

_THICKEST_WALL = 8  # that a mend tunnels through
_TRIES = 64


def judge_loops(design: Design, index: int, finished: bool) -> int:
    """By Euler's formula: each link that a tree can do without makes a loop, but a face has nothing inside it."""
    rule, flood = design.recipe.loops[index], design.flood
    if not finished:
        return 0
    keep_within(flood, rule.view, rule.has_doors, only_certain=True)
    since, loops = flood.number, 0
    for site in range(design.board.sites.size):
        if is_in(design.views, rule.view, site):
            loops -= _faces_at(design, site)
            if flood.marks[site] <= since:
                size = fill_region(flood, site)
                loops += flood.links // 2 - size + 1
    if loops < rule.least:
        _demand_tunnel(design, rule)
    return max(0, rule.least - loops)


def _faces_at(design: Design, site: int) -> int:
    """The smallest rings of links that begin at a site: a square, or the two triangles of hexagons."""
    flood, neighbours = design.flood, design.board.neighbours
    if not design.board.settings.hexagonal:
        is_corner = is_linked(flood, site, 1) and is_linked(flood, site, 3)
        return is_corner and is_linked(flood, neighbours[site, 1], 3) and is_linked(flood, neighbours[site, 3], 1)
    # One step along the line is a step in direction 1 and one in direction 2, in either order.
    if not is_linked(flood, site, 5):
        return 0
    faces = 0
    for first in 1, 2:
        faces += is_linked(flood, site, first) and is_linked(flood, neighbours[site, first], 3 - first)
    return faces


def _demand_tunnel(design: Design, rule: Loops) -> None:
    """A straight one, from a site of the view to another that it has no link to."""
    views, flood, random, sites = design.views, design.flood, design.random, design.board.sites
    start = 0
    for _ in range(_TRIES):
        start, direction = below(random, sites.size), below(random, sites.directions)
        if is_in(views, rule.view, start) and not is_linked(flood, start, direction):
            design.verdict.demanded, site = 0, start
            for _ in range(_THICKEST_WALL + 1):
                demand(design, door_view(flood, direction), site, IN)
                site = flood.neighbours[site, direction]
                if site == sites.size:
                    break
                demand(design, door_view(flood, opposite(direction)), site, IN)
                if is_in(views, rule.view, site):
                    return
    design.verdict.demanded = 0
    demand(design, rule.view, start, ANYTHING if one_in(random, 2) else IN)
