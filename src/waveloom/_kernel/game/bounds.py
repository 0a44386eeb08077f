"""Tests of numbers that may be anything. None of them can overflow."""

from ..._abi.job import Job
from ..._abi.recipe import UNLIMITED, Box, Recipe
from ..._abi.structs import U16, U32, Array


def is_index(number: int, length: int) -> bool:
    return 0 <= number < length


def is_part(first: int, count: int, length: int) -> bool:
    return 0 <= first <= length and 0 <= count <= length - first


def is_span(first: int, count: int, length: int) -> bool:
    """A part that is not empty."""
    return count > 0 and is_part(first, count, length)


def is_bound(number: int) -> bool:
    return 0 <= number <= UNLIMITED


def is_view(recipe: Recipe, view: int) -> bool:
    return is_index(view, len(recipe.views))


def is_share(number: float) -> bool:
    return 0 <= number <= 1


def is_box_size(width: int, height: int, depth: int, most: int) -> bool:
    return min(width, height, depth) > 0 and width <= most // height // depth


def is_within_map(box: Box, job: Job) -> bool:
    """A box with no width is the whole map."""
    if box.width == 0:
        return True
    is_within_plan = is_span(box.x, box.width, job.width) and is_span(box.y, box.height, job.height)
    return is_within_plan and is_span(box.z, box.depth, job.depth)


def are_below(numbers: Array[U16], limit: int) -> bool:
    for number in numbers:
        if number >= limit:
            return False
    return True


def u32_are_below(numbers: Array[U32], limit: int) -> bool:
    for number in numbers:
        if number >= limit:
            return False
    return True
