"""Each site of a view lies in a square of it."""

from ..._abi.recipe import Width
from ..grid import DOWN, LEFT, RIGHT, UP, place_at, position
from ..random import one_in
from ..views import IN, OUT, is_in, may_be_in
from .design import ANYTHING, Design, demand
from .flood import NO_SITE


def _side_of(design: Design, rule: Width) -> int:
    """A larger square fits no better and no worse."""
    return min(rule.side, max(design.board.sites.width, design.board.sites.height) + 1)


def _is_clear_column(design: Design, view: int, top: int, height: int) -> bool:
    for _ in range(height):
        if not may_be_in(design.views, view, top):
            return False
        top = design.board.neighbours[top, DOWN]
    design.flood.visits += height
    return True


def _is_narrow(design: Design, rule: Width, site: int) -> bool:
    """Whether it is in the view, and no square that it lies in may be."""
    neighbours, side, top = design.board.neighbours, _side_of(design, rule), site
    if not is_in(design.views, rule.view, site):
        return False
    for _ in range(side):
        if not may_be_in(design.views, rule.view, top):
            break
        if _is_clear_column(design, rule.view, top, side):
            columns = 1
            for sideways in LEFT, RIGHT:
                other = neighbours[top, sideways]
                while columns < side and _is_clear_column(design, rule.view, other, side):
                    columns, other = columns + 1, neighbours[other, sideways]
            if columns == side:
                return False
        top = neighbours[top, UP]
    return True


def prune_width(design: Design, index: int) -> int:
    views, rule, sites = design.views, design.recipe.widths[index], design.board.sites
    reach = _side_of(design, rule) - 1
    for touched in range(views.touched_count):
        site, change = views.touched[touched], views.changes[rule.view, touched]
        if change == IN and _is_narrow(design, rule, site):
            return site
        if change == OUT and not views.is_first_look:
            x, y, z = position(sites, site)
            for down in range(y - reach, y + reach + 1):
                for across in range(x - reach, x + reach + 1):
                    if _is_narrow(design, rule, place_at(sites, across, down, z)):
                        return site
    return NO_SITE


def judge_width(design: Design, index: int, finished: bool) -> int:
    rule, fault, blamed = design.recipe.widths[index], 0, 0
    for site in range(design.board.sites.size):
        if _is_narrow(design, rule, site):
            fault += 1
            if one_in(design.random, fault):
                blamed = site
    if fault:
        demand(design, rule.view, blamed, ANYTHING if one_in(design.random, 2) else OUT)
    return fault
