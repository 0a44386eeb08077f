"""A box of cells anywhere on an endless grid."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Box(NamedTuple):
    """Both are in the order of an array's axes."""

    corner: tuple[int, ...]
    shape: tuple[int, ...]

    @classmethod
    def of_region(cls, region: Sequence[int]) -> "Box":
        """From x, y, w, h or x, y, z, w, h, d."""
        half = len(region) // 2
        return cls(tuple(region[:half])[::-1], tuple(region[half:])[::-1])

    @property
    def region(self) -> tuple[int, ...]:
        return self.corner[::-1] + self.shape[::-1]

    def grown(self, margins: Sequence[int]) -> "Box":
        """On both sides of each axis."""
        corner = tuple(first - margin for first, margin in zip(self.corner, margins, strict=True))
        return Box(corner, tuple(length + 2 * margin for length, margin in zip(self.shape, margins, strict=True)))

    def part_in(self, other: "Box") -> tuple[slice, ...]:
        """What the two share, as an index into an array of the other."""
        starts = (own - its for own, its in zip(self.corner, other.corner, strict=True))
        return tuple(
            slice(min(max(0, start), limit), min(max(0, start + length), limit))
            for start, length, limit in zip(starts, self.shape, other.shape, strict=True)
        )

    def holds(self, other: "Box") -> bool:
        return tuple(part.stop - part.start for part in other.part_in(self)) == other.shape

    def pieces(self, shape: Sequence[int]) -> Iterator["Box"]:
        """In reading order. Those at the far edges may be smaller."""
        lines = [
            [(first + start, min(step, length - start)) for start in range(0, length, step)]
            for first, length, step in zip(self.corner, self.shape, shape, strict=True)
        ]
        return (Box(*zip(*spans, strict=True)) for spans in itertools.product(*lines))
