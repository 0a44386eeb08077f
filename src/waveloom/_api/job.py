"""A model with all its settings chosen, and the pictures of its search."""

import math
import secrets

from PIL import Image

from .._constraints.preferences import Preference
from .._errors import BadInput, within
from .._formats.image import greys
from .._grid import Grid, Position
from .._model.limits import MAX_PIXELS
from .._recipe.drawing import board_of, read_drawing
from .._render.picture import blend, draw, mark, picture_size
from .._render.stamps import stamps
from .._solve.problem import check_size, problem_of
from .._solve.search import Search
from .._solve.snapshot import snapshot
from .._solve.strategy import Strategy
from .model import Model

_MOST_FRAMES = 80
_READABLE = 512  # pixels; a picture that explains a failure is enlarged to about this


def drawn_seed() -> int:
    """Small enough to retype, and for an engine's 32-bit integers."""
    return secrets.randbelow(10**9)


class Job:
    """Enough to make the same search again."""

    def __init__(self, model: Model) -> None:
        self.recipe, rules = model._recipe, model._rules
        self.seed = drawn_seed() if self.recipe.seed is None else self.recipe.seed
        rules, self.drawing = read_drawing(self.recipe, rules)
        usual = (16, 16, 8) if rules.dimensions == 3 else (48, 48) if rules.learnt else (24, 24)
        size = self.recipe.size or (usual if self.drawing is None else self.drawing.shape[::-1])
        sites = Grid.of_size(size, self.recipe.periodic, rules.stagger)
        check_size(rules, sites)
        board = board_of(self.recipe, rules, sites, self.drawing)
        if board.canvas and not board.free.any():
            raise BadInput(
                "no cell is left to fill. Draw holes as ? or name their tile with --hole, or give --reroll, "
                "--repair or a larger --size. In a mask, the light part is the map."
            )
        preferences = tuple(_with_image_read(preference, sites) for preference in self.recipe.preferences)
        self.problem = problem_of(board, self.recipe.constraints, preferences, model._origin)

    def search(self) -> Search:
        strategy = Strategy(*(getattr(self.recipe, key) for key in Strategy._fields))
        return Search(self.problem, strategy, self.seed, self.recipe.timeout)

    def frames(self, decisions: int, scale: int) -> list[Image.Image]:
        """Replays the search. All frames together stay within the limit for one picture."""
        pixels = math.prod(picture_size(self.problem.sites.shape, stamps(self.problem.rules.tiles), scale))
        count = max(1, min(_MOST_FRAMES, decisions, MAX_PIXELS // pixels - 1))
        search, frames = self.search(), []
        search.timeout = None
        for frame in range(count + 1):
            search.advance(decisions * frame // count - int(search.state.progress.decisions))
            frames.append(picture(search, scale))
        return frames


def _with_image_read(preference: Preference, sites: Grid) -> Preference:
    if preference.image is None:
        return preference
    with within("preferences"):
        return preference.model_copy(update={"image": greys(preference.image, sites.shape)})


def picture(search: Search, scale: int) -> Image.Image:
    art = stamps(search.problem.rules.tiles)
    picture_size(search.problem.sites.shape, art, scale)
    state = snapshot(search)
    return draw(state.grid, blend(state.odds, art), scale)


def marked_picture(search: Search, scale: int, position: Position | None) -> Image.Image:
    problem = search.problem
    side = max(picture_size(problem.sites.shape, stamps(problem.rules.tiles), 1))
    marked = picture(search, max(scale, _READABLE // side))
    if position:
        mark(marked, problem.sites.shape, position, problem.rules.n)
    return marked
