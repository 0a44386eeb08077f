"""Numbers by which maps can be compared. Each is there only if the recipe says what it is of."""

from collections.abc import Iterable

import numpy as np

from .._constraints.graphs import graph_of, ways_round
from .._constraints.paths import Route
from .._constraints.playtest import Step
from .._constraints.regions import Connected, Rooms
from .._constraints.spec import Spec
from .._model.check import patterns_of
from .._model.rules import Rules
from .._model.tiles import TileGrid

Measures = dict[str, float]
COUNT = "count."


def route_in(spec: Spec, grid: TileGrid) -> list[Step]:
    """Of the first `path`."""
    return next((path.route(spec, grid) for _, path in spec.each(Route)), [])


def measures_of(spec: Spec, grid: TileGrid, route: list[Step]) -> Measures:
    found: Measures = {}
    if route:
        found["route_length"] = len(route) - 1
        if spec.each(Route)[0][1].jumps:
            found["jumps"] = sum(name == "jump" for name, _ in route)
    found |= _of_network(spec, grid) | _of_rooms(spec, grid)
    if spec.rules.own.weights.any():
        found["likeness"] = round(_likeness(spec.rules.own, grid, spec.sites.wraps), 4)
    return found | counts_of(spec, grid, sorted({tag for tile in spec.rules.tiles for tag in tile.tags}))


def counts_of(spec: Spec, grid: TileGrid, names: Iterable[str]) -> Measures:
    each = np.bincount(grid[spec.inside], minlength=len(spec.rules.tiles) + 1)
    return {COUNT + name: int(each[spec.tiles([name])].sum()) for name in names}


def _of_network(spec: Spec, grid: TileGrid) -> Measures:
    """That of the first `connected`, or else what the first walker can cross."""
    networks = [(spec.tiles(rule.tiles), rule.sockets) for _, rule in spec.each(Connected)]
    networks += [(path.passable(spec.rules), path.sockets) for _, path in spec.each(Route) if not path.jumps]
    if not networks:
        return {}
    tiles, sockets = networks[0]
    graph = graph_of(spec, grid, tiles[grid] & spec.inside, sockets)
    links = np.bincount(np.concatenate([graph.firsts, graph.seconds]))
    return ({"loops": ways_round(spec, graph)} if grid.ndim == 2 else {}) | {"dead_ends": int((links == 1).sum())}


def _of_rooms(spec: Spec, grid: TileGrid) -> Measures:
    for _, rule in spec.each(Rooms):
        areas = graph_of(spec, grid, spec.showing_any(grid, rule.tiles)).regions()[1].tolist()
        sizes = {"smallest_room": min(areas, default=0), "largest_room": max(areas, default=0)}
        return {"rooms": len(areas), **sizes, "mean_room": round(sum(areas) / max(1, len(areas)), 1)}
    return {}


def _likeness(rules: Rules, grid: TileGrid, wraps: tuple[bool, ...]) -> float:
    """The Bhattacharyya coefficient of the map's patterns and the model's weights."""
    patterns = patterns_of(rules, grid, wraps)
    counts = np.bincount(patterns[patterns >= 0], minlength=len(rules.weights))
    return float(np.sqrt(counts / max(1, counts.sum()) * rules.weights / rules.weights.sum()).sum())
