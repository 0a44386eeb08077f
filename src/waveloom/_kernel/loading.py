"""Opens a compiled recipe."""

from .._abi.job import DAMAGED, RUNNING, TOO_NEW, WRONG_SIZE, Job
from .._abi.recipe import MAGIC, VERSION, Recipe, X, Y, Z
from .._abi.sections import Header, Section, item_sizes
from .._abi.structs import U8, Array, size_of
from .board import window_side
from .grid import wraps
from .primitives import Constant, address_of, items_at, point_to_sections

_ITEM_SIZES = Constant(item_sizes(Recipe))
_HEADER_BYTES, _SECTION_BYTES = size_of(Header), size_of(Section)
MOST_SITES = 8192 * 8192


def open_recipe(recipe: Recipe, data: Array[U8]) -> int:
    """Points the recipe's fields into the data. Returns RUNNING, or what is wrong."""
    status = check_sections(data, MAGIC, VERSION, _ITEM_SIZES)
    if status == RUNNING:
        point_to_sections(recipe, sections_of(data), address_of(data))
    return status


def check_sections(data: Array[U8], magic: int, version: int, sizes: Array[int]) -> int:
    """Takes the size of each section's items. Returns RUNNING, or what is wrong."""
    if len(data) < _HEADER_BYTES or address_of(data) % 8:
        return DAMAGED
    header = items_at(Header, address_of(data), 1)[0]
    if header.magic != magic or header.version < 1:
        return DAMAGED
    if header.version > version:
        return TOO_NEW
    if header.sections != len(sizes) or len(data) < _HEADER_BYTES + header.sections * _SECTION_BYTES:
        return DAMAGED
    for index in range(len(sizes)):
        if not _lies_within(sections_of(data)[index], sizes[index], len(data)):
            return DAMAGED
    return RUNNING


def sections_of(data: Array[U8]) -> Array[Section]:
    start = address_of(data)
    return items_at(Section, start + _HEADER_BYTES, items_at(Header, start, 1)[0].sections)


def _lies_within(section: Section, item_size: int, length: int) -> bool:
    if not (0 <= section.offset <= length and section.offset % 8 == 0 and 0 <= section.rows <= length):
        return False
    if section.rows == 0:
        return 0 <= section.width <= length
    return 0 < section.width <= (length - section.offset) // item_size // section.rows


def check_size(recipe: Recipe, job: Job) -> int:
    """Returns RUNNING, or what is wrong."""
    settings = recipe.settings[0]
    for axis, length in (X, job.width), (Y, job.height), (Z, job.depth):
        if not (1 if wraps(settings, axis) else window_side(settings, axis)) <= length <= MOST_SITES:
            return WRONG_SIZE
    if job.width * job.height > MOST_SITES // job.depth or (settings.dimensions == 2 and job.depth > 1):
        return WRONG_SIZE
    return RUNNING
