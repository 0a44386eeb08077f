"""The endless worlds that are kept between requests, and what of a recipe a world can keep."""

import collections
import contextlib
import itertools
import math
import threading
from collections.abc import Iterator, Sequence

from .._api.level import height_of, plan_of
from .._api.model import Model
from .._api.result import Result
from .._api.world import World
from .._constraints.base import Rule
from .._constraints.placing import Border
from .._errors import BadInput, listing
from .._grid import side_names
from .._validation import validated
from .._wording import with_keys
from .._world.chunks import Chunks
from .._world.plan import chunks_for, why_it_needs_edges
from .frames import Record
from .jobs import Pulse
from .limits import MAX_WORLD_CELLS
from .orders import Opened, refuse_large
from .projects import Document, Project

_WORLDS_KEPT = 2
_DRAWING = ("drawn", "mask", "hole", "reroll", "offset", "repair")
_MOST_KEYS_DROPPED = 3


class Worlds:
    """The latest few, with their caches. One that is dropped lets its threads go once no request uses it."""

    def __init__(self) -> None:
        self._kept = collections.deque[tuple[Project, World]](maxlen=_WORLDS_KEPT)
        self._lock = threading.Lock()

    def of(self, job: Opened) -> World:
        with self._lock:
            for project, world in self._kept:
                if project == job.project and "seed" in project.recipe:
                    return world
            level: object = job.model
            while isinstance(level, Model):
                chunks = plan_of(level, 0).chunks
                refuse_large(math.prod(chunks.framed((0,) * chunks.dimensions).shape), MAX_WORLD_CELLS, "chunk")
                level = level._coarse
            self._kept.append((job.project, world := World(job.model)))
            return world


def region_of(world: World, region: Sequence[int], pulse: Pulse) -> Result:
    refuse_large(math.prod(world._box(region, 1 << 62).shape), MAX_WORLD_CELLS, "region")
    return world.region(region, pulse)


def endless(job: Opened) -> Record:
    """The `recipe` less what needs edges, with a sentence for each thing that is `left_out`.

    `numbers` are those that its constraints had before.
    """
    recipe, given = job.model._recipe, job.project.recipe
    chunks = chunks_for(job.model._rules, (), None, height_of(job.model))
    kept: Document = {key: value for key, value in given.items() if key not in _DRAWING}
    kept |= {"constraints": [], "preferences": []}
    left_out, numbers = [], []
    if recipe.drawn is not None or recipe.mask is not None:
        left_out.append("Locked, drawn and masked cells. They need a map with edges.")
    for number, (rule, table) in enumerate(zip(recipe.constraints, given.get("constraints", ()), strict=True), 1):
        assert isinstance(rule, Rule)
        if cause := why_it_needs_edges(rule, chunks):
            weaker = next((one for one in _weaker(rule, table, chunks) if _suits(rule, one, job, chunks)), None)
            keys = weaker and [key for key in table if table[key] != weaker.get(key)]
            part = f"Only {listing(keys)} of constraint" if keys else "Constraint"
            left_out.append(f"{part} {number} ({table['kind']}). {with_keys(cause)}")
            table = weaker
        if table:
            kept["constraints"].append(table)
            numbers.append(number)
    for number, (one, table) in enumerate(zip(recipe.preferences, given.get("preferences", ()), strict=True), 1):
        if cause := why_it_needs_edges(one, chunks):
            left_out.append(f"Preference {number}. {cause}")
        else:
            kept["preferences"].append(table)
    return {"recipe": kept, "left_out": left_out, "numbers": numbers, "most_cells": MAX_WORLD_CELLS}


def _weaker(rule: Rule, table: Document, chunks: Chunks) -> Iterator[Document]:
    """The smallest changes first."""
    if isinstance(rule, Border):
        edges = side_names(chunks.dimensions)[-2:]
        if sides := [side for side in edges if side in (rule.sides or edges)]:
            yield table | {"sides": sides}
        return
    for count in range(1, _MOST_KEYS_DROPPED + 1):
        for dropped in itertools.combinations(table, count):
            yield {key: value for key, value in table.items() if key not in dropped}


def _suits(rule: Rule, table: Document, job: Opened, chunks: Chunks) -> bool:
    with contextlib.suppress(BadInput):  # it needs a key that was dropped
        return not why_it_needs_edges(validated(type(rule), table, job.workspace.root), chunks)
    return False
