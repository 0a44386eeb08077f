"""What a world store records of its model, and the tiles that come back from that."""

import contextlib
import hashlib
import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput
from .._formats.files import relative
from .._grid import Box
from .._model.tiles import Tile
from .._recipe import examples
from .._recipe.modelling import rules_of
from .._recipe.reading import document_of
from .._recipe.schema import Recipe, Settings
from .._validation import validated
from .._world.generator import generator
from .._world.plan import Plan
from .._world.store import Label, SavedTile, Store
from .model import Model, Sketch

_NOT_DECIDING = {"seed", "size", "periodic", "scale", "timeout", "count"}
_BUILT_IN = "waveloom:examples"  # stands for their folder, wherever the package is installed


def label_of(model: Model, plan: Plan, path: Path, box: Box) -> Label:
    return Label(
        generator=generator(),
        seed=plan.seed,
        recipe=_moved(document_of(model._recipe, path), relative(examples.FOLDER.resolve(), path), _BUILT_IN),
        fingerprint=_fingerprint(model, plan.chunks),
        region=list(box.region),
        tiles=[_saved(tile) for tile in model.tiles],
        stagger=model._rules.stagger,
    )


def _moved(document: Any, old: str, new: str) -> Any:
    """With each path that is in one folder put in another."""
    match document:
        case dict():
            return {key: _moved(item, old, new) for key, item in document.items()}
        case list():
            return [_moved(item, old, new) for item in document]
        case str() if document.startswith(f"{old}/"):
            return new + document.removeprefix(old)
    return document


def _saved(tile: Tile) -> SavedTile:
    return SavedTile(name=tile.name, orientation=tile.orientation, tags=sorted(tile.tags), has_art=tile.art is not None)


def _fingerprint(model: Model | Sketch, *more: object) -> str:
    """Of what the files hold, so that moving them changes nothing and editing them does."""
    facts = [more, [(str(tile), sorted(tile.tags), list(map(sorted, tile._sockets))) for tile in model.tiles]]
    if isinstance(model, Sketch):
        arrays: list[NDArray[Any]] = [model.grid]
    else:
        rules, recipe, coarse = model._rules, model._recipe, model._coarse
        arrays = [rules.patterns, rules.weights, *(part for joins in rules.joins for part in joins)]
        arrays += [*rules.origins.values(), *([] if rules.ground is None else [rules.ground])]
        arrays += [*rules.contacts, *(rules.heights or ()), *([] if rules.cut is None else [rules.cut])]
        facts += [
            document_of(getattr(recipe, key), Path()) for key in Settings.model_fields if key not in _NOT_DECIDING
        ]
        facts.append([rules.factors, rules.stagger, any(zone.samples for zone in recipe.zones) and list(rules.origins)])
        if coarse is not None:
            facts.append([_fingerprint(coarse, isinstance(coarse, Model) and coarse._recipe.seed)])
    digest = hashlib.blake2b(json.dumps([facts, [array.shape for array in arrays]]).encode(), digest_size=16)
    for array in arrays:
        digest.update(np.asarray(array, "<f8").tobytes())
    return digest.hexdigest()


def stored_tiles(store: Store) -> tuple[tuple[Tile, ...], int]:
    """With the recipe's scale. They come from the recipe's files, if those are there, and keep their editor's data."""
    saved, scale = store.label.tiles, 1
    with contextlib.suppress(BadInput):
        recipe = validated(Recipe, _moved(store.label.recipe, _BUILT_IN, examples.FOLDER.as_posix()), store.path)
        scale, tiles = recipe.scale, rules_of(recipe).tiles
        if [(tile.name, tile.orientation) for tile in tiles] == [(tile.name, tile.orientation) for tile in saved]:
            return tiles, scale
    logging.getLogger("waveloom").warning(
        "%s: its sources have changed or gone, so its tiles are plain pictures.", store.path
    )
    art = store.art()
    if len(art) != len(saved):
        raise BadInput(f"{store.path}: its art does not match its tiles, so it is damaged. Make it again.")
    plain = (
        Tile(tile.name, tile.orientation, frozenset(tile.tags), pixels if tile.has_art else None)
        for tile, pixels in zip(saved, art, strict=True)
    )
    return tuple(plain), scale
