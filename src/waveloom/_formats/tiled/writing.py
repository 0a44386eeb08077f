"""Results as maps."""

import filecmp
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..._errors import BadInput, listing
from ..._model.tiles import BLANK, Tile, TileMap
from ..documents import Json
from ..files import admitted, checked
from ..format import warn
from .cells import Gids
from .geometry import Lattice
from .hexagons import hexagonal_atlas
from .layout import FLAG_SHIFT, Layout, Nest
from .object_layers import ObjectLayers
from .placing import drawn_furnishings
from .schema import PLAIN_TYPES, Described, Header, Look
from .sheets import Sheet
from .sidecars import Sidecars
from .stacks import Stack, contents, objects_of, with_drawn_layers
from .syntax import dump

_VERSIONS = {"version": "1.8", "tiledversion": "1.8.2"}  # Some readers need both.
# A layout, its tile sets, the number of each one's first tile, and [layer, tile] what to write in a cell.
_Tiles = tuple[Layout, list[Json], dict[str, int], Gids]


def spell(tiles: Sequence[Tile]) -> list[str]:
    return ["" if tile is BLANK else str(tile) for tile in tiles]


def write(tilemap: TileMap, path: Path) -> dict[Path, bytes]:
    if tilemap.grid.ndim != 2:
        raise BadInput("a Tiled map is flat, and this map is 3D. Save it as .vox, .glb or .json.")
    sidecars, ids = Sidecars(path), itertools.count(1)
    from_tiled = any(isinstance(tile._source, Stack) for tile in tilemap.tiles)
    layout, tilesets, firsts, gids = (_with_own_tiles if from_tiled else _with_atlas)(tilemap, sidecars)
    header = {"orientation": layout.header.orientation, "renderorder": layout.header.renderorder}
    node: Json = header | _kept(layout.header, Header, layout, sidecars)
    if stagger := tilemap.stagger:
        node |= {"staggeraxis": "x" if stagger.columns else "y", "staggerindex": "odd" if stagger.odd else "even"}
    height, width = tilemap.grid.shape
    others = ObjectLayers(tilemap, Lattice(layout.header, stagger), objects_of(tilemap, layout), firsts, sidecars)
    drawn = drawn_furnishings(tilemap)
    homes = {id(look): drawn.layout for _, nest in drawn.layout.others for look in nest} if drawn else {}

    def layers(nests: Sequence[tuple[Nest, int | None]], level: int = 0) -> Iterator[Json]:
        for _, members in itertools.groupby(nests, lambda member: id(member[0][level])):
            (nest, depth), *_ = inside = list(members)
            layer = {"id": next(ids), "name": "", "x": 0, "y": 0, "opacity": 1, "visible": True}
            layer |= _kept(nest[level], Look, homes.get(id(nest[level]), layout), sidecars)
            if len(nest) > level + 1:
                yield layer | {"type": "group", "layers": list(layers(inside, level + 1))}
            elif depth is None:
                yield layer | others.content(nest)
            else:
                data = gids[depth][tilemap.grid].ravel().tolist()
                yield layer | {"type": "tilelayer", "width": width, "height": height, "data": data}

    node |= {"width": width, "height": height, "infinite": False, "tilesets": tilesets}
    node |= {"layers": list(layers(layout.all_layers))}
    node = {"type": "map", **_VERSIONS, **node, "nextlayerid": next(ids), "nextobjectid": others.next_id}
    return sidecars.files | {path: dump(node, path)}


def _with_atlas(tilemap: TileMap, sidecars: Sidecars) -> _Tiles:
    if tilemap.stagger and tilemap.stagger.hexagonal:
        header, atlas = hexagonal_atlas(tilemap, tilemap.stagger, sidecars)
    else:
        atlas = sidecars.atlas(tilemap.tiles, tilemap.scale)
        header = Header.model_construct(tilewidth=atlas["tilewidth"], tileheight=atlas["tileheight"])
    atlas = {"firstgid": 1} | atlas
    gids = [0 if tile is BLANK else number for number, tile in enumerate(tilemap.tiles, 1)]
    layout = with_drawn_layers(Layout(sidecars.path, header, [(Look(name="Tiles"),)], []), tilemap)
    tilesets, firsts = _tilesets(layout, sidecars, 1 + atlas["tilecount"])
    return layout, [atlas, *tilesets], firsts, np.array([gids], np.uint32)


def _tilesets(layout: Layout, sidecars: Sidecars, start: int) -> tuple[list[Json], dict[str, int]]:
    sheets: dict[str, Sheet] = {}
    for sheet in layout.sheets:
        if (first := sheets.setdefault(sheet.name, sheet)).span != sheet.span or not _look_alike(first, sheet):
            files = f"{first.file} and {sheet.file}"
            raise BadInput(f"{files} have different tile sets named {sheet.name!r}. Rename one in Tiled.")
    firsts = dict(
        zip(sheets, itertools.accumulate((sheet.span for sheet in sheets.values()), initial=start), strict=False)
    )
    if sum(sheet.span for sheet in sheets.values()) >= 1 << FLAG_SHIFT:
        raise BadInput("its tile sets have more tiles than Tiled can number. Remove those that are not used.")
    return [{"firstgid": firsts[name]} | sidecars.tileset(sheet) for name, sheet in sheets.items()], firsts


def _with_own_tiles(tilemap: TileMap, sidecars: Sidecars) -> _Tiles:
    layout, stacks = contents(tilemap)
    tilesets, firsts = _tilesets(layout, sidecars, 1)
    gids = np.zeros((len(layout.layers), len(stacks)), np.uint32)
    for tile, pieces in enumerate(stacks):
        for depth, piece in enumerate(pieces):
            if piece:
                gids[depth, tile] = firsts[piece.sheet.name] + piece.number | piece.flags << FLAG_SHIFT
    if lost := [repr(str(tile)) for tile in tilemap.tiles if tile is not BLANK and not isinstance(tile._source, Stack)]:
        warn("No Tiled tile set has %s, so those cells are empty.", listing(lost))
    return layout, tilesets, firsts, gids


def _look_alike(first: Sheet, second: Sheet) -> bool:
    """A copy of a tile set in another folder is the same tile set."""
    return len(first.images) == len(second.images) and all(map(_same_image, first.images, second.images))


def _same_image(ours: Path, theirs: Path) -> bool:
    """A missing one is in no cell, or its map would not have been read."""
    if ours == theirs or not (admitted(ours).is_file() and admitted(theirs).is_file()):
        return ours.name == theirs.name
    return filecmp.cmp(checked(ours), checked(theirs), shallow=False)


def _kept(part: Described, kind: type[Described], layout: Layout, sidecars: Sidecars) -> Json:
    node = part.model_dump(include=set(kind.model_fields) - {"properties"}, by_alias=True, exclude_defaults=True)
    for one in part.properties:
        if one.type in PLAIN_TYPES:
            kept = {"name": one.name, "type": one.type}
            if one.propertytype:
                kept["propertytype"] = one.propertytype
            value = sidecars.moved(str(one.value), layout.file) if one.type == "file" else one.value
            node.setdefault("properties", []).append(kept | {"value": value})
        else:
            message = "%s: the %s property %r is not carried over."
            warn(message, layout.file.name, one.type, one.name)
    return node
