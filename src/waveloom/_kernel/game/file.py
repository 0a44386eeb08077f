"""Opens a `.wlr` file, and looks up its words."""

import zlib

from ..._abi.export import CHECKSUM_BYTES, MAGIC, VERSION, Export
from ..._abi.game import MISALIGNED, OK
from ..._abi.job import DAMAGED, FREE
from ..._abi.recipe import NONE, Recipe
from ..._abi.sections import item_sizes
from ..._abi.structs import U8, Array
from ..loading import MOST_SITES, check_sections, open_recipe, sections_of
from ..primitives import Constant, address_of, bytes_at, point_to_sections
from .bounds import are_below, is_box_size, u32_are_below
from .validation import is_valid

_ITEM_SIZES = Constant(item_sizes(Export))
_ONES = 0xFFFFFFFF
_CRC_STEPS = Constant(zlib.crc32(bytes([byte]), _ONES) ^ _ONES for byte in range(256))
_MOST_PIXELS = 8192 * 8192


def open_file(export: Export, recipe: Recipe, data: Array[U8]) -> int:
    """Points both into a file that `check_file` has passed. Returns OK, or what is wrong."""
    status = check_sections(data, MAGIC, VERSION, _ITEM_SIZES)
    if status != OK:
        return status
    point_to_sections(export, sections_of(data), address_of(data))
    return open_recipe(recipe, export.recipe)


def check_file(export: Export, recipe: Recipe, data: Array[U8]) -> int:
    """Opens it too. Returns OK, or what is wrong."""
    if len(data) < CHECKSUM_BYTES or not _has_its_checksum(data):
        return DAMAGED
    if address_of(data) % 8:
        return MISALIGNED
    status = open_file(export, recipe, data)
    if status != OK:
        return status
    is_sound = is_valid(recipe) and _has_valid_text(export) and _has_valid_tiles(export, recipe.settings[0].tiles)
    return OK if is_sound and _has_valid_map(export, recipe) else DAMAGED


def _has_its_checksum(data: Array[U8]) -> bool:
    end, remainder, saved = len(data) - CHECKSUM_BYTES, _ONES, 0
    for byte in data[:end]:
        remainder = _CRC_STEPS[(remainder ^ byte) & 255] ^ remainder >> 8
    for place in range(CHECKSUM_BYTES):
        saved |= data[end + place] << 8 * place
    return saved == remainder ^ _ONES


def _has_valid_text(export: Export) -> bool:
    end = len(export.text)
    if end == 0 or export.text[0] or export.text[end - 1]:
        return False
    for word in export.words:
        if word.text >= end or word.first_meaning + word.meanings > len(export.meanings):
            return False
    return u32_are_below(export.tags, end) and u32_are_below(export.titles, end)


def _has_valid_tiles(export: Export, tiles: int) -> bool:
    if len(export.about) != 1 or len(export.tiles) != tiles or not are_below(export.meanings, tiles):
        return False
    about = export.about[0]
    for tile in export.tiles:
        if tile.name >= len(export.text) or tile.first_tag + tile.tags > len(export.tags):
            return False
        if tile.orientation >= about.orientations:
            return False
    has_atlas = len(export.atlas) > 0 and is_box_size(about.tile_width, about.tile_height, tiles, _MOST_PIXELS)
    return has_atlas and 1 <= about.atlas_columns <= tiles and about.orientations in (8, 12)


def _has_valid_map(export: Export, recipe: Recipe) -> bool:
    about, drawn = export.about[0], export.drawn
    if not is_box_size(about.width, about.height, about.depth, MOST_SITES):
        return False
    if len(export.mask) != len(drawn) or (len(drawn) and len(drawn) != about.width * about.height * about.depth):
        return False
    for site in range(len(drawn)):
        if not (FREE if export.mask[site] else 0) <= drawn[site] < recipe.settings[0].tiles:
            return False
    return True


def text_at(export: Export, offset: int) -> int:
    """Its address."""
    return address_of(export.text) + offset


def find_word(export: Export, address: int) -> int:
    """The index of the word that is at an address and ends in a zero, or NONE."""
    wanted = bytes_at(address, len(export.text))  # no more than this is ever read, and nothing past its zero
    for index in range(len(export.words)):
        known, same = export.text[export.words[index].text :], 0
        while known[same] and known[same] == wanted[same]:
            same += 1
        if known[same] == wanted[same]:
            return index
    return NONE
