"""One level of an endless world, with the coarser ones behind it."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .._errors import BadInput, within
from .._grid import Box, Grid
from .._model.tiles import TileGrid
from .._solve.problem import check_size
from .._world.background import find_backgrounds
from .._world.block import easiest_start
from .._world.hierarchy import extended
from .._world.plan import Plan, chunks_for, refuse_rules_with_edges
from .._world.schedule import Schedule
from .._world.stuck import Stuck
from .._world.workers import Workers
from .coarse import coarse_model, hierarchy_of
from .failures import GaveUp, Impossible, in_coarse_map
from .job import marked_picture, strategy_of, usual_size
from .model import Model, configured

Progress = Callable[[float], object]


class Level:
    def __init__(self, model: Model, seed: int, workers: Workers) -> None:
        self._model, self._seed = model, seed
        plan, coarse = plan_of(model, seed), model._coarse
        cells: Callable[[Box], TileGrid] | None = None
        if isinstance(coarse, Model):
            coarse = coarse_model(model, coarse, seed, plan.chunks.shape[:-3:-1])
            size, coarse_seed = coarse._recipe.size, coarse._recipe.seed
            assert size
            assert coarse_seed is not None
            if not plan.chunks.endless[-2]:
                coarse = configured(coarse, {"height": size[1]})
            with in_coarse_map():
                cells = Level(coarse, coarse_seed, workers)._as_coarse
        elif coarse is not None:
            cells = functools.partial(extended, coarse.grid)
        with self._explaining():
            plan, background = easiest_start(plan, find_backgrounds(plan))
        self.schedule = Schedule(plan, background, cells, workers)

    def cells(self, boxes: Iterable[Box]) -> Iterator[tuple[Box, TileGrid]]:
        with self._explaining():
            yield from self.schedule.cells(boxes)

    def grid(self, box: Box, progress: Progress | None = None) -> TileGrid:
        grid, pieces = np.empty(box.shape, np.int32), list(box.pieces(self.schedule.piece))
        for done, (piece, cells) in enumerate(self.cells(pieces), 1):
            grid[piece.part_in(box)] = cells
            if progress:
                progress(done / len(pieces))
        return grid

    def _as_coarse(self, box: Box) -> TileGrid:
        """Past the top and bottom of a strip, its edge tiles go on."""
        height = self.schedule.plan.chunks.height
        with in_coarse_map():
            if not height:
                return self.grid(box)
            strip = self.grid(Box((0, box.corner[1]), (height, box.shape[1])))
        return extended(strip, Box((box.corner[0], 0), box.shape))

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        except Stuck as stuck:
            draw = functools.partial(marked_picture, self._model._rules, stuck.scene, 1, stuck.spot)
            kind = Impossible if stuck.proved else GaveUp
            raise kind._of(stuck.why, self._seed, time.perf_counter() - began, draw) from None


def height_of(model: Model) -> int | None:
    rules, recipe = model._rules, model._recipe
    bounded = rules.dimensions == 3 or rules.ground is not None or rules.heights is not None
    return recipe.height or ((recipe.size or usual_size(model))[-1] if bounded else None)


def plan_of(model: Model, seed: int) -> Plan:
    rules, recipe, hierarchy = model._rules, model._recipe, hierarchy_of(model)
    with within(model._origin):
        for key in "drawn", "mask":
            if getattr(recipe, key) is not None:
                raise BadInput(f"{key} needs a map with edges. In a world, use place constraints or a coarse map.")
        chunks = chunks_for(rules, recipe.constraints, recipe.chunk, height_of(model))
        check_size(rules, Grid(chunks.framed((0,) * rules.dimensions).shape, (False,) * rules.dimensions))
        rules_asked = recipe.constraints, recipe.preferences, model._origin
        plan = Plan(rules, *rules_asked, strategy_of(recipe), recipe.timeout, seed, chunks, hierarchy)
        refuse_rules_with_edges(plan)
    return plan
