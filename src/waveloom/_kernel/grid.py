"""A box of places that may wrap, and who lies which way from whom. Places are numbered with x fastest."""

from .._abi.recipe import SQUARE, STAGGERED_ROWS, Settings, X, Y, Z
from .._abi.structs import U32, Struct, Table
from .primitives import inlined

LEFT, RIGHT, UP, DOWN = range(4)  # on a square 2D grid. In 3D the last two are back and front


class Grid(Struct):
    width: int
    height: int
    depth: int
    size: int  # which is also the number of the place that is "outside"
    directions: int
    settings: Settings


def shape_grid(grid: Grid, settings: Settings, width: int, height: int, depth: int) -> None:
    grid.width, grid.height, grid.depth, grid.size = width, height, depth, width * height * depth
    grid.settings, grid.directions = settings, directions_of(settings)


def directions_of(settings: Settings) -> int:
    return 6 if settings.dimensions == 3 or settings.hexagonal else 4


@inlined
def opposite(direction: int) -> int:
    return direction ^ 1


@inlined
def is_forwards(direction: int) -> bool:
    """One of each two opposite directions is."""
    return direction & 1 == 1


@inlined
def wraps(settings: Settings, axis: int) -> bool:
    return settings.wraps >> axis & 1 == 1


def length_of(grid: Grid, axis: int) -> int:
    return grid.width if axis == X else grid.height if axis == Y else grid.depth


def vertical_axis(grid: Grid) -> int:
    return Y if grid.settings.dimensions == 2 else Z


@inlined
def position(grid: Grid, place: int) -> tuple[int, int, int]:
    line = place // grid.width
    z = line // grid.height
    return place - line * grid.width, line - z * grid.height, z


def coordinate(grid: Grid, place: int, axis: int) -> int:
    x, y, z = position(grid, place)
    return x if axis == X else y if axis == Y else z


def moved_to(grid: Grid, place: int, axis: int, along: int) -> int:
    x, y, z = position(grid, place)
    return place_at(grid, along if axis == X else x, along if axis == Y else y, along if axis == Z else z)


@inlined
def place_at(grid: Grid, x: int, y: int, z: int) -> int:
    """Past an edge that does not wrap, it is outside."""
    if 0 <= x < grid.width and 0 <= y < grid.height and 0 <= z < grid.depth:
        return x + grid.width * (y + grid.height * z)
    return _place_beyond(grid, x, y, z)


def _place_beyond(grid: Grid, x: int, y: int, z: int) -> int:
    if wraps(grid.settings, X):
        x %= grid.width
    if wraps(grid.settings, Y):
        y %= grid.height
    if wraps(grid.settings, Z):
        z %= grid.depth
    if 0 <= x < grid.width and 0 <= y < grid.height and 0 <= z < grid.depth:
        return x + grid.width * (y + grid.height * z)
    return grid.size


@inlined
def heading(settings: Settings, direction: int) -> tuple[int, int, int]:
    """The sign of a step along each axis, as the eye sees it."""
    sign = 1 if is_forwards(direction) else -1
    if settings.lattice == SQUARE:
        axis = direction >> 1
        return sign if axis == X else 0, sign if axis == Y else 0, sign if axis == Z else 0
    along, across = (sign, sign) if direction < 2 else (-sign, sign) if direction < 4 else (sign, 0)
    return (along, across, 0) if settings.lattice == STAGGERED_ROWS else (across, along, 0)


@inlined
def neighbour(grid: Grid, x: int, y: int, z: int, direction: int) -> int:
    settings = grid.settings
    dx, dy, dz = heading(settings, direction)
    if settings.lattice != SQUARE and direction < 4:  # half a step along the line, which rounds by the line's shift
        if settings.lattice == STAGGERED_ROWS:
            dx = max(dx, 0) if (y & 1 == 1) == settings.odd else min(dx, 0)
        else:
            dy = max(dy, 0) if (x & 1 == 1) == settings.odd else min(dy, 0)
    return place_at(grid, x + dx, y + dy, z + dz)


def list_neighbours(grid: Grid, neighbours: Table[U32]) -> None:
    """Fills the first columns of a table."""
    for direction in range(grid.directions):
        place = 0
        for z in range(grid.depth):
            for y in range(grid.height):
                for x in range(grid.width):
                    neighbours[place, direction] = neighbour(grid, x, y, z, direction)
                    place += 1
