"""The ladder of attempts. Each begins from the start rows, and each lap of the ladder is twice as patient.

1. Local: backtrack a little, reopen, and mend.
2. On a wrapping map, a seam can hold a fault that nothing local removes. So solve a small wrapping map, the
   *background*, which has no seam when it is repeated, and rewrite that in patches.
3. Local again, in scanline order.
4. Backtracking alone, which can prove that there is no map.
5. With `connected`, local again, but leaning hard towards its tiles or, in the next lap, away from them. Where lines
   never end, only a map that is nearly all one thing is connected.
"""

from .._abi.job import OUT_OF_BUDGET, OUT_OF_MEMORY, RUNNING
from .._abi.recipe import AUTO_ORDER, BACKTRACK, ENTROPY, RESTART, SCANLINE, SQUARE
from .best import drop_best
from .board import is_tied_to_places, list_window
from .grid import neighbour, place_at, position, shape_grid
from .history import reset_history
from .mending import ask_for_rewrites, reset_mending
from .ranking import rank, set_order
from .recovery import reset_recovery
from .rows import add_pattern, count_patterns, list_patterns, only_pattern
from .start import keep_showing
from .state import FOREVER, Search
from .views import look
from .wave import link_cells, reset_wave

_LOCAL, _BACKGROUND, _SCANLINE, _BACKTRACKING, _LEANING, _RUNGS = range(6)
_BACKTRACKS = 16  # in a row, before a reopening
_PATIENCE = 16
_CONFLICTS = 1000  # for the first attempt by backtracking alone
_BACKGROUND_SIDE, _LONGEST_BACKGROUND_SIDE = 32, 128
_BACKGROUND_WORK = 1 << 22
_RANKED_AT_ONCE = 4096
_SMALL_MAP_WORK = 1 << 28


def begin_first_attempt(search: Search) -> None:
    """A pass without conflicts costs up to about `patterns` for each cell. Small maps get a floor."""
    attempt, wave = search.attempt, search.wave
    usual = _SMALL_MAP_WORK + 64 * wave.cells * (wave.patterns + 32)
    attempt.budget = search.job.work_allowed or int(min(search.board.settings.budget * usual, FOREVER))
    _begin_attempt(search)


def begin_next_attempt(search: Search) -> int:
    """Returns the status."""
    attempt = search.attempt
    if attempt.is_for_background:
        attempt.is_for_background = False
        link_cells(search.wave, search.board)
    if search.wave.work > attempt.budget:
        return OUT_OF_BUDGET
    if attempt.keeps_whole_trail and search.board.settings.recovery == BACKTRACK:  # so that trail was too long to keep
        return OUT_OF_MEMORY
    attempt.rung += 1
    while not _suits(search, attempt.rung % _RUNGS):
        attempt.rung += 1
    attempt.restarts += 1
    _begin_attempt(search)
    return RUNNING


def _effort(search: Search) -> int:
    return 1 << min(search.attempt.rung // _RUNGS, 20)


def _suits(search: Search, rung: int) -> bool:
    settings = search.board.settings
    if rung == _BACKGROUND:
        return settings.recovery != RESTART and _can_have_background(search)
    if rung == _LEANING:
        return len(search.recipe.connections) > 0
    return rung != _SCANLINE or settings.order == AUTO_ORDER


def _begin_attempt(search: Search) -> None:
    attempt, settings, rung = search.attempt, search.board.settings, search.attempt.rung % _RUNGS
    order, conflicts = ENTROPY if settings.order == AUTO_ORDER else settings.order, FOREVER
    attempt.keeps_whole_trail = settings.recovery == BACKTRACK or (
        settings.recovery != RESTART and rung == _BACKTRACKING
    )
    attempt.backtracks_allowed = attempt.patience = 0
    if settings.recovery == RESTART:
        conflicts = 0
    elif attempt.keeps_whole_trail:
        attempt.backtracks_allowed = FOREVER
        if settings.recovery != BACKTRACK:
            conflicts = _CONFLICTS * _effort(search) * _effort(search)
    else:
        attempt.backtracks_allowed, attempt.patience = _BACKTRACKS, _PATIENCE * _effort(search)
        if rung == _SCANLINE:
            order = SCANLINE
    search.design.steering.lean = 0 if rung != _LEANING else -1 if attempt.rung // _RUNGS % 2 else 1
    attempt.conflict_limit, attempt.work_limit = search.blame.conflicts + conflicts, attempt.budget
    _return_to_start(search, order, is_complete=rung != _BACKGROUND)
    if rung == _BACKGROUND:
        _shrink_to_background(search)


def _return_to_start(search: Search, order: int, is_complete: bool) -> None:
    attempt, wave = search.attempt, search.wave
    reset_wave(wave)
    reset_history(search, is_complete)
    reset_recovery(search)
    reset_mending(search, is_copying=len(search.job.guide) > 0 and not attempt.keeps_whole_trail)
    drop_best(search)
    set_order(search.ranking, order, search.board.settings.noise, search.random.state)
    attempt.unranked = wave.cells
    wave.work += 4096  # what all this costs on the smallest map


def take_in_start(search: Search) -> None:
    """Puts some more cells in the ranking and the views. The first time, keeps their rows for later attempts."""
    attempt, wave = search.attempt, search.wave
    cells = wave.trail_cells[: min(attempt.unranked, _RANKED_AT_ONCE)]  # which is empty, and serves as scratch
    attempt.unranked -= len(cells)
    for index in range(len(cells)):
        cells[index] = cell = attempt.unranked + index
        if not attempt.knows_starts:
            wave.starts[cell] = wave.rows[cell]
    rank(search.ranking, wave, cells)
    look(search.design.views, cells, noting=False)
    wave.work += len(cells)
    if attempt.unranked == 0 and not attempt.knows_starts:
        attempt.knows_starts = True
        if len(search.job.initial):
            _begin_from_initial_map(search)


def _begin_from_initial_map(search: Search) -> None:
    """Only a local attempt can rewrite a map, whatever recovery the recipe asks for."""
    attempt, wave = search.attempt, search.wave
    attempt.backtracks_allowed, attempt.patience = _BACKTRACKS, _PATIENCE
    attempt.keeps_whole_trail, attempt.conflict_limit = False, FOREVER
    _return_to_start(search, search.ranking.order, is_complete=False)
    for cell in range(wave.cells):
        if not search.board.is_dead[cell]:
            window = list_window(search.board, cell)
            for place in range(len(window)):
                keep_showing(search.start, wave.rows[cell], place, search.job.initial[window[place]])
            if count_patterns(wave.rows[cell]) == 0:  # the start rules it out, so the search must find another
                _return_to_start(search, search.ranking.order, is_complete=True)
                return
    ask_for_rewrites(search)


def _background_length(search: Search, length: int) -> int:
    """The longest that is short enough and divides the map's."""
    side = min(_BACKGROUND_SIDE * _effort(search), _LONGEST_BACKGROUND_SIDE)
    while length % side:
        side -= 1
    return side


def _can_have_background(search: Search) -> bool:
    """Whether a smaller map, repeated, would do."""
    board, recipe, cells, small = search.board, search.recipe, search.board.cells, search.attempt.background
    wraps_all_round = board.settings.wraps == (1 << board.settings.dimensions) - 1 and board.settings.lattice == SQUARE
    if (
        not wraps_all_round
        or is_tied_to_places(board)
        or len(recipe.ground) + len(recipe.usual_heights) + len(recipe.links)
    ):
        return False
    width, height = _background_length(search, cells.width), _background_length(search, cells.height)
    shape_grid(small, board.settings, width, height, _background_length(search, cells.depth))
    return small.size < cells.size


def _cell_of_background(search: Search, x: int, y: int, z: int) -> int:
    small = search.attempt.background
    return place_at(search.board.cells, x % small.width, y % small.height, z % small.depth)


def _shrink_to_background(search: Search) -> None:
    """Makes a corner of the map wrap by itself. The other cells are cut off, and hold any one pattern."""
    attempt, wave, small = search.attempt, search.wave, search.attempt.background
    attempt.is_for_background, attempt.work_limit = True, min(attempt.budget, wave.work + _BACKGROUND_WORK)
    wave.neighbours.flat[:] = wave.cells
    for cell in range(wave.cells):
        x, y, z = position(search.board.cells, cell)
        if _cell_of_background(search, x, y, z) == cell:
            for direction in range(small.directions):
                across, down, up = position(small, neighbour(small, x, y, z, direction))
                wave.neighbours[cell, direction] = _cell_of_background(search, across, down, up)
        else:
            pattern = list_patterns(wave.rows[cell], wave.options)[0]
            wave.rows[cell] = 0
            add_pattern(wave.rows[cell], pattern)


def repeat_background(search: Search) -> None:
    """Comes when the background is solved."""
    attempt, wave = search.attempt, search.wave
    attempt.is_for_background, attempt.work_limit = False, attempt.budget
    link_cells(wave, search.board)
    for cell in range(wave.cells):
        x, y, z = position(search.board.cells, cell)
        search.best.patterns[cell] = only_pattern(wave.rows[_cell_of_background(search, x, y, z)])
    _return_to_start(search, search.ranking.order, is_complete=False)
    for cell in range(wave.cells):
        wave.rows[cell] = 0
        add_pattern(wave.rows[cell], search.best.patterns[cell])
    ask_for_rewrites(search)
