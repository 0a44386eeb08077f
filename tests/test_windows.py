"""The check's arithmetic on windows, against looking at each one."""

import numpy as np
import pytest

import waveloom
from waveloom._grid import Grid
from waveloom._model.check import rule_violations
from waveloom._model.windows import any_in_windows


def each_window(grid, n, wraps):
    for corner in np.ndindex(Grid(grid.shape, wraps).windows(n).shape):
        lines = (np.arange(first, first + n) % length for first, length in zip(corner, grid.shape, strict=True))
        yield corner, grid[np.ix_(*lines)]


@pytest.mark.parametrize("wraps", [(False, False), (False, True), (True, True), (False, True, True)])
@pytest.mark.parametrize(("n", "tiles"), [(2, 2), (3, 3), (3, 126), (3, 127), (4, 20)])  # 128**9 is 2**63
def test_the_check_finds_exactly_the_windows_that_the_sample_lacks(n, tiles, wraps):
    chance, shape = np.random.default_rng(n), (12, 12) if len(wraps) == 2 else (5, 5, 6)
    sample = chance.permutation(np.arange(np.prod(shape)) % tiles).reshape(shape)
    rules = waveloom.load(sample, model="overlapping", n=n, symmetry=1)._rules
    grid = rules.samples[0][0].copy()
    grid.flat[[7, 60, -1]] = -1, 0, tiles - 1
    known = {tuple(pattern.flat) for pattern in rules.patterns}
    lacking = {corner[::-1] for corner, window in each_window(grid, n, wraps) if tuple(window.flat) not in known}
    found = rule_violations(rules, grid, Grid(shape, wraps))
    assert lacking
    assert {fault.position for fault in found if "window" in fault.message} == lacking
    expected = [(window < 0).any() for _, window in each_window(grid, n, wraps)]
    assert any_in_windows(grid < 0, n, wraps).ravel().tolist() == expected
