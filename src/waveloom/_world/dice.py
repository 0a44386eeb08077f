"""Random numbers that depend on a place, and not on what was drawn before."""

import hashlib

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

UNIT = 256


def derived(seed: int, *purpose: object) -> int:
    """A seed for one part of the work."""
    return int.from_bytes(hashlib.blake2b(ascii((seed, *purpose)).encode(), digest_size=8).digest()) >> 1


def between(positions: Numbers, spacing: int) -> tuple[Numbers, Numbers]:
    """The lattice point before each position, and how far past it that is, up to UNIT."""
    before, rest = np.divmod(positions, spacing)
    return before, rest * UNIT // spacing


def noise(seed: int, ys: Numbers, xs: Numbers, wavelength: int) -> Numbers:
    """[ys, xs] of smooth value noise from -UNIT to UNIT. In integers, so it is the same everywhere and far away."""
    (rows, down), (columns, across) = between(ys, wavelength), between(xs, wavelength)
    down, across = (part * part * (3 * UNIT - 2 * part) // UNIT**2 for part in (down[:, None], across))
    lattice_ys, lattice_xs = (np.arange(line[0], line[-1] + 2).astype(np.uint64) for line in (rows, columns))
    values = (_mixed(_mixed(lattice_ys + np.uint64(seed))[:, None] + lattice_xs) % (2 * UNIT + 1)).astype(np.int64)
    rows, columns = rows - rows[0], columns - columns[0]
    values = values[:, columns] * (UNIT - across) + values[:, columns + 1] * across
    return np.asarray((values[rows] * (UNIT - down) + values[rows + 1] * down) // UNIT**2 - UNIT)


def _mixed(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return bits
