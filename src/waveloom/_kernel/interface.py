"""The C interface for Python. Every function returns a 64-bit integer, and takes an array as a pointer and a length."""

from .._abi.job import (
    AROUND_TROUBLE,
    CANDIDATE,
    FREE,
    IMPOSSIBLE,
    MODEL,
    RUNNING,
    SOLVED,
    STARTS,
    TOO_LITTLE_MEMORY,
    Job,
    Report,
)
from .._abi.recipe import BACKTRACK, Recipe, Settings
from .._abi.structs import I32, U8, U32, Array, size_of
from .attempts import begin_first_attempt
from .board import is_free, lay_out_board, prepare_board, showing, sites_shown_by
from .filters import lay_out_design, prepare_design
from .history import unreported_cells
from .loading import check_size, open_recipe
from .mix import lay_out_mix, prepare_mix
from .patching import NOT_PATCHING, lay_out_patching
from .preferences import add_bias, lay_out_preferences, prepare_preferences
from .primitives import Arena, address_of, allocate, has_avx2, items_at, on_stack
from .propagation import lay_out_propagator, prepare_propagator
from .ranking import lay_out_ranking, prepare_ranking
from .rows import NO_PATTERN, list_patterns, only_pattern, set_to_showing
from .search import TRAIL_KEPT, advance
from .start import lay_out_start, prepare_start, queue_start
from .state import FOREVER, UNSEEN, Search
from .wave import NO_CELL, lay_out_wave, link_cells, narrow

_SEARCH_BYTES = size_of(Search)
_ALIGNMENT = 64
_LONG_TRAIL = 1 << 15  # entries
_MOST_TRAIL = 1 << 24
_FIRST_PASS = 0.1  # of the progress, if patches follow
_CALLER_WORK = 256  # charged for each turn of the caller's, so that the budget bounds its time too


def _trail_for(settings: Settings, cells: int) -> int:
    """Room for an epoch that changes every cell, and for the filters' epochs after it. More lets a proof go deeper."""
    if settings.recovery == BACKTRACK:
        return max(3 * cells, min(32 * cells, _MOST_TRAIL)) + _LONG_TRAIL
    if settings.constrained or settings.resemble > 0:
        return 3 * cells + _LONG_TRAIL
    return 2 * cells + 2 * TRAIL_KEPT


def _lay_out(search: Search, recipe: Recipe, job: Job, start: int) -> int:
    """Returns the bytes that it takes. It writes nothing but `search` itself."""
    search.recipe = recipe
    arena, board, wave = on_stack(Arena), search.board, search.wave
    arena.start, search.job = (start + _SEARCH_BYTES + _ALIGNMENT - 1) & -_ALIGNMENT, job
    lay_out_board(board, arena, search.recipe, search.job)
    cells, patterns = board.cells.size, len(search.recipe.shown)
    lay_out_wave(wave, arena, board, _trail_for(board.settings, cells))
    lay_out_propagator(search.propagator, arena, search.recipe, wave)
    lay_out_start(search.start, arena, board, wave, search.propagator)
    lay_out_ranking(search.ranking, arena, wave)
    lay_out_preferences(search.preferences, arena, board, wave)
    lay_out_mix(search.mix, arena, board, wave)
    lay_out_design(search.design, arena, board, wave, search.random)
    lay_out_patching(search, arena)
    search.scores = allocate(arena, patterns)
    search.shares = allocate(arena, patterns)
    search.history.decisions = allocate(arena, cells)
    search.blame.counts = allocate(arena, cells)
    search.blame.around = allocate(arena, wave.directions, wave.rows.width)
    search.best.patterns = allocate(arena, cells)
    search.best.changed = allocate(arena, cells)
    search.best.is_changed = allocate(arena, cells)
    return _SEARCH_BYTES + _ALIGNMENT + arena.used


def search_bytes(recipe: Recipe, job: Job) -> int:
    return _lay_out(on_stack(Search), recipe, job, 0)


def waveloom_memory(data: Array[U8], job: Job) -> int:
    """The bytes that a search needs, or else a negative number that says what is wrong. Most are never touched."""
    recipe = on_stack(Recipe)
    status = open_recipe(recipe, data)
    if status == RUNNING:
        status = check_size(recipe, job)
    return search_bytes(recipe, job) if status == RUNNING else status


def waveloom_start(memory: Array[U8], data: Array[U8], job: Job) -> int:
    """Begins a search in zeroed memory, whose address then names it. The recipe must outlast it. Returns the status."""
    needed, recipe = waveloom_memory(data, job), on_stack(Recipe)
    if needed < 0 or len(memory) < needed:
        return needed if needed < 0 else TOO_LITTLE_MEMORY
    open_recipe(recipe, data)
    return begin_search(items_at(Search, address_of(memory), 1)[0], recipe, job)


def begin_search(search: Search, recipe: Recipe, job: Job) -> int:
    """It lies at the start of enough zeroed memory. Returns the status."""
    _lay_out(search, recipe, job, address_of(search))
    search.has_avx2, search.random.state = has_avx2(), job.seed
    search.rejected = search.blame.cell = NO_CELL
    search.blame.culprit = MODEL
    prepare_board(search.board)
    link_cells(search.wave, search.board)
    prepare_propagator(search.propagator, search.wave)
    prepare_start(search.start)
    prepare_ranking(search.ranking, search.recipe)
    prepare_preferences(search.preferences)
    prepare_mix(search.mix)
    prepare_design(search.design)
    begin_first_attempt(search)
    search.blame.cell = queue_start(search.start)
    search.status = RUNNING if search.blame.cell == NO_CELL else IMPOSSIBLE
    return search.status


def waveloom_advance(search: Search, work: int, decision_limit: int) -> int:
    """Does about that much work, and stops early once so many decisions are made in all. Returns the status."""
    if search.status < SOLVED:
        search.decision_limit = decision_limit
        search.status = advance(search, search.wave.work + min(max(work, 1), FOREVER >> 1))
        if search.status == CANDIDATE:
            search.wave.work += 16 * _CALLER_WORK + search.board.sites.size
    return search.status


def waveloom_report(search: Search, report: Report) -> None:
    blame = search.blame
    report.status, report.progress, report.work = search.status, _progress(search), search.wave.work
    report.decisions, report.last_cell = search.history.total, search.history.last_cell
    report.conflicts, report.restarts = blame.conflicts, search.attempt.restarts
    report.reopenings = search.recovery.reopenings + search.mending.total
    report.trouble, report.culprit, report.reason = blame.cell, blame.culprit, blame.reason
    report.trouble_conflicts = 0 if blame.cell == NO_CELL else blame.counts[blame.cell]


def _progress(search: Search) -> float:
    patching = search.patching
    if search.status == SOLVED:
        return 1.0
    if search.attempt.unranked or search.attempt.is_for_background:
        return 0.0
    share = 1 - search.ranking.undecided / search.wave.cells
    if len(search.mix.sizes):
        is_first_pass = patching.stage == NOT_PATCHING
        share = (
            _FIRST_PASS * share
            if is_first_pass
            else _FIRST_PASS + (1 - _FIRST_PASS) * patching.spent / patching.allowed
        )
    return min(share, 0.999)


def waveloom_read_tiles(search: Search, tiles: Array[I32]) -> None:
    """Each site's tile, or FREE where its cell is undecided."""
    board, site = search.board, 0
    for z in range(board.sites.depth):
        for y in range(board.sites.height):
            for x in range(board.sites.width):
                if is_free(board, site):
                    cell, place = showing(board, x, y, z)
                    pattern = only_pattern(search.wave.rows[cell])
                    tiles[site] = FREE if pattern == NO_PATTERN else search.recipe.shown[pattern, place]
                else:
                    tiles[site] = search.job.drawn[site]
                site += 1


def waveloom_read_rows(search: Search, which: int, first: int, words: Array[int]) -> None:
    """Copies rows of patterns from the first on, for as long as there is space."""
    rows = (
        search.wave.starts if which == STARTS else search.blame.around if which == AROUND_TROUBLE else search.wave.rows
    )
    words[:] = rows.flat[first * rows.width :][: len(words)]


def waveloom_read_conflicts(search: Search, counts: Array[U32]) -> None:
    """For each cell."""
    counts[:] = search.blame.counts


# The rest are for a caller with constraints of its own. It may act before the first slice, and at SETTLED or CANDIDATE.


def waveloom_read_changes(search: Search, changed: Array[U32]) -> int:
    """Lists the free sites that may have changed since the last call, some of them twice. Returns their number.

    If there is too little space, it lists every free site once.
    """
    board, is_first, count = search.board, search.history.reported == UNSEEN, 0
    for cell in unreported_cells(search):
        for site in sites_shown_by(board, cell):
            if count < len(changed):
                changed[count] = site
            count += 1
    if is_first or count > len(changed):
        count = board.first_shown[board.cells.size]
        changed[:count] = board.shown[:count]
    search.wave.work += _CALLER_WORK * (1 + count)
    return count


def waveloom_read_options(search: Search, site: int, tiles: Array[U8]) -> None:
    """Flags the tiles that a site may still have."""
    board = search.board
    tiles[:] = 0
    if is_free(board, site):
        for pattern in list_patterns(search.wave.rows[board.cell_of[site]], search.wave.options):
            tiles[search.recipe.shown[pattern, board.place_of[site]]] = 1
    else:
        tiles[search.job.drawn[site]] = 1


def waveloom_restrict(search: Search, site: int, tiles: Array[U8]) -> None:
    """Leaves a site only the flagged tiles. If that is none, it is a conflict there, and a CANDIDATE is refused."""
    board, cell = search.board, search.board.cell_of[site]
    if search.rejected != NO_CELL:
        return
    if not is_free(board, site):
        fits = tiles[search.job.drawn[site]] != 0
    elif search.status == CANDIDATE:
        fits = tiles[search.recipe.shown[only_pattern(search.wave.rows[cell]), board.place_of[site]]] != 0
    else:
        set_to_showing(search.start.row, search.recipe.shown, board.place_of[site], tiles)
        fits = narrow(search.wave, cell, search.start.row, keeping=True)
    if not fits:
        search.rejected = cell


def waveloom_add_bias(search: Search, site: int, tiles: Array[U8], bias: int) -> None:
    add_bias(search.preferences, site, tiles, bias)


EXPORTS = (
    waveloom_memory,
    waveloom_start,
    waveloom_advance,
    waveloom_report,
    waveloom_read_tiles,
    waveloom_read_rows,
    waveloom_read_conflicts,
    waveloom_read_changes,
    waveloom_read_options,
    waveloom_restrict,
    waveloom_add_bias,
)
