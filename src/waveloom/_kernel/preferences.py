"""Preferences, heights and a map under repair, as biases on the weights."""

from .._abi.exact import BIT
from .._abi.job import FREE
from .._abi.recipe import NONE, Field
from .._abi.structs import I32, U8, U32, Array, Ref, Struct, Table
from .board import Board, is_free, is_in_box, is_inside, list_window
from .grid import coordinate, length_of, position, vertical_axis
from .primitives import Arena, allocate
from .rows import NO_PATTERN, only_pattern
from .start import heights_at
from .wave import Wave

_LOYALTY = 24 * BIT  # to each tile of a map under repair
_WHITE = 255


class Preferences(Struct):
    board: Ref[Board]
    wave: Ref[Wave]
    by_site: Table[I32]  # [sites, classes]


def lay_out_preferences(preferences: Preferences, arena: Arena, board: Board, wave: Wave) -> None:
    preferences.board, preferences.wave = board, wave
    if len(board.recipe.fields) or board.settings.hooked:
        preferences.by_site = allocate(arena, board.sites.size, len(board.recipe.class_tiles))


def prepare_preferences(preferences: Preferences) -> None:
    board, recipe = preferences.board, preferences.board.recipe
    for field in recipe.fields:
        tiles = recipe.tile_sets[field.tiles]
        for site in range(board.sites.size):
            bias = _bias_at(board, field, site)
            if bias:
                add_bias(preferences, site, tiles, bias)


def add_bias(preferences: Preferences, site: int, tiles: Array[U8], bias: int) -> None:
    biases, class_tiles = preferences.by_site[site], preferences.board.recipe.class_tiles
    for number in range(len(biases)):
        if tiles[class_tiles[number]]:
            biases[number] += bias


def _bias_at(board: Board, field: Field, site: int) -> int:
    if field.zone != NONE:
        if not len(board.job.zones) or board.job.zones[site] != field.zone:
            return 0
    elif not (is_inside(board, site) and is_in_box(board, field.box, site)):
        return 0
    level, top = 0, _WHITE
    if field.along != NONE:
        level, top = coordinate(board.sites, site, field.along), max(1, length_of(board.sites, field.along) - 1)
    elif field.image.width:
        level = _grey_at(board, field, site)
    stops = board.recipe.stops[field.first_stop :]
    stop, rest = level * (field.stops - 1) // top, level * (field.stops - 1) % top
    return (stops[stop] * (top - rest) + stops[min(stop + 1, field.stops - 1)] * rest) // top


def _grey_at(board: Board, field: Field, site: int) -> int:
    sites, image = board.sites, field.image
    x, y, z = position(sites, site)
    x, y = (2 * x + 1) * image.width // (2 * sites.width), (2 * y + 1) * image.height // (2 * sites.height)
    z = (2 * z + 1) * image.depth // (2 * sites.depth)
    return board.recipe.greys[field.first_grey + x + image.width * (y + image.height * z)]


def has_preferences(preferences: Preferences) -> bool:
    recipe = preferences.board.recipe
    tables = len(preferences.by_site) + len(recipe.pattern_biases) + len(recipe.pair_biases) + len(recipe.usual_heights)
    return tables + len(preferences.board.job.guide) > 0


def score_tiles(preferences: Preferences, cell: int, options: Array[U32], scores: Array[int], loosening: int) -> None:
    """Sets the scores. A tile counts once for each place in a window that shows it. `loosening` divides loyalty."""
    board, recipe, guide = preferences.board, preferences.board.recipe, preferences.board.job.guide
    scores[:] = 0
    if len(preferences.by_site) or len(guide):
        window = list_window(board, cell)
        for index in range(len(options)):
            tiles = recipe.shown[options[index]]
            for place in range(len(window)):
                if len(guide) and guide[window[place]] == tiles[place]:
                    scores[index] += _LOYALTY
                elif len(preferences.by_site):
                    scores[index] += preferences.by_site[window[place], recipe.classes[tiles[place]]]
            scores[index] //= loosening
    if len(recipe.pattern_biases):
        for index in range(len(options)):
            scores[index] += recipe.pattern_biases[options[index]]


def score_presence(preferences: Preferences, cell: int, options: Array[U32], scores: Array[int]) -> None:
    """Sets the scores, for how much of each pattern a map should have. Twice the trees is twice each window of one."""
    recipe = preferences.board.recipe
    window = list_window(preferences.board, cell)
    for index in range(len(options)):
        tiles, highest, lowest = recipe.shown[options[index]], 0, 0
        if len(preferences.by_site):
            for place in range(len(window)):
                bias = preferences.by_site[window[place], recipe.classes[tiles[place]]]
                highest, lowest = max(highest, bias), min(lowest, bias)
        scores[index] = highest + lowest
        if len(recipe.presence_biases):
            scores[index] += recipe.presence_biases[options[index]]


def score_height(preferences: Preferences, cell: int, options: Array[U32], scores: Array[int]) -> None:
    board = preferences.board
    if len(board.recipe.usual_heights):
        biases = heights_at(board, coordinate(board.cells, cell, vertical_axis(board.cells)))
        for index in range(len(options)):
            scores[index] += biases[options[index]]


def pair_bias(board: Board, tile: int, direction: int, other: int) -> int:
    """For a tile that has the other one in that direction."""
    recipe = board.recipe
    return recipe.pair_biases[direction * recipe.pair_biases.width + recipe.classes[other], recipe.classes[tile]]


def score_pairs(preferences: Preferences, cell: int, options: Array[U32], scores: Array[int]) -> None:
    """Of single tiles, so that cells are sites. A pair acts on whichever of its two is decided last."""
    board = preferences.board
    if not len(board.recipe.pair_biases):
        return
    for direction in range(board.sites.directions):
        other = _decided_tile(preferences, board.neighbours[cell, direction])
        if other != FREE:
            for index in range(len(options)):
                scores[index] += pair_bias(board, board.recipe.shown[options[index], 0], direction, other)


def _decided_tile(preferences: Preferences, site: int) -> int:
    board = preferences.board
    if not is_inside(board, site):
        return FREE
    if not is_free(board, site):
        return board.job.drawn[site]
    pattern = only_pattern(preferences.wave.rows[board.cell_of[site]])
    return FREE if pattern == NO_PATTERN else board.recipe.shown[pattern, 0]
