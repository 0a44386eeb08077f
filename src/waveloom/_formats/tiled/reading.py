"""Maps as samples."""

import bisect
import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, listing, unknown, within
from ..._grid import Orientation, Stagger
from ..._model.limits import MAX_DOCUMENT_BYTES
from ..._model.tiles import Sample, Tile
from ..._model.tileset import TileSet
from ..._validation import validated
from ..documents import Json
from ..format import Reading, warn
from ..image import Pictures
from .cells import Gids, read_cells
from .furnishing import furnishings_of, objects_by_site, relabel
from .layout import FLAG_SHIFT, HEX, Layout, Piece, Pieces
from .objects import Group
from .project import Project
from .schema import Layer, MapFile
from .sheets import Sheet, beside
from .stacks import groups_of, tile_of, turned_pieces
from .syntax import AGAIN, load
from .terrain import tileset_of

_Nest = tuple[Layer, ...]
_MOST_LINKED_BYTES = 2 * MAX_DOCUMENT_BYTES


def read(path: Path, reading: Reading) -> Sample | TileSet:
    return read_document(load(path, reading.most_bytes, reading.most_cells), path, reading)


def is_tiled(document: Json) -> bool:
    return "tilewidth" in document and "format" not in document


def read_document(node: Json, path: Path, reading: Reading) -> Sample | TileSet:
    if node.get("type", "map" if "layers" in node else "tileset") != "tileset":
        return _sample(node, path, reading)
    if reading.layers:
        raise BadInput("a tile set has no layers to choose. Leave layers out.")
    return tileset_of(Sheet(node, path, Pictures(), Project(path), embedded=False), reading.subset)


def _sample(node: Json, path: Path, reading: Reading) -> Sample:
    saved = validated(MapFile, node)
    every = list(_nests(saved.layers))
    nests, learnt = _chosen(every, reading)
    others = _of_type(every, "objectgroup", "imagelayer") if reading.is_map else learnt
    if not reading.is_map and not reading.layers:
        _warn_of_the_rest(every, reading, path)
    cells, corner = read_cells(saved, [nest[-1] for nest in nests], reading.most_cells)
    sheets = _sheets(saved, node, path)
    layout = Layout(path.absolute(), saved, nests, list(sheets.values()), _with_depths(others, nests, every))
    firsts = list(sheets)

    def piece(gid: int) -> Piece | None:
        flags, number = divmod(gid, 1 << FLAG_SHIFT)
        if not number:
            return None
        if not (after := bisect.bisect(firsts, number)):
            raise BadInput(f"tile {number} is in none of the map's tile sets. {AGAIN}")
        first = firsts[after - 1]
        return Piece(sheets[first], number - first, flags if layout.hexagonal else flags & ~HEX)

    furnishings = furnishings_of(saved, layout, others, piece, corner, cells.shape[1:])
    labels = _first_alike(cells)
    groups = relabel(labels, objects_by_site(furnishings, learnt, warns=not reading.is_map))
    for nest in every:  # The layout lives as long as the model does.
        nest[-1].data, nest[-1].chunks, nest[-1].objects = "", [], []

    @functools.cache
    def tile(pieces: Pieces, objects: tuple[Group, ...]) -> Tile:
        return tile_of(pieces, layout, objects)

    @functools.cache
    def turned_objects(objects: tuple[Group, ...], way: Orientation) -> tuple[Group, ...]:
        return tuple(tuple(one.turned(way) for one in group) for group in objects)

    def tile_at(cell: int) -> Tile:
        y, x = divmod(int(cell) % labels.size, cells.shape[2])
        with within(path), within(f"cell ({x + corner[0]}, {y + corner[1]})"):
            return tile(tuple(map(piece, cells[:, y, x].tolist())), tuple(groups.get(int(cell), ())))

    return Sample(
        labels,
        tile_at,
        is_scene=True,
        stagger=_stagger(saved, corner),
        turned=lambda drawn, way: tile(turned_pieces(drawn, way), turned_objects(groups_of(drawn), way)),
        source=furnishings,
    )


def tile_layers(saved: MapFile, reading: Reading) -> dict[int, Layer]:
    """Those that are learnt, by their places among all the tile layers."""
    every = list(_nests(saved.layers))
    chosen = set(map(id, _chosen(every, reading)[0]))
    return {number: nest[-1] for number, nest in enumerate(_of_type(every, "tilelayer")) if id(nest) in chosen}


def _nests(layers: Sequence[Layer], groups: _Nest = ()) -> Iterator[_Nest]:
    seen = Counter[tuple[str, str]]()
    for layer in layers:
        layer._key = f"{layer.type} {layer.name} {seen[layer.type, layer.name]}"
        seen[layer.type, layer.name] += 1
        yield from _nests(layer.layers, (*groups, layer)) if layer.type == "group" else [(*groups, layer)]


def _of_type(nests: Sequence[_Nest], *types: str) -> list[_Nest]:
    return [nest for nest in nests if nest[-1].type in types]


def _chosen(nests: Sequence[_Nest], reading: Reading) -> tuple[list[_Nest], list[_Nest]]:
    """The tile layers and the object layers to learn. If none of a kind is named, that is all of the kind."""
    tiled, furnished = _of_type(nests, "tilelayer"), _of_type(nests, "objectgroup") if reading.objects else []
    if not tiled:
        raise BadInput("it has no tile layer, so there are no cells to learn. Paint a tile layer in Tiled.")
    known = [name for nest in (*tiled, *furnished) for name in _names(nest)]
    for name in reading.layers:
        if name not in known:
            raise unknown("layer" if reading.objects else "tile layer", name, known)

    def named(kind: list[_Nest]) -> list[_Nest]:
        return [nest for nest in kind if set(reading.layers) & set(_names(nest))] or kind

    return named(tiled), named(furnished)


def _warn_of_the_rest(nests: Sequence[_Nest], reading: Reading, path: Path) -> None:
    if not reading.objects and (names := [repr(nest[-1].name) for nest in _of_type(nests, "objectgroup")]):
        warn("%s: object layers are left out: %s. Learn them with --objects.", path, listing(names))
    if names := [repr(nest[-1].name) for nest in _of_type(nests, "imagelayer")]:
        warn("%s: image layers are not learnt: %s.", path, listing(names))


def _with_depths(others: Sequence[_Nest], tiled: Sequence[_Nest], every: Sequence[_Nest]) -> list[tuple[int, _Nest]]:
    """Each of the others, with how many of those tile layers lie below it."""
    places = {id(nest): place for place, nest in enumerate(every)}
    tiled_places = [places[id(nest)] for nest in tiled]
    return [(bisect.bisect(tiled_places, places[id(nest)]), nest) for nest in others]


def _names(nest: _Nest) -> list[str]:
    """A layer is chosen by its name, by a group's, or by a path such as Town/Roofs."""
    names = [layer.name for layer in nest]
    return names + ["/".join(names[:end]) for end in range(2, len(names) + 1)]


def _sheets(saved: MapFile, node: Json, path: Path) -> dict[int, Sheet]:
    """By the number of their first tile, in order."""
    sheets: dict[int, Sheet] = {}
    pictures, project, taken, linked = Pictures(), Project(path), dict[str, int](), 0
    for use, inner in zip(saved.tilesets, node.get("tilesets", []), strict=True):
        file = beside(path, use.source) if use.source else path
        with within(file if use.source else f"tile set {inner.get('name', '')!r}"):
            document = load(file, MAX_DOCUMENT_BYTES) if use.source else inner
            sheet = sheets[use.firstgid] = Sheet(document, file, pictures, project, embedded=not use.source)
        if (linked := linked + (file.stat().st_size if use.source else 0)) > _MOST_LINKED_BYTES:
            raise BadInput(
                f"its tile sets have over {_MOST_LINKED_BYTES:,} bytes in all. Remove those that are unused."
            )
        taken[sheet.name] = taken.get(sheet.name, 0) + 1
        if taken[sheet.name] > 1:
            sheet.name += f"#{taken[sheet.name]}"
    return dict(sorted(sheets.items()))


def _first_alike(cells: Gids) -> NDArray[np.int64]:
    """For each cell, the first that is the same on every layer."""
    labels = np.zeros(cells[0].size, np.int64)
    for layer in filter(np.any, cells):
        _, firsts, which = np.unique(labels << 32 | layer.ravel(), return_index=True, return_inverse=True)
        labels = firsts[which]
    return labels.reshape(cells.shape[1:])


def _stagger(saved: MapFile, corner: tuple[int, int]) -> Stagger | None:
    if saved.orientation not in ("staggered", "hexagonal"):
        return None
    columns = saved.staggeraxis == "x"
    cut_out_of_step = corner[not columns] % 2 == 1
    return Stagger(columns, (saved.staggerindex == "odd") != cut_out_of_step, saved.orientation == "hexagonal")
