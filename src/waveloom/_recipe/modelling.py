"""From a recipe to rules."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._constraints.prefabs import Prefab
from .._errors import BadInput, unknown, within
from .._formats import read_sources
from .._formats.format import Reading, warn
from .._formats.image import Pictures, plain_tile_size, with_fewer_colours
from .._model.edges import states_rules, with_edge_rules
from .._model.exceptions import with_exceptions
from .._model.learn import learn
from .._model.rules import Rules
from .._model.solids import Solid
from .._model.tiles import Pixels, Sample, Tile
from .._model.tileset import TileSet, declare
from .._model.tolerance import with_tolerance
from .declaring import art_of, pairs_of, tileset_of
from .pairing import twins_of, with_twins
from .schema import Learning
from .tagging import tagged

Sources = Sequence[Sample | TileSet]


def reading_of(recipe: Learning) -> Reading:
    keys = ("layers", "subset", "objects", "tile_size", "tile_margin", "tile_spacing", "sheet")
    return Reading(**{key: getattr(recipe, key) for key in keys})


def sources_of(recipe: Learning) -> Sources:
    """A sample remembers its tiles, which are slow to draw, so that it can be learnt in several ways."""
    if not recipe.tile_size:
        for key in "tile_margin", "tile_spacing", "sheet":
            if getattr(recipe, key):
                raise BadInput(f"{key} is for a picture that is cut into tiles. Give their size with --tile-size.")
    elif not recipe.source:
        raise BadInput("there is no picture to cut into tiles. Give a source, or leave --tile-size out.")
    reading = reading_of(recipe)
    found = [part for source in recipe.source for part in read_sources(source, reading, recipe.level)]
    for one in found:
        if isinstance(one, Sample) and one.is_image and (side := plain_tile_size(one.labels)):
            advice = f"To learn from those, add --tile-size {side}."
            warn(
                f"%s: it looks like a grid of {side}x{side} tiles, but each pixel is read as one. {advice}", one.origin
            )
    return [replace(one, tile_of=functools.cache(one.tile_of)) if isinstance(one, Sample) else one for one in found]


def rules_of(recipe: Learning, sources: Sources | None = None) -> Rules:
    """Here `auto` chooses nothing."""
    sources = sources_of(recipe) if sources is None else sources
    samples = [source for source in sources if isinstance(source, Sample)]
    tilesets = [source for source in sources if isinstance(source, TileSet)]
    if not sources and not recipe.tiles:
        raise BadInput("there is nothing to make a map from. Give a source, or declare tiles.")
    if tilesets and len(sources) > 1:
        raise BadInput("source: a tile set cannot be learnt with other sources. Give it alone.")
    if samples:
        return _excepted(_tagged(_learnt(recipe, samples), recipe), recipe)
    with within(recipe.source[0] if tilesets else ""):
        return _tagged(_declared(recipe, *tilesets), recipe)


def _refuse(given: Iterable[str], keys: Sequence[str], kind: str) -> None:
    for key in keys:
        if key in given:
            raise BadInput(f"{key} does not apply to {kind}. Leave it out.")


def _learnt(recipe: Learning, samples: Sequence[Sample]) -> Rules:
    _refuse(recipe.model_fields_set, ["subset", "neighbors", "tolerance"], "a sample")
    images = all(sample.is_image for sample in samples)
    if not images:
        _refuse(
            recipe.model_fields_set, ["colors"], "cut tiles" if recipe.tile_size else "a sample that is not a picture"
        )
    if staggered := any(sample.stagger for sample in samples):
        _refuse(recipe.model_fields_set, ["n"], "a hexagonal or staggered map")
        if recipe.side_view:
            raise BadInput("a hexagonal or staggered map is not seen from the side. Leave side_view out.")
        if recipe.model == "overlapping" or (recipe.symmetry or 1) > 1:
            raise BadInput("a hexagonal or staggered map is learnt as drawn. Use --model adjacent and --symmetry 1.")
    symmetry = recipe.symmetry or (8 if images else 1)
    arts = _arts(recipe)
    samples = _with_art(with_fewer_colours(samples, recipe.colors) if recipe.colors else samples, arts)
    if symmetry > 1 and (recipe.tiles or not images):  # a colour has no twin, unless the recipe gives it one
        samples = with_twins(samples, recipe)
    rules = learn(
        samples,
        overlapping=recipe.model != "adjacent" and not staggered,
        n=recipe.n or (3 if samples[0].labels.ndim == 2 else 2),
        symmetry=symmetry,
        periodic_input=recipe.periodic_input,
        ground=recipe.ground,
        side_view=recipe.side_view,
        whole=recipe.whole,
    )
    names = [tile.name for tile in rules.tiles]
    strangers = [name for name in recipe.tiles if name not in names]
    if strangers and not any(isinstance(rule, Prefab) for rule in getattr(recipe, "constraints", ())):
        raise unknown("tile", strangers[0], names)
    tiles = (*rules.tiles, *(Tile(name, art=arts.get(name)) for name in strangers))
    return replace(
        rules, tiles=tiles, factors={name: one.weight for name, one in recipe.tiles.items() if one.weight is not None}
    )


def _arts(recipe: Learning) -> dict[str, Pixels]:
    pictures, arts = Pictures(), {}
    for name, entry in recipe.tiles.items():
        with within(f"tile {name!r}"):
            _refuse(entry.model_fields_set, ["sockets", "shape", "turn", "mirror"], "a sample's tile")
            if (art := art_of(entry, pictures)) is not None:
                arts[name] = np.ascontiguousarray(art)
    return arts


def _with_art(samples: Sequence[Sample], arts: Mapping[str, Pixels]) -> Sequence[Sample]:
    def drawn(sample: Sample, label: Any) -> Tile:
        tile = sample.tile_of(label)
        return replace(tile, art=arts[tile.name]) if tile.name in arts else tile

    return [replace(sample, tile_of=functools.partial(drawn, sample)) for sample in samples] if arts else samples


def _excepted(rules: Rules, recipe: Learning) -> Rules:
    if not recipe.exceptions:
        return rules
    if rules.stagger:
        raise BadInput(
            "exceptions name the sides of squares. On a hexagonal or staggered map, use a neighbor preference."
        )
    pairs = list(pairs_of("exceptions", recipe.exceptions, rules.dimensions))
    with within("exceptions"):
        return with_exceptions(rules, pairs)


def _declared(recipe: Learning, base: TileSet | None = None) -> Rules:
    given = recipe.model_fields_set - {"model"} if recipe.model == "auto" else recipe.model_fields_set
    _refuse(given, ["model", "n", "periodic_input", "ground", "side_view", "whole", "colors"], "a tile set")
    stated = tileset_of(recipe, base)
    tileset, symmetry = with_edge_rules(stated), recipe.symmetry or stated.symmetry
    declared = functools.partial(declare, tileset, symmetry=symmetry, subset=recipe.subset)
    if states_rules(stated) or any(isinstance(tile.source, Solid) for tile in stated.tiles):
        _refuse(given, ["tolerance"], "tiles that join by sockets, neighbors or voxels")
        return declared()
    return with_tolerance(declared(), lambda near: declared(near=near), recipe.tolerance)


def _tagged(rules: Rules, recipe: Learning) -> Rules:
    tiles = tagged(rules.tiles, recipe)
    return replace(rules, tiles=tiles, twins=twins_of(tiles, recipe))
