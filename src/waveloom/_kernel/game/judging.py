"""The last check of a finished map, where there is no Python to make it.

It reads the rules from the recipe, and none of the propagator's tables. Pins, heights, edges and what is drawn are all
in a cell's start. Each filter is judged afresh, on views that are brought up to date from the wave.
"""

from ..._abi.recipe import Recipe
from ..._abi.structs import Array
from ..board import is_free, is_inside, list_window, showing
from ..filters import judge
from ..grid import position
from ..rows import NO_PATTERN, has_pattern, only_pattern
from ..state import Search
from ..views import look


def cells_obey(search: Search, first: int, end: int) -> bool:
    cells = search.wave.trail_cells[: end - first]  # the search is over, so this serves as scratch
    for cell in range(first, end):
        cells[cell - first] = cell
        if not (search.board.is_dead[cell] or _obeys(search, cell)):
            return False
    look(search.design.views, cells, noting=False)
    return True


def filters_hold(search: Search) -> bool:
    """Comes after `cells_obey` has seen every cell."""
    return judge(search.design, 0, finished=True)


def _obeys(search: Search, cell: int) -> bool:
    wave = search.wave
    pattern = only_pattern(wave.rows[cell])
    if pattern == NO_PATTERN or not has_pattern(wave.starts[cell], pattern):
        return False
    for direction in range(wave.directions):
        other = wave.neighbours[cell, direction]
        if other != wave.cells and not _allows(search.recipe, pattern, direction, wave.rows[other]):
            return False
    window = list_window(search.board, cell)
    for place in range(len(window)):
        if not _may_show(search, window[place], search.recipe.shown[pattern, place]):
            return False
    return True


def _allows(recipe: Recipe, pattern: int, direction: int, row: Array[int]) -> bool:
    for piece in recipe.pieces[recipe.first_pieces[pattern, direction] :]:
        if row[piece.word - direction * len(row)] & piece.patterns:
            return True
        if not piece.goes_on:
            break
    return False


def _may_show(search: Search, site: int, tile: int) -> bool:
    """Whether the map has the tile at a site, or has something there that binds no window."""
    board = search.board
    if not is_free(board, site):
        drawn = search.job.drawn[site]
        return drawn == tile or not is_inside(board, site) or search.start.pattern_of[drawn] == NO_PATTERN
    x, y, z = position(board.sites, site)
    cell, place = showing(board, x, y, z)
    pattern = only_pattern(search.wave.rows[cell])
    return pattern != NO_PATTERN and search.recipe.shown[pattern, place] == tile
