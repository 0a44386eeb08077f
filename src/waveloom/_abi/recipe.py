"""The compiled recipe: rules, constraints and preferences as flat bytes, with every name resolved, and no size.

The bytes are the sections of a `Recipe`. Games ship them within an `export`, which says what a change here then needs.
"""

from typing import Any

from .sections import pack_sections
from .structs import I32, U8, U16, U32, Array, Struct, Table

MAGIC = int.from_bytes(b"WAVELOOM", "little")
VERSION = 1
NONE = -1  # in place of any index
UNLIMITED = 1 << 40
NEVER = -(1 << 30)  # in place of a bias, for a pattern that may not be there at all
WEIGHT_BITS = 26  # all weights together stay under 2**26
WEIGHT_LOG_SCALE = 128  # so the sum of w × log2(w) × 128 fits in the 38 bits above them

X, Y, Z = range(3)
SQUARE, STAGGERED_ROWS, STAGGERED_COLUMNS = range(3)
ORDERS = AUTO_ORDER, ENTROPY, FEWEST, SCANLINE = range(4)
RECOVERIES = AUTO_RECOVERY, BACKTRACK, RESTART = range(3)
# In the order of judging: a mend may break a later kind to serve an earlier one, but not the reverse.
FILTERS = PREFAB, SPACING, RUN, WIDTH, CONNECTED, ROOMS, LOOPS, COUNT, PATH = range(9)
MOST_LOCKS = 8  # of a path. Each doubles the states that a player may be in
MOST_LEGS = 256  # of a move, of which at most two may vary in length


class Settings(Struct):
    dimensions: int
    n: int
    tiles: int
    lattice: int
    odd: bool  # whether the lines that are shifted are 1, 3, 5 and so on
    hexagonal: bool
    wraps: int  # a bit for each axis
    order: int
    recovery: int
    noise: float
    budget: float
    resemble: float
    area: int  # cells, over which a map's mix is counted
    constrained: bool  # whether the recipe has any constraint
    hooked: bool  # whether the caller has constraints of its own


class Piece(Struct):
    """One word of the set of patterns that a pattern allows beside it. A set is a run of pieces."""

    patterns: int
    word: U32  # counted through the rows of all directions
    goes_on: U32  # 1 if the next piece is of the same run


class Link(Struct):
    """One more axis for the solver, along which each cell's neighbour is its image or its copy."""

    axis: int
    mirrors: bool  # or else the map is the same half twice


class Box(Struct):
    x: int
    y: int
    z: int
    width: int  # 0 for the whole map
    height: int
    depth: int


class Pin(Struct):
    """Each site of a box, or of some edges, has a tile of a set."""

    constraint: int
    tiles: int
    box: Box
    sides: int  # a bit for each edge that it is on, by direction on a square grid; 0 for the whole box
    places: bool  # whether it asks for its tiles, even those of weight 0 or that an edge cuts
    waived: bool  # it then only places, so that waiving it can do no harm


class View(Struct):
    """A set of tiles within a box, of which each site is known to be in, out, or either."""

    tiles: int
    box: Box
    constraint: int  # whose scope it keeps within
    share: float  # of the sites that the weights alone would put in it


class Filter(Struct):
    kind: int
    index: int  # among the rules of that kind
    constraint: int


class Spacing(Struct):
    view: int
    distance: int


class Run(Struct):
    view: int
    longest: int


class Width(Struct):
    view: int
    side: int


class Connection(Struct):
    view: int
    has_doors: bool  # whether a view for each direction follows, of the tiles that join on that side
    loops_allowed: bool


class Rooms(Struct):
    view: int
    least_area: int
    most_area: int
    least_count: int
    most_count: int


class Loops(Struct):
    view: int
    has_doors: bool
    least: int


class Count(Struct):
    view: int
    least: int
    most: int
    least_share: float
    most_share: float
    rest_of: int  # another count, if this one bounds what is left of it when its parts have their least


class Path(Struct):
    passable: int  # views. This one has every key and door
    starts: int
    goals: int  # or NONE, as the next three may be
    pickups: int
    floors: int  # that hold the player from below. Without them, the player needs nothing to hold them
    holds: int  # that hold the player who is in them
    down: int  # a direction
    falls: bool  # or else a move must end where the player is held
    first_move: int
    moves: int
    first_lock: int
    locks: int
    is_ordered: bool
    traps_allowed: bool
    is_reversible: bool  # whether every route can be walked backwards
    may_start_at_goal: bool  # even where nothing holds the player
    shortest: int
    longest: int


class Move(Struct):
    first_leg: int
    legs: int


class Leg(Struct):
    """Some steps in one direction."""

    direction: int  # or NONE, to stay
    least: int
    most: int
    view: int  # that each step must end in, or NONE
    touches: bool  # whether the player goes there, or the move only looks


class Lock(Struct):
    keys: int  # views
    doors: int


class Prefab(Struct):
    first_shape: int
    shapes: int
    least: int
    most: int


class Shape(Struct):
    """A prefab, turned one way."""

    box: Box  # only a size
    region: Box
    first_part: int
    parts: int
    first_fragment: int
    fragments: int
    witness: int  # which of them is a window that the model lacks, so that every new copy has it; or NONE


class Part(Struct):
    """One site of a shape, from its corner."""

    x: int
    y: int
    z: int
    view: int


class Fragment(Struct):
    """A pattern that is there only to be this window of a shape. It joins only the shape's other windows."""

    x: int
    y: int
    z: int
    pattern: int


class Field(Struct):
    """A bias on some tiles that depends on the site. Between two stops it is linear."""

    tiles: int
    first_stop: int
    stops: int
    along: int  # an axis
    first_grey: int
    image: Box  # only a size, which is stretched over the map
    box: Box
    zone: int


class Zone(Struct):
    tiles: int


class Pair(Struct):
    """Two tiles that touch in the sample, seen from one of them."""

    other: U32
    feature: U32
    affinity: int  # the bias that makes it as common as in the sample, rather than as common as chance does
    share: float  # of the sample's pairs along its axis


class Recipe(Struct):
    """A section that would change nothing is empty."""

    settings: Array[Settings]  # just one
    # The rules
    shown: Table[U16]  # [patterns, places] tiles
    frequencies: Array[float]  # [patterns] as shares of the sample or of the tile set's weights
    weights: Array[U32]  # [patterns] with the rarity applied; each at least 1
    weight_logs: Array[int]  # [patterns] w × log2(w), scaled
    first_pieces: Table[U32]  # [patterns, directions], with those of the links last
    pieces: Array[Piece]
    links: Array[Link]
    images: Table[U16]  # [links, tiles] each tile as its mirror shows it
    ground: Table[U8]  # [n + 1, patterns] those that may begin on the bottom row, on the next, and at last on any
    usual_heights: Table[I32]  # [heights, patterns] biases in a side view, from the bottom
    tall_heights: Table[I32]  # for a map that is taller than that. The last row holds for all above it
    uncut: Array[U32]  # [directions] the set of tiles that may lie on that edge
    # The constraints
    tile_sets: Table[U8]  # [sets, tiles]
    pins: Array[Pin]
    zones: Array[Zone]
    zone_patterns: Table[U8]  # [zones, patterns]
    views: Array[View]
    filters: Array[Filter]  # by kind
    spacings: Array[Spacing]
    runs: Array[Run]
    widths: Array[Width]
    connections: Array[Connection]
    rooms: Array[Rooms]
    loops: Array[Loops]
    counts: Array[Count]
    paths: Array[Path]
    moves: Array[Move]
    legs: Array[Leg]
    locks: Array[Lock]
    prefabs: Array[Prefab]
    shapes: Array[Shape]  # of waived prefabs too, so that waiving one can do no harm
    parts: Array[Part]
    fragments: Array[Fragment]  # whose patterns come after all others
    # The preferences
    pattern_biases: Array[I32]  # [patterns]
    presence_biases: Array[I32]  # [patterns] the same, with each preference counted once however often it is shown
    classes: Array[U16]  # [tiles]; those that always have the same bias are one class
    class_tiles: Array[U16]  # [classes] a tile of each
    pair_biases: Table[I32]  # [directions × classes, classes] by the neighbour that way, and this tile
    fields: Array[Field]
    stops: Array[I32]
    greys: Array[U8]
    # The mix
    first_pairs: Table[U32]  # [patterns, directions + 1] where each run of `pairs` begins
    pairs: Array[Pair]  # the commonest first in each run
    plain_biases: Array[I32]  # [patterns] for the first pass


def words_for(patterns: int) -> int:
    """In a row of bits, which is one vector or a whole number of the widest."""
    return 1 if patterns <= 64 else 2 if patterns <= 128 else (patterns + 255) // 256 * 4


def pack(**sections: Any) -> bytes:
    """Takes the fields of `Recipe`, as arrays or lists."""
    return pack_sections(Recipe, MAGIC, VERSION, sections)
