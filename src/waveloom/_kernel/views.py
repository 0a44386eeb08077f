"""The map as constraints see it. A *view* is a set of tiles, and each site is in it, out of it, or may be either.

Views are a function of the wave, so undoing needs only another look at the cells that changed.
"""

from .._abi.structs import U8, U32, Array, Ref, Struct, Table
from .board import DRAWN, Board, is_free, is_in_box, is_in_scope, sites_shown_by
from .primitives import Arena, allocate, inlined
from .rows import NO_PATTERN, has_pattern, list_patterns, only_pattern, set_to_showing
from .wave import Wave, narrow

UNCOVERED, IN, OUT, EITHER = range(4)  # as bits: whether it may be in, and whether it may be out
UNCHANGED = 0


class Views(Struct):
    board: Ref[Board]
    wave: Ref[Wave]
    states: Table[U8]  # [views, sites + 1]; the last site is "outside"
    tallies: Table[int]  # [views, 4] sites in each state
    masks: Table[int]  # [views × places, words] the patterns that show one of the tiles at a place
    # What the last look saw
    touched: Array[U32]  # [sites + 1]
    touched_count: int
    changes: Table[U8]  # [views, sites + 1] each touched site's new state, or UNCHANGED
    is_first_look: bool  # at every site


def lay_out_views(views: Views, arena: Arena, board: Board, wave: Wave) -> None:
    count, sites = len(board.recipe.views), board.sites.size
    views.board, views.wave = board, wave
    if count:
        views.states = allocate(arena, count, sites + 1)
        views.tallies = allocate(arena, count, 4)
        views.masks = allocate(arena, count * board.recipe.shown.width, wave.rows.width)
        views.touched = allocate(arena, sites + 1)
        views.changes = allocate(arena, count, sites + 1)


def prepare_views(views: Views) -> None:
    board, recipe = views.board, views.board.recipe
    for number in range(len(views.states)):
        view = recipe.views[number]
        tiles = recipe.tile_sets[view.tiles]
        for place in range(recipe.shown.width):
            set_to_showing(_mask(views, number, place), recipe.shown, place, tiles)
        views.tallies[number, UNCOVERED] = board.sites.size
        for site in range(board.sites.size):
            if is_in_scope(board, view.constraint, site) and is_in_box(board, view.box, site):
                set_state(
                    views, number, site, EITHER if is_free(board, site) else IN if tiles[board.job.drawn[site]] else OUT
                )


@inlined
def _mask(views: Views, view: int, place: int) -> Array[int]:
    return views.masks[view * views.board.recipe.shown.width + place]


@inlined
def set_state(views: Views, view: int, site: int, state: int) -> None:
    views.tallies[view, views.states[view, site]] -= 1
    views.tallies[view, state] += 1
    views.states[view, site] = state


@inlined
def may_be_in(views: Views, view: int, site: int) -> bool:
    return views.states[view, site] & IN != 0


@inlined
def is_in(views: Views, view: int, site: int) -> bool:
    return views.states[view, site] == IN


def covered(views: Views, view: int) -> int:
    return views.board.sites.size - views.tallies[view, UNCOVERED]


@inlined
def _state_of(row: Array[int], mask: Array[int]) -> int:
    inside = outside = 0
    for word in range(len(row)):
        inside |= row[word] & mask[word]
        outside |= row[word] & ~mask[word]
    return (IN if inside else 0) | (OUT if outside else 0)


def look(views: Views, cells: Array[U32], noting: bool) -> None:
    """Brings the sites of some cells up to date. To note the changes for the filters, no cell may be there twice."""
    if not len(views.states):
        return
    board, count = views.board, 0
    for cell in cells:
        row = views.wave.rows[cell]
        for site in sites_shown_by(board, cell):
            views.touched[count] = site
            for view in range(len(views.states)):
                before, now = views.states[view, site], _state_of(row, _mask(views, view, board.place_of[site]))
                views.changes[view, count] = UNCHANGED
                if before != UNCOVERED and now != before:
                    set_state(views, view, site, now)
                    views.changes[view, count] = now
            if noting:
                count += 1
    views.touched_count, views.is_first_look = count, False
    views.wave.work += len(cells) * len(views.states) >> 2


def note_everything(views: Views) -> None:
    views.touched_count, views.is_first_look = views.board.sites.size, True
    for site in range(views.touched_count):
        views.touched[site] = site
    views.changes.flat[:] = views.states.flat


def could_be(views: Views, view: int, site: int, state: int) -> bool:
    """Whether a site's start allows it to be IN a view, or OUT of it."""
    board = views.board
    if board.place_of[site] == DRAWN:
        return False
    return _state_of(views.wave.starts[board.cell_of[site]], _mask(views, view, board.place_of[site])) & state != 0


def can_swap(views: Views, view: int, site: int, state: int) -> bool:
    """Of a finished map: whether a pattern would give a site a new state, and differ from its cell's only there."""
    board, shown = views.board, views.board.recipe.shown
    if views.states[view, site] in (UNCOVERED, state) or not could_be(views, view, site, state):
        return False
    cell, place = board.cell_of[site], board.place_of[site]
    old, mask = only_pattern(views.wave.rows[cell]), _mask(views, view, place)
    if old == NO_PATTERN:
        return True
    views.wave.work += views.wave.patterns >> 5
    for pattern in list_patterns(views.wave.starts[cell], views.wave.options):
        if has_pattern(mask, pattern) == (state == IN):
            differences = 0
            for other in range(shown.width):
                differences += shown[pattern, other] != shown[old, other]
            if differences == 1:
                return True
    return False


def restrict(views: Views, view: int, site: int, state: int) -> bool:
    """Puts a site IN a view or OUT of it, unless it is drawn. False if that leaves its cell nothing."""
    board = views.board
    if board.place_of[site] == DRAWN:
        return True
    return narrow(views.wave, board.cell_of[site], _mask(views, view, board.place_of[site]), keeping=state == IN)
