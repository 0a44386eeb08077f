"""An endless world."""

import contextlib
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self, Unpack

from .._constraints.base import Region
from .._errors import BadInput
from .._grid import Box, Grid, Stagger
from .._model.limits import MAX_MAP_CELLS, MAX_STORE_CELLS
from .._model.tiles import Tile, TileMap
from .._recipe.options import Options
from .._render.stamps import stamps
from .._validation import Table, validated
from .._world.store import SUFFIX, Store
from .._world.workers import Cluster, Threads, Workers
from .failures import NoMap
from .job import drawn_seed
from .level import Level, Progress
from .model import Model, Source, configured, fit_to_wrap, without_auto
from .result import Result
from .stored import label_of, stored_tiles


class _Request(Table):
    region: Region


class World:
    """One map without edges. A cell depends only on the model, the settings and the seed.

    Takes what `generate` takes. It works on `workers` threads, or on the Dask cluster at `scheduler`. Its methods may
    be called from several threads.
    """

    seed: int
    tiles: tuple[Tile, ...]

    def __init__(
        self,
        model: Model | Source,
        /,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        if workers is not None and (workers < 1 or scheduler):
            raise BadInput("workers counts this machine's threads. Give 1 or more, and leave it out with a scheduler.")
        self._model = model = fit_to_wrap(configured(model, options))
        self.seed = drawn_seed() if model._recipe.seed is None else model._recipe.seed
        self.tiles, self._closed = model.tiles, False
        self._process = os.getpid()
        self._workers: Workers = Cluster(scheduler) if scheduler else Threads(workers)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            try:
                self._own_level = Level(model, self.seed, self._workers)
            except NoMap:
                if not (usual := without_auto(model)):
                    raise
                self._model, self._own_level = usual, Level(usual, self.seed, self._workers)
            on_failure.pop_all()

    @property
    def _level(self) -> Level:
        """A forked process has none of the threads, and so none of the blocks under way. It begins afresh."""
        if self._process != os.getpid():
            workers = self._workers.forked()
            self._own_level = Level(self._model, self.seed, workers)
            self._workers, self._process = workers, os.getpid()
        return self._own_level

    @property
    def kept(self) -> float:
        """The share of the blocks so far that could not be rewritten, and so show the repeating background."""
        tally = self._level.schedule.tally
        return tally.kept / (tally.blocks or 1)

    def region(self, region: Sequence[int], progress: Progress | None = None) -> Result:
        """The map of x, y, w, h. In 3D that has the whole height, and x, y, z, w, h, d has a part of it."""
        began, box = time.perf_counter(), self._box(region, MAX_MAP_CELLS)
        tilemap = TileMap(self.tiles, self._level.grid(box, progress), self.seed, self._model._recipe.scale)
        return Result(_staggered(tilemap, self._model._rules.stagger, box), time.perf_counter() - began)

    def store(self, path: str | os.PathLike[str], region: Sequence[int], progress: Progress | None = None) -> None:
        """Streams a region into a Zarr store, or finishes one that was begun for the same world and region."""
        path, box = Path(path), self._box(region, MAX_STORE_CELLS)
        if path.suffix.lower() != SUFFIX:
            raise BadInput(f"{path}: a store's name ends in {SUFFIX}. For other formats, save a region.")
        schedule = self._level.schedule
        label = label_of(self._model, schedule.plan, path, box)
        store = Store.resumed(path, label, schedule.piece, stamps(self.tiles))
        unmade = list(store.unmade())
        for done, (piece, grid) in enumerate(self._level.cells(unmade), store.pieces - len(unmade) + 1):
            store.write(piece, grid)
            if progress:
                progress(done / store.pieces)

    @staticmethod
    def read(path: str | os.PathLike[str], region: Sequence[int] | None = None) -> Result:
        """A region of a store, or all of it."""
        store = Store(Path(path))
        box = _checked(store.label.region if region is None else region, store.box, MAX_MAP_CELLS)
        tiles, scale = stored_tiles(store)
        return Result(
            _staggered(TileMap(tiles, store.read(box), store.label.seed, scale), store.label.stagger, box), 0.0
        )

    def close(self) -> None:
        """Lets the threads or the cluster go."""
        self._closed = True
        if self._process == os.getpid():
            self._workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _box(self, region: Sequence[int], most_cells: int) -> Box:
        if self._closed:
            raise BadInput("the world is closed. Ask within its `with` block, or make another.")
        chunks = self._level.schedule.plan.chunks
        box = _checked(region, chunks.core((0,) * chunks.dimensions), most_cells)
        if cause := chunks.why_it_is_outside(box):
            raise BadInput(f"region: {cause}")
        return box


def _checked(region: Sequence[int], column: Box, most_cells: int) -> Box:
    """A flat region of a 3D world gets the height of the column."""
    box = Box.of_region(validated(_Request, {"region": region}).region)
    if len(box.shape) > len(column.shape):
        raise BadInput("region: the world is 2D. Give x, y, w, h.")
    if len(box.shape) < len(column.shape):
        box = Box((column.corner[0], *box.corner), (column.shape[0], *box.shape))
    if (cells := Grid(box.shape, ()).cells) > most_cells:
        advice = f"Ask for less{f', or stream it into a {SUFFIX} store' * (most_cells < MAX_STORE_CELLS)}."
        raise BadInput(f"region: it has {cells:,} cells, and the limit is {most_cells:,}. {advice}")
    return box


def _staggered(tilemap: TileMap, stagger: Stagger | None, box: Box) -> TileMap:
    """A region that begins on an odd line has the other lines shifted."""
    if not stagger:
        return tilemap
    return tilemap._replace(stagger=stagger._replace(odd=stagger.odd != box.corner[stagger.columns] % 2))
