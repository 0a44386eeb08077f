"""The sections that hold preferences, and the weights of zones."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._abi import recipe as abi
from ..._abi.exact import BIT, biases_of
from ..._constraints.custom import Constraint
from ..._constraints.lowering import Lowering, box_of
from ..._constraints.preferences import Preference
from ..._grid import opposite
from ..._model.rules import Flags, Rules
from ..problem import Problem

Biases = NDArray[np.int64]

_STRANGER = -6 * BIT  # on a tile that a border needs, but its zone lacks


class _Field(NamedTuple):
    tiles: Flags
    stops: Biases
    along: int = abi.NONE
    image: Any = None  # greys, [(z,) y, x]
    region: tuple[int, ...] | None = None
    zone: int = abi.NONE


class _Pair(NamedTuple):
    tiles: Flags
    direction: int
    others: Flags
    bias: int


def preference_sections(problem: Problem, lowering: Lowering) -> dict[str, Any]:
    rules, fields, pairs = problem.rules, list(_zone_fields(problem)), list[_Pair]()
    shown = list[tuple[Biases, int]]()  # how often each pattern shows what a preference is about, and its bias
    for name, factor in rules.factors.items():
        shown.append((problem.tiles([name])[rules.shown].sum(axis=1), int(biases_of([factor])[0])))
    for number, preference in enumerate(problem.preferences):
        with problem.reading(number, "preferences"):
            tiles, stops = problem.tiles(preference.tiles), biases_of(preference.weight)
            if preference.neighbor:
                pairs += _pairs_of(problem, preference, tiles, int(stops[0]))
            elif len(stops) == 1 and not preference.region:
                shown.append((tiles[rules.shown].sum(axis=1), int(stops[0])))
            else:
                along = rules.dimensions - 1 - problem.axis(preference.along) if preference.along else abi.NONE
                fields.append(_Field(tiles, stops, along, preference.image, preference.region))
    if rules.n > 1:  # a window shows its pairs
        shown, pairs = shown + [(_within_windows(rules, pair), pair.bias) for pair in pairs], []
    sections: dict[str, Any] = {}
    if shown:
        sections["pattern_biases"] = np.sum([times * bias for times, bias in shown], axis=0).clip(abi.NEVER, -abi.NEVER)
        sections["presence_biases"] = np.sum([(times > 0) * bias for times, bias in shown], axis=0)
    if problem.each(Constraint):  # which may bias any tile
        sections["class_tiles"] = sections["classes"] = np.arange(len(rules.tiles))
    elif fields or pairs:
        sets = [field.tiles for field in fields] + [tiles for pair in pairs for tiles in (pair.tiles, pair.others)]
        _, firsts, classes = np.unique(np.array(sets).T[:-1], axis=0, return_index=True, return_inverse=True)
        sections |= {"class_tiles": firsts, "classes": classes.ravel()}
    if pairs:
        sections["pair_biases"] = _pair_table(rules, pairs, sections["class_tiles"])
    return sections | _field_sections(fields, lowering)


def _zone_fields(problem: Problem) -> Iterator[_Field]:
    for number, zone in enumerate(problem.zoning.zones if problem.zoning else ()):
        with problem.reading(number, "zones"):
            yield _Field(~zone.permitted(problem), np.array([_STRANGER]), zone=number)
            for name, factor in zone.weights.items():
                yield _Field(problem.tiles([name]), biases_of([factor]), zone=number)


def _pairs_of(problem: Problem, preference: Preference, tiles: Flags, bias: int) -> list[_Pair]:
    directions = map(problem.direction, preference.side or problem.rules.sides)
    return [_Pair(tiles, direction, problem.tiles(preference.neighbor), bias) for direction in directions]


def _within_windows(rules: Rules, pair: _Pair) -> Biases:
    ends = (pair.tiles, pair.others) if pair.direction % 2 else (pair.others, pair.tiles)
    first, second = (tiles[rules.patterns].swapaxes(1, -1 - pair.direction // 2) for tiles in ends)
    return np.asarray((first[:, :-1] & second[:, 1:]).reshape(len(first), -1).sum(axis=1))


def _pair_table(rules: Rules, pairs: list[_Pair], class_tiles: NDArray[np.intp]) -> Biases:
    table = np.zeros((len(rules.sides), len(class_tiles), len(class_tiles)), np.int64)
    for tiles, direction, others, bias in pairs:
        table[direction] += np.outer(others[class_tiles], tiles[class_tiles]) * bias
        table[opposite(direction)] += np.outer(tiles[class_tiles], others[class_tiles]) * bias
    return table.reshape(-1, len(class_tiles))


def _field_sections(fields: list[_Field], lowering: Lowering) -> dict[str, Any]:
    records, stops, greys = [], list[int](), [np.zeros(0, np.uint8)]
    for field in fields:
        size = None if field.image is None else (0,) * field.image.ndim + field.image.shape[::-1]
        records.append(
            abi.Field(
                tiles=lowering.tile_set(field.tiles),
                first_stop=len(stops),
                stops=len(field.stops),
                along=field.along,
                first_grey=sum(map(len, greys)),
                image=box_of(size),
                box=box_of(field.region),
                zone=field.zone,
            )
        )
        stops += field.stops.tolist()
        if field.image is not None:
            greys.append(field.image.ravel())
    return {"fields": records, "stops": stops, "greys": np.concatenate(greys)}
