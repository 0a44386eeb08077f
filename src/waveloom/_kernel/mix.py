"""The mix of things in a map: how often each *feature* occurs in each *area*, and how often it should.

The features are the patterns, followed by either the tiles in the middle of windows or the pairs of tiles that touch.
A map's *likeness* is the sum of `sqrt(count × wanted)`, which is greatest when the two agree.
"""

from .._abi.exact import BIT
from .._abi.recipe import NONE, Pair, X, Y, Z
from .._abi.structs import I32, U32, Array, Ref, Struct, Table
from .board import Board, middle_place
from .grid import is_forwards, length_of, opposite, position, vertical_axis
from .logarithms import factor_below, log2_of_ratio
from .preferences import pair_bias
from .primitives import Arena, allocate, inlined, sqrt
from .rows import NO_PATTERN, has_pattern, only_pattern
from .wave import Wave

_TILE_IMPORTANCE = 4.0  # over that of a window or a pair
_STEEPEST = 4.0  # bits that one feature may bias
_FEW = 2.0  # of a pattern are wanted in an area, however few of its cells can hold it
_STRETCHES, _SHORTEST_STRETCH = 4, 12  # of a map along which a preference changes


class Parts(Struct):
    """Areas along each axis."""

    x: int
    y: int
    z: int


class Mix(Struct):
    """Its arrays are empty if the map need not resemble anything."""

    board: Ref[Board]
    wave: Ref[Wave]
    parts: Parts
    area_of: Array[I32]  # [cells + 1]; NONE outside, and for a dead cell
    sizes: Array[int]  # [areas] in cells
    counted: Array[I32]  # [cells + 1] the pattern that each is counted as
    counts: Table[I32]  # [areas, features]
    wanted: Table[float]  # [areas, features]
    least: Table[float]  # [areas, patterns] that is wanted of each
    pair_biases: Array[int]  # [patterns] scratch


def lay_out_mix(mix: Mix, arena: Arena, board: Board, wave: Wave) -> None:
    mix.board, mix.wave = board, wave
    if board.settings.resemble > 0 and not len(board.job.guide):
        _divide(board, mix.parts)
        areas = mix.parts.x * mix.parts.y * mix.parts.z
        features = wave.patterns + (board.settings.tiles if board.settings.n > 1 else len(board.recipe.pairs) // 2)
        mix.area_of = allocate(arena, wave.cells + 1)
        mix.sizes = allocate(arena, areas)
        mix.counted = allocate(arena, wave.cells + 1)
        mix.counts = allocate(arena, areas, features)
        mix.wanted = allocate(arena, areas, features)
        mix.least = allocate(arena, areas, wave.patterns)
        mix.pair_biases = allocate(arena, wave.patterns)


def _divide(board: Board, parts: Parts) -> None:
    """Into boxes of about the recipe's area, with the longest side cut first. In a side view, each height is apart."""
    cells, flat = board.cells, len(board.recipe.usual_heights) > 0
    parts.x = parts.y = parts.z = 1
    while cells.size > 1.5 * board.settings.area * parts.x * parts.y * parts.z:
        width = cells.width / parts.x
        height = 0.0 if flat and vertical_axis(cells) == Y else cells.height / parts.y
        depth = 0.0 if flat else cells.depth / parts.z
        if max(width, height, depth) <= 1:
            break
        if depth >= max(width, height):
            parts.z += 1
        elif height >= width:
            parts.y += 1
        else:
            parts.x += 1
    parts.x, parts.y = max(parts.x, _stretches(board, X)), max(parts.y, _stretches(board, Y))
    if flat and vertical_axis(cells) == Y:
        parts.y = cells.height
    parts.z = cells.depth if flat else max(parts.z, _stretches(board, Z))


def _stretches(board: Board, axis: int) -> int:
    """The counts are blind to where things are within an area, so a gradient needs several."""
    for field in board.recipe.fields:
        if field.along == axis or (field.image.width and axis != Z):
            return min(_STRETCHES, length_of(board.cells, axis) // _SHORTEST_STRETCH)
    return 1


def prepare_mix(mix: Mix) -> None:
    cells, parts = mix.board.cells, mix.parts
    mix.area_of[:] = NONE
    mix.counted[:] = NO_PATTERN
    for cell in range(len(mix.area_of) - 1):
        if not mix.board.is_dead[cell]:
            x, y, z = position(cells, cell)
            area = x * parts.x // cells.width + parts.x * (
                y * parts.y // cells.height + parts.y * (z * parts.z // cells.depth)
            )
            mix.area_of[cell] = area
            mix.sizes[area] += 1


@inlined
def _pairs(mix: Mix, pattern: int, direction: int) -> Array[Pair]:
    firsts = mix.board.recipe.first_pairs[pattern]
    return mix.board.recipe.pairs[firsts[direction] : firsts[direction + 1]]


@inlined
def _pair_directions(mix: Mix) -> int:
    return mix.board.recipe.first_pairs.width - 1


@inlined
def _area_of_pair(mix: Mix, cell: int, other: int, direction: int) -> int:
    return mix.area_of[cell if is_forwards(direction) else other]


@inlined
def _middle(mix: Mix, pattern: int) -> int:
    """As a feature."""
    return mix.wave.patterns + mix.board.recipe.shown[pattern, middle_place(mix.board.settings)]


def want(mix: Mix, area: int, patterns: Array[U32], shares: Array[float]) -> None:
    """Adds one cell's worth. What fits in few cells, such as a house that the sample's edge cuts, is still wanted."""
    for index in range(len(patterns)):
        pattern = patterns[index]
        mix.wanted[area, pattern] += shares[index]
        mix.least[area, pattern] = max(mix.least[area, pattern], min(shares[index] * mix.sizes[area], _FEW))


def derive_wanted(mix: Mix, area: int) -> None:
    """Of middles and pairs, once the patterns have theirs. Where those differ from the sample's, pairs follow."""
    wanted, size, recipe = mix.wanted[area], mix.sizes[area], mix.board.recipe
    for pattern in range(mix.wave.patterns):
        wanted[pattern] = max(wanted[pattern], min(mix.least[area, pattern], recipe.frequencies[pattern] * size))
        if mix.board.settings.n > 1:
            wanted[_middle(mix, pattern)] += wanted[pattern]
    for pattern in range(mix.wave.patterns):
        for direction in range(1, _pair_directions(mix), 2):
            for pair in _pairs(mix, pattern, direction):
                one = wanted[pattern] / (recipe.frequencies[pattern] * size)
                other = wanted[pair.other] / (recipe.frequencies[pair.other] * size)
                wanted[pair.feature] = pair.share * size * max(one, other, 1.0) * min(one, other, 1.0)
                if len(recipe.pair_biases):
                    bias = pair_bias(mix.board, recipe.shown[pattern, 0], direction, recipe.shown[pair.other, 0])
                    wanted[pair.feature] *= factor_below(-bias) if bias < 0 else 1 / factor_below(bias)


@inlined
def _add(mix: Mix, area: int, feature: int, step: int) -> float:
    before, wanted = mix.counts[area, feature], mix.wanted[area, feature]
    mix.counts[area, feature] = before + step
    return sqrt((before + step) * wanted) - sqrt(before * wanted)


def _count(mix: Mix, cell: int, step: int) -> float:
    """Adds a cell's features to the counts, or takes them away. Returns the gain in likeness."""
    area, pattern = mix.area_of[cell], mix.counted[cell]
    if pattern == NO_PATTERN:
        return 0.0
    if mix.board.settings.n > 1:
        return _add(mix, area, pattern, step) + _TILE_IMPORTANCE * _add(mix, area, _middle(mix, pattern), step)
    gain = _TILE_IMPORTANCE * _add(mix, area, pattern, step)
    for direction in range(_pair_directions(mix)):
        other = mix.wave.neighbours[cell, direction]
        for pair in _pairs(mix, pattern, direction):
            if pair.other == mix.counted[other]:
                gain += _add(mix, _area_of_pair(mix, cell, other, direction), pair.feature, step)
                break
    return gain


def recount(mix: Mix, cell: int) -> float:
    """Counts a decided cell as it now is. Returns the gain in likeness."""
    pattern = only_pattern(mix.wave.rows[cell])
    assert pattern != NO_PATTERN
    if mix.area_of[cell] == NONE or pattern == mix.counted[cell]:
        return 0.0
    gain = _count(mix, cell, -1)
    mix.counted[cell] = pattern
    return gain + _count(mix, cell, 1)


@inlined
def _lack(mix: Mix, area: int, feature: int) -> int:
    bits = 2 * log2_of_ratio((mix.wanted[area, feature] + 0.5) / (mix.counts[area, feature] + 0.5))
    return int(min(max(bits, -_STEEPEST), _STEEPEST) * BIT)


def score_mix(mix: Mix, cell: int, options: Array[U32], scores: Array[int]) -> None:
    """Adds a bias towards what the cell's area lacks."""
    wave, area = mix.wave, mix.area_of[cell]
    for pattern in options:
        mix.pair_biases[pattern] = 0
    for direction in range(_pair_directions(mix)):
        other = wave.neighbours[cell, direction]
        beside = only_pattern(wave.rows[other])
        if beside != NO_PATTERN:
            for pair in _pairs(mix, beside, opposite(direction)):
                if has_pattern(wave.rows[cell], pair.other):
                    lack = _lack(mix, _area_of_pair(mix, cell, other, direction), pair.feature)
                    mix.pair_biases[pair.other] += pair.affinity + lack
    for index in range(len(options)):
        scores[index] += _lack(mix, area, options[index]) + mix.pair_biases[options[index]]
        if mix.board.settings.n > 1:
            scores[index] += _lack(mix, area, _middle(mix, options[index]))
