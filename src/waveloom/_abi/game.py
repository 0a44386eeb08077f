"""What crosses between a game and the kernel. `_kits/c/waveloom.h` has the same in C, and says what each means."""

from .job import DAMAGED, TOO_LITTLE_MEMORY, TOO_NEW, WRONG_SIZE
from .recipe import Box
from .structs import I32, U8, Array, Struct

OK = 0
RUNNING, SOLVED, IMPOSSIBLE, GAVE_UP = range(4)
WRONG_ARGUMENT = -4
MISALIGNED, WRONG_PIN, WRONG_MAP, UNKNOWN_NAME, FAILED_CHECK = range(-6, -11, -1)

MESSAGES = {
    RUNNING: "All is well so far.",
    SOLVED: "The map is finished, and obeys every rule.",
    IMPOSSIBLE: "No map obeys these rules. Try another size, fewer pins or a larger hole.",
    GAVE_UP: "The search ran out of budget. Try another seed, or export the recipe with a larger --budget.",
    DAMAGED: "The recipe is damaged, cut short or not a .wlr file. Export it again.",
    TOO_NEW: "The recipe was exported by a newer Waveloom. Write the runtime again with that release.",
    WRONG_SIZE: "The size does not suit the recipe. Give a length for each of its dimensions, with room for its "
    "windows and regions, and at most 8192 x 8192 cells. One with a drawn map or a mask has just one size.",
    WRONG_ARGUMENT: "A seed is negative, a tile does not exist, or an array is missing or has the wrong length.",
    TOO_LITTLE_MEMORY: "There is too little memory for this map. Give it more, or use a smaller size.",
    MISALIGNED: "The recipe's bytes and the run's memory must each begin at a multiple of 8.",
    WRONG_PIN: "A pin lies outside the map or its mask, or has no tiles.",
    WRONG_MAP: "The drawn map must have a tile or a hole for each cell of the size that is asked for, and leave "
    "something to fill. A region to reroll needs a drawn map, and must lie within it.",
    UNKNOWN_NAME: "The recipe has no tile or tag of that name.",
    FAILED_CHECK: "The finished map broke a rule, so the recipe is damaged or Waveloom has a fault. Export it again.",
}


class OpenRecipe(Struct):
    dimensions: int
    width: int
    height: int
    depth: int
    fixed_size: bool
    tiles: int
    orientations: int
    lattice: int
    odd: bool
    hexagonal: bool
    tile_width: int
    tile_height: int
    atlas_columns: int
    atlas: Array[U8]
    file: Array[U8]


class TileDescription(Struct):
    name: int  # an address
    orientation: int
    tags: int


class RequestedPin(Struct):
    tiles: Array[U8]
    box: Box


class Request(Struct):
    seed: int
    width: int
    height: int
    depth: int
    pins: Array[RequestedPin]
    drawn: Array[I32]
    reroll: Box


class RunReport(Struct):
    status: int
    progress: float
    width: int
    height: int
    depth: int
    x: int
    y: int
    z: int
    constraint: int  # an address
