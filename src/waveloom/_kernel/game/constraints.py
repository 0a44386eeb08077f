"""The part of `validation` that is about constraints, and whether they suit a map's size."""

from ..._abi.job import Job
from ..._abi.recipe import (
    CONNECTED,
    COUNT,
    FILTERS,
    LOOPS,
    NONE,
    PATH,
    PREFAB,
    ROOMS,
    RUN,
    SPACING,
    SQUARE,
    STAGGERED_ROWS,
    UNLIMITED,
    WIDTH,
    Recipe,
    X,
    Y,
)
from ..grid import directions_of, wraps
from ..primitives import switch
from .bounds import is_bound, is_index, is_share, is_span, is_view, is_within_map, u32_are_below
from .levels import has_valid_shapes, is_valid_path, is_valid_prefab

_KIND_COUNT = len(FILTERS)


def _is_view_with_doors(recipe: Recipe, view: int, has_doors: bool) -> bool:
    """A door's tiles are among the view's, and all of these views cover the whole map."""
    count = 1 + directions_of(recipe.settings[0]) if has_doors else 1
    if not is_span(view, count, len(recipe.views)):
        return False
    members = recipe.tile_sets[recipe.views[view].tiles]
    for door in recipe.views[view : view + count]:
        for tile in range(len(members)):
            if door.box.width or recipe.tile_sets[door.tiles, tile] > members[tile]:
                return False
    return True


def _is_valid_spacing(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.spacings):
        return False
    rule = recipe.spacings[index]
    return is_view(recipe, rule.view) and 1 <= rule.distance <= UNLIMITED


def _is_valid_run(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.runs):
        return False
    rule = recipe.runs[index]
    return is_view(recipe, rule.view) and 1 <= rule.longest <= UNLIMITED


def _is_valid_connection(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.connections):
        return False
    rule = recipe.connections[index]
    return _is_view_with_doors(recipe, rule.view, rule.has_doors)


def _is_valid_rooms(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.rooms):
        return False
    rule = recipe.rooms[index]
    has_areas = is_bound(rule.least_area) and is_bound(rule.most_area)
    return is_view(recipe, rule.view) and has_areas and is_bound(rule.least_count) and is_bound(rule.most_count)


def _is_valid_count(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.counts):
        return False
    rule = recipe.counts[index]
    if not (is_view(recipe, rule.view) and NONE <= rule.rest_of < index):
        return False
    return is_bound(rule.least) and is_bound(rule.most) and is_share(rule.least_share) and is_share(rule.most_share)


def _is_valid_width(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.widths):
        return False
    rule = recipe.widths[index]
    return is_view(recipe, rule.view) and 1 <= rule.side <= UNLIMITED and recipe.settings[0].lattice == SQUARE


def _is_valid_loops(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.loops) or recipe.settings[0].dimensions != 2:
        return False
    rule = recipe.loops[index]
    return _is_view_with_doors(recipe, rule.view, rule.has_doors) and is_bound(rule.least)


_KINDS = {
    PREFAB: is_valid_prefab,
    SPACING: _is_valid_spacing,
    RUN: _is_valid_run,
    WIDTH: _is_valid_width,
    CONNECTED: _is_valid_connection,
    ROOMS: _is_valid_rooms,
    LOOPS: _is_valid_loops,
    COUNT: _is_valid_count,
    PATH: is_valid_path,
}
_is_valid_filter = switch([_KINDS[kind] for kind in FILTERS])  # a kind that is missing above fails the build


def has_valid_constraints(recipe: Recipe) -> bool:
    """Zones need a coarse map, which only Python makes."""
    settings, sets = recipe.settings[0], len(recipe.tile_sets)
    if len(recipe.zones) or len(recipe.zone_patterns) or (sets and recipe.tile_sets.width != settings.tiles):
        return False
    if len(recipe.pins) + len(recipe.views) and not settings.constrained:
        return False
    for pin in recipe.pins:
        if pin.waived or not is_index(pin.tiles, sets):
            return False
    for view in recipe.views:
        if not (is_index(view.tiles, sets) and is_share(view.share)):
            return False
    if len(recipe.uncut) > directions_of(settings) or not u32_are_below(recipe.uncut, sets):
        return False
    return has_valid_shapes(recipe) and _has_valid_filters(recipe)


def _has_valid_filters(recipe: Recipe) -> bool:
    """They go by kind, and have each rule just once."""
    kind = index = 0
    for one in recipe.filters:
        if one.kind != kind:
            index = 0
        if not (kind <= one.kind < _KIND_COUNT and one.index == index and _is_valid_filter(one.kind, recipe, index)):
            return False
        kind, index = one.kind, index + 1
    rules = len(recipe.spacings) + len(recipe.runs) + len(recipe.connections) + len(recipe.rooms) + len(recipe.counts)
    rules += len(recipe.paths) + len(recipe.prefabs) + len(recipe.widths) + len(recipe.loops)
    return len(recipe.filters) == rules


def suits_size(recipe: Recipe, job: Job) -> bool:
    """What `Problem.check_fit` asks in Python."""
    settings = recipe.settings[0]
    axis, lines = (Y, job.height) if settings.lattice == STAGGERED_ROWS else (X, job.width)
    if settings.lattice != SQUARE and wraps(settings, axis) and lines % 2:
        return False
    for pin in recipe.pins:
        if not is_within_map(pin.box, job):
            return False
    for view in recipe.views:
        if not is_within_map(view.box, job):
            return False
    for shape in recipe.shapes:
        if not is_within_map(shape.region, job):
            return False
    for field in recipe.fields:
        if not is_within_map(field.box, job):
            return False
    return True
