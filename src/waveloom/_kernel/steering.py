"""Biases that keep each count on course for its bounds, evenly over the map."""

from .._abi.exact import BIT
from .._abi.structs import U16, U32, Array, Ref, Struct, Table
from .board import middle_site
from .logarithms import log2_of_ratio
from .primitives import Arena, allocate, sqrt
from .views import EITHER, IN, UNCOVERED, Views

STEEP, MILD = 12.0, 0.5  # bits for each tile, that an aim may bias
_TINY = 1 / 4096


class Aim(Struct):
    view: int
    low: float
    high: float
    limit: float
    given: int  # sites that were in the view at the start
    chances: int  # and that might have been


class Steering(Struct):
    views: Ref[Views]
    aims: Array[Aim]
    count: int  # of those in use
    lean: int  # 1 or -1 to take as much or as little as can be of what is only mildly aimed at
    matches: Table[U16]  # [aims, patterns] tiles of the aim's view in each window


def lay_out_steering(steering: Steering, arena: Arena, views: Views) -> None:
    recipe = views.board.recipe
    steering.views = views
    steering.aims = allocate(arena, len(recipe.counts) + len(recipe.connections))
    steering.matches = allocate(arena, len(steering.aims), len(recipe.shown))


def add_aim(steering: Steering, view: int, low: float, high: float, limit: float) -> None:
    """Bounds on one view are steered for together."""
    for aim in steering.aims[: steering.count]:
        if aim.view == view and aim.limit == limit:
            aim.low, aim.high = max(aim.low, low), min(aim.high, high)
            return
    recipe, aim = steering.views.board.recipe, steering.aims[steering.count]
    aim.view, aim.low, aim.high, aim.limit = view, low, high, limit
    for pattern in range(len(recipe.shown)):
        for tile in recipe.shown[pattern]:
            steering.matches[steering.count, pattern] += recipe.tile_sets[recipe.views[view].tiles, tile]
    steering.count += 1


def take_aim(steering: Steering) -> None:
    """Comes when the start is settled."""
    for aim in steering.aims[: steering.count]:
        aim.given, aim.chances = steering.views.tallies[aim.view, IN], steering.views.tallies[aim.view, EITHER]


def score_aims(steering: Steering, cell: int, options: Array[U32], scores: Array[int]) -> None:
    if not steering.count:
        return
    site = middle_site(steering.views.board, cell)
    for number in range(steering.count):
        aim = steering.aims[number]
        if steering.views.states[aim.view, site] != UNCOVERED:
            leans = steering.lean != 0 and aim.limit == MILD
            bias = steering.lean * int(STEEP * BIT) if leans else _bias_of(aim, steering.views)
            for index in range(len(options)):
                scores[index] += bias * steering.matches[number, options[index]]


def _bias_of(aim: Aim, views: Views) -> int:
    """A first guess from the weights, corrected by the rate that is now needed over the rate that was planned.

    The plan keeps a margin from each bound, which shrinks as the remaining scatter does. A large count scatters less
    for its size, so it is corrected harder.
    """
    chances, tally = max(aim.chances, 1), views.tallies[aim.view]
    low, high, count = max(aim.low - aim.given, 0.0), aim.high - aim.given, tally[IN] - aim.given
    left, slack = min(tally[EITHER] / chances, 1.0), max(high - low, 0.0) / 2
    above, under = min(slack, 3 * sqrt(low)), min(slack / 2, 3 * sqrt(max(high, 0.0)))
    natural, bits = views.board.recipe.views[aim.view].share * chances + _TINY, 0.0
    if high < chances or low > natural:
        bits = log2_of_ratio(min(max(natural, low + above), high - under) / natural)
    if low > 0:
        needed = (low + above * sqrt(left) - count) / ((low + above) * left + _TINY)
        bits += max(0.0, log2_of_ratio(needed)) * (2 + sqrt(low) / 8)
    if 0 < high < chances:
        allowed = (high - under * sqrt(left) - count) / ((high - under) * left + _TINY)
        bits += min(0.0, log2_of_ratio(allowed)) * (2 + sqrt(high) / 8)
    return int(min(max(bits, -aim.limit), aim.limit) * BIT)
