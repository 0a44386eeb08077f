"""Tiled maps and LDtk levels as samples to paint. A stroke copies cells within the file, so nothing else is lost."""

import base64
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .._errors import BadInput, within
from .._formats import REPAINTERS, for_suffix, read_sources
from .._formats.format import Reading
from .._model.tiles import Sample, number_tiles
from .frames import Record
from .looks import looks_of

_MOST_CELLS = 256 * 256


def scene_view(path: Path, layers: Sequence[str], levels: Sequence[str]) -> Record:
    """Its `grid` and its `model`, which has only the tiles' looks."""
    sample = _read(path, layers, levels)
    tiles, [grid] = number_tiles([sample])
    return {"size": grid.shape[::-1], "grid": grid.ravel().tolist(), "model": looks_of(tiles, sample.stagger)}


def repainted(root: Path, name: str, layers: Sequence[str], levels: Sequence[str], origins: Sequence[int]) -> Record:
    """The files that change, in base64."""
    path = root / name
    labels = _read(path, layers, levels).labels
    if len(origins) != labels.size or max(origins) >= labels.size:
        raise BadInput("origins does not suit the sample's size.")
    with within(path):
        files = REPAINTERS[path.suffix.lower()](
            path, _reading(layers), _first(levels), np.reshape(origins, labels.shape)
        )
    return {
        file.resolve().relative_to(root).as_posix(): base64.b64encode(data).decode() for file, data in files.items()
    }


def _read(path: Path, layers: Sequence[str], levels: Sequence[str]) -> Sample:
    for_suffix(path, REPAINTERS)
    [sample] = read_sources(path, _reading(layers), _first(levels))
    if not isinstance(sample, Sample) or sample.labels.size > _MOST_CELLS:
        raise BadInput(f"only a map of up to {_MOST_CELLS:,} cells can be painted here.")
    return sample


def _reading(layers: Sequence[str]) -> Reading:
    return Reading(layers=tuple(layers))


def _first(levels: Sequence[str]) -> list[str]:
    """With none, the first level that has anything drawn is read."""
    return [name for name in levels if name != "all"][:1]
