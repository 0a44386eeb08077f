"""The C interface for games. `_kits/c/waveloom.h` describes each function. Text crosses as an address."""

import itertools

from ..._abi.export import Export
from ..._abi.game import (
    FAILED_CHECK,
    GAVE_UP,
    MESSAGES,
    MISALIGNED,
    OK,
    RUNNING,
    SOLVED,
    UNKNOWN_NAME,
    WRONG_ARGUMENT,
    OpenRecipe,
    Request,
    RunReport,
    TileDescription,
)
from ..._abi.job import FREE, TOO_LITTLE_MEMORY, Report
from ..._abi.recipe import NONE, Recipe
from ..._abi.structs import I32, U8, Array
from ..grid import position
from ..interface import waveloom_read_tiles, waveloom_report
from ..primitives import Constant, address_of, items_at, on_stack
from ..wave import NO_CELL
from .bounds import is_index
from .file import check_file, find_word, open_file, text_at
from .request import prepare_order
from .run import SEARCHING, Run, advance_run, lay_out_run

_DEFAULT_SLICE = 1 << 13
_LONGEST_SLICE = 1 << 56
_UNFINISHED = 0.999
_SENTENCES = [f"{MESSAGES[status]}\0".encode() for status in range(FAILED_CHECK, GAVE_UP + 1)]
_MESSAGE_TEXT = Constant(b"".join(_SENTENCES) + b"That is not a status.\0")
_MESSAGE_OFFSETS = Constant(itertools.accumulate(map(len, _SENTENCES), initial=0))


def waveloom_recipe_open(opened: OpenRecipe, file: Array[U8]) -> int:
    export, recipe = on_stack(Export), on_stack(Recipe)
    opened.file, opened.tiles = file[:0], 0
    status = check_file(export, recipe, file) if address_of(file) or not len(file) else WRONG_ARGUMENT
    if status != OK:
        return status
    about, settings = export.about[0], recipe.settings[0]
    opened.file, opened.dimensions, opened.fixed_size = file, settings.dimensions, len(export.drawn) > 0
    opened.width, opened.height, opened.depth = about.width, about.height, about.depth
    opened.tiles, opened.orientations = settings.tiles, about.orientations
    opened.lattice, opened.odd, opened.hexagonal = settings.lattice, settings.odd, settings.hexagonal
    opened.tile_width, opened.tile_height = about.tile_width, about.tile_height
    opened.atlas, opened.atlas_columns = export.atlas, about.atlas_columns
    return OK


def _reopen(export: Export, opened: OpenRecipe) -> None:
    """If the recipe is not open, the export stays empty."""
    open_file(export, on_stack(Recipe), opened.file)


def waveloom_recipe_tile(opened: OpenRecipe, tile: int, description: TileDescription) -> int:
    export = on_stack(Export)
    _reopen(export, opened)
    if not is_index(tile, len(export.tiles)):
        return WRONG_ARGUMENT
    saved = export.tiles[tile]
    description.name, description.orientation = text_at(export, saved.name), saved.orientation
    description.tags = saved.tags
    return OK


def waveloom_recipe_tag(opened: OpenRecipe, tile: int, index: int) -> int:
    export = on_stack(Export)
    _reopen(export, opened)
    if not (is_index(tile, len(export.tiles)) and is_index(index, export.tiles[tile].tags)):
        return 0
    return text_at(export, export.tags[export.tiles[tile].first_tag + index])


def waveloom_recipe_find(opened: OpenRecipe, word: int, tiles: Array[U8]) -> int:
    export = on_stack(Export)
    _reopen(export, opened)
    if not (word and address_of(tiles) and len(tiles) == len(export.tiles)):
        return WRONG_ARGUMENT
    index = find_word(export, word)
    if index == NONE:
        return UNKNOWN_NAME
    found = export.words[index]
    for tile in export.meanings[found.first_meaning :][: found.meanings]:
        tiles[tile] = 1
    return found.meanings


def waveloom_run_memory(opened: OpenRecipe, request: Request) -> int:
    return lay_out_run(on_stack(Run), opened, request, 0)


def waveloom_run_start(memory: Array[U8], opened: OpenRecipe, request: Request) -> int:
    needed, start = waveloom_run_memory(opened, request), address_of(memory)
    if needed < 0:
        return needed
    if not start or len(memory) < needed:
        return TOO_LITTLE_MEMORY
    if start % 8:
        return MISALIGNED
    run = items_at(Run, start, 1)[0]
    lay_out_run(run, opened, request, start)
    run.status = prepare_order(run.order, request)
    return run.status


def waveloom_run_advance(run: Run, work: int) -> int:
    if run.status == RUNNING:
        run.status = advance_run(run, min(work, _LONGEST_SLICE) if work > 0 else _DEFAULT_SLICE)
    return run.status


def waveloom_run_report(run: Run, report: RunReport) -> int:
    export, job, found = run.order.export, run.order.job, on_stack(Report)
    found.trouble, found.culprit = NO_CELL, NONE
    if run.stage >= SEARCHING:
        waveloom_report(run.search, found)
    report.status, report.progress = run.status, 1.0 if run.status == SOLVED else min(found.progress, _UNFINISHED)
    report.width, report.height, report.depth = job.width, job.height, job.depth
    report.x = report.y = report.z = -1
    if found.trouble != NO_CELL:
        report.x, report.y, report.z = position(run.search.board.cells, found.trouble)
    title = export.titles[found.culprit] if is_index(found.culprit, len(export.titles)) else 0
    report.constraint = text_at(export, title)
    return run.status


def waveloom_run_tiles(run: Run, cells: Array[I32]) -> int:
    job = run.order.job
    if not address_of(cells) or len(cells) != job.width * job.height * job.depth:
        return WRONG_ARGUMENT
    if run.stage >= SEARCHING and run.status >= RUNNING:
        waveloom_read_tiles(run.search, cells)
    else:
        cells[:] = FREE
    return run.status


def waveloom_message(status: int) -> int:
    index = status - FAILED_CHECK if FAILED_CHECK <= status <= GAVE_UP else len(_MESSAGE_OFFSETS) - 1
    return address_of(_MESSAGE_TEXT) + _MESSAGE_OFFSETS[index]


EXPORTS = (
    waveloom_recipe_open,
    waveloom_recipe_tile,
    waveloom_recipe_tag,
    waveloom_recipe_find,
    waveloom_run_memory,
    waveloom_run_start,
    waveloom_run_advance,
    waveloom_run_report,
    waveloom_run_tiles,
    waveloom_message,
)
