"""The map's *sites*, each of which has a tile, and the solver's *cells*, one wherever a window begins."""

from .._abi.job import FREE, Job
from .._abi.recipe import NONE, Box, Recipe, Settings, Shape, X, Y, Z
from .._abi.structs import U8, U32, Array, Ref, Struct, Table
from .grid import Grid, list_neighbours, place_at, position, shape_grid, wraps
from .primitives import Arena, allocate, inlined

DRAWN = 0xFFFFFFFF  # in place of a place in a window


class Board(Struct):
    recipe: Ref[Recipe]
    job: Ref[Job]
    settings: Settings
    sites: Grid
    cells: Grid
    is_dead: Array[U8]  # [cells] whose window has no free site. It is cut off from its neighbours, and holds pattern 0
    window: Array[U32]  # [places] scratch: the sites of one cell
    # These are empty for a plain job, which needs none of them.
    neighbours: Table[U32]  # [sites, directions]
    cell_of: Array[U32]  # [sites] the cell that shows each; for a drawn site, the nearest that can change
    place_of: Array[U32]  # [sites] in that cell's window, or DRAWN
    first_shown: Array[U32]  # [cells + 1] where each cell's run of `shown` begins
    shown: Array[U32]  # [sites] the free ones, by cell


def lay_out_board(board: Board, arena: Arena, recipe: Recipe, job: Job) -> None:
    board.recipe, board.job, board.settings = recipe, job, recipe.settings[0]
    settings = board.settings
    shape_grid(board.sites, settings, job.width, job.height, job.depth)
    across, down = _windows_along(settings, X, job.width), _windows_along(settings, Y, job.height)
    shape_grid(board.cells, settings, across, down, _windows_along(settings, Z, job.depth))
    board.is_dead = allocate(arena, board.cells.size)
    board.window = allocate(arena, recipe.shown.width)
    if is_tied_to_places(board) or len(recipe.pair_biases):
        board.neighbours = allocate(arena, board.sites.size, board.sites.directions)
        board.cell_of = allocate(arena, board.sites.size)
        board.place_of = allocate(arena, board.sites.size)
        board.first_shown = allocate(arena, board.cells.size + 1)
        board.shown = allocate(arena, board.sites.size)


def is_tied_to_places(board: Board) -> bool:
    recipe, job = board.recipe, board.job
    return board.settings.constrained or len(job.drawn) + len(job.guide) + len(job.zones) + len(recipe.uncut) > 0


def window_side(settings: Settings, axis: int) -> int:
    return settings.n if axis < settings.dimensions else 1


def _windows_along(settings: Settings, axis: int, sites: int) -> int:
    return sites if wraps(settings, axis) else sites - window_side(settings, axis) + 1


@inlined
def _centred(settings: Settings, axis: int, site: int, cells: int) -> tuple[int, int]:
    """Along one axis, the cell whose window has a site nearest its middle, and the site's place in that window."""
    first = site - (window_side(settings, axis) - 1 >> 1)
    if 0 <= first < cells:
        return first, site - first
    if wraps(settings, axis):
        return first % cells, site - first
    first = min(max(first, 0), cells - 1)
    return first, site - first


@inlined
def showing(board: Board, x: int, y: int, z: int) -> tuple[int, int]:
    """The cell that shows a site, and the site's place in its window."""
    settings, cells = board.settings, board.cells
    left, across = _centred(settings, X, x, cells.width)
    top, down = _centred(settings, Y, y, cells.height)
    base, up = _centred(settings, Z, z, cells.depth)
    return left + cells.width * (top + cells.height * base), across + settings.n * (down + settings.n * up)


def list_window(board: Board, cell: int) -> Array[U32]:
    """The sites of a cell's window, until the next call."""
    settings, place = board.settings, 0
    x, y, z = position(board.cells, cell)
    for up in range(window_side(settings, Z)):
        for down in range(settings.n):
            for across in range(settings.n):
                board.window[place] = place_at(board.sites, x + across, y + down, z + up)
                place += 1
    return board.window


def middle_place(settings: Settings) -> int:
    half = (settings.n - 1) // 2
    return half + settings.n * (half + settings.n * ((window_side(settings, Z) - 1) // 2))


def middle_site(board: Board, cell: int) -> int:
    x, y, z = position(board.cells, cell)
    half = (board.settings.n - 1) // 2
    return place_at(board.sites, x + half, y + half, z + (window_side(board.settings, Z) - 1) // 2)


@inlined
def sites_shown_by(board: Board, cell: int) -> Array[U32]:
    return board.shown[board.first_shown[cell] : board.first_shown[cell + 1]]


@inlined
def is_free(board: Board, site: int) -> bool:
    return len(board.job.drawn) == 0 or board.job.drawn[site] == FREE


@inlined
def is_inside(board: Board, site: int) -> bool:
    """Of the map and its mask."""
    return site != board.sites.size and (len(board.job.mask) == 0 or board.job.mask[site] != 0)


def is_in_box(board: Board, box: Box, site: int) -> bool:
    if box.width == 0:
        return True
    x, y, z = position(board.sites, site)
    x, y, z = x + board.job.x - box.x, y + board.job.y - box.y, z + board.job.z - box.z
    return 0 <= x < box.width and 0 <= y < box.height and 0 <= z < box.depth


def has_room_for(board: Board, shape: Shape, x: int, y: int, z: int) -> bool:
    """With its corner there. Only without a region may it cross a seam."""
    box, region = shape.box, shape.region
    if region.width == 0:
        return place_at(board.sites, x + box.width - 1, y + box.height - 1, z + box.depth - 1) != board.sites.size
    x, y, z = x - region.x, y - region.y, z - region.z
    is_before_end = x + box.width <= region.width and y + box.height <= region.height and z + box.depth <= region.depth
    return min(x, y, z) >= 0 and is_before_end


def is_in_scope(board: Board, constraint: int, site: int) -> bool:
    job = board.job
    if 0 <= constraint < len(job.scope_of) and job.scope_of[constraint] != NONE:
        return job.scopes[job.scope_of[constraint], site] != 0
    return is_inside(board, site)


def prepare_board(board: Board) -> None:
    if len(board.job.drawn):
        for cell in range(board.cells.size):
            board.is_dead[cell] = not _has_free_site(board, cell)
    if len(board.neighbours):
        list_neighbours(board.sites, board.neighbours)
        _locate_drawn_sites(board, _locate_free_sites(board))
        _list_shown(board)


def _has_free_site(board: Board, cell: int) -> bool:
    for site in list_window(board, cell):
        if is_free(board, site):
            return True
    return False


def _locate_free_sites(board: Board) -> int:
    """Also lists them in `shown`, and returns their number."""
    free = 0
    for site in range(board.sites.size):
        x, y, z = position(board.sites, site)
        board.cell_of[site], board.place_of[site] = showing(board, x, y, z)
        if is_free(board, site):
            board.shown[free] = site
            free += 1
    return free


def _locate_drawn_sites(board: Board, free: int) -> None:
    """A breadth-first search from the free sites, with `shown` as its queue."""
    queue, head, tail = board.shown, 0, free
    while head < tail < board.sites.size:
        site = queue[head]
        head += 1
        for other in board.neighbours[site]:
            if other != board.sites.size and not is_free(board, other) and board.place_of[other] != DRAWN:
                board.cell_of[other], board.place_of[other], queue[tail] = board.cell_of[site], DRAWN, other
                tail += 1
    for site in range(board.sites.size):
        if not is_free(board, site):
            board.place_of[site] = DRAWN


def _list_shown(board: Board) -> None:
    """A counting sort."""
    ends = board.first_shown
    for site in range(board.sites.size):
        if is_free(board, site):
            ends[board.cell_of[site]] += 1
    for cell in range(board.cells.size):
        ends[cell + 1] += ends[cell]
    for site in range(board.sites.size - 1, -1, -1):
        if is_free(board, site):
            ends[board.cell_of[site]] -= 1
            board.shown[ends[board.cell_of[site]]] = site
