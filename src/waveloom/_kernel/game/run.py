"""One map for a game, in stages that each come in slices. Its memory is a `Run`, the order's arrays, and the search."""

from ..._abi import job
from ..._abi.game import FAILED_CHECK, GAVE_UP, IMPOSSIBLE, OK, RUNNING, SOLVED, OpenRecipe, Request
from ..._abi.structs import Array, Ref, Struct, size_of
from ..interface import begin_search, search_bytes
from ..primitives import Arena, address_of, advance_fastest, allocate, items_at, on_stack
from ..state import FOREVER, Search
from .file import open_file
from .judging import cells_obey, filters_hold
from .request import Order, lay_out_order

CLEARING, BEGINNING, SEARCHING, JUDGING = range(4)
_ALIGNMENT = 64
_WORDS_FOR_WORK = 4  # that are cleared in the time of one unit
_WORK_FOR_JUDGING = 16  # one cell
_FOUND, _PROVED = job.SOLVED, job.IMPOSSIBLE


class Run(Struct):
    status: int
    stage: int
    done: int  # words or cells, in this stage
    order: Order
    memory: Array[int]  # of the search
    search: Ref[Search]  # at the start of that


_RUN_BYTES = size_of(Run)


def lay_out_run(run: Run, recipe: OpenRecipe, request: Request, start: int) -> int:
    """Returns the bytes that it takes, or what is wrong. It writes nothing but `run` itself."""
    order, arena = run.order, on_stack(Arena)
    arena.start = (start + _RUN_BYTES + _ALIGNMENT - 1) & -_ALIGNMENT
    status = open_file(order.export, order.recipe, recipe.file)
    if status == OK:
        status = lay_out_order(order, arena, request)
    if status != OK:
        return status
    run.status, run.stage, run.done = RUNNING, CLEARING, 0
    run.memory = allocate(arena, search_bytes(order.recipe, order.job) + 7 >> 3)
    run.search = items_at(Search, address_of(run.memory), 1)[0]
    return _RUN_BYTES + _ALIGNMENT + arena.used


def advance_run(run: Run, work: int) -> int:
    """Returns the status. A slice keeps to one stage."""
    if run.stage == CLEARING:
        end = min(run.done + work * _WORDS_FOR_WORK, len(run.memory))
        run.memory[run.done : end] = 0
        run.stage, run.done = (BEGINNING, 0) if end == len(run.memory) else (CLEARING, end)
        return RUNNING
    if run.stage == BEGINNING:
        run.stage = SEARCHING
        return _after(run, begin_search(run.search, run.order.recipe, run.order.job))
    if run.stage == SEARCHING:
        return _after(run, advance_fastest(address_of(run.search), work, FOREVER))
    first, cells = run.done, run.search.wave.cells
    if first == cells:
        return SOLVED if filters_hold(run.search) else FAILED_CHECK
    run.done = min(first + 1 + work // _WORK_FOR_JUDGING, cells)
    return RUNNING if cells_obey(run.search, first, run.done) else FAILED_CHECK


def _after(run: Run, outcome: int) -> int:
    """The run's status, given the search's."""
    if outcome < 0:  # from the checked build
        return outcome
    if outcome == _FOUND:
        run.stage = JUDGING
    return RUNNING if outcome <= _FOUND else IMPOSSIBLE if outcome == _PROVED else GAVE_UP
