"""The kernel's state: what it will cost, and making it."""

import numpy as np

from .._errors import BadInput
from .._kernel.agenda import DECIDED, FAN, Agenda, Ranking
from .._kernel.chance import Dice
from .._kernel.choice import Odds
from .._kernel.state import Decisions, Plan, Progress, State
from .._kernel.wave import GROUP, Cursors, Wave
from .layout import Layout, aligned
from .problem import Problem
from .start import start_rows
from .weights import LOGS, Weights

_ALWAYS_FITS = 256 << 20  # bytes; asking the system takes longer than making a small map
_BYTES_BESIDE_ROWS = 128  # for each cell: neighbours, queues, keys, and the final check's arrays


def available_for(needed: int) -> int:
    """Bytes of memory to be had, or at least `needed`."""
    if needed <= _ALWAYS_FITS:
        return needed
    import psutil

    return int(psutil.virtual_memory().available)


def require_room(problem: Problem, layout: Layout) -> None:
    """Rows count three times: in the wave, as the start, and on the trail, where one move can put them all."""
    needed = problem.cells.cells * (3 * 8 * layout.words + _BYTES_BESIDE_ROWS)
    if needed > (available := available_for(needed)):
        raise BadInput(
            f"a {problem.sites} map of {layout.patterns:,} patterns needs about {needed / 2**30:.1f} GB of memory, "
            f"and {available / 2**30:.1f} GB is free. Use a smaller --size, or fewer patterns (a smaller -n or a "
            "lower --symmetry)."
        )


def allocate(problem: Problem, layout: Layout, weights: Weights, trail_kept: int) -> State:
    cells, patterns = problem.cells.cells, layout.patterns
    neighbours = problem.cells.neighbours()
    directions = neighbours.shape[1]
    if directions % GROUP:
        neighbours = np.pad(neighbours, [(0, 0), (0, -directions % GROUP)], constant_values=cells)
    trail = trail_kept + cells + 1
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
        logs=LOGS,
        ranking=Ranking.zeros(),
    )
    return State(
        wave=wave,
        table=layout.table,
        faces=layout.faces(),
        agenda=agenda,
        odds=Odds(weights.of_patterns, np.zeros(patterns, np.int64)),
        dice=Dice.zeros(),
        decisions=Decisions(np.zeros(cells, np.int64), np.zeros(cells, np.uint32), np.zeros(cells, np.uint32)),
        failures=np.zeros(cells, np.uint32),
        scene=aligned((directions, layout.words)),
        solution=np.zeros(cells, np.uint32),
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
