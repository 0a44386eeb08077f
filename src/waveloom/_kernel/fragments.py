"""Where the fragments of prefabs may lie."""

from .._abi.recipe import Shape
from .._abi.structs import Array, Table
from .board import Board, has_room_for, is_free, is_inside
from .grid import place_at, position
from .rows import add_pattern, keep_patterns, remove_pattern


def admit_fragments(board: Board, starts: Table[int], scratch: Array[int]) -> None:
    """Each only where all of its shape can be, so that neither an edge nor a drawn part cuts the shape."""
    recipe = board.recipe
    if not len(recipe.fragments):
        return
    scratch[:] = ~0
    for fragment in recipe.fragments:
        remove_pattern(scratch, fragment.pattern)
    for cell in range(len(starts)):
        keep_patterns(starts[cell], scratch)
    for shape in recipe.shapes:
        for corner in range(board.sites.size):
            x, y, z = position(board.sites, corner)
            if has_room_for(board, shape, x, y, z) and _fits_drawing(board, shape, x, y, z):
                for fragment in recipe.fragments[shape.first_fragment :][: shape.fragments]:
                    cell = place_at(board.cells, x + fragment.x, y + fragment.y, z + fragment.z)
                    if cell != board.cells.size:
                        add_pattern(starts[cell], fragment.pattern)


def _fits_drawing(board: Board, shape: Shape, x: int, y: int, z: int) -> bool:
    recipe = board.recipe
    for part in recipe.parts[shape.first_part :][: shape.parts if len(board.job.drawn) else 0]:
        site = place_at(board.sites, x + part.x, y + part.y, z + part.z)
        if not is_inside(board, site):
            return False
        if not (is_free(board, site) or recipe.tile_sets[recipe.views[part.view].tiles, board.job.drawn[site]]):
            return False
    return True
