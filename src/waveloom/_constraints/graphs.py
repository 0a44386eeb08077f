"""A map's sites as a graph. SciPy is imported late, since most runs need none of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._model.rules import Flags, Indices
from .._model.tiles import TileGrid
from .board import Board


class Graph(NamedTuple):
    members: Flags  # [sites]
    firsts: Indices  # [links] the sites at their ends
    seconds: Indices
    axes: Indices  # [links] half of the direction from the first to the second

    def _matrix(self) -> Any:
        """Each link's entry is its number, from 1."""
        from scipy.sparse import csr_array

        ends = self.firsts.astype(np.int32), self.seconds.astype(np.int32)
        return csr_array((np.arange(1.0, len(self.firsts) + 1), ends), (len(self.members),) * 2)

    def labels(self) -> Indices:
        """[sites] equal within a region."""
        from scipy.sparse.csgraph import connected_components

        return np.asarray(connected_components(self._matrix(), directed=False)[1])

    def regions(self) -> tuple[Indices, Indices]:
        """The first site of each, and its area."""
        _, firsts, areas = np.unique(self.labels()[self.members], return_index=True, return_counts=True)
        return np.flatnonzero(self.members)[firsts], areas

    def loops(self) -> Indices:
        """A site of each link that a spanning forest can do without."""
        from scipy.sparse.csgraph import minimum_spanning_tree

        return np.delete(self.firsts, minimum_spanning_tree(self._matrix()).data.astype(np.intp) - 1)

    def nearest(self, starts: Flags) -> tuple[NDArray[np.float64], Indices, Indices]:
        """Each site's distance from the nearest start, the site before it on the way, and that start."""
        from scipy.sparse.csgraph import dijkstra

        steps, parents, sources = dijkstra(
            self._matrix(), False, np.flatnonzero(starts), return_predecessors=True, unweighted=True, min_only=True
        )
        return steps, parents, sources

    def shortest(self, starts: Flags, goals: Flags) -> list[int]:
        """The sites of one route from a start to a goal, or none."""
        steps, parents, _ = self.nearest(starts)
        goal = int(np.where(goals.ravel(), steps, np.inf).argmin())
        route = [goal] if goals.flat[goal] and steps[goal] < np.inf else []
        while route and steps[route[-1]]:
            route.append(int(parents[route[-1]]))
        return route[::-1]


def graph_of(board: Board, grid: TileGrid, members: Flags, sockets: Sequence[str] = ()) -> Graph:
    """With sockets, two members are linked only if both have one of them on the side that they share."""
    members, ahead = np.append(members, False), board.neighbours[:, 1::2]
    firsts, axes = np.nonzero(members[:-1, None] & members[ahead])
    seconds = ahead[firsts, axes].astype(np.intp)
    if sockets:
        doors, tiles = board.rules.doors(sockets), grid.ravel()
        joined = doors[2 * axes + 1, tiles[firsts]] & doors[2 * axes, tiles[seconds]]
        firsts, seconds, axes = firsts[joined], seconds[joined], axes[joined]
    return Graph(members[:-1], firsts, seconds, axes)


def ways_round(board: Board, graph: Graph) -> int:
    """The independent loops of a 2D graph that go round something: all of them, less the smallest rings."""
    ahead, linked = board.neighbours[:, 1::2], np.zeros((len(graph.members) + 1, len(board.rules.sides) // 2), bool)
    linked[graph.firsts, graph.axes] = True
    own = linked[:-1]
    if own.shape[1] == 2:
        rings = (own[:, 0] & own[:, 1] & linked[ahead[:, 0], 1] & linked[ahead[:, 1], 0]).sum()
    else:  # of three hexagons, in which a step on the first axis is one on each of the others
        rings = sum((own[:, 0] & own[:, axis] & linked[ahead[:, axis], 3 - axis]).sum() for axis in (1, 2))
    return int(len(graph.firsts) - graph.members.sum() + len(graph.regions()[0]) - rings)
