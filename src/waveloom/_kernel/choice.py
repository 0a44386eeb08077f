"""Which pattern a cell is given."""

from .._abi.structs import U32, Array
from .logarithms import factor_below
from .mix import score_mix
from .preferences import has_preferences, score_height, score_pairs, score_presence, score_tiles
from .random import fraction
from .rows import has_pattern, list_patterns
from .state import Search
from .steering import score_aims

_FAILURES_TO_LOOSEN = 8  # of mends that kept too close to the map under repair


def choose(search: Search, cell: int, is_patching: bool) -> int:
    """One of the cell's patterns, at random by its weight and its biases."""
    if search.mending.saves_phase and has_pattern(search.wave.rows[cell], search.best.patterns[cell]):
        return search.best.patterns[cell]
    options = list_patterns(search.wave.rows[cell], search.wave.options)
    totals, total = search.shares[: len(options)], 0.0
    if has_preferences(search.preferences) or search.design.steering.count or len(search.mix.sizes):
        _score(search, cell, options, is_patching)
        _weigh(search, options)
    else:
        for index in range(len(options)):
            totals[index] = search.recipe.weights[options[index]]
    for index in range(len(options)):
        total = totals[index] = total + totals[index]
    dart, passed = fraction(search.random) * total, 0
    for running_total in totals:
        passed += running_total <= dart
    return options[passed]


def _score(search: Search, cell: int, options: Array[U32], is_patching: bool) -> None:
    scores, preferences, mending = search.scores[: len(options)], search.preferences, search.mending
    loosening = 1 + mending.failures // _FAILURES_TO_LOOSEN if len(search.job.guide) and not is_patching else 1
    score_tiles(preferences, cell, options, scores, loosening)
    score_height(preferences, cell, options, scores)
    score_pairs(preferences, cell, options, scores)
    if not mending.is_copying:
        score_aims(search.design.steering, cell, options, scores)
    if len(search.mix.sizes) and is_patching:
        score_mix(search.mix, cell, options, scores)
    elif len(search.mix.sizes) and len(search.recipe.plain_biases):
        for index in range(len(options)):
            scores[index] += search.recipe.plain_biases[options[index]]


def _weigh(search: Search, options: Array[U32]) -> None:
    """Sets the shares from the weights and the scores, though not to a sum of 1."""
    best = search.scores[0]
    for score in search.scores[: len(options)]:
        best = max(best, score)
    for index in range(len(options)):
        search.shares[index] = search.recipe.weights[options[index]] * factor_below(best - search.scores[index])


def list_natural_shares(search: Search, cell: int) -> Array[U32]:
    """The patterns of a cell's start. `search.shares` then has how often each is wanted there."""
    options, total = list_patterns(search.wave.starts[cell], search.wave.options), 0.0
    scores, shares = search.scores[: len(options)], search.shares[: len(options)]
    score_presence(search.preferences, cell, options, scores)
    score_height(search.preferences, cell, options, scores)
    _weigh(search, options)
    for share in shares:
        total += share
    for index in range(len(options)):
        shares[index] /= total
    search.wave.work += len(options) >> 2
    return options
