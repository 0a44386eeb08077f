"""How often a small map occurs whole."""

from ..._abi.job import NO_ROOM
from ..._abi.recipe import NONE, UNLIMITED, Part, Shape, Z
from ..._abi.structs import Array
from ..board import has_room_for, window_side
from ..grid import place_at, position
from ..random import below, one_in
from ..rows import has_pattern, only_pattern
from ..views import IN, OUT, UNCOVERED, could_be
from .design import ANYTHING, PRIME, Design, demand

_CERTAIN, _POSSIBLE, _FROM_THE_START = range(3)


def _parts_of(design: Design, shape: Shape) -> Array[Part]:
    return design.recipe.parts[shape.first_part :][: shape.parts]


def _occurs(design: Design, shape: Shape, corner: int, how: int) -> bool:
    views, sites = design.views, design.board.sites
    x, y, z = position(sites, corner)
    for part in _parts_of(design, shape):
        site = place_at(sites, x + part.x, y + part.y, z + part.z)
        state = views.states[part.view, site]
        design.flood.visits += 1
        if how == _FROM_THE_START and state == OUT:
            state = IN if could_be(views, part.view, site, IN) else OUT
        if state in (UNCOVERED, OUT) or (how == _CERTAIN and state != IN):
            return False
    if not has_room_for(design.board, shape, x, y, z):
        return False
    if how == _CERTAIN or not _needs_fragments(design, shape):
        return True
    witness, wave = design.recipe.fragments[shape.first_fragment + shape.witness], views.wave
    cell = place_at(design.board.cells, x + witness.x, y + witness.y, z + witness.z)
    return cell != wave.cells and has_pattern((wave.rows if how == _POSSIBLE else wave.starts)[cell], witness.pattern)


def _needs_fragments(design: Design, shape: Shape) -> bool:
    return shape.witness != NONE and len(design.board.job.drawn) == 0


def _demand_parts(design: Design, shape: Shape, corner: int, state: int) -> None:
    x, y, z = position(design.board.sites, corner)
    for part in _parts_of(design, shape):
        demand(design, part.view, place_at(design.board.sites, x + part.x, y + part.y, z + part.z), state)


def judge_prefab(design: Design, index: int, finished: bool) -> int:
    rule, certain, possible, blamed, corner = design.recipe.prefabs[index], 0, 0, 0, 0
    shapes = design.recipe.shapes[rule.first_shape :][: rule.shapes]
    for number in range(len(shapes)):
        for site in range(design.board.sites.size):
            if _occurs(design, shapes[number], site, _CERTAIN):
                certain += 1
                if one_in(design.random, certain):
                    blamed, corner = number, site
            elif not finished:
                possible += _occurs(design, shapes[number], site, _POSSIBLE)
    possible = certain if finished else min(certain + possible, _most_copies(design, shapes))
    torn = _count_torn(design, shapes) if finished and len(design.board.job.drawn) else 0
    if torn:
        return UNLIMITED + torn
    if certain > rule.most:
        _demand_parts(design, shapes[blamed], corner, ANYTHING)
        design.verdict.demands[below(design.random, design.verdict.demanded)].state = OUT
        return certain - rule.most
    if possible < rule.least:
        design.verdict.reason = NO_ROOM
        _demand_one_more(design, shapes)
    return max(0, rule.least - possible)


def _is_torn(design: Design, shape: Shape, corner: int) -> bool:
    x, y, z = position(design.board.sites, corner)
    is_on_map = corner != design.board.sites.size and has_room_for(design.board, shape, x, y, z)
    return is_on_map and not _occurs(design, shape, corner, _CERTAIN)


def _count_torn(design: Design, shapes: Array[Shape]) -> int:
    """Fragments that are not in a whole copy. They force each other, but not across drawn cells."""
    board, torn = design.board, 0
    for cell in range(board.cells.size):
        pattern = only_pattern(design.views.wave.rows[cell])
        if pattern < len(board.recipe.shown) - len(board.recipe.fragments):
            continue
        for shape in shapes:
            for fragment in board.recipe.fragments[shape.first_fragment :][: shape.fragments]:
                if fragment.pattern == pattern:
                    x, y, z = position(board.cells, cell)
                    corner = place_at(board.sites, x - fragment.x, y - fragment.y, z - fragment.z)
                    if _is_torn(design, shape, corner):
                        torn, design.verdict.demanded = torn + 1, 0
                        _demand_parts(design, shape, corner, IN if one_in(design.random, 2) else ANYTHING)
    return torn


def _most_copies(design: Design, shapes: Array[Shape]) -> int:
    """A cell holds one fragment, and a shape has as many windows however it is turned."""
    settings, box = design.board.settings, shapes[0].box
    for shape in shapes:
        if not _needs_fragments(design, shape):
            return UNLIMITED
    windows = (box.width - settings.n + 1) * (box.height - settings.n + 1) * (box.depth - window_side(settings, Z) + 1)
    return design.board.cells.size // max(1, windows)


def _demand_one_more(design: Design, shapes: Array[Shape]) -> None:
    sites, first = design.board.sites.size, below(design.random, len(shapes))
    corner = below(design.random, sites)
    for _ in range(sites):
        corner = (corner + PRIME) % sites
        for turn in range(len(shapes)):
            shape = shapes[(first + turn) % len(shapes)]
            if _occurs(design, shape, corner, _FROM_THE_START) and not _occurs(design, shape, corner, _CERTAIN):
                _demand_parts(design, shape, corner, IN)
                return
    demand(design, 0, corner, ANYTHING)
