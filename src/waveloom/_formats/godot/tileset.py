"""The tile set that all the layers of a scene share, and its atlas."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..._grid import Orientation, Stagger
from ..._model.tiles import Pixels, Tile
from ..._render.picture import atlas, check_atlas_size
from ..flips import flip_flags, undoing
from ..image import Cell
from .scene import Layer, Part, Scene, turned
from .syntax import call, quoted, section

_Grid = tuple[dict[str, int], tuple[int, int]]  # its settings, and its tile size
_FLAGS = flip_flags(4096, 8192, 16384)
_ISOMETRIC, _HALF_OFFSET_SQUARE, _HEXAGON = 1, 2, 3
_DIAMOND_DOWN = 5
_CUSTOM_DATA = {"name": 4, "orientation": 2, "tags": 34}  # with Godot's numbers for their types


class TileSet:
    """Each part is an entry of the atlas, or another's entry with flags that turn it."""

    def __init__(self, scene: Scene, stagger: Stagger | None, scale: int) -> None:
        self._cell, self._stagger, self._scale = scene.cell, stagger, scale
        self._grid, self._size = _grid(scene, stagger, scale)
        sizes = [part.art.shape[:2] for layer in scene.tile_layers for part in layer.parts if part]
        self._height, self._width = np.max([(scene.cell.height, scene.cell.width), *sizes], axis=0).tolist()
        self.overhangs = (self._width, self._height) != scene.cell[:2]
        self._entries: list[tuple[Part, int]] = []  # with the orientation that each is drawn in
        self._uses = {id(layer): self._add(layer.parts) for layer in scene.tile_layers}
        arts = [part.art for part, _ in self._entries] or [np.zeros((self._height, self._width, 4), np.uint8)]
        self.atlas = atlas(np.array(arts)).repeat(scale, axis=0).repeat(scale, axis=1)
        self._columns = self.atlas.shape[1] // (self._width * scale)

    @property
    def shift(self) -> tuple[float, float]:
        """From where the editor has the cells to where Godot does, which centres them in its own tile size."""
        (width, height), cell, scale = self._size, self._cell, self._scale
        return (width - cell.width * scale) / 2, (height - cell.height * scale) / 2

    def cells(self, layer: Layer) -> str:
        """Its `tile_map_data`."""
        y, x = np.nonzero(layer.filled)
        entry, flags = self._uses[id(layer)][layer.grid[y, x]].T
        row, column = np.divmod(entry, self._columns)
        cells = np.column_stack([x, y, np.zeros_like(x), column, row, flags]).astype("<u2")
        return f"PackedByteArray({', '.join(map(str, bytes(2) + cells.tobytes()))})"

    def parts(self, layer: Layer, tiles: Sequence[Tile]) -> str:
        """For a layer whose grid holds those tiles: the source, atlas position and flags that show each one's part."""
        entries = [
            f"[{quoted(tile.name)}, {tile.orientation}]: "
            + call("Vector4i", (0, entry % self._columns, entry // self._columns, flags))
            for tile, part, (entry, flags) in zip(tiles, layer.parts, self._uses[id(layer)].tolist(), strict=True)
            if part
        ]
        return "{" + ", ".join(entries) + "}"

    def sections(self) -> list[str]:
        region = self._width * self._scale, self._height * self._scale
        source = {"texture": 'ExtResource("atlas")', "texture_region_size": call("Vector2i", region)}
        for number, (part, orientation) in enumerate(self._entries):
            key = f"{number % self._columns}:{number // self._columns}/0"
            source[key] = "0"
            source |= {f"{key}/{name}": value for name, value in self._tile_data(part, orientation).items()}
        tiles = {key: str(value) for key, value in self._grid.items()} | {"tile_size": call("Vector2i", self._size)}
        if any(part.shapes for part, _ in self._entries):
            tiles["physics_layer_0/collision_layer"] = "1"
        for number, (name, kind) in enumerate(_CUSTOM_DATA.items()):
            tiles |= {f"custom_data_layer_{number}/name": quoted(name), f"custom_data_layer_{number}/type": str(kind)}
        return [
            section('sub_resource type="TileSetAtlasSource" id="source"', source),
            section('sub_resource type="TileSet" id="tiles"', tiles | {"sources/0": 'SubResource("source")'}),
        ]

    def _tile_data(self, part: Part, orientation: int) -> dict[str, str]:
        data = {
            "custom_data_0": quoted(part.tile.name),
            "custom_data_1": str(orientation),
            "custom_data_2": f"PackedStringArray({', '.join(map(quoted, sorted(part.tile.tags)))})",
        }
        (x, y), cell, scale = part.offset, self._cell, self._scale
        origin = (cell.width - self._width - 2 * x) * scale // 2, (self._height - cell.height - 2 * y) * scale // 2
        if any(origin):
            data["texture_origin"] = call("Vector2i", origin)
        for number, shape in enumerate(part.shapes):
            data[f"physics_layer_0/polygon_{number}/points"] = call("PackedVector2Array", shape.ravel() * scale)
        return data

    def _add(self, parts: Sequence[Part | None]) -> NDArray[np.int32]:
        """For each part of a layer, its entry and flags."""
        uses, bases = np.zeros((len(parts), 2), np.int32), dict[str, int]()
        done: dict[int, tuple[int, int]] = {}
        numbered = [(number, part) for number, part in enumerate(parts) if part]
        for number, part in sorted(numbered, key=lambda pair: pair[1].tile.orientation):
            if id(part) not in done:
                done[id(part)] = self._use(part._replace(art=self._padded(part.art)), bases)
            uses[number] = done[id(part)]
        return uses

    def _use(self, part: Part, bases: dict[str, int]) -> tuple[int, int]:
        """`bases` has the entry of each name that is stored unturned."""
        tile, on_hexagons = part.tile, self._stagger is not None and self._stagger.hexagonal
        if self.overhangs or any(part.offset) or on_hexagons:  # Flags turn by quarters, about the art's centre.
            return self._new(part, tile.orientation), 0
        way = Orientation.numbered(tile.orientation)
        if tile.name not in bases and (way.turns % 2 == 0 or self._width == self._height):
            bases[tile.name] = self._new(_turned(part, undoing(way)), 0)
        base = bases.get(tile.name)
        if base is not None and (tile.art is None or _alike(_turned(self._entries[base][0], way), part)):
            return base, _FLAGS[tile.orientation]
        return self._new(part, tile.orientation), 0

    def _new(self, part: Part, orientation: int) -> int:
        self._entries.append((part, orientation))
        check_atlas_size(len(self._entries) * self._height * self._width * self._scale**2, self._scale)
        return len(self._entries) - 1

    def _padded(self, art: Pixels) -> Pixels:
        return np.pad(art, [(self._height - art.shape[0], 0), (0, self._width - art.shape[1]), (0, 0)])


def _turned(part: Part, way: Orientation) -> Part:
    return part._replace(art=way.of_array(part.art, y_axis=0), shapes=[turned(shape, way) for shape in part.shapes])


def _alike(first: Part, second: Part) -> bool:
    return np.array_equal(first.art, second.art) and _corners(first) == _corners(second)


def _corners(part: Part) -> list[list[list[float]]]:
    return [sorted(shape.round(4).tolist()) for shape in part.shapes]


def _grid(scene: Scene, stagger: Stagger | None, scale: int) -> _Grid:
    cell = scene.cell
    if stagger:
        return _staggered_grid(stagger, cell, scale, scene.keeps_pitch)
    shape = {"tile_shape": _ISOMETRIC, "tile_layout": _DIAMOND_DOWN} if cell.orientation == "isometric" else {}
    return shape, (cell.width * scale, cell.height * scale)


def _staggered_grid(stagger: Stagger, cell: Cell, scale: int, keeps_pitch: bool) -> _Grid:
    """Godot sets lines apart by a fixed share of the tile size, so that is chosen to give Tiled's pitch."""
    thickness, length = (cell.width, cell.height) if stagger.columns else (cell.height, cell.width)
    side = cell.hex_side if stagger.hexagonal else 0
    pitch, length = max((thickness + side) // 2, 1) * scale, max(length // 2 * 2, 1) * scale
    if not stagger.hexagonal:
        shape, thickness = _ISOMETRIC, pitch * 2
    elif not keeps_pitch:
        shape, thickness = _HEXAGON, thickness * scale
    elif pitch % 3 == 0:
        shape, thickness = _HEXAGON, pitch * 4 // 3
    else:  # No whole size of hexagon has this pitch. These squares have the same six neighbours.
        shape, thickness = _HALF_OFFSET_SQUARE, pitch
    layout = int(not stagger.odd)  # stacked, or stacked offset
    settings = {"tile_shape": shape, "tile_layout": layout, "tile_offset_axis": int(stagger.columns)}
    return settings, (thickness, length) if stagger.columns else (length, thickness)
