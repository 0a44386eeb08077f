"""Counts that cannot add up, which a search would take for ever to refute. It finds the usual cases, not all."""

from ..._abi.recipe import SQUARE, UNLIMITED, Box
from ..._abi.structs import U8, Array
from ..grid import length_of
from ..views import UNCOVERED, covered
from .design import Design

_MOST_COMPARED = 62  # counts, since a set of them is the bits of a word


def refute_sums(design: Design) -> None:
    """Marks a count that takes part in each clash."""
    counts, bounds = design.recipe.counts, design.bounds[: min(len(design.bounds), _MOST_COMPARED)]
    for index in range(len(bounds)):
        own, view = bounds[index], counts[index].view
        own.capacity = _capacity(design, view, own.high)
        for other in range(len(bounds)):
            shared = _shared_sites(design, view, counts[other].view)
            own.region_holds |= (shared == covered(design.views, counts[other].view)) << other
            own.tiles_hold |= _has_tiles_of(design, view, counts[other].view) << other
            own.overlaps |= (shared > 0 and _shares_a_tile(design, view, counts[other].view)) << other
    for index in range(len(bounds)):
        own, sites = bounds[index], covered(design.views, counts[index].view)
        own.is_refuted = (
            _least_of_parts(design, own.region_holds & own.tiles_hold) > own.capacity
            or _least_of_parts(design, own.region_holds) > sites
            or _most_of_covers(design, index, only_its_tiles=True) < own.low
            or _most_of_covers(design, index, only_its_tiles=False) < sites
        )


def _tiles(design: Design, view: int) -> Array[U8]:
    return design.recipe.tile_sets[design.recipe.views[view].tiles]


def _has_tiles_of(design: Design, whole: int, part: int) -> bool:
    for tile in range(design.board.settings.tiles):
        if _tiles(design, part)[tile] > _tiles(design, whole)[tile]:
            return False
    return True


def _shares_a_tile(design: Design, one: int, other: int) -> bool:
    for tile in range(design.board.settings.tiles):
        if _tiles(design, one)[tile] and _tiles(design, other)[tile]:
            return True
    return False


def _shared_sites(design: Design, one: int, other: int) -> int:
    views, sites, shared = design.views, design.board.sites.size, 0
    if sites in (covered(views, one), covered(views, other)):
        return min(covered(views, one), covered(views, other))
    for site in range(sites):
        shared += views.states[one, site] != UNCOVERED and views.states[other, site] != UNCOVERED
    return shared


def _least_of_parts(design: Design, parts: int) -> int:
    """What some of these counts need together, if no site can serve two of them. Each is tried as the first."""
    count, most = min(len(design.bounds), _MOST_COMPARED), 0
    for first in range(count):
        left, total = parts, 0
        for step in range(count):
            part = design.bounds[(first + step) % count]
            if left >> (first + step) % count & 1 and part.low:
                left, total = left & ~part.overlaps, total + part.low
        most = max(most, total)
    return most


def _most_of_covers(design: Design, index: int, only_its_tiles: bool) -> int:
    """The most sites of a count's region that the counts around it allow, with the tightest for each tile."""
    counts, taken, total = design.recipe.counts, 0, 0
    for tile in range(design.board.settings.tiles):
        if not only_its_tiles or _tiles(design, counts[index].view)[tile]:
            tightest, capacity = 0, UNLIMITED
            for other in range(min(len(design.bounds), _MOST_COMPARED)):
                cover = design.bounds[other]
                if cover.region_holds >> index & 1 and _tiles(design, counts[other].view)[tile]:
                    more = 0 if taken >> other & 1 else cover.capacity
                    if more < capacity:
                        tightest, capacity = other, more
            if capacity == UNLIMITED:
                return UNLIMITED
            taken, total = taken | 1 << tightest, total + capacity
    return total


def _capacity(design: Design, view: int, high: int) -> int:
    """The most sites that a view may have, given also its spacings, runs and mirrors."""
    recipe, sites, box = design.recipe, design.board.sites, design.recipe.views[view].box
    most = min(high, covered(design.views, view))
    if design.board.settings.lattice != SQUARE:
        return most
    width, height, depth = sites.width, sites.height, sites.depth
    if box.width:
        width, height, depth = min(box.width, width), min(box.height, height), min(box.depth, depth)
    for spacing in recipe.spacings:
        if _is_within(design, view, spacing.view):
            most = min(most, depth * _most_spaced(width, height, min(spacing.distance, width + height)))
    for run in recipe.runs:
        if _is_within(design, view, run.view):
            across, down = width - width // (run.longest + 1), height - height // (run.longest + 1)
            most = min(most, depth * min(across * height, down * width))
    return most - most % _mirror_copies(design, view, box)


def _is_within(design: Design, part: int, whole: int) -> bool:
    return _has_tiles_of(design, whole, part) and _shared_sites(design, part, whole) == covered(design.views, part)


def _most_spaced(width: int, height: int, distance: int) -> int:
    """Each has a diamond to itself, in a slightly larger map. And a block that is too small for two holds one."""
    most = (width + distance - 1) * (height + distance - 1) // ((distance * distance + 1) // 2)
    for across in range(1, distance + 1):
        down = distance + 1 - across
        most = min(most, (width + across - 1) // across * ((height + down - 1) // down))
    return most


def _mirror_copies(design: Design, view: int, box: Box) -> int:
    """How many of a view's sites come at once, since none is its own image."""
    recipe, tiles, copies = design.recipe, _tiles(design, view), 1
    for index in range(len(recipe.links)):
        link = recipe.links[index]
        doubles = link.mirrors and length_of(design.board.sites, link.axis) % 2 == 0
        for tile in range(design.board.settings.tiles):
            doubles &= tiles[tile] == tiles[recipe.images[index, tile]]
        if doubles and box.width == 0 and covered(design.views, view) == design.board.sites.size:
            copies *= 2
    return copies
