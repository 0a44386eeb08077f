"""Making decisions and taking them back, with the ranking and the views kept in step."""

from .._abi.structs import U32, Array
from .ranking import rank
from .state import UNSEEN, Search
from .views import look, note_everything
from .wave import ban, begin_epoch, clear_trail, collapse, undo


def reset_history(search: Search, is_complete: bool) -> None:
    history = search.history
    history.depth = history.settled = history.ranked = 0
    history.is_complete, history.viewed, history.reported = is_complete, UNSEEN, UNSEEN


def update_ranking(search: Search) -> None:
    wave, history = search.wave, search.history
    rank(search.ranking, wave, wave.trail_cells[history.ranked : wave.trail_length])
    history.ranked = wave.trail_length


def update_views(search: Search) -> None:
    """Notes what the last epoch changed."""
    wave, history = search.wave, search.history
    if history.viewed == UNSEEN:
        note_everything(search.design.views)
    else:
        look(search.design.views, wave.trail_cells[history.viewed : wave.trail_length], noting=True)
    history.viewed = wave.trail_length


def unreported_cells(search: Search) -> Array[U32]:
    """Those on the trail that the caller has not seen, some perhaps twice. What was undone is not reported."""
    first, search.history.reported = max(search.history.reported, 0), search.wave.trail_length
    return search.wave.trail_cells[first : search.wave.trail_length]


def decide(search: Search, cell: int, pattern: int) -> None:
    wave, history = search.wave, search.history
    decision = history.decisions[history.depth]
    decision.trail_length, decision.cell, decision.pattern = wave.trail_length, cell, pattern
    history.settled, history.last_cell = wave.trail_length, cell
    history.depth += 1
    history.total += 1
    begin_epoch(wave)
    collapse(wave, cell, pattern)


def backtrack(search: Search) -> None:
    """Undoes the last decision, and bans its pattern from its cell."""
    history = search.history
    history.depth -= 1
    decision = history.decisions[history.depth]
    _rewind(search, decision.trail_length)
    ban(search.wave, decision.cell, decision.pattern)


def return_to(search: Search, trail_length: int) -> None:
    """Undoes the epochs since then. Earlier decisions stay and cannot be taken back, so no proof can follow."""
    _rewind(search, trail_length)
    search.history.depth, search.history.is_complete = 0, False


def _rewind(search: Search, length: int) -> None:
    wave, history = search.wave, search.history
    undo(wave, length)
    rank(search.ranking, wave, wave.trail_cells[length : max(length, history.ranked)])
    look(search.design.views, wave.trail_cells[length : max(length, history.viewed)], noting=False)
    _catch_up(search)


def forget(search: Search) -> None:
    """Empties the trail, so that nothing before now can be undone, and no proof can follow."""
    wave, history = search.wave, search.history
    update_ranking(search)
    look(search.design.views, wave.trail_cells[max(history.viewed, 0) : wave.trail_length], noting=False)
    clear_trail(wave)
    history.depth, history.is_complete = 0, False
    _catch_up(search)


def _catch_up(search: Search) -> None:
    history = search.history
    history.ranked = history.viewed = history.reported = history.settled = search.wave.trail_length
    begin_epoch(search.wave)
