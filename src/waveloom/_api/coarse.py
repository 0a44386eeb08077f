"""A recipe's zones, and where they lie on a finite map."""

from collections.abc import Callable, Sequence

import numpy as np

from .._constraints.board import Board
from .._constraints.zones import Zoning
from .._errors import BadInput, entry, within
from .._grid import Box
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._world.dice import derived
from .._world.hierarchy import Hierarchy, extended, zones_of_tiles
from .model import Model, configured

MakeCoarse = Callable[[Model], TileGrid]


def hierarchy_of(model: Model) -> Hierarchy | None:
    recipe = model._recipe
    if not recipe.zones and model._coarse is None:
        return None
    with within(model._origin):
        if not recipe.zones or model._coarse is None:
            raise BadInput("coarse and zones go together: the coarse map's tiles choose the zones. Give both.")
        numbers = zones_of_tiles(recipe.zones, model._coarse.tiles)
    return Hierarchy(recipe.zones, numbers, recipe.zoom, recipe.blend, recipe.warp)


def coarse_model(model: Model, coarse: Model, seed: int, size: Sequence[int]) -> Model:
    """Set to cover that many cells. One with a seed of its own stays the same under every finer map."""
    size = [max(coarse._rules.n, -(-length // model._recipe.zoom)) for length in size]
    seed = derived(seed, "coarse") if coarse._recipe.seed is None else coarse._recipe.seed
    return configured(coarse, {"size": size, "seed": seed, "timeout": model._recipe.timeout})


def zoning_of(model: Model, board: Board, seed: int, make: MakeCoarse) -> Zoning | None:
    hierarchy, coarse, shape = hierarchy_of(model), model._coarse, board.sites.shape
    if not hierarchy or coarse is None:
        return None
    grid = make(coarse_model(model, coarse, seed, shape[:-3:-1])) if isinstance(coarse, Model) else coarse.grid
    box = Box((0,) * len(shape), shape)
    zoning = hierarchy.zoning(box, extended(grid, hierarchy.coarse_box(box)), seed, any(board.sites.wraps))
    with within(model._origin):
        return zoning._replace(strict=zoning.strict & board.free & ~_around_strays(zoning, board, hierarchy.blend))


def _around_strays(zoning: Zoning, board: Board, blend: int) -> Flags:
    """A drawn tile that its zone lacks needs as much room for a transition as a border does."""
    strays = np.zeros(board.sites.shape, bool)
    if not board.canvas:
        return strays
    from scipy.ndimage import maximum_filter

    for number, zone in enumerate(zoning.zones):
        with within(entry("zones", number)):
            strays |= (zoning.numbers == number) & ~zone.permitted(board)[board.canvas.kept]
    modes = ["wrap" if wraps else "constant" for wraps in board.sites.wraps]
    return np.asarray(maximum_filter(strays & board.binding & ~board.free, 4 * blend + 1, mode=modes))
