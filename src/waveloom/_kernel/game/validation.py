"""Whether a compiled recipe has every property that the search relies on, so that it stays in bounds and ends.

A test fails unless each field of the recipe, and of its records, is named here or is known to suit any value.
"""

from ..._abi.exact import STEEPEST
from ..._abi.recipe import (
    NONE,
    ORDERS,
    RECOVERIES,
    SQUARE,
    STAGGERED_COLUMNS,
    WEIGHT_BITS,
    WEIGHT_LOG_SCALE,
    Field,
    Recipe,
    Settings,
    words_for,
)
from ..grid import directions_of
from ..logarithms import log2_of
from .bounds import are_below, is_box_size, is_index, is_share, is_span, u32_are_below
from .constraints import has_valid_constraints

_MOST_TILES = 1 << 16
_MOST_PATTERNS = 1 << 15
_WIDEST_WINDOW = 8
_LAST_ORDER, _LAST_RECOVERY = ORDERS[-1], RECOVERIES[-1]


def is_valid(recipe: Recipe) -> bool:
    """Each part relies on those before it."""
    if len(recipe.settings) != 1 or not (
        _has_valid_grid(recipe.settings[0]) and _has_valid_strategy(recipe.settings[0])
    ):
        return False
    if not (_has_valid_patterns(recipe) and _has_valid_weights(recipe) and _has_valid_links(recipe)):
        return False
    if not (_has_valid_pieces(recipe) and has_valid_constraints(recipe)):
        return False
    return _has_valid_biases(recipe) and _has_valid_mix(recipe)


def _has_valid_grid(settings: Settings) -> bool:
    if not (2 <= settings.dimensions <= 3 and 1 <= settings.n <= _WIDEST_WINDOW and 1 <= settings.tiles <= _MOST_TILES):
        return False
    if not (is_index(settings.wraps, 1 << settings.dimensions) and SQUARE <= settings.lattice <= STAGGERED_COLUMNS):
        return False
    return not settings.hexagonal if settings.lattice == SQUARE else settings.dimensions == 2


def _has_valid_strategy(settings: Settings) -> bool:
    if not (0 <= settings.order <= _LAST_ORDER and 0 <= settings.recovery <= _LAST_RECOVERY) or settings.hooked:
        return False
    return 0 <= settings.noise <= 16 and 0 < settings.budget <= 1e9 and 0 <= settings.resemble <= 1000


def _is_by_pattern(recipe: Recipe, length: int) -> bool:
    """Of a section that may also be empty."""
    return length == 0 or length == len(recipe.shown)


def _has_valid_patterns(recipe: Recipe) -> bool:
    settings, patterns = recipe.settings[0], len(recipe.shown)
    places = settings.n * settings.n * (settings.n if settings.dimensions == 3 else 1)
    if not (1 <= patterns <= _MOST_PATTERNS and recipe.shown.width == places):
        return False
    if len(recipe.ground) and (len(recipe.ground) != settings.n + 1 or recipe.ground.width != patterns):
        return False
    usual, tall = recipe.usual_heights, recipe.tall_heights
    if len(usual) and not (len(tall) and usual.width == tall.width == patterns):
        return False
    return are_below(recipe.shown.flat, settings.tiles)


def _has_valid_weights(recipe: Recipe) -> bool:
    patterns, total = len(recipe.shown), 0
    if not len(recipe.frequencies) == len(recipe.weights) == len(recipe.weight_logs) == patterns:
        return False
    for pattern in range(patterns):
        weight = recipe.weights[pattern]
        if weight == 0 or not is_share(recipe.frequencies[pattern]):
            return False
        if abs(recipe.weight_logs[pattern] - weight * log2_of(weight) * WEIGHT_LOG_SCALE) > weight:
            return False
        total += weight
    return total < 1 << WEIGHT_BITS


def _has_valid_links(recipe: Recipe) -> bool:
    """Only a world's background has links that copy."""
    settings, links = recipe.settings[0], len(recipe.links)
    for link in recipe.links:
        if not (link.mirrors and is_index(link.axis, settings.dimensions) and settings.lattice == SQUARE):
            return False
    if links and not (links <= settings.dimensions and settings.constrained and recipe.images.width == settings.tiles):
        return False
    return len(recipe.images) == links and are_below(recipe.images.flat, settings.tiles)


def _has_valid_pieces(recipe: Recipe) -> bool:
    """Each run begins where another ends, and has rising words of its own direction."""
    pieces, firsts, words = recipe.pieces, recipe.first_pieces, words_for(len(recipe.shown))
    if len(firsts) != len(recipe.shown) or firsts.width != directions_of(recipe.settings[0]) + 2 * len(recipe.links):
        return False
    if not u32_are_below(firsts.flat, len(pieces)) or pieces[len(pieces) - 1].goes_on:
        return False
    for index in range(1, len(pieces)):
        before, word = pieces[index - 1], pieces[index].word
        if before.goes_on > 1 or (before.goes_on and not before.word < word < (before.word // words + 1) * words):
            return False
    for index in range(len(firsts.flat)):
        first = firsts.flat[index]
        if pieces[first].word // words != index % firsts.width or (first and pieces[first - 1].goes_on):
            return False
    return True


def _has_valid_biases(recipe: Recipe) -> bool:
    settings, classes, pairs = recipe.settings[0], len(recipe.class_tiles), recipe.pair_biases
    if not (_is_by_pattern(recipe, len(recipe.pattern_biases)) and _is_by_pattern(recipe, len(recipe.presence_biases))):
        return False
    if len(recipe.fields) + len(pairs) and len(recipe.classes) != settings.tiles:
        return False
    if len(pairs) and not (
        settings.n == 1 and pairs.width == classes and len(pairs) == directions_of(settings) * classes
    ):
        return False
    for field in recipe.fields:
        if not _is_valid_field(recipe, field):
            return False
    return are_below(recipe.classes, classes) and are_below(recipe.class_tiles, settings.tiles)


def _is_valid_field(recipe: Recipe, field: Field) -> bool:
    image, greys = field.image, len(recipe.greys)
    if image.width and not is_index(field.first_grey, greys):
        return False
    if image.width and not is_box_size(image.width, image.height, image.depth, greys - field.first_grey):
        return False
    if field.zone != NONE or not NONE <= field.along < recipe.settings[0].dimensions:
        return False
    return is_index(field.tiles, len(recipe.tile_sets)) and is_span(field.first_stop, field.stops, len(recipe.stops))


def _has_valid_mix(recipe: Recipe) -> bool:
    settings, patterns, firsts, end = recipe.settings[0], len(recipe.shown), recipe.first_pairs, 0
    if settings.area < 1 or not _is_by_pattern(recipe, len(recipe.plain_biases)):
        return False
    if firsts.width and not (settings.n == 1 and len(firsts) == patterns):
        return False
    if firsts.width > directions_of(settings) + 1 or (firsts.width and firsts.width % 2 == 0):  # whole axes
        return False
    for first in firsts.flat:
        if first < end:
            return False
        end = first
    for pair in recipe.pairs:
        if pair.other >= patterns or not is_index(pair.feature - patterns, len(recipe.pairs) // 2):
            return False
        if not (-STEEPEST <= pair.affinity <= STEEPEST and is_share(pair.share)):
            return False
    return end <= len(recipe.pairs)
