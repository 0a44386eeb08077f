"""Asks threads or a Dask cluster for the blocks that some boxes need, and keeps the latest."""

import collections
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from .._grid import Box
from .._model.tiles import TileGrid
from .block import Block, make_block
from .chunks import Index, turn
from .plan import Plan
from .workers import Workers

_CACHED_CELLS = 1 << 23  # at two or three bytes each
_PIECE = 4  # chunks along each side


class Tally(NamedTuple):
    blocks: int = 0
    kept: int = 0


class Schedule:
    def __init__(
        self, plan: Plan, background: TileGrid, coarse: Callable[[Box], TileGrid] | None, workers: Workers
    ) -> None:
        self.plan, self.tally = plan, Tally()
        self.capacity = max(64, _CACHED_CELLS // int(np.prod(plan.chunks.shape)))
        self._coarse, self._workers = coarse, workers
        self._shared = workers.share(plan), workers.share(background)
        self._cache = collections.OrderedDict[Index, Future[Block]]()
        self._unreported = set[Index]()
        self._lock = threading.Lock()

    @property
    def piece(self) -> tuple[int, ...]:
        """The shape of a box that keeps a few workers busy."""
        chunks = self.plan.chunks
        return tuple(
            side * _PIECE if endless else side for side, endless in zip(chunks.shape, chunks.endless, strict=True)
        )

    def cells(self, boxes: Iterable[Box]) -> Iterator[tuple[Box, TileGrid]]:
        """In order. Only a few boxes are under way at once, which bounds the memory."""
        pending = collections.deque[tuple[Box, dict[Index, Future[Block]]]]()
        for box in boxes:
            pending.append((box, self._request(box)))
            if len(pending) > self._workers.count // _PIECE + 1:
                yield self._assembled(*pending.popleft())
        while pending:
            yield self._assembled(*pending.popleft())

    def _request(self, box: Box) -> dict[Index, Future[Block]]:
        chunks, hierarchy = self.plan.chunks, self.plan.hierarchy
        wanted, needed = chunks.covering(box), dict[Index, Future[Block] | None]()
        with self._lock:
            unseen = list(wanted)
            for index in unseen:
                if index not in needed:
                    needed[index] = self._cache.pop(index, None)
                    unseen += () if needed[index] else chunks.earlier(index)
            for index in sorted(needed, key=lambda index: (turn(index), index)):
                if not (future := needed[index]):
                    coarse = (
                        self._coarse(hierarchy.coarse_box(chunks.framed(index))) if self._coarse and hierarchy else None
                    )
                    earlier = (self._cache[other] for other in chunks.earlier(index))
                    future = self._workers.submit(make_block, *self._shared, index, coarse, *earlier)
                    self._unreported.add(index)
                self._cache[index] = future
            found = {index: self._cache[index] for index in wanted}
            while len(self._cache) > self.capacity:
                self._unreported.discard(self._cache.popitem(last=False)[0])
        return found

    def _assembled(self, box: Box, futures: dict[Index, Future[Block]]) -> tuple[Box, TileGrid]:
        try:
            blocks = self._workers.results(list(futures.values()))
        except BaseException:
            with self._lock:  # a failure may not come again, if it was for lack of time
                self._cache.clear()
                self._unreported.clear()
            raise
        grid = np.empty(box.shape, np.int32)
        for index, block in zip(futures, blocks, strict=True):
            core = self.plan.chunks.core(index)
            grid[core.part_in(box)] = block.tiles[core.part_in(block.box)][box.part_in(core)]
            with self._lock:
                if index in self._unreported:
                    self._unreported.remove(index)
                    self.tally = Tally(self.tally.blocks + 1, self.tally.kept + block.kept)
        return box, grid
