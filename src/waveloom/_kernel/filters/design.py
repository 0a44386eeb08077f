"""The filters, what they work with, and how they say where a map is wrong."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..chance import Dice, below
from ..jit import Scalars, compiled
from ..views import IN, OUT, Views, could_be
from ..wave import Wave

# In the order of judging: a mend may break a later kind to serve an earlier one, but not the reverse.
SPACING, RUN, CONNECTED, ROOMS, COUNT, WALK, JUMP = range(7)
ANYTHING = 0  # a demand that only names a site
_PRIME = 2_654_435_761  # above any number of sites, so that its multiples reach them all


class Filter(Scalars):
    kind: int
    subject: int  # a view
    doors: int  # 1 if a view for each direction follows, of the tiles that join on that side
    low: int  # the least count, area, distance or length
    high: int  # the most; for CONNECTED, of loops
    fewest: int  # rooms
    most: int
    ends: int  # the view of a path's starts; those of its goals and of solid tiles follow
    rise: int  # of a jump
    span: int


class Verdict(Scalars):
    filter: int
    fault: int  # 0 if all is well; smaller is better
    demands: int
    radius: int  # that a mend needs beyond the usual


class Tide(Scalars):
    mark: int  # of the current flood
    size: int  # of its queue
    certain: int  # sites in it
    links: int  # between its sites, counted from both ends
    loop: int  # a site on a loop, if it has one
    visits: int  # not yet counted as work


class Flood(NamedTuple):
    marks: NDArray[np.int64]  # [sites + 1] the last flood to reach each
    queue: NDArray[np.uint32]  # [sites]
    steps: NDArray[np.int32]  # [sites] from the flood's start
    parents: NDArray[np.int32]  # [sites] where each was reached from
    fronts: NDArray[np.int32]  # [sites, 3] linked queues: a front's head and tail, and the site after each
    dry: NDArray[np.uint32]  # [sites] a site of each pocket
    at: Tide


class Design(NamedTuple):
    filters: NDArray[Any]  # of Filter, by kind
    views: Views
    flood: Flood
    verdict: Verdict
    demands: NDArray[np.int64]  # [2, 3] a view, a site, and the state that would lessen the fault
    dice: Dice


@compiled
def demand(design: Design, view: int, site: int, state: int) -> None:
    row = design.demands[design.verdict.demands]
    row[0], row[1], row[2] = view, site, state
    design.verdict.demands += 1


@compiled
def demand_change(design: Design, wave: Wave, view: int, state: int) -> None:
    """Asks to put one more site in a state: any of those that have the other, but did not from the start."""
    views, sites = design.views, len(design.views.cells)
    site, stride = below(design.dice, sites), _PRIME % sites
    for _ in range(sites):
        site += stride - sites * (site + stride >= sites)
        if views.states[view, site] == IN + OUT - state and could_be(views, wave, view, site, state):
            break
    demand(design, view, site, state)
