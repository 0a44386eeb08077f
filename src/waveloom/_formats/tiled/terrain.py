"""A terrain set as a model."""

import math

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, listing, unknown, within
from ..._grid import AS_DRAWN, Orientation
from ..._model.tileset import Declared, TileSet, check_tile_count
from ..._validation import validated
from ..format import warn
from .layout import Layout, Piece
from .painting import art_of
from .schema import Header, Look, TileSetFile, WangSet, WangTile
from .sheets import Sheet
from .stacks import Stack

_AROUND = [[7, 0, 1], [6, 8, 2], [5, 4, 3]]  # where each entry of a wangid lies; 8 is the middle
_COUNTED = {"edge": [1, 0] * 4, "corner": [0, 1] * 4}  # of a wangid. A set that changed its type keeps the others.
_HEAVIEST = 1e12

_Marks = NDArray[np.int64]  # a tile's terrains, as 3x3
_Ways = tuple[Orientation, ...]


def tileset_of(sheet: Sheet, subset: str | None) -> TileSet:
    saved, terrain = sheet.saved, _chosen(sheet, subset)
    isometric = saved.grid.orientation == "isometric"
    width, height = (saved.grid.width, saved.grid.height) if isometric else (saved.tilewidth, saved.tileheight)
    header = validated(Header, {"orientation": saved.grid.orientation, "tilewidth": width, "tileheight": height})
    layout = Layout(sheet.file, header, [(Look(name=terrain.name),)], [sheet])
    with within(f"terrain set {terrain.name!r}"):
        counted = _COUNTED.get(terrain.type, 1)
        marked = {tile.tileid: np.append(np.multiply(tile.wangid, counted), 0)[_AROUND] for tile in terrain.wangtiles}
        marked = {number: marks for number, marks in marked.items() if marks.any()}
        check_tile_count(len(marked))
        ways = _orientations(saved, marked)
        tiles = [_declared(number, marks, ways[number], terrain, layout) for number, marks in marked.items()]
    return TileSet(tiles, subsets={terrain.name: [tile.name for tile in tiles]})


def _chosen(sheet: Sheet, subset: str | None) -> WangSet:
    sets = [terrain for terrain in (*sheet.saved.wangsets, _old_terrain(sheet.saved)) if terrain.wangtiles]
    if not sets:
        advice = "Mark one in Tiled's tile set editor, or paint a small map with it and give that."
        raise BadInput(f"it has no terrain set to say which tiles may touch. {advice}")
    names = [terrain.name for terrain in sets]
    if subset is not None and subset not in names:
        raise unknown("terrain set", subset, names)
    if subset is None and len(sets) > 1:
        message = "%s: using the terrain set %r. Choose %s with --subset."
        others = listing(list(map(repr, names[1:])), last="or")
        warn(message, sheet.file.name, names[0], others)
    return sets[0 if subset is None else names.index(subset)]


def _old_terrain(saved: TileSetFile) -> WangSet:
    """Before Tiled 1.5 each tile listed its corners in reading order, counting terrains from 0."""
    tiles = [
        WangTile(tileid=tile.id, wangid=[one for at in (1, 3, 2, 0) for one in (0, max(0, tile.terrain[at] + 1))])
        for tile in saved.tiles
        if tile.terrain
    ]
    return WangSet(name="Terrains", colors=saved.terrains, wangtiles=tiles)


def _declared(number: int, marks: _Marks, ways: _Ways, terrain: WangSet, layout: Layout) -> Declared:
    [sheet] = layout.sheets
    stack = Stack((Piece(sheet, number),), layout)
    colours = [terrain.colors[colour - 1] for colour in marks.flat if 0 < colour <= len(terrain.colors)]
    weight = sheet.entry(number).probability * math.prod(colour.probability for colour in colours)
    names = {colour.name for colour in colours}
    return Declared(
        stack.name,
        min(weight, _HEAVIEST),
        art={0: art_of(stack.pieces, layout)},
        sockets=(marks[:, :1], marks[:, -1:], marks[:1], marks[-1:]),
        orientations=ways,
        tags=stack.tags | (names - {""} if len(names) == 1 else set()),
        source=stack,
    )


def _orientations(saved: TileSetFile, marked: dict[int, _Marks]) -> dict[int, _Ways]:
    """If untransformed tiles are preferred, a tile turns or flips only to show terrains that none has as drawn."""
    allowed = _allowed(saved)
    if not saved.transformations.preferuntransformed:
        return dict.fromkeys(marked, allowed)
    drawn, ways = {marks.tobytes() for marks in marked.values()}, {}
    for number, marks in marked.items():
        firsts: dict[bytes, Orientation] = {}
        for way in allowed:
            firsts.setdefault(way.of_array(marks).tobytes(), way)
        ways[number] = (AS_DRAWN, *(way for shown, way in firsts.items() if shown not in drawn))
    return ways


def _allowed(saved: TileSetFile) -> _Ways:
    may = saved.transformations
    if may.rotate:
        numbers = list(range(8 if may.hflip or may.vflip else 4))
    else:
        numbers = [0] + [4] * may.hflip + [6] * may.vflip + [2] * (may.hflip and may.vflip)
    return tuple(map(Orientation.numbered, numbers))
