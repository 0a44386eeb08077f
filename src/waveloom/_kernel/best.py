"""The best finished map so far, which a mend or a batch of patches may return to."""

from .history import forget, return_to
from .rows import only_pattern
from .state import Search
from .wave import clear_queue, collapse, enqueue, reopen


def drop_best(search: Search) -> None:
    best = search.best
    for cell in best.changed[: best.changed_count]:
        best.is_changed[cell] = 0
    best.exists, best.was_restored, best.changed_count = False, False, 0


def note_change(search: Search, cell: int) -> None:
    best = search.best
    if best.exists and not best.is_changed[cell]:
        best.is_changed[cell], best.changed[best.changed_count] = 1, cell
        best.changed_count += 1


def keep_as_best(search: Search) -> None:
    """Every cell must be decided."""
    best, rows = search.best, search.wave.rows
    if best.exists:
        for cell in best.changed[: best.changed_count]:
            best.patterns[cell] = only_pattern(rows[cell])
    else:
        for cell in range(search.wave.cells):
            best.patterns[cell] = only_pattern(rows[cell])
    drop_best(search)
    best.exists = True


def restore_best(search: Search) -> None:
    """Afterwards every cell is decided. Those that were changed stay listed."""
    best, wave = search.best, search.wave
    assert best.exists
    return_to(search, search.history.settled)
    forget(search)
    for cell in best.changed[: best.changed_count]:
        collapse(wave, cell, best.patterns[cell])
    clear_queue(wave)  # these patterns are known to fit
    forget(search)
    best.was_restored = True


def reopen_around_queue(search: Search, radius: int) -> int:
    """Returns the cells within `radius` steps of the queued ones to their start. Returns their number.

    The queue does the breadth-first search, and is left holding them and their rim, which is what must propagate.
    """
    wave, done = search.wave, 0
    assert wave.head == 0
    for _ in range(radius + 1):
        for cell in wave.queue[done : wave.tail]:
            done += 1
            reopen(wave, cell)
            note_change(search, cell)
            for other in wave.neighbours[cell]:
                if other != wave.cells:
                    enqueue(wave, other)
    return done
