"""A level's entities, and the part of one that each cell holds."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..._errors import BadInput, within
from ..._validation import validated
from ..documents import Json
from .project import Project
from .schema import EntityDef, EntityInstance, Layer, Level

MOST_ENTITIES = 1 << 16  # in a level that is read, and in all new levels together
_LONGEST = 8  # cells. Anything longer marks a region, and would make each cell under it a tile of its own.

Cell = tuple[int, int]  # column and row


@dataclass(frozen=True, eq=False)
class Entity:
    project: Project
    layer: Layer
    side: int  # of the map's cells, which need not be the layer's
    raw: Json
    instance: EntityInstance
    definition: EntityDef
    in_level: Mapping[str, "Entity"]  # by iid

    @functools.cached_property
    def name(self) -> str:
        """Entities of one name are one thing to the model. It omits all that changes when an entity is moved."""
        details, (width, height) = [value for _, value in self._enums()], self.instance.size
        if (width, height) != (self.definition.width, self.definition.height):
            details.append(f"{width}x{height}")
        name = f"{self.layer.name}:{self.definition.identifier}"
        return f"{name}({' '.join(details)})" if details else name

    @property
    def tags(self) -> set[str]:
        enums = (f"{name}={value}" for name, value in self._enums())
        return {self.layer.name, self.definition.identifier, *self.definition.tags, *enums}

    @functools.cached_property
    def span(self) -> Cell:
        """One that can be resized was fitted to its place, as a door is, so all its cells are learnt."""
        columns, rows = (max(1, round(length / self.side)) for length in self.instance.size)
        is_fitted = self.definition.resizable_x or self.definition.resizable_y
        return (columns, rows) if is_fitted and max(columns, rows) <= _LONGEST else (1, 1)

    @property
    def anchor(self) -> Cell:
        """Which cell of its span holds its pivot."""
        column, row = (
            min(max(int(pivot * n), 0), n - 1) for n, pivot in zip(self.span, self.instance.pivot, strict=True)
        )
        return column, row

    @property
    def corner(self) -> Cell:
        """The first cell of its span."""
        (x, y), (column, row) = cell_of(self.instance.px, self.instance.pivot, self.side), self.anchor
        return x - column, y - row

    def _enums(self) -> list[tuple[str, str]]:
        fields = self.instance.field_instances
        return [(one.name, one.value) for one in fields if "Enum" in one.kind and isinstance(one.value, str)]


@dataclass(frozen=True, eq=False)
class Kind:
    """The samples' entities of one name."""

    examples: list[Entity] = field(default_factory=list)


class Part(NamedTuple):
    """One cell of an entity's span."""

    kind: Kind
    column: int
    row: int

    @property
    def entity(self) -> Entity:
        return self.kind.examples[0]

    @property
    def is_anchor(self) -> bool:
        return (self.column, self.row) == self.entity.anchor

    @property
    def name(self) -> str:
        return self.entity.name if self.is_anchor else f"{self.entity.name}@{self.column}.{self.row}"

    @property
    def tags(self) -> set[str]:
        """Only the anchor has the entity's own, so that a count counts entities."""
        area = {f"{self.entity.definition.identifier}:area"}
        return area | self.entity.tags if self.is_anchor else area

    def flipped(self, flips: int) -> "Part":
        columns, rows = self.entity.span
        column = columns - 1 - self.column if flips & 1 else self.column
        return Part(self.kind, column, rows - 1 - self.row if flips & 2 else self.row)


def cell_of(px: tuple[int, int], pivot: tuple[float, float], side: int) -> Cell:
    """A pivot on the entity's right or bottom edge belongs to the cell before it."""
    column, row = ((at - 1 if share == 1 else at) // side for at, share in zip(px, pivot, strict=True))
    return column, row


def entities_of(project: Project, level: Level, side: int) -> list[Entity]:
    """Bottom first."""
    if sum(len(layer.entity_instances) for layer in level.layers) > MOST_ENTITIES:
        raise BadInput(f"it has more than the limit of {MOST_ENTITIES:,} entities. Split the level.")
    definitions = {definition.uid: definition for definition in project.root.defs.entities}
    entities, by_iid = list[Entity](), dict[str, Entity]()
    for layer in level.layers[::-1]:
        for number, raw in enumerate(layer.entity_instances, 1):
            with within(f"layer {layer.name!r}, entity {number}"):
                instance = validated(EntityInstance, raw)
                if instance.def_uid not in definitions:
                    raise BadInput("the project does not define it. Open the project in LDtk and save it again.")
            entities.append(Entity(project, layer, side, raw, instance, definitions[instance.def_uid], by_iid))
            by_iid[instance.iid] = entities[-1]
    return entities


def parts_by_cell(entities: Iterable[Entity], kinds: dict[str, Kind]) -> dict[Cell, tuple[Part, ...]]:
    """Adds each entity to the examples of its kind."""
    cells = defaultdict(list)
    for entity in entities:
        kind, (x, y), (columns, rows) = kinds.setdefault(entity.name, Kind()), entity.corner, entity.span
        kind.examples.append(entity)
        for row in range(rows):
            for column in range(columns):
                cells[x + column, y + row].append(Part(kind, column, row))
    return {cell: in_order(parts) for cell, parts in cells.items()}


def in_order(parts: Iterable[Part]) -> tuple[Part, ...]:
    """By name, so that a tile's name does not depend on which entity was placed first."""
    return tuple(sorted(parts, key=lambda part: part.name))
