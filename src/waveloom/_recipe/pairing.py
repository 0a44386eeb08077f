"""A recipe's `mirror_of` and `turn_of`, and samples whose twins swap places when they turn."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from .._errors import BadInput, unknown, within
from .._grid import Orientation
from .._model.tiles import Sample, Tile, number_tiles
from .._model.twins import Twins
from .schema import Learning


def twins_of(tiles: Sequence[Tile], recipe: Learning) -> Twins:
    names, mirrors, turns = [tile.name for tile in tiles], dict[str, str](), dict[str, str]()
    for name, entry in recipe.tiles.items():
        with within(f"tile {name!r}"):
            for other in entry.mirror_of, entry.turn_of:
                if other is not None and other not in names:
                    raise unknown("tile", other, names)
            if (image := entry.mirror_of) is not None:
                partners = mirrors.setdefault(name, image), mirrors.setdefault(image, name)
                if partners != (image, name):
                    raise BadInput(f"it or {image!r} has another mirror image already. Give each tile one.")
            if entry.turn_of is not None and turns.setdefault(entry.turn_of, name) != name:
                raise BadInput(
                    f"{turns[entry.turn_of]!r} is the turn of {entry.turn_of!r} already. Give each tile one."
                )
    for first in turns.keys() - turns.values():  # the last of a chain turns into its first
        last = first
        while last in turns:
            last = turns[last]
        turns[last] = first
    return Twins(tiles, mirrors, turns)


def with_twins(samples: Sequence[Sample], recipe: Learning) -> list[Sample]:
    twins = twins_of(number_tiles(samples)[0], recipe)

    def turned(sample: Sample, tile: Tile, way: Orientation) -> Tile:
        return twins.of(tile, way) or (sample.turned(tile, way) if sample.turned else tile)

    return [replace(sample, turned=functools.partial(turned, sample)) for sample in samples]
