"""The eight turns and mirrors of a square. In 3D they turn about z."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .topology import opposite

Item = TypeVar("Item", bound=np.generic)


class Orientation(NamedTuple):
    turns: int  # quarter turns anticlockwise
    mirrored: bool  # left to right, after turning

    @classmethod
    def numbered(cls, number: int) -> "Orientation":
        return cls(number % 4, number >= 4)

    @property
    def number(self) -> int:
        """As saved maps write it."""
        return self.turns + 4 * self.mirrored

    def then(self, second: "Orientation") -> "Orientation":
        turns = self.turns - second.turns if self.mirrored else self.turns + second.turns
        return Orientation(turns % 4, self.mirrored != second.mirrored)

    def of_array(self, array: NDArray[Item], y_axis: int = -2) -> NDArray[Item]:
        """Turns an array whose x axis follows its y axis."""
        turned = np.rot90(array, self.turns, (y_axis, y_axis + 1))
        return np.flip(turned, y_axis + 1) if self.mirrored else turned

    def of_art(self, art: NDArray[Item]) -> NDArray[Item]:
        return self.of_array(art, y_axis=0)

    def of_offset(self, offset: tuple[int, ...]) -> tuple[int, ...]:
        x, y, *z = offset
        for _ in range(self.turns):
            x, y = y, -x
        return -x if self.mirrored else x, y, *z

    def of_socket(self, socket: NDArray[Item], direction: int) -> NDArray[Item]:
        """The socket of that side, as it reads on the side that it turns to."""
        return self.of_array(socket)

    def fits(self, height: int, width: int) -> bool:
        """Whether art of that size keeps its size when turned."""
        return self.turns % 2 == 0 or height == width

    def of_direction(self, direction: int) -> int:
        if direction >= 4:
            return direction
        anticlockwise = (0, 3, 1, 2)  # left, down, right, up
        turned = anticlockwise[(anticlockwise.index(direction) + self.turns) % 4]
        return opposite(turned) if self.mirrored and turned < 2 else turned


AS_DRAWN = Orientation(0, False)

# `symmetry = k` means the first k of these.
ORIENTATIONS = tuple(Orientation(turns, mirrored) for turns in range(4) for mirrored in (False, True))
