"""The patterns that each cell begins with."""

from .._abi.job import FREE
from .._abi.recipe import NEVER, Pin, X, Y
from .._abi.structs import I32, U8, Array, Ref, Struct, Table
from .board import Board, is_free, is_in_box, is_in_scope, is_inside, list_window, middle_site
from .fragments import admit_fragments
from .grid import (
    coordinate,
    heading,
    is_forwards,
    length_of,
    moved_to,
    opposite,
    vertical_axis,
)
from .primitives import Arena, allocate
from .propagation import Propagator, support_of_pattern, support_of_row
from .rows import (
    NO_PATTERN,
    add_pattern,
    are_equal,
    count_patterns,
    has_pattern,
    keep_patterns,
    list_patterns,
    remove_pattern,
    set_to_flags,
    set_to_showing,
)
from .wave import NO_CELL, Wave, enqueue


class Start(Struct):
    board: Ref[Board]
    wave: Ref[Wave]
    propagator: Ref[Propagator]
    usable: Array[int]  # the row of the patterns whose weight is not 0
    row: Array[int]  # scratch
    masks: Table[int]  # [places, words] scratch: the patterns that show some tiles at each place
    pattern_of: Array[I32]  # [tiles] one that shows each. A tile that has none binds no neighbour


def lay_out_start(start: Start, arena: Arena, board: Board, wave: Wave, propagator: Propagator) -> None:
    start.board, start.wave, start.propagator = board, wave, propagator
    start.usable = allocate(arena, wave.rows.width)
    start.row = allocate(arena, wave.rows.width)
    start.masks = allocate(arena, board.recipe.shown.width, wave.rows.width)
    start.pattern_of = allocate(arena, board.settings.tiles)


def prepare_start(start: Start) -> None:
    board, recipe = start.board, start.board.recipe
    start.pattern_of[:] = NO_PATTERN
    for pattern in range(len(recipe.shown)):
        if recipe.frequencies[pattern] > 0:
            add_pattern(start.usable, pattern)
    for pattern in range(len(recipe.shown) - len(recipe.fragments)):
        for tile in recipe.shown[pattern]:
            start.pattern_of[tile] = pattern
    for cell in range(board.cells.size):
        start.wave.starts[cell] = start.usable
    if count_patterns(start.usable) < len(recipe.shown):
        _admit_placed_tiles(start)
    admit_fragments(board, start.wave.starts, start.row)
    _fit_heights(start)
    _fit_edges(start)
    _fit_links(start)
    if len(board.job.drawn):
        _fit_drawing(start)
    for pin in recipe.pins:
        if not pin.waived:
            _fit_pin(start, pin)
    if len(board.job.zones):
        _fit_zones(start)


def queue_start(start: Start) -> int:
    """Queues the cells that may narrow a neighbour. Returns a cell that has no pattern, if there is one."""
    wave, is_settled = start.wave, True
    supports = support_of_row(start.propagator, wave, start.usable)
    for direction in range(wave.directions):
        is_settled &= count_patterns(supports[direction]) == wave.patterns
    for cell in range(wave.cells):
        if count_patterns(wave.starts[cell]) == 0:
            return cell
        if not (is_settled and are_equal(wave.starts[cell], start.usable)):
            enqueue(wave, cell)
    return NO_CELL


def _choose_tiles(start: Start, tiles: int) -> Array[U8]:
    """Sets the masks for `_narrow_site`."""
    recipe = start.board.recipe
    for place in range(recipe.shown.width):
        set_to_showing(start.masks[place], recipe.shown, place, recipe.tile_sets[tiles])
    return recipe.tile_sets[tiles]


def _narrow_site(start: Start, site: int, tiles: Array[U8]) -> None:
    """A drawn tile that is none of them empties the nearest cell."""
    board = start.board
    row = start.wave.starts[board.cell_of[site]]
    if is_free(board, site):
        keep_patterns(row, start.masks[board.place_of[site]])
    elif not tiles[board.job.drawn[site]]:
        row[:] = 0


def keep_showing(start: Start, row: Array[int], place: int, tile: int) -> None:
    for pattern in list_patterns(row, start.wave.options):
        if start.board.recipe.shown[pattern, place] != tile:
            remove_pattern(row, pattern)


def _is_pinned(board: Board, pin: Pin, site: int) -> bool:
    if pin.sides == 0:
        return is_in_box(board, pin.box, site) and is_in_scope(board, pin.constraint, site)
    if is_inside(board, site):
        for side in range(2 * board.settings.dimensions):
            if pin.sides >> side & 1 and _is_on_side(board, site, side):
                return True
    return False


def _is_on_side(board: Board, site: int, side: int) -> bool:
    """Whether it is in the map's outermost line on that side, or the mask leaves out a neighbour that lies that way."""
    axis, sign = side >> 1, 1 if is_forwards(side) else -1
    if not 0 <= coordinate(board.sites, site, axis) + sign < length_of(board.sites, axis):
        return True
    if not len(board.job.mask):
        return False
    for direction in range(board.sites.directions):
        dx, dy, dz = heading(board.settings, direction)
        other, lies_that_way = board.neighbours[site, direction], (dx if axis == X else dy if axis == Y else dz) == sign
        if lies_that_way and other != board.sites.size and not is_inside(board, other):
            return True
    return False


def _fit_pin(start: Start, pin: Pin) -> None:
    tiles = _choose_tiles(start, pin.tiles)
    for site in range(start.board.sites.size):
        if _is_pinned(start.board, pin, site):
            _narrow_site(start, site, tiles)


def _admit_placed_tiles(start: Start) -> None:
    """Those of weight 0, which only a tile set has. Its cells are its sites."""
    board, starts = start.board, start.wave.starts
    for pin in board.recipe.pins:
        if pin.places:
            _choose_tiles(start, pin.tiles)
            for cell in range(len(starts)):
                if _is_pinned(board, pin, cell):
                    for word in range(starts.width):
                        starts[cell, word] |= start.masks[0, word]
    for cell in range(min(len(starts), len(board.job.guide))):  # drawing a tile places it too
        tile = board.job.guide[cell]
        if tile != FREE and start.pattern_of[tile] != NO_PATTERN:
            add_pattern(starts[cell], start.pattern_of[tile])


def heights_at(board: Board, level: int) -> Array[I32]:
    """The biases of a side view, for one row or layer of cells."""
    recipe, levels = board.recipe, length_of(board.cells, vertical_axis(board.cells))
    heights = recipe.usual_heights if levels <= len(recipe.usual_heights) else recipe.tall_heights
    return heights[min(levels - 1 - level if board.settings.dimensions == 2 else level, len(heights) - 1)]


def _fit_heights(start: Start) -> None:
    board, recipe, axis = start.board, start.board.recipe, vertical_axis(start.board.cells)
    if not (len(recipe.ground) or len(recipe.usual_heights)):
        return
    height, levels = length_of(board.sites, axis), length_of(board.cells, axis)
    bottom, each = height - 1 if axis == Y else 0, board.cells.size // levels
    for level in range(levels):
        start.row[:] = ~0
        if len(recipe.ground):
            set_to_flags(start.row, recipe.ground[min((bottom - level) % height, board.settings.n)])
        if len(recipe.usual_heights):
            for pattern in range(len(recipe.shown)):
                if heights_at(board, level)[pattern] == NEVER:
                    remove_pattern(start.row, pattern)
        for cell in range(level * each, (level + 1) * each):
            keep_patterns(start.wave.starts[cell], start.row)


def _fit_edges(start: Start) -> None:
    """No edge cuts an object, except where one is drawn or placed."""
    board = start.board
    for direction in range(len(board.recipe.uncut)):
        tiles = _choose_tiles(start, board.recipe.uncut[direction])
        for site in range(board.sites.size):
            is_on_edge = not is_inside(board, board.neighbours[site, direction])
            if is_on_edge and is_free(board, site) and not _is_placed(board, site):
                _narrow_site(start, site, tiles)


def _is_placed(board: Board, site: int) -> bool:
    for pin in board.recipe.pins:
        if pin.places and _is_pinned(board, pin, site):
            return True
    return False


def _fit_links(start: Start) -> None:
    """A cell that is its own image needs a symmetric pattern, which propagation would see only once it is decided."""
    wave = start.wave
    for direction in range(start.board.cells.directions, wave.directions, 2):
        start.row[:] = 0
        for pattern in range(wave.patterns):
            if has_pattern(support_of_pattern(start.propagator, pattern)[direction], pattern):
                add_pattern(start.row, pattern)
        for cell in range(wave.cells):
            if wave.neighbours[cell, direction] == cell:
                keep_patterns(wave.starts[cell], start.row)


def _binding_tile(start: Start, site: int) -> int:
    """The drawn tile that a site's neighbours must fit, or FREE."""
    if not is_inside(start.board, site) or is_free(start.board, site):
        return FREE
    tile = start.board.job.drawn[site]
    return FREE if start.pattern_of[tile] == NO_PATTERN else tile


def _support_of_tile(start: Start, tile: int, direction: int) -> Array[int]:
    """Of single tiles. A drawn one may also be part of a prefab."""
    recipe = start.board.recipe
    start.row[:] = support_of_pattern(start.propagator, start.pattern_of[tile])[direction]
    for fragment in recipe.fragments:
        if recipe.shown[fragment.pattern, 0] == tile:
            support = support_of_pattern(start.propagator, fragment.pattern)[direction]
            for word in range(len(support)):
                start.row[word] |= support[word]
    return start.row


def _fit_drawing(start: Start) -> None:
    board, starts = start.board, start.wave.starts
    for cell in range(len(starts)):
        if board.is_dead[cell]:
            starts[cell] = 0
            add_pattern(starts[cell], 0)
        elif board.settings.n > 1:
            window = list_window(board, cell)
            for place in range(len(window)):
                if _binding_tile(start, window[place]) != FREE:
                    keep_showing(start, starts[cell], place, board.job.drawn[window[place]])
        else:
            for direction in range(board.sites.directions):
                tile = _binding_tile(start, board.neighbours[cell, direction])
                if tile != FREE:
                    keep_patterns(starts[cell], _support_of_tile(start, tile, opposite(direction)))
    for index in range(len(board.recipe.links)):
        if board.recipe.links[index].mirrors:
            _fit_images_of_drawing(start, index)


def _fit_images_of_drawing(start: Start, link: int) -> None:
    board, axis = start.board, start.board.recipe.links[link].axis
    for site in range(board.sites.size):
        if is_inside(board, site) and not is_free(board, site):
            along = length_of(board.sites, axis) - 1 - coordinate(board.sites, site, axis)
            image, tile = moved_to(board.sites, site, axis, along), board.recipe.images[link, board.job.drawn[site]]
            row = start.wave.starts[board.cell_of[image]]
            if is_free(board, image):
                keep_showing(start, row, board.place_of[image], tile)
            elif board.job.drawn[image] != tile:
                row[:] = 0


def _fit_zones(start: Start) -> None:
    board, job = start.board, start.board.job
    for zone in range(len(board.recipe.zones)):
        tiles = _choose_tiles(start, board.recipe.zones[zone].tiles)
        for site in range(board.sites.size):
            if job.zones[site] == zone and job.strict[site]:
                _narrow_site(start, site, tiles)
        set_to_flags(start.row, board.recipe.zone_patterns[zone])
        for cell in range(board.cells.size):
            site = middle_site(board, cell)
            if job.zones[site] == zone and job.strict[site] and not board.is_dead[cell]:
                keep_patterns(start.wave.starts[cell], start.row)
