"""The kernel's state: what it will cost, and making it."""

import numpy as np

from .._constraints.custom import Constraint
from .._errors import BadInput
from .._kernel.agenda import DECIDED, FAN, Agenda, Ranking
from .._kernel.chance import Dice
from .._kernel.choice import Odds
from .._kernel.state import Decisions, Mend, Patching, Plan, Progress, Requests, State
from .._kernel.wave import GROUP, Cursors, Wave
from .design import design_of
from .filters import Filters
from .layout import Layout, aligned
from .leans import leans_of
from .mix import mix_of
from .problem import Problem
from .start import start_rows
from .weights import Weights

_ALWAYS_FITS = 256 << 20  # bytes; asking the system takes longer than making a small map
_BYTES_BESIDE_ROWS = 128  # for each cell: neighbours, queues, keys, and the final check's arrays
_BYTES_OF_DESIGN = 192  # and for floods, views, and the graphs that check constraints


def available_for(needed: int) -> int:
    """Bytes of memory to be had, or at least `needed`."""
    if needed <= _ALWAYS_FITS:
        return needed
    import psutil

    return int(psutil.virtual_memory().available)


def bytes_needed(problem: Problem, layout: Layout) -> int:
    """Rows count three times: in the wave, as the start, and on the trail, where one move can put them all."""
    asked = len(problem.constraints) + len(problem.preferences) + bool(problem.canvas) + bool(problem.zoning)
    design = (_BYTES_OF_DESIGN + 8 * asked + 4 * problem.rules.shown.shape[1]) * bool(asked)
    by_tile = (problem.canvas and problem.canvas.guide is not None) or problem.each(Constraint)
    leans = 2 * len(problem.rules.tiles) * bool(by_tile)
    return int(problem.cells.cells * (3 * 8 * layout.words + _BYTES_BESIDE_ROWS + design + leans))


def require_room(problem: Problem, layout: Layout) -> None:
    needed = bytes_needed(problem, layout)
    if needed > (available := available_for(needed)):
        raise BadInput(
            f"a {problem.sites} map of {layout.patterns:,} patterns needs about {needed / 2**30:.1f} GB of memory, "
            f"and {available / 2**30:.1f} GB is free. Use a smaller --size, or fewer patterns (a smaller -n or a "
            "lower --symmetry)."
        )


def allocate(
    problem: Problem, layout: Layout, weights: Weights, filters: Filters, trail_kept: int, resembling: bool
) -> State:
    cells, patterns = problem.cells.cells, layout.patterns
    neighbours = problem.links
    directions = neighbours.shape[1]
    if directions % GROUP:
        neighbours = np.pad(neighbours, [(0, 0), (0, -directions % GROUP)], constant_values=cells)
    trail = trail_kept + cells * (3 if problem.constraints else 1) + 1  # their moves follow a decision's
    dice, requests = Dice.zeros(), cells * bool(problem.each(Constraint))
    wave = Wave(
        rows=aligned((cells + 1, layout.words)),
        neighbours=neighbours,
        starts=start_rows(problem, layout),
        queue=np.zeros(1 << cells.bit_length(), np.uint32),
        queued=np.zeros(cells + 1, np.uint8),
        trail_cells=np.zeros(trail, np.uint32),
        trail_rows=aligned((trail, layout.words)),
        saved_in=np.zeros(cells + 1, np.uint32),
        supports=aligned((neighbours.shape[1] * layout.words,)),
        options=np.zeros(patterns, np.uint32),
        at=Cursors.zeros(),
    )
    inner_nodes = max(0, -(-(cells - FAN) // (FAN - 1)))
    agenda = Agenda(
        keys=np.full((inner_nodes + 1, FAN), DECIDED, np.uint32),
        first_leaf=inner_nodes,
        stale_blocks=np.zeros(2 * inner_nodes + 10, np.uint32),
        is_stale=np.zeros(inner_nodes + 1, np.uint8),
        byte_sums=weights.byte_sums,
        ranking=Ranking.zeros(),
    )
    return State(
        wave=wave,
        table=layout.table,
        faces=layout.faces(),
        agenda=agenda,
        odds=Odds(
            weights=weights.of_patterns,
            natural=weights.natural,
            places=problem.rules.shown.shape[1],
            leans=leans_of(problem, filters),
            mix=mix_of(problem, resembling),
            scores=np.zeros(patterns, np.int64),
            running_totals=np.zeros(patterns),
        ),
        dice=dice,
        decisions=Decisions(np.zeros(cells, np.int64), np.zeros(cells, np.uint32), np.zeros(cells, np.uint32)),
        failures=np.zeros(cells, np.uint32),
        scene=aligned((directions, layout.words)),
        solution=np.zeros(cells, np.uint32),
        opened=np.zeros(cells, np.uint32),
        is_opened=np.zeros(cells, np.uint8),
        design=design_of(problem, layout, filters, dice),
        requests=Requests(np.zeros(requests, np.uint32), np.zeros((requests, layout.words), np.uint64)),
        mend=Mend.zeros(),
        changeable=np.flatnonzero(problem.live if resembling else []).astype(np.uint32),
        patching=Patching.zeros(),
        plan=Plan.zeros(),
        progress=Progress.zeros(),
    )


def with_longer_trail(state: State) -> State | None:
    """Doubles the trail, if memory allows."""
    wave, used = state.wave, state.wave.at.top
    needed = 2 * (wave.trail_rows.nbytes + wave.trail_cells.nbytes)
    if needed > available_for(needed):
        return None
    cells = np.zeros(2 * len(wave.trail_cells), np.uint32)
    rows = aligned((len(cells), wave.rows.shape[1]))
    cells[:used], rows[:used] = wave.trail_cells[:used], wave.trail_rows[:used]
    return state._replace(wave=wave._replace(trail_cells=cells, trail_rows=rows))
