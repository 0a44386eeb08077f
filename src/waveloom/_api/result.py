"""A finished map."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._constraints.board import FREE
from .._errors import BadInput, within
from .._formats import WRITERS, for_suffix, image, text
from .._formats.files import write_all
from .._formats.format import one_file
from .._grid import Position
from .._model.check import positions
from .._model.tiles import Tile, TileGrid, TileMap
from .._recipe.reading import overridden
from .._render.picture import draw
from .._render.stamps import stamps
from .job import Job

_ANIMATION = ".gif"


class Result:
    """A map that obeys its rules."""

    grid: TileGrid
    """Indices into `tiles`, indexed [y, x] or [z, y, x]."""
    tiles: tuple[Tile, ...]
    seed: int
    seconds: float
    """Spent on solving alone."""

    def __init__(self, _grid: TileGrid, _job: Job, _seconds: float, _decisions: int) -> None:
        self.grid, self.tiles, self.seed, self.seconds = _grid, _job.problem.rules.tiles, _job.seed, _seconds
        self._job, self._decisions = _job, _decisions

    @property
    def names(self) -> NDArray[np.str_]:
        """The grid as tile names. A turned tile's name is followed by a space and its orientation."""
        return np.array([str(tile) for tile in self.tiles])[self.grid]

    @property
    def changes(self) -> list[Position]:
        """Where a repair replaced a drawn tile."""
        canvas = self._job.problem.canvas
        if not canvas or canvas.guide is None:
            return []
        return list(positions((canvas.guide != FREE) & (canvas.guide != self.grid) & canvas.inside))

    def image(self, *, scale: int | None = None) -> Image.Image:
        return image.picture_of(self._tilemap(scale))

    def save(self, *paths: str | os.PathLike[str], scale: int | None = None) -> None:
        """Writes each file in the format that its suffix names. If one cannot be made, none is changed."""
        write_all(self._files(list(map(Path, paths)), scale))

    def _files(self, paths: Sequence[Path], scale: int | None = None) -> dict[Path, bytes]:
        tilemap, writers = self._tilemap(scale), {**WRITERS, _ANIMATION: one_file(self._animation)}
        contents: dict[Path, bytes] = {}
        for path in paths:
            with within(path):
                for file, content in for_suffix(path, writers)(tilemap, path).items():
                    if contents.setdefault(file, content) != content:
                        raise BadInput(f"it needs {file}, and so does another output. Rename one.")
        return contents

    def __str__(self) -> str:
        return text.write(self._tilemap()).decode().removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Result {self._job.problem.sites}, seed {self.seed}>"

    def _repr_png_(self) -> bytes:
        return image.png(self.image())

    def _tilemap(self, scale: int | None = None) -> TileMap:
        return TileMap(
            self.tiles,
            self.grid,
            self.seed,
            overridden(self._job.recipe, {"scale": scale}).scale,
            self._job.problem.sites.stagger,
        )

    def _animation(self, tilemap: TileMap) -> bytes:
        frames = self._job.frames(self._decisions, tilemap.scale)
        if self._job.recipe.repair:  # which is trimmed after the search
            frames[-1] = draw(self.grid, stamps(self.tiles), tilemap.scale)
        return image.animation(frames)


def check_outputs(job: Job, paths: Sequence[Path]) -> None:
    """Refuses, before any solving, what could not be saved after it or would replace an input."""
    files = [*job.recipe.source, job.recipe.drawn, job.recipe.mask, *(tile.art for tile in job.recipe.tiles.values())]
    inputs = {file.resolve() for file in files if isinstance(file, Path)}
    for path in paths:
        with within(path):
            for_suffix(path, dict.fromkeys([*WRITERS, _ANIMATION]))
            if path.resolve() in inputs:
                raise BadInput("the map is made from this file. Save it under another name.")
            if path.is_dir():
                raise BadInput("it is a folder. Give a file's name.")
            if path.suffix.lower() in image.SUFFIXES:
                image.check_picture_size(job.problem.sites.shape, job.problem.rules.tiles, job.recipe.scale)
