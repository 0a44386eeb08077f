"""How a world is cut up, and in which order its parts are made.

A world begins as a background that repeats. Each chunk is then rewritten once, as a *block*: its own cells, and a
margin that reaches into the chunks that come later. A block keeps a frame around it as it finds it, so the world is
legal after every step. Chunks take four turns, like the squares of a 2x2 check, and the blocks of one turn do not
touch. So a chunk depends on a bounded number of others, and on nothing else.

The margins keep the background from showing: it is pinned only where a later block will overwrite it.
"""

import itertools
from typing import NamedTuple

from .._grid import Box

_MARGIN = 16

Index = tuple[int, ...]  # of a chunk, along each of an array's axes


def turn(index: Index) -> tuple[int, ...]:
    return tuple(number % 2 for number in index)


class Chunks(NamedTuple):
    side: int  # a multiple of 8
    frame: int  # even, as a staggered grid needs, and at most half of the side
    dimensions: int
    height: int | None  # the length of the first axis, if it has one

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.height or self.side, *[self.side] * (self.dimensions - 1))

    @property
    def endless(self) -> tuple[bool, ...]:
        return (not self.height, *[True] * (self.dimensions - 1))

    @property
    def margin(self) -> int:
        """Its cells are solved twice, so it is no wider than it takes to hide the background."""
        return min(self.side // 4, max(_MARGIN, 2 * self.frame))

    def core(self, index: Index) -> Box:
        return Box(tuple(number * self.side for number in index), self.shape)

    def around(self, index: Index, ahead: int, behind: int) -> Box:
        """The core, grown into the chunks that come later and into those that came before."""
        sides = zip(self.endless, turn(index), strict=True)
        return self.core(index).grown([endless * (behind if odd else ahead) for endless, odd in sides])

    def block(self, index: Index) -> Box:
        return self.around(index, self.margin, 0)

    def framed(self, index: Index) -> Box:
        return self.block(index).grown([self.frame * endless for endless in self.endless])

    def earlier(self, index: Index) -> list[Index]:
        """The neighbours that come before a chunk, in their order."""
        lines = (
            range(number - endless, number + endless + 1) for number, endless in zip(index, self.endless, strict=True)
        )
        return sorted((other for other in itertools.product(*lines) if turn(other) < turn(index)), key=turn)

    def why_it_is_outside(self, box: Box) -> str | None:
        if self.height and not 0 <= box.corner[0] <= self.height - box.shape[0]:
            axis = "xyz"[self.dimensions - 1]
            return f"{axis} runs only from 0 to {self.height - 1}. Keep within that, or give --height."
        return None

    def covering(self, box: Box) -> list[Index]:
        spans = zip(box.corner, box.shape, self.shape, strict=True)
        return list(
            itertools.product(
                *(range(first // side, (first + length - 1) // side + 1) for first, length, side in spans)
            )
        )
