"""Every kind of grid, against the geometry of its cells."""

import itertools

import numpy as np
import pytest

from waveloom._grid import Grid, Stagger

STEPS = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("stagger", [Stagger(*flags) for flags in itertools.product([False, True], repeat=3)], ids=str)
def test_staggered_neighbours_lie_on_the_sides_that_name_them(stagger, periodic):
    grid = Grid.of_size((6, 4), periodic, stagger)
    across, along = (0, 1) if stagger.columns else (1, 0)
    centres = np.array([grid.position(cell) for cell in range(grid.cells)], float)
    centres[:, along] += (centres[:, across] % 2 == stagger.odd) / 2
    cell_at = {tuple(centre): cell for cell, centre in enumerate(centres)}
    for side, found in zip(stagger.side_names, grid.neighbours().T, strict=True):
        step = np.sum([STEPS[word] for word in side.split()], axis=0, dtype=float)
        step[along] /= len(side.split())
        targets = (centres + step) % (6, 4) if periodic else centres + step
        assert found.tolist() == [cell_at.get(tuple(target), grid.cells) for target in targets]
