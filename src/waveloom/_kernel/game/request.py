"""From a game's request to the recipe and the job that Python would make for the same map."""

from ..._abi.export import Export
from ..._abi.game import OK, WRONG_ARGUMENT, WRONG_MAP, WRONG_PIN, Request, RequestedPin
from ..._abi.job import FREE, WRONG_SIZE, Job
from ..._abi.recipe import NONE, Box, Pin, Recipe, Settings
from ..._abi.structs import U8, Array, Struct, Table
from ..loading import MOST_SITES, check_size
from ..primitives import Arena, address_of, allocate, items_at, on_stack
from .bounds import is_within_map
from .constraints import suits_size


class Order(Struct):
    """`recipe` points to `settings`, `pins` and `tile_sets`, which are the file's with the request's pins added."""

    export: Export
    recipe: Recipe
    job: Job
    settings: Settings
    pins: Array[Pin]
    tile_sets: Table[U8]


def lay_out_order(order: Order, arena: Arena, request: Request) -> int:
    """Its export and its recipe are open. Returns OK, or what is wrong."""
    export, recipe, job, pins = order.export, order.recipe, order.job, len(request.pins)
    order.job = on_stack(Job)
    if request.seed < 0 or not 0 <= pins <= MOST_SITES or (pins and not address_of(request.pins)):
        return WRONG_ARGUMENT
    job.seed, job.mask = request.seed, export.mask
    if not _choose_size(order, request):
        return WRONG_SIZE
    sites, is_drawn = job.width * job.height * job.depth, len(request.drawn) != 0 or len(export.drawn) != 0
    if len(request.drawn) and not (len(request.drawn) == sites and address_of(request.drawn)):
        return WRONG_MAP
    if request.reroll.width and not (is_drawn and is_within_map(request.reroll, job)):
        return WRONG_MAP
    order.settings = recipe.settings[0]
    order.settings.constrained |= pins > 0
    recipe.settings = items_at(Settings, address_of(order.settings), 1)
    order.pins = allocate(arena, len(recipe.pins) + pins)
    order.tile_sets = allocate(arena, len(recipe.tile_sets) + pins, order.settings.tiles)
    job.drawn = allocate(arena, sites if is_drawn else 0)
    return OK


def _choose_size(order: Order, request: Request) -> bool:
    about, job = order.export.about[0], order.job
    job.width, job.height, job.depth = about.width, about.height, about.depth
    if request.width or request.height or request.depth:
        job.width, job.height, job.depth = request.width, request.height, request.depth
    if job.depth == 0 and order.recipe.settings[0].dimensions == 2:
        job.depth = 1
    if len(order.export.drawn) and (job.width, job.height, job.depth) != (about.width, about.height, about.depth):
        return False
    return check_size(order.recipe, job) == OK and suits_size(order.recipe, job)


def prepare_order(order: Order, request: Request) -> int:
    """Returns OK, or what is wrong."""
    recipe = order.recipe
    order.pins[: len(recipe.pins)] = recipe.pins
    order.tile_sets.flat[: len(recipe.tile_sets.flat)] = recipe.tile_sets.flat
    for index in range(len(request.pins)):
        if not _add_pin(order, request.pins[index], len(recipe.pins) + index, len(recipe.tile_sets) + index):
            return WRONG_PIN
    recipe.pins, recipe.tile_sets = order.pins, order.tile_sets
    return OK if len(order.job.drawn) == 0 or _draw(order, request) else WRONG_MAP


def _add_pin(order: Order, requested: RequestedPin, index: int, tile_set: int) -> bool:
    if len(requested.tiles) != order.settings.tiles or not address_of(requested.tiles) or _is_empty(requested.tiles):
        return False
    order.tile_sets[tile_set] = requested.tiles
    order.pins[index] = on_stack(Pin)
    pin, box = order.pins[index], order.pins[index].box
    pin.constraint, pin.tiles, pin.box, pin.places = NONE, tile_set, requested.box, True
    box.width, box.height, box.depth = box.width or 1, box.height or 1, box.depth or 1
    if not is_within_map(box, order.job):
        return False
    for place in range(_volume(box)):
        if len(order.job.mask) == 0 or order.job.mask[_site_in(order.job, box, place)]:
            return True
    return False


def _is_empty(flags: Array[U8]) -> bool:
    for flag in flags:
        if flag:
            return False
    return True


def _volume(box: Box) -> int:
    return box.width * box.height * box.depth


def _site_in(job: Job, box: Box, place: int) -> int:
    line = place // box.width
    return (
        box.x + place % box.width + job.width * (box.y + line % box.height + job.height * (box.z + line // box.height))
    )


def _draw(order: Order, request: Request) -> bool:
    """What lies outside the mask stays as the file has it. False if a tile is unknown, or nothing is left to fill."""
    export, drawn, has_hole = order.export, order.job.drawn, False
    drawn[:] = request.drawn if len(request.drawn) else export.drawn
    for place in range(_volume(request.reroll)):
        drawn[_site_in(order.job, request.reroll, place)] = FREE
    for site in range(len(drawn)):
        if len(export.mask) and not export.mask[site]:
            drawn[site] = export.drawn[site]
        if not FREE <= drawn[site] < order.settings.tiles:
            return False
        has_hole |= drawn[site] == FREE
    return has_hole
