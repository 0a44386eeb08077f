"""Properties that refer to an object, once objects were copied or removed."""

from collections.abc import Hashable, Sequence

import numpy as np

from .objects import MapObject
from .placing import Placed

NO_OBJECT = 0


class References:
    def __init__(self, placed: Sequence[Placed]) -> None:
        self.dropped: dict[str, None] = {}  # descriptions, in order
        self._kept = {one.source: one.id for one in placed if one.kept}
        alike: dict[Hashable, list[tuple[int, float, float, bool]]] = {}
        for one in placed:
            alike.setdefault(_likeness(one.source), []).append((one.id, one.x, one.y, one.kept))
        self._alike = {likeness: np.array(rows) for likeness, rows in alike.items()}

    def mended(self, holder: Placed, name: str, number: int) -> int:
        """The same object if it was kept. Otherwise, of those like it, the nearest to where it would be."""
        if number == NO_OBJECT:
            return number
        source = holder.source
        target = source.by_id.get(number)
        if target in self._kept:
            return self._kept[target]
        if target and (rows := self._alike.get(_likeness(target))) is not None:
            ids, xs, ys, _ = rows[rows[:, 3] == 0].T if holder.kept else rows.T  # only a new one can replace it
            x, y = holder.x + target.saved.x - source.saved.x, holder.y + target.saved.y - source.saved.y
            if len(ids):
                return int(ids[np.hypot(xs - x, ys - y).argmin()])
        self.dropped[f"{name!r} of {source.title}"] = None
        return NO_OBJECT


def _likeness(one: MapObject) -> Hashable:
    """A key's reference to a red door must not pass to a blue one."""
    values = {(each.name, str(each.value)) for each in one.whole.properties if each.type not in ("object", "file")}
    tile = one.piece and (one.piece.sheet.name, one.piece.number)
    return one.whole.name, one.class_name, one.whole.shape, tile, frozenset(values)
