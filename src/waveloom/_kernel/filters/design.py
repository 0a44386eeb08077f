"""What the filters work with, and how they say where a map is wrong."""

from ..._abi.recipe import Recipe
from ..._abi.structs import U32, Array, Ref, Struct
from ..board import Board
from ..random import Random, below
from ..steering import Steering
from ..views import IN, OUT, Views, can_swap, could_be
from .flood import NO_SITE, Flood
from .player import Player

ANYTHING = 0  # in place of a state, in a demand that only names a site
MOST_DEMANDS = 64  # beyond those for a prefab's parts
_TRIES = 64  # to find a site that can be swapped
PRIME = 2_654_435_761  # above any number of sites, so that its multiples reach them all


class Demand(Struct):
    """A state for a site, which would lessen a fault."""

    view: int
    site: int
    state: int


class Verdict(Struct):
    filter: int  # the first that the map breaks
    fault: int  # 0 if all is well; smaller is better
    reason: int
    spot: int  # the site that is at fault, if it is not that of the first demand
    demands: Array[Demand]
    demanded: int  # at least 1, if there is a fault


class Bounds(Struct):
    low: int
    high: int
    # Written by `sums`. A set of counts has a bit for each
    capacity: int  # the most that it can have
    region_holds: int  # those whose sites are all among its own
    tiles_hold: int  # likewise
    overlaps: int  # those that a site could count for as well
    is_refuted: bool


class Design(Struct):
    recipe: Ref[Recipe]
    board: Ref[Board]
    random: Ref[Random]
    views: Views
    steering: Steering
    flood: Flood
    player: Player
    bounds: Array[Bounds]  # [counts] in sites of this map
    verdict: Verdict
    may_shape: bool  # whether filters may also refuse what is legal but dull
    may_fall_apart: bool  # whether a cut is left for the mends to bridge


def demand(design: Design, view: int, site: int, state: int) -> None:
    verdict = design.verdict
    if verdict.demanded < len(verdict.demands):
        wish = verdict.demands[verdict.demanded]
        wish.view, wish.site, wish.state = view, site, state
        verdict.demanded += 1


def pick_swappable(design: Design, sites: Array[U32], view: int, state: int) -> int:
    """One of some sites, and if possible one that can take the state while the tiles around it stay."""
    site = 0
    for _ in range(_TRIES):
        site = sites[below(design.random, len(sites))]
        if can_swap(design.views, view, site, state):
            break
    return site


def demand_change(design: Design, view: int, state: int) -> None:
    """Asks to put one more site in a state: any of those that have the other, but did not from the start."""
    views, sites, other = design.views, design.board.sites.size, OUT if state == IN else IN
    site, stride = below(design.random, sites), PRIME % sites
    for _ in range(sites):
        site += stride if site + stride < sites else stride - sites
        if views.states[view, site] == other and could_be(views, view, site, state):
            break
    demand(design, view, site, state)


def faulty_cell(design: Design) -> int:
    """Where the last verdict's fault is."""
    verdict = design.verdict
    return design.board.cell_of[verdict.demands[0].site if verdict.spot == NO_SITE else verdict.spot]
