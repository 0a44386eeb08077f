"""Which entities a finished map has, and where."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._errors import BadInput, within
from ..._model.tiles import Original, TileGrid, TileMap
from .entities import MOST_ENTITIES, Cell, Entity, Part, entities_of
from .project import Project
from .schema import Level


class DrawnLevel(NamedTuple):
    """The source of a sample: what a new level needs to keep its entities."""

    project: Project
    level: Level
    side: int
    shape: tuple[int, int]


class Placement(NamedTuple):
    entity: Entity
    corner: Cell
    px: tuple[int, int]
    is_kept: bool  # from the drawn level, rather than learnt


class Cast(NamedTuple):
    placements: list[Placement]
    removed: list[Entity]  # of the drawn level, since their cells changed


def cast_of(tilemap: TileMap, parts: Sequence[tuple[Part, ...]], side: int) -> Cast:
    """`parts` has those of each tile."""
    kept, removed = _kept(tilemap.original, side)
    wanted = _wanted(tilemap.grid, parts) - Counter((one.entity.name, one.corner) for one in kept)
    if len(kept) + wanted.total() > MOST_ENTITIES:
        raise BadInput(f"the level would have more than {MOST_ENTITIES:,} entities. Use a smaller --size.")
    kinds = {part.entity.name: part.kind for own in reversed(parts) for part in own}
    dice, learnt = random.Random(tilemap.seed), []
    for name, corner in wanted.elements():
        examples = kinds[name].examples
        example = examples[int(dice.random() * len(examples))]  # only `random` is the same in every Python
        learnt.append(_placed(example, corner, side, is_kept=False))
    return Cast(kept + learnt, removed)


def _wanted(grid: TileGrid, parts: Sequence[tuple[Part, ...]]) -> Counter[tuple[str, Cell]]:
    """How many entities of each name begin in each cell. One that the map's edge cuts may begin outside."""
    wanted = Counter[tuple[str, Cell]]()
    for y, x in np.argwhere(np.array([bool(own) for own in parts])[grid]).tolist():
        here = Counter((part.entity.name, (x - part.column, y - part.row)) for part in parts[grid[y, x]])
        for key, count in here.items():
            wanted[key] = max(wanted[key], count)
        if len(wanted) > MOST_ENTITIES:
            break
    return wanted


def _kept(original: Original | None, side: int) -> Cast:
    """An entity belongs to the cell of its pivot, or to the nearest if that is outside the level."""
    cast = Cast([], [])
    if original is None or not isinstance(drawn := original.source, DrawnLevel):
        return cast
    with within(f"{drawn.project.path.name}, level {drawn.level.identifier!r}"):
        entities = entities_of(drawn.project, drawn.level, drawn.side)
    (left, top), (height, width) = original.offset, drawn.shape
    for entity in entities:
        (x, y), (column, row) = entity.corner, entity.anchor
        if original.changed[top + min(max(y + row, 0), height - 1), left + min(max(x + column, 0), width - 1)]:
            cast.removed.append(entity)
        else:
            cast.placements.append(_placed(entity, (left + x, top + y), side, is_kept=True))
    return cast


def _placed(entity: Entity, corner: Cell, side: int, is_kept: bool) -> Placement:
    axes = zip(entity.instance.px, entity.corner, corner, strict=True)
    x, y = (at - old * entity.side + new * side for at, old, new in axes)
    return Placement(entity, corner, (x, y), is_kept)
