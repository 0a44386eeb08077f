"""Constraints inside the search. Each kind can do two things.

*Prune* reacts to the sites that just changed, at a cost that does not grow with the map. It may miss things.
*Judge* measures the whole map's fault and says where to mend it. On a finished map it is exact, and on an
unfinished one it finds only faults that every completion has.
"""

from ..jit import compiled
from ..wave import NO_CONFLICT, Wave
from .amounts import judge_count, prune_count
from .connection import judge_connected, prune_connected
from .design import CONNECTED, COUNT, JUMP, ROOMS, RUN, SPACING, WALK, Design
from .paths import judge_path
from .rooms import judge_rooms, prune_rooms
from .spacing import judge_apart, prune_apart


@compiled
def prune(design: Design, wave: Wave) -> int:
    """Returns the cell of a conflict, if there is one."""
    for index in range(len(design.filters)):
        rule, site = design.filters[index], NO_CONFLICT
        if rule.kind == COUNT:
            site = prune_count(design, wave, rule)
        elif rule.kind == CONNECTED:
            site = prune_connected(design, wave, rule)
        elif rule.kind == ROOMS:
            site = prune_rooms(design, wave, rule)
        elif rule.kind in (SPACING, RUN):
            site = prune_apart(design, wave, rule)
        wave.at.work += design.flood.at.visits >> 2
        design.flood.at.visits = 0
        if site != NO_CONFLICT:
            design.verdict.filter = index
            return int(design.views.cells[site])
    return NO_CONFLICT


@compiled
def judge(design: Design, wave: Wave, first: int, finished: bool) -> None:
    """Leaves in the verdict the first filter from `first` on that has a fault."""
    verdict = design.verdict
    verdict.filter, verdict.fault = first, 0
    while verdict.filter < len(design.filters):
        rule = design.filters[verdict.filter]
        verdict.demands = verdict.radius = 0
        if rule.kind == COUNT:
            verdict.fault = judge_count(design, wave, rule)
        elif rule.kind == CONNECTED:
            verdict.fault = judge_connected(design, rule)
        elif rule.kind == ROOMS:
            verdict.fault = judge_rooms(design, wave, rule, finished)
        elif rule.kind in (WALK, JUMP):
            verdict.fault = judge_path(design, rule, finished)
        else:
            verdict.fault = judge_apart(design, rule)
        wave.at.work += (design.flood.at.visits >> 2) + (len(design.views.cells) >> 5)
        design.flood.at.visits = 0
        if verdict.fault:
            return
        verdict.filter += 1
