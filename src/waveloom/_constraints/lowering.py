"""Collects the records that constraints become in a compiled recipe."""

import collections
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._abi import recipe as abi
from .._abi.structs import Struct
from .._model.rules import Flags, Rules

_SECTIONS: dict[type[Struct], tuple[int, str]] = {
    abi.Prefab: (abi.PREFAB, "prefabs"),
    abi.Spacing: (abi.SPACING, "spacings"),
    abi.Run: (abi.RUN, "runs"),
    abi.Width: (abi.WIDTH, "widths"),
    abi.Connection: (abi.CONNECTED, "connections"),
    abi.Rooms: (abi.ROOMS, "rooms"),
    abi.Loops: (abi.LOOPS, "loops"),
    abi.Count: (abi.COUNT, "counts"),
    abi.Path: (abi.PATH, "paths"),
}


def box_of(region: Sequence[int] | None) -> abi.Box:
    if not region:
        return abi.Box()
    half = len(region) // 2
    corner, size = (*region[:half], 0)[:3], (*region[half:], 1)[:3]
    return abi.Box(**dict(zip(("x", "y", "z", "width", "height", "depth"), (*corner, *size), strict=True)))


def limit(bound: int | None) -> int:
    return abi.UNLIMITED if bound is None else min(bound, abi.UNLIMITED)


class Lowering:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.constraint, self.is_scoped, self.is_waived = abi.NONE, False, False  # of the one that is being lowered
        self._tile_sets: dict[bytes, int] = {}
        self._known_views: dict[object, int] = {}
        self._sections: dict[str, list[Any]] = collections.defaultdict(list)

    def tiles(self, names: Sequence[str]) -> Flags:
        return self.rules.vocabulary.tiles(names)

    def tile_set(self, tiles: Flags) -> int:
        return self._tile_sets.setdefault(tiles[: len(self.rules.tiles)].tobytes(), len(self._tile_sets))

    def pin(self, tiles: Flags, *, places: bool, region: Sequence[int] | None = None, sides: int = 0) -> None:
        fields = {"tiles": self.tile_set(tiles), "box": box_of(region), "sides": sides, "places": places}
        self._sections["pins"].append(abi.Pin(constraint=self.constraint, waived=self.is_waived, **fields))

    def view(self, tiles: Flags, region: Sequence[int] | None = None) -> int:
        """Constraints that speak of the same share one."""
        key = self.tile_set(tiles), region, self.constraint if self.is_scoped else None
        if key not in self._known_views:
            self._known_views[key] = self.new_view(tiles, region)
        return self._known_views[key]

    def new_view(self, tiles: Flags, region: Sequence[int] | None = None) -> int:
        fields = {"tiles": self.tile_set(tiles), "box": box_of(region), "share": self._share(tiles)}
        self._sections["views"].append(abi.View(constraint=self.constraint, **fields))
        return len(self._sections["views"]) - 1

    def view_with_doors(self, tiles: Flags, sockets: Sequence[str]) -> int:
        if not sockets:
            return self.view(tiles)
        first, *_ = [self.new_view(some) for some in (tiles, *(tiles & self.rules.doors(sockets)))]
        return first

    def add(self, rule: Struct) -> None:
        """A filter."""
        kind, name = _SECTIONS[type(rule)]
        self._sections["filters"].append(
            abi.Filter(kind=kind, index=len(self._sections[name]), constraint=self.constraint)
        )
        self._sections[name].append(rule)

    def extend(self, section: str, records: Sequence[Struct]) -> int:
        """Returns the index of the first."""
        self._sections[section] += records
        return len(self._sections[section]) - len(records)

    def count(self, view: int, least: int = 0, most: int | None = None, shares: tuple[float, float] = (0, 1)) -> None:
        bounds = {"least": limit(least), "most": limit(most), "least_share": shares[0], "most_share": shares[1]}
        if least or limit(most) < abi.UNLIMITED or shares != (0, 1):
            self.add(abi.Count(view=view, rest_of=abi.NONE, **bounds))

    def sections(self) -> dict[str, Any]:
        """Comes last."""
        self._count_rests()
        self._sections["filters"].sort(key=lambda one: one.kind)
        return self._sections | {"tile_sets": [np.frombuffer(tiles, np.uint8) for tiles in self._tile_sets]}

    def _count_rests(self) -> None:
        """Where a count has a most, and others of the same tiles may ask for some of that."""
        views, counts = self._sections["views"], list(self._sections["counts"])
        owners = [one.constraint for one in self._sections["filters"] if one.kind == abi.COUNT]
        for index, whole in enumerate(counts):
            view = views[whole.view]
            parts = (part for part in counts if part.view != whole.view and views[part.view].tiles == view.tiles)
            if (whole.most < abi.UNLIMITED or whole.most_share < 1) and any(
                one.least or one.least_share for one in parts
            ):
                views.append(view)
                self.constraint = owners[index]
                self.add(abi.Count(view=len(views) - 1, rest_of=index))

    def _share(self, tiles: Flags) -> float:
        """Whole numbers add up the same on every processor."""
        rules = self.rules
        weights = np.ceil(rules.weights * (2**20 / (rules.weights.max() or 1))).astype(np.int64)
        return int(weights @ tiles[rules.shown].sum(axis=1)) / (int(weights.sum()) * rules.shown.shape[1] or 1)
