"""Constraints inside the search. Each kind of filter can do three things, given its index among the rules of its kind.

*Prepare* works out what depends on the map's size.
*Prune* reacts to the sites that just changed, at a cost that does not grow with the map. It may miss things. It returns
the site of a conflict, if there is one.
*Judge* measures the whole map's fault, and demands a change that would lessen it. On a finished map it is exact, and on
an unfinished one it finds only faults that every completion has.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..._abi.job import UNSAID
from ..._abi.recipe import CONNECTED, COUNT, FILTERS, LOOPS, NONE, PATH, PREFAB, ROOMS, RUN, SPACING, WIDTH
from ..board import Board
from ..primitives import Arena, allocate, switch
from ..random import Random
from ..steering import lay_out_steering
from ..views import lay_out_views, prepare_views
from ..wave import NO_CELL, Wave
from .connection import judge_connection, prepare_connection, prune_connection
from .counts import judge_count, prepare_count, prune_count
from .design import MOST_DEMANDS, Design
from .flood import NO_SITE, lay_out_flood
from .loops import judge_loops
from .paths import judge_path
from .player import lay_out_player
from .prefabs import judge_prefab
from .rooms import judge_rooms, prune_rooms
from .spacing import judge_run, judge_spacing, prune_run, prune_spacing
from .sums import refute_sums
from .widths import judge_width, prune_width


class Kind(NamedTuple):
    prepare: Callable[[Design, int], None]
    prune: Callable[[Design, int], int]
    judge: Callable[[Design, int, bool], int]


def _prepare_nothing(design: Design, index: int) -> None:
    pass


def _prune_nothing(design: Design, index: int) -> int:
    return NO_SITE


_KINDS = {
    PREFAB: Kind(_prepare_nothing, _prune_nothing, judge_prefab),
    SPACING: Kind(_prepare_nothing, prune_spacing, judge_spacing),
    RUN: Kind(_prepare_nothing, prune_run, judge_run),
    WIDTH: Kind(_prepare_nothing, prune_width, judge_width),
    CONNECTED: Kind(prepare_connection, prune_connection, judge_connection),
    ROOMS: Kind(_prepare_nothing, prune_rooms, judge_rooms),
    LOOPS: Kind(_prepare_nothing, _prune_nothing, judge_loops),
    COUNT: Kind(prepare_count, prune_count, judge_count),
    PATH: Kind(_prepare_nothing, _prune_nothing, judge_path),
}
# Each calls the function of the kind that its first argument names. A kind that is missing above fails the build.
_prepare, _prune, _judge = (switch(functions) for functions in zip(*(_KINDS[kind] for kind in FILTERS), strict=True))


def lay_out_design(design: Design, arena: Arena, board: Board, wave: Wave, random: Random) -> None:
    design.recipe, design.board, design.random = board.recipe, board, random
    lay_out_views(design.views, arena, board, wave)
    lay_out_steering(design.steering, arena, design.views)
    if len(board.recipe.filters):
        lay_out_flood(design.flood, arena, design.views)
        lay_out_player(design.player, arena, design.views)
        design.bounds = allocate(arena, len(board.recipe.counts))
        design.verdict.demands = allocate(arena, MOST_DEMANDS + len(board.recipe.parts))


def prepare_design(design: Design) -> None:
    prepare_views(design.views)
    for one in design.recipe.filters:
        _prepare(one.kind, design, one.index)
    refute_sums(design)


def prune(design: Design) -> tuple[int, int]:
    """Returns the cell of a conflict and the constraint behind it, if there is one."""
    design.verdict.reason = UNSAID
    for one in design.recipe.filters:
        site = _prune(one.kind, design, one.index)
        _charge(design, 0)
        if site != NO_SITE:
            return design.board.cell_of[site], one.constraint
    return NO_CELL, NONE


def judge(design: Design, first: int, finished: bool) -> bool:
    """Whether the map passes the filters from `first` on. If not, the verdict has the first that it breaks."""
    verdict, filters = design.verdict, design.recipe.filters
    verdict.filter, verdict.fault = first, 0
    while verdict.filter < len(filters):
        verdict.demanded, verdict.reason, verdict.spot = 0, UNSAID, NO_SITE
        verdict.fault = _judge(filters[verdict.filter].kind, design, filters[verdict.filter].index, finished)
        _charge(design, 8 if filters[verdict.filter].kind == COUNT else design.board.sites.size >> 5)
        if verdict.fault:
            assert verdict.demanded > 0
            return False
        verdict.filter += 1
    return True


def broken_constraint(design: Design) -> int:
    return design.recipe.filters[design.verdict.filter].constraint


def _charge(design: Design, work: int) -> None:
    design.views.wave.work += work + (design.flood.visits + design.player.visits >> 2)
    design.flood.visits = design.player.visits = 0
