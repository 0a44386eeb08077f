"""What the page can draw over a map."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._constraints.graphs import graph_of
from .._constraints.paths import Route
from .._constraints.regions import Connected, Rooms
from .._model.check import positions
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._solve.problem import Problem
from .frames import Record

_MOST_CAPTIONS = 400


def overlays_of(problem: Problem, grid: TileGrid) -> Iterator[Record]:
    """Each has a `name`, and either `labels` for the cells, or the `moves` of a route, or `locks`."""
    for number, rule in enumerate(problem.constraints, 1):
        if isinstance(rule, Connected | Rooms):
            members = problem.showing_any(grid, rule.tiles)
            labels = graph_of(problem, grid, members, rule.sockets if isinstance(rule, Connected) else ()).labels()
            yield _areas("Regions" if isinstance(rule, Connected) else "Rooms", number, labels, members)
        elif isinstance(rule, Route):
            yield from _route(rule, problem, grid)
            if rule.locks:
                yield _locks(rule, problem, grid)
    if zoning := problem.zoning:
        names = [f"Zone {number}: {', '.join(zone.where)}" for number, zone in enumerate(zoning.zones, 1)]
        labels = np.where(zoning.numbers < len(names), zoning.numbers, -1)
        yield {"name": "Zones", "labels": labels.ravel().tolist(), "names": names}


def _route(rule: Route, problem: Problem, grid: TileGrid) -> Iterator[Record]:
    """A move's cells begin where the one before it ended."""
    if not (steps := rule.route(problem, grid)):
        return
    position, moves = problem.sites.position, []
    for (_, before), (name, passed) in itertools.pairwise(steps):
        sites = passed if passed[0] == before[-1] else [before[-1], *passed]
        moves.append({"name": name, "cells": list(map(position, sites))})
    ends = {"start": position(steps[0][1][0]), "goal": position(steps[-1][1][-1]) if rule.has_goal else None}
    pickups = list(positions(problem.showing_any(grid, rule.collect)))
    yield {"name": "Path", "moves": moves, "pickups": pickups, **ends}


def _locks(rule: Route, problem: Problem, grid: TileGrid) -> Record:
    """Keys or doors that touch are named once. `cells` has the flat indices of them all."""
    locks = []
    for lock, tiles in zip(rule.locks, rule.lock_tiles(problem.rules), strict=True):
        keys, doors = (some[grid] & problem.inside for some in tiles)
        named = {
            kind: [problem.sites.position(site) for site in graph_of(problem, grid, sites).regions()[0].tolist()]
            for kind, sites in (("keys", keys), ("doors", doors))
        }
        words = {"key": " or ".join(lock.key), "door": " and ".join(lock.door)}
        locks.append(named | words | {"cells": np.flatnonzero(keys | doors).tolist()})
    return {"name": "Keys", "locks": locks}


def _areas(name: str, constraint: int, labels: NDArray[np.integer], members: Flags) -> Record:
    """Labels count from 0, and are -1 outside. An area's caption is its size, on its cell nearest to its middle."""
    _, owners, sizes = np.unique(labels[members.ravel()], return_inverse=True, return_counts=True)
    cells, numbered = np.argwhere(members)[:, ::-1], np.full(members.size, -1)
    numbered[members.ravel()] = owners
    middles = np.column_stack([np.bincount(owners, along) / sizes for along in cells.T])
    nearest_first = np.lexsort((np.linalg.norm(cells - middles[owners], axis=1), owners))
    places = cells[nearest_first[np.cumsum(sizes) - sizes]]
    captions = [{"at": places[one].tolist(), "text": str(sizes[one])} for one in np.argsort(-sizes)[:_MOST_CAPTIONS]]
    spread = " to ".join(f"{size:,}" for size in np.unique([*np.sort(sizes)[:1], *np.sort(sizes)[-1:]]))
    summary = f"{name} of constraint {constraint}: {len(sizes):,}" + f", with {spread} cells" * bool(spread)
    return {"name": name, "labels": numbered.tolist(), "captions": captions, "summary": summary}
