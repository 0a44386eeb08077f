"""Which levels are read, and which of their layers."""

from collections import Counter
from collections.abc import Sequence

from ..._errors import BadInput, index_of, listing
from ..format import Reading, warn
from .naming import is_added
from .project import ProjectFile, check_levels
from .schema import Level
from .twins import twin_name

_ALL = "all"
_NOTHING_DRAWN = "no level has anything on an IntGrid or a tile layer. Draw a sample on one."


def added_levels(opened: ProjectFile) -> list[Level]:
    """Oldest first."""
    return sorted(filter(is_added, opened.levels), key=lambda level: level.uid)


def sample_level(opened: ProjectFile) -> Level:
    """The first with anything to learn."""
    drawn = _drawn_levels(opened)
    if len(drawn) > 1:
        message = "%s has several levels. Learning from %r; choose others with --level, or take --level all."
        warn(message, opened.path.name, drawn[0].identifier)
    return drawn[0]


def map_level(opened: ProjectFile, name: str | None) -> Level:
    """With no name, the newest that Waveloom added, or else the only one with anything drawn."""
    file = opened.path.name
    if name is not None:
        return opened.levels[index_of("level", name, [level.identifier for level in opened.levels])]
    if added := added_levels(opened):
        if len(added) > 1:
            message = "%s has several new levels. Reading %r; to choose another, write %s#%s."
            warn(message, file, added[-1].identifier, file, added[0].identifier)
        return added[-1]
    drawn = _drawn_levels(opened)
    if len(drawn) > 1:
        raise BadInput(
            f"it has the levels {listing([repr(level.identifier) for level in drawn])}, and Waveloom added none. "
            f"Name one, as in {file}#{drawn[0].identifier}."
        )
    return drawn[0]


def _drawn_levels(opened: ProjectFile) -> list[Level]:
    if not (drawn := [level for level in opened.levels if level.is_drawn]):
        raise BadInput(_NOTHING_DRAWN)
    return drawn


def named_levels(opened: ProjectFile, names: Sequence[str], layers: Sequence[str]) -> tuple[list[Level], set[str]]:
    """Each level once, and the layers that they are all learnt by."""
    levels = opened.levels
    identifiers = [level.identifier for level in levels]
    takes_all = _ALL in names and _ALL not in identifiers
    named = [index_of("level", name, identifiers) for name in names if not (takes_all and name == _ALL)]
    others = [index for index, level in enumerate(levels) if takes_all and level.is_drawn]
    if not (indices := list(dict.fromkeys(named + others))):
        raise BadInput(_NOTHING_DRAWN)
    chosen = chosen_layers(opened, [levels[index] for index in indices], layers)
    useful = {i for i in indices if any(layer.name in chosen and layer.is_drawn for layer in levels[i].layers)}
    for index in named:
        if index not in useful and not layers:
            raise BadInput(f"level {identifiers[index]!r} is drawn in another grid size than the rest. Leave it out.")
    if not (named or useful):
        raise BadInput(f"no level has anything on {listing(list(map(repr, layers)))}. Name other --layers.")
    return [levels[index] for index in indices if index in named or index in useful], chosen


def chosen_layers(opened: ProjectFile, levels: Sequence[Level], names: Sequence[str]) -> set[str]:
    """With no names, the layers that are drawn on in any of the levels, in the commonest grid size."""
    if not names:
        for level in levels:
            if not level.is_drawn:
                raise BadInput(
                    f"level {level.identifier!r}: its IntGrid and tile layers are empty. "
                    "Draw on one, or choose another level with --level."
                )
    check_levels(opened, levels)
    usable = [layer for level in levels for layer in level.layers if layer.kind in ("IntGrid", "Tiles")]
    for name in names:
        if any(layer.name == name and layer.kind == "AutoLayer" for layer in levels[0].layers):
            raise BadInput(f"{name!r} is an auto-layer, which its rules fill in. Name its IntGrid layer instead.")
        index_of("IntGrid or tile layer", name, list(dict.fromkeys(layer.name for layer in usable)))
    layers = [layer for layer in usable if (layer.name in names if names else layer.is_drawn)]
    sides = Counter(layer.side for layer in layers)
    if names and len(sides) > 1:
        raise BadInput(f"the layers have grids of {listing(sorted(sides))} pixels. Name layers of one grid size.")
    side = max(sides, key=lambda side: (sides[side], side))
    return {layer.name for layer in layers if layer.side == side}


def apart_from_entities(opened: ProjectFile, reading: Reading) -> tuple[list[str], set[str]]:
    """The other layers that are named, and the entity layers to learn: those that are named, or else all."""
    if not reading.objects:
        return list(reading.layers), set()
    held = {layer.name for level in opened.levels for layer in level.layers if layer.kind == "Entities"}
    return [name for name in reading.layers if name not in held], held.intersection(reading.layers) or held


def with_their_twins(opened: ProjectFile, level: Level, names: Sequence[str]) -> list[str]:
    """In a map, the tiles of a named layer may be on its twins."""
    twins = {twin_name(name, tileset) for name in names for tileset in opened.root.defs.tilesets}
    return [*names, *(layer.name for layer in level.layers if layer.kind == "Tiles" and layer.name in twins)]
