"""How a search goes about it."""

from typing import NamedTuple

FOREVER = 1 << 62


class Strategy(NamedTuple):
    order: str = "auto"
    recovery: str = "auto"
    noise: float = 0.001
    rarity: float = 0.0
    budget: float = 1.0
    resemble: float = 0.0

    def first_pass(self) -> "Strategy":
        """The same search, with next to no effort spent on patches after it."""
        return self._replace(resemble=min(self.resemble, 1e-9))
