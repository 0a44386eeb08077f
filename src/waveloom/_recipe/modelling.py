"""From a recipe to rules."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from .._errors import BadInput, unknown, within
from .._formats import read_sources
from .._formats.format import Reading
from .._formats.image import Pictures, with_fewer_colours
from .._model.learn import learn
from .._model.rules import Rules
from .._model.tiles import Sample
from .._model.tileset import TileSet, declare, with_edge_rules
from .declaring import art_of, tileset_of
from .schema import Learning

Sources = Sequence[Sample | TileSet]


def sources_of(recipe: Learning) -> Sources:
    """A sample remembers its tiles, which are slow to draw, so that it can be learnt in several ways."""
    reading = Reading(layers=recipe.layers, subset=recipe.subset)
    found = [part for source in recipe.source for part in read_sources(source, reading, recipe.level)]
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
        return _tagged(_learnt(recipe, samples), recipe)
    with within(recipe.source[0] if tilesets else ""):
        return _tagged(_declared(recipe, *tilesets), recipe)


def _refuse(given: Iterable[str], keys: Sequence[str], kind: str) -> None:
    for key in keys:
        if key in given:
            raise BadInput(f"{key} does not apply to {kind}. Leave it out.")


def _learnt(recipe: Learning, samples: Sequence[Sample]) -> Rules:
    _refuse(recipe.model_fields_set, ["subset", "neighbors", "exceptions"], "a sample")
    images = all(sample.is_image for sample in samples)
    if not images:
        _refuse(recipe.model_fields_set, ["colors"], "a sample that is not a picture")
    if staggered := any(sample.stagger for sample in samples):
        _refuse(recipe.model_fields_set, ["n"], "a hexagonal or staggered map")
        if recipe.side_view:
            raise BadInput("a hexagonal or staggered map is not seen from the side. Leave side_view out.")
        if recipe.model == "overlapping" or (recipe.symmetry or 1) > 1:
            raise BadInput("a hexagonal or staggered map is learnt as drawn. Use --model adjacent and --symmetry 1.")
    rules = learn(
        with_fewer_colours(samples, recipe.colors) if recipe.colors else samples,
        overlapping=recipe.model != "adjacent" and not staggered,
        n=recipe.n or (3 if samples[0].labels.ndim == 2 else 2),
        symmetry=recipe.symmetry or (8 if images else 1),
        periodic_input=recipe.periodic_input,
        ground=recipe.ground,
        side_view=recipe.side_view,
        whole=recipe.whole,
    )
    tiles, pictures = list(rules.tiles), Pictures()
    for name, entry in recipe.tiles.items():
        if not (numbers := [number for number, tile in enumerate(tiles) if tile.name == name]):
            raise unknown("tile", name, (tile.name for tile in tiles))
        with within(f"tile {name!r}"):
            _refuse(entry.model_fields_set, ["sockets", "shape", "turn", "mirror"], "a sample's tile")
            if entry.weight is not None:
                raise BadInput("a sample's tile has the weight that the sample gives it. Scale that in preferences.")
            if (art := art_of(entry, pictures)) is not None:
                for number in numbers:
                    tiles[number] = replace(tiles[number], art=np.ascontiguousarray(art))
    return replace(rules, tiles=tuple(tiles))


def _declared(recipe: Learning, base: TileSet | None = None) -> Rules:
    given = recipe.model_fields_set - {"model"} if recipe.model == "auto" else recipe.model_fields_set
    _refuse(given, ["model", "n", "periodic_input", "ground", "side_view", "whole", "colors"], "a tile set")
    tileset = with_edge_rules(tileset_of(recipe, base))
    return declare(tileset, symmetry=recipe.symmetry or tileset.symmetry, subset=recipe.subset)


def _tagged(rules: Rules, recipe: Learning) -> Rules:
    tags = {tile.name: set(tile.tags) for tile in rules.tiles}
    for name, entry in recipe.tiles.items():
        tags.get(name, set()).update(entry.tags)
    for tag, members in recipe.tags.items():
        with within(f"tags.{tag}"):
            for member in members:
                named = [member] if member in tags else [name for name in tags if member in tags[name]]
                if not named:
                    raise unknown("tile or tag", member, [*tags, *recipe.tags])
                for name in named:
                    tags[name].add(tag)
    return replace(rules, tiles=tuple(replace(tile, tags=frozenset(tags[tile.name])) for tile in rules.tiles))
