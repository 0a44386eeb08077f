"""Maps as samples."""

import bisect
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, listing, unknown, within
from ..._grid import Stagger
from ..._model.limits import MAX_DOCUMENT_BYTES
from ..._model.tiles import Sample, Tile
from ..._model.tileset import TileSet
from ..._validation import validated
from ..documents import Json
from ..format import Reading, warn
from ..image import Pictures
from .cells import Gids, read_cells
from .layout import FLAG_SHIFT, HEX, Layout, Piece, Pieces
from .project import Project
from .schema import Layer, MapFile
from .sheets import Sheet, beside
from .stacks import tile_of, turned_pieces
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
    nests = _chosen(list(_nests(saved.layers)), reading.layers, path)
    cells, corner = read_cells(saved, [nest[-1] for nest in nests], reading.most_cells)
    for nest in nests:  # The layout lives as long as the model does.
        nest[-1].data, nest[-1].chunks = "", []
    sheets = _sheets(saved, node, path)
    layout, firsts = Layout(path.absolute(), saved, nests, list(sheets.values())), list(sheets)

    def piece(gid: int) -> Piece | None:
        flags, number = divmod(gid, 1 << FLAG_SHIFT)
        if not number:
            return None
        if not (after := bisect.bisect(firsts, number)):
            raise BadInput(f"tile {number} is in none of the map's tile sets. {AGAIN}")
        first = firsts[after - 1]
        return Piece(sheets[first], number - first, flags if layout.hexagonal else flags & ~HEX)

    @functools.cache
    def tile(pieces: Pieces) -> Tile:
        return tile_of(pieces, layout)

    def tile_at(cell: int) -> Tile:
        y, x = divmod(int(cell), cells.shape[2])
        with within(path), within(f"cell ({x + corner[0]}, {y + corner[1]})"):
            return tile(tuple(map(piece, cells[:, y, x].tolist())))

    return Sample(
        _first_alike(cells),
        tile_at,
        is_scene=True,
        stagger=_stagger(saved, corner),
        turned=lambda drawn, way: tile(turned_pieces(drawn, way)),
    )


def _nests(layers: Sequence[Layer], groups: _Nest = ()) -> Iterator[_Nest]:
    for layer in layers:
        yield from _nests(layer.layers, (*groups, layer)) if layer.type == "group" else [(*groups, layer)]


def _chosen(nests: list[_Nest], wanted: Sequence[str], path: Path) -> list[_Nest]:
    tiled = [nest for nest in nests if nest[-1].type == "tilelayer"]
    if not tiled:
        raise BadInput("it has no tile layer, and objects and images cannot be learnt. Paint a tile layer in Tiled.")
    known = [name for nest in tiled for name in _names(nest)]
    for name in wanted:
        if name not in known:
            raise unknown("tile layer", name, known)
    if not wanted and (others := [repr(nest[-1].name) for nest in nests if nest[-1].type != "tilelayer"]):
        message = "%s: object and image layers are not carried over: %s."
        warn(message, path, listing(others))
    return [nest for nest in tiled if not wanted or set(wanted) & set(_names(nest))]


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
