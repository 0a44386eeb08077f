"""A finished map."""

import functools
import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel

from .._constraints.board import FREE
from .._constraints.playtest import Step
from .._errors import BadInput, within
from .._formats import WRITERS, file_and_level, for_suffix, image, text
from .._formats.files import write_all
from .._formats.format import Writer, one_file
from .._grid import Grid, Position
from .._model.check import positions
from .._model.tiles import Tile, TileGrid, TileMap
from .._recipe.schema import Recipe, Settings
from .._validation import validated
from .job import Job, for_notebook
from .measures import measures_of, route_in

_ANIMATION = ".gif"


class Result:
    """A map that obeys its rules."""

    grid: TileGrid
    """Indices into `tiles`, indexed [y, x] or [z, y, x]."""
    tiles: tuple[Tile, ...]
    seed: int
    seconds: float
    """Spent on solving alone."""

    def __init__(self, _map: TileMap, _seconds: float, _job: Job | None = None, _decisions: int = 0) -> None:
        self.grid, self.tiles, self.seed, self.seconds = _map.grid, _map.tiles, _map.seed, _seconds
        self._map, self._job, self._decisions = _map, _job, _decisions

    @property
    def names(self) -> NDArray[np.str_]:
        """The grid as tile names. A turned tile's name is followed by a space and its orientation."""
        return np.array([str(tile) for tile in self.tiles])[self.grid]

    @property
    def changes(self) -> list[Position]:
        """Where a repair replaced a drawn tile."""
        canvas = self._job and self._job.problem.canvas
        if not canvas or canvas.guide is None:
            return []
        return list(positions((canvas.guide != FREE) & (canvas.guide != self.grid) & canvas.inside))

    @functools.cached_property
    def measures(self) -> dict[str, float]:
        """Such as `route_length`, `rooms` and `likeness`: those that the recipe's constraints and tags give meaning."""
        return measures_of(self._job.problem, self.grid, self._steps) if self._job else {}

    @property
    def route(self) -> list[Position]:
        """Every cell that a shortest route of the first `path` passes, from the start. Empty if there is no `path`."""
        return [cell for cell, _ in itertools.groupby(cell for _, cells in self._moves for cell in cells)]

    @property
    def _moves(self) -> list[tuple[str, list[Position]]]:
        """The route, as each move's name and cells. The first is the start."""
        position = Grid(self.grid.shape, ()).position
        return [(name, list(map(position, sites))) for name, sites in self._steps]

    @functools.cached_property
    def _steps(self) -> list[Step]:
        return route_in(self._job.problem, self.grid) if self._job else []

    def image(self, *, scale: int | None = None) -> Image.Image:
        return image.picture_of(self._tilemap(scale))

    def save(self, *paths: str | os.PathLike[str], scale: int | None = None) -> None:
        """Writes each file in the format that its suffix names. If one cannot be made, none is changed."""
        write_all(self._files(list(map(Path, paths)), scale))

    def _files(self, paths: Sequence[Path], scale: int | None = None) -> dict[Path, bytes]:
        tilemap = self._tilemap(scale)
        contents: dict[Path, bytes] = {}
        for path in paths:
            with within(path):
                for file, content in self._writer(path)(tilemap, path).items():
                    if contents.setdefault(file, content) != content:
                        raise BadInput(f"it needs {file}, and so does another output. Rename one.")
        return contents

    def _writer(self, path: Path) -> Writer:
        if path.suffix.lower() == _ANIMATION:
            return one_file(self._animation)
        return for_suffix(path, WRITERS, [_ANIMATION])

    def __str__(self) -> str:
        return text.write(self._tilemap()).decode().removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Result {Grid(self.grid.shape, ())}, seed {self.seed}>"

    def _repr_png_(self) -> bytes:
        return for_notebook(self.image())

    def _tilemap(self, scale: int | None = None) -> TileMap:
        scale = self._map.scale if scale is None else validated(Settings, {"scale": scale}).scale
        return self._map._replace(grid=self.grid, scale=scale)

    def _animation(self, tilemap: TileMap) -> bytes:
        if not self._job:
            raise BadInput("a world is not made in one search, so it has no animation. Save it as .png.")
        frames = self._job.frames(self._decisions, tilemap.scale)
        return image.animation(frames)


def check_outputs(recipe: Recipe, shape: tuple[int, ...], tiles: Sequence[Tile], paths: Sequence[Path]) -> None:
    """Refuses, before any solving, what could not be saved after it or would replace an input."""
    inputs = {file.resolve() for file in _files_named(recipe)}
    for path in paths:
        with within(path):
            if path.suffix.lower() != _ANIMATION:
                for_suffix(path, WRITERS, [_ANIMATION])
            if path.resolve() in inputs:
                raise BadInput("the map is made from this file. Save it under another name.")
            if path.is_dir():
                raise BadInput("it is a folder. Give a file's name.")
            if path.suffix.lower() in image.SUFFIXES:
                image.check_picture_size(shape, tiles, recipe.scale)


def _files_named(value: object) -> Iterator[Path]:
    """At any depth of a recipe."""
    if isinstance(value, Path):
        yield file_and_level(value)[0]
    elif isinstance(value, BaseModel | dict | tuple):
        for part in value if isinstance(value, tuple) else dict(value).values():
            yield from _files_named(part)
