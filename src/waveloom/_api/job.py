"""A model with all its settings chosen, and the pictures of its search."""

import math
import secrets

from PIL import Image, ImageOps

from .._constraints.preferences import Preference
from .._errors import BadInput, within
from .._formats.image import grey_levels, png
from .._grid import Grid, Position
from .._model.limits import MAX_PIXELS
from .._model.rules import Rules
from .._model.tiles import TileGrid, TileMap
from .._recipe.drawing import board_of, original_of, read_drawing, sites_of
from .._recipe.prefabs import read_prefabs
from .._recipe.schema import Settings
from .._render.picture import blend, draw, mark, picture_size
from .._render.stamps import stamps
from .._solve.problem import Problem, check_size
from .._solve.search import Search
from .._solve.snapshot import Snapshot, snapshot
from .._solve.strategy import Strategy
from .coarse import MakeCoarse, zoning_of
from .model import Model, Sketch, fit_to_wrap, wraps_upwards

_MOST_FRAMES = 80
_READABLE = 512  # pixels; a picture of a failure or in a notebook is enlarged to about this


def drawn_seed() -> int:
    """Small enough to retype, and for an engine's 32-bit integers."""
    return secrets.randbelow(10**9)


def usual_size(model: Model) -> tuple[int, ...]:
    rules = model._rules
    size: tuple[int, ...] = (16, 16, 8) if rules.dimensions == 3 else (48, 48) if rules.learnt else (24, 24)
    if rules.heights is not None:
        size = (*size[:-1], rules.sample_height)
    if isinstance(model._coarse, Sketch):
        return (*(length * model._recipe.zoom for length in model._coarse.grid.shape[::-1]), *size[2:])
    return size


def strategy_of(recipe: Settings) -> Strategy:
    return Strategy(*(getattr(recipe, key) for key in Strategy._fields))


class Job:
    """Enough to make the same search again."""

    def __init__(self, model: Model, make_coarse: MakeCoarse | None = None) -> None:
        """Without `make_coarse`, it is only for checking the settings."""
        self.model = model = fit_to_wrap(model) if wraps_upwards(model) else model
        self.recipe, rules = model._recipe, model._rules
        self.seed = drawn_seed() if self.recipe.seed is None else self.recipe.seed
        rules, self.drawing = read_drawing(self.recipe, rules)
        with within(model._origin):
            rules, constraints = read_prefabs(self.recipe, rules)
        size = self.recipe.size or (usual_size(model) if self.drawing is None else self.drawing.grid.shape[::-1])
        sites = sites_of(self.recipe, size, rules.stagger)
        check_size(rules, sites)
        board = board_of(self.recipe, rules, sites, self.drawing)
        if board.canvas and not board.free.any():
            raise BadInput(
                "no cell is left to fill. Draw holes as ? or name their tile with --hole, or give --reroll, "
                "--repair or a larger --size. In a mask, the light part is the map."
            )
        preferences = tuple(_with_image_read(preference, sites) for preference in self.recipe.preferences)
        zoning = make_coarse and zoning_of(model, board, self.seed, make_coarse)
        self.problem = Problem(rules, sites, board.canvas, constraints, preferences, model._origin, zoning=zoning)

    def search(self) -> Search:
        return Search(self.problem, strategy_of(self.recipe), self.seed, self.recipe.timeout)

    def tilemap(self, grid: TileGrid) -> TileMap:
        rules, canvas = self.problem.rules, self.problem.canvas
        original = original_of(self.recipe, self.drawing, canvas, grid) if self.drawing and canvas else None
        return TileMap(rules.tiles, grid, self.seed, self.recipe.scale, rules.stagger, original)

    def frames(self, decisions: int, scale: int) -> list[Image.Image]:
        """Replays the search. All frames together stay within the limit for one picture."""
        pixels = math.prod(picture_size(self.problem.sites.shape, stamps(self.problem.rules.tiles), scale))
        count = max(1, min(_MOST_FRAMES, decisions, MAX_PIXELS // pixels - 1))
        search, frames = self.search(), []
        search.timeout = None
        for frame in range(count + 1):
            search.advance(decisions * frame // count - search.report.decisions)
            frames.append(picture(self.problem.rules, snapshot(search), scale))
        return frames


def _with_image_read(preference: Preference, sites: Grid) -> Preference:
    if preference.image is None:
        return preference
    with within("preferences"):
        return preference.model_copy(update={"image": grey_levels(preference.image, len(sites.shape))})


def picture(rules: Rules, state: Snapshot, scale: int) -> Image.Image:
    art = stamps(rules.tiles)
    picture_size(state.grid.shape, art, scale)
    return draw(state.grid, blend(state.odds, art), scale)


def for_notebook(picture: Image.Image) -> bytes:
    factor = max(1, _READABLE // max(picture.size))
    return png(ImageOps.scale(picture, factor, Image.Resampling.NEAREST))


def marked_picture(rules: Rules, state: Snapshot, scale: int, position: Position | None) -> Image.Image:
    side = max(picture_size(state.grid.shape, stamps(rules.tiles), 1))
    marked = picture(rules, state, max(scale, _READABLE // side))
    if position:
        mark(marked, state.grid.shape, position, rules.n)
    return marked
