"""The JSON of a new level's entities, with their points moved and their references mended."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..._errors import listing
from ..documents import Json
from ..format import warn
from .entities import Entity, cell_of
from .naming import fresh_iid
from .paths import mover, rebased
from .placing import Cast, Placement
from .project import Project
from .schema import FieldInstance


def add_entities(level: Json, cast: Cast, project: Project) -> None:
    name, layers = level["identifier"], {layer["__identifier"]: layer for layer in level["layerInstances"]}
    placements = _known(cast.placements, project, name)
    addresses = [
        {
            "entityIid": fresh_iid(level["iid"], number),
            "layerIid": layers[one.entity.layer.name]["iid"],
            "levelIid": level["iid"],
            "worldIid": project.world_iid,
        }
        for number, one in enumerate(placements)
    ]
    is_linear = project.world.is_linear
    references, folder = _References(placements, addresses, project), project.path.parent
    for number, (entity, _, px, _) in enumerate(placements):
        layer, instance, fields = layers[entity.layer.name], entity.instance, []
        cell = cell_of(px, instance.pivot, layer["__gridSize"])
        for field, raw in zip(instance.field_instances, entity.raw["fieldInstances"], strict=True):
            if field.points:
                fields.append(raw | _moved_points(field, entity, cell, layer))
            elif field.references:
                fields.append(raw | references.mended(field, number))
            elif "FilePath" in field.kind:
                fields.append(rebased(raw, mover(entity.project.path.parent, folder)))
            else:
                fields.append(raw)
        own = {"iid": addresses[number]["entityIid"], "px": list(px), "__grid": list(cell), "fieldInstances": fields}
        if not is_linear:
            own |= {"__worldX": level["worldX"] + px[0], "__worldY": level["worldY"] + px[1]}
        copied = {key: value for key, value in entity.raw.items() if key not in ("__worldX", "__worldY")}
        layer["entityInstances"].append(copied | own)
    if cast.removed:
        warn("%s lacks the entities of the cells that changed: %s.", name, _tally(cast.removed))
    if references.dropped:
        warn(
            "%s has nothing for these references to point at, so they are dropped: %s.",
            name,
            listing(references.dropped),
        )
    _tell_of_too_many([one.entity for one in placements], name)


def _known(placements: Sequence[Placement], project: Project, level: str) -> list[Placement]:
    """A drawn level or a second sample may come from another project."""
    layers = {layer.name for layer in project.layers if layer.kind == "Entities"}
    definitions = {(definition.uid, definition.identifier) for definition in project.root.defs.entities}

    def is_known(entity: Entity) -> bool:
        return entity.layer.name in layers and (entity.definition.uid, entity.definition.identifier) in definitions

    if strangers := [one.entity for one in placements if not is_known(one.entity)]:
        warn("%s lacks the entities that %s does not define: %s.", level, project.path.name, _tally(strangers))
    return [one for one in placements if is_known(one.entity)]


def _tally(entities: Iterable[Entity]) -> str:
    counts = Counter(entity.definition.identifier for entity in entities)
    return listing([f"{count} {identifier}" for identifier, count in counts.items()])


def _tell_of_too_many(entities: Sequence[Entity], level: str) -> None:
    limits, counts = dict[str, int](), Counter[tuple[str, str]]()
    for entity in entities:
        definition = entity.definition
        limits[definition.identifier] = definition.max_count
        counts[definition.identifier, entity.layer.name if definition.limit_scope == "PerLayer" else ""] += 1
    for (identifier, _), count in counts.items():
        if 0 < limits[identifier] < count:
            message = "%s has %d %s, and the project allows %d. Limit them with a count constraint."
            warn(message, level, count, identifier, limits[identifier])


def _moved_points(field: FieldInstance, entity: Entity, cell: tuple[int, int], layer: Json) -> Json:
    """Points are cells of the entity's layer. One that would leave the level stops at its edge."""
    column, row = cell_of(entity.instance.px, entity.instance.pivot, entity.layer.side)
    values, texts = list[Json | None](), list[str | None]()
    for point in field.points:
        if point is None:
            values.append(None)
            texts.append(None)
            continue
        x = min(max(point.cx + cell[0] - column, 0), layer["__cWid"] - 1)
        y = min(max(point.cy + cell[1] - row, 0), layer["__cHei"] - 1)
        values.append({"cx": x, "cy": y})
        texts.append(f"{x},{y}")
    return _holding(field, values, texts)


def _holding(field: FieldInstance, values: Sequence[Any], texts: Sequence[str | None]) -> Json:
    """Games read the values, and the editor reads the texts."""
    return {
        "__value": list(values) if field.is_array else next(iter(values), None),
        "realEditorValues": [None if text is None else {"id": "V_String", "params": [text]} for text in texts],
    }


class _References:
    def __init__(self, placements: Sequence[Placement], addresses: Sequence[Json], project: Project) -> None:
        self._placements, self._addresses, self._project = placements, addresses, project
        self._places = np.array([one.px for one in placements], float).reshape(-1, 2)
        self._kept = {one.entity: number for number, one in enumerate(placements) if one.is_kept}
        alike = defaultdict[str | int, list[int]](list)
        for number, one in enumerate(placements):
            alike[one.entity.name].append(number)
            alike[one.entity.definition.uid].append(number)
        self._alike = {key: np.array(numbers) for key, numbers in alike.items()}
        self._is_new = np.array([not one.is_kept for one in placements], bool)
        self._dropped = Counter[str]()

    @property
    def dropped(self) -> list[str]:
        return [f"{count} in {field}" for field, count in self._dropped.items()]

    def mended(self, field: FieldInstance, holder: int) -> Json:
        found = dict[str, Json]()  # two references of one field never become one
        for reference in filter(None, field.references):
            if address := self._address(reference.entity_iid, holder, found):
                found[address["entityIid"]] = address
            else:
                self._dropped[f"{self._placements[holder].entity.definition.identifier}.{field.name}"] += 1
        return _holding(field, list(found.values()), list(found))

    def _address(self, iid: str, holder: int, taken: Json) -> Json | None:
        """The same entity if it is still there, or else the most alike that is nearest to where it would be.

        Two entities that the designer placed are never newly linked.
        """
        entity, _, px, is_kept = self._placements[holder]
        if (target := entity.in_level.get(iid)) is None:
            return self._project.addresses.get(iid)
        if target is entity:
            return self._addresses[holder]
        if is_kept and target in self._kept:
            return self._addresses[self._kept[target]]
        expected = np.add(px, target.instance.px) - entity.instance.px
        for key in target.name, target.definition.uid:
            if (numbers := self._alike.get(key)) is None:
                continue
            if is_kept:
                numbers = numbers[self._is_new[numbers]]
            distances = np.square(self._places[numbers] - expected).sum(axis=1)
            for _ in range(min(len(numbers), len(taken) + 2)):
                number = int(numbers[nearest := distances.argmin()])
                if number != holder and self._addresses[number]["entityIid"] not in taken:
                    return self._addresses[number]
                distances[nearest] = np.inf
        return None
