"""The part of `validation` that is about paths and prefabs."""

from ..._abi.recipe import MOST_LEGS, MOST_LOCKS, NONE, SQUARE, Box, Move, Path, Recipe, Shape
from ..grid import directions_of
from .bounds import is_bound, is_box_size, is_index, is_part, is_span, is_view

_LONGEST_OFFSET = 128  # between two cells of a move
_MOST_VARYING = 2  # legs of a move, since each multiplies the cost of trying it
_LARGEST_SHAPE = 4096
_FURTHEST_FRAGMENT = 2 * _LARGEST_SHAPE


def is_valid_path(recipe: Recipe, index: int) -> bool:
    if index >= len(recipe.paths):
        return False
    rule = recipe.paths[index]
    for view in rule.goals, rule.pickups, rule.floors, rule.holds:
        if not (view == NONE or is_view(recipe, view)):
            return False
    if not (is_view(recipe, rule.passable) and is_view(recipe, rule.starts) and _has_what_it_needs(rule)):
        return False
    if not (
        is_bound(rule.shortest) and is_bound(rule.longest) and is_index(rule.down, directions_of(recipe.settings[0]))
    ):
        return False
    if not (is_span(rule.first_move, rule.moves, len(recipe.moves)) and _has_valid_locks(recipe, rule)):
        return False
    for move in recipe.moves[rule.first_move :][: rule.moves]:
        if not _is_valid_move(recipe, move):
            return False
    return True


def _has_what_it_needs(rule: Path) -> bool:
    if rule.may_start_at_goal and (rule.pickups != NONE or rule.locks):  # since that player touches nothing
        return False
    needs_goal = rule.shortest > 0 or rule.may_start_at_goal or rule.is_reversible or not rule.traps_allowed
    return not ((needs_goal and rule.goals == NONE) or (rule.falls and rule.floors == NONE))


def _has_valid_locks(recipe: Recipe, rule: Path) -> bool:
    if not (is_part(rule.first_lock, rule.locks, len(recipe.locks)) and rule.is_ordered <= rule.locks <= MOST_LOCKS):
        return False
    for lock in recipe.locks[rule.first_lock :][: rule.locks]:
        if not (is_view(recipe, lock.keys) and is_view(recipe, lock.doors)):
            return False
    return True


def _is_valid_move(recipe: Recipe, move: Move) -> bool:
    if not (is_span(move.first_leg, move.legs, len(recipe.legs)) and move.legs <= MOST_LEGS):
        return False
    varying = 0
    for leg in recipe.legs[move.first_leg :][: move.legs]:
        if not (
            NONE <= leg.direction < directions_of(recipe.settings[0])
            and (leg.view == NONE or is_view(recipe, leg.view))
        ):
            return False
        if not (0 <= leg.least <= min(leg.most, _LONGEST_OFFSET) and is_bound(leg.most)):
            return False
        varying += leg.least < leg.most
    return varying <= _MOST_VARYING


def is_valid_prefab(recipe: Recipe, index: int) -> bool:
    """Comes after `has_valid_shapes`."""
    if index >= len(recipe.prefabs):
        return False
    rule = recipe.prefabs[index]
    if not (
        is_span(rule.first_shape, rule.shapes, len(recipe.shapes)) and is_bound(rule.least) and is_bound(rule.most)
    ):
        return False
    for shape in recipe.shapes[rule.first_shape :][: rule.shapes]:
        if shape.parts == 0:
            return False
    return True


def has_valid_shapes(recipe: Recipe) -> bool:
    patterns, fragments = len(recipe.shown), recipe.fragments
    for fragment in fragments:
        if not 0 <= patterns - len(fragments) <= fragment.pattern < patterns:
            return False
        for offset in fragment.x, fragment.y, fragment.z:
            if not -_FURTHEST_FRAGMENT <= offset <= _FURTHEST_FRAGMENT:
                return False
    for shape in recipe.shapes:
        if not (recipe.settings[0].lattice == SQUARE and _is_valid_shape(recipe, shape)):
            return False
    return True


def _is_valid_shape(recipe: Recipe, shape: Shape) -> bool:
    box = shape.box
    if not (
        is_box_size(box.width, box.height, box.depth, _LARGEST_SHAPE)
        and is_part(shape.first_part, shape.parts, len(recipe.parts))
    ):
        return False
    for part in recipe.parts[shape.first_part :][: shape.parts]:
        if not (is_view(recipe, part.view) and _is_in_size(box, part.x, part.y, part.z)):
            return False
    has_fragments = is_part(shape.first_fragment, shape.fragments, len(recipe.fragments))
    return has_fragments and NONE <= shape.witness < shape.fragments


def _is_in_size(box: Box, x: int, y: int, z: int) -> bool:
    return is_index(x, box.width) and is_index(y, box.height) and is_index(z, box.depth)
