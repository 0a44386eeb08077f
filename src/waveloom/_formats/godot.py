"""A Godot 4 scene: one TileMapLayer with its tile set, and an atlas beside it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from .._errors import BadInput
from .._grid import Orientation, Stagger
from .._model.tiles import BLANK, Pixels, Tile, TileMap
from .._render.picture import atlas, atlas_advice, check_atlas_size
from .._render.stamps import stamps
from .flips import flip_flags, undoing
from .format import Format, warn
from .image import Cell, Painter, png

_FLAGS = flip_flags(4096, 8192, 16384)
_LONGEST_SIDE = 32767  # cells are saved as int16
_MOST_CELLS = 4096 * 4096
_LONGEST_TEXTURE = 16384
_MARK = b"Software\0Waveloom atlas"
_ISOMETRIC, _HALF_OFFSET_SQUARE, _HEXAGON = 1, 2, 3
_DIAMOND_DOWN = 5


class _Entry(NamedTuple):
    """One tile of the atlas."""

    tile: Tile
    orientation: int  # that its art is drawn in
    art: Pixels


def write(tilemap: TileMap, path: Path) -> dict[Path, bytes]:
    grid, scale = tilemap.grid, tilemap.scale
    if grid.ndim != 2:
        raise BadInput("a TileMapLayer is 2D, and this map is 3D. Save it as .glb, which Godot imports.")
    if max(grid.shape) > _LONGEST_SIDE or grid.size > _MOST_CELLS:
        limits = f"{_LONGEST_SIDE:,} cells a side and {_MOST_CELLS:,} in all"
        raise BadInput(f"a scene holds at most {limits}. Use a smaller --size.")
    atlas_path = path.with_name(f"{path.name}.png")
    if atlas_path.is_file():
        with atlas_path.open("rb") as file:
            if _MARK not in file.read(128):
                raise BadInput(f"its atlas would replace {atlas_path.name}, which is not one. Choose another name.")
    art, cell = _art_and_cell(tilemap)
    if cell.orientation == "oblique":
        warn("%s: Godot has no oblique grid, so the cells are not skewed there.", path)
    origin = (cell.width * scale - art.shape[2]) // 2, (art.shape[1] - cell.height * scale) // 2
    entries, uses = _entries(tilemap, art, may_flip=not any(origin))
    sheet = atlas(np.array([entry.art for entry in entries] or np.zeros_like(art[:1])))
    columns = sheet.shape[1] // art.shape[2]
    y, x = np.nonzero(uses[grid, 0] >= 0)
    entry, flags = uses[grid[y, x]].T
    cells = np.column_stack([x, y, np.zeros_like(x), entry % columns, entry // columns, flags]).astype("<u2")
    lines = [
        "[gd_scene load_steps=4 format=3]\n",
        f'[ext_resource type="Texture2D" path={_quoted(atlas_path.name)} id="atlas"]\n',
        '[sub_resource type="TileSetAtlasSource" id="source"]',
        'texture = ExtResource("atlas")',
        f"texture_region_size = Vector2i({art.shape[2]}, {art.shape[1]})",
    ]
    for number, (tile, orientation, _) in enumerate(entries):
        key = f"{number % columns}:{number // columns}/0"
        lines += [f"{key} = 0", f"{key}/custom_data_0 = {_quoted(tile.name)}", f"{key}/custom_data_1 = {orientation}"]
        lines += [f"{key}/custom_data_2 = PackedStringArray({', '.join(map(_quoted, sorted(tile.tags)))})"]
        lines += [f"{key}/texture_origin = Vector2i{origin}"] * any(origin)
    lines += [
        '\n[sub_resource type="TileSet" id="tiles"]',
        *_grid(tilemap.stagger, cell, scale),
        'custom_data_layer_0/name = "name"',
        "custom_data_layer_0/type = 4",
        'custom_data_layer_1/name = "orientation"',
        "custom_data_layer_1/type = 2",
        'custom_data_layer_2/name = "tags"',
        "custom_data_layer_2/type = 34",
        'sources/0 = SubResource("source")\n',
        '[node name="Map" type="TileMapLayer"]',
        "texture_filter = 1",  # nearest, or pixel art blurs
        *["y_sort_enabled = true"] * any(origin),
        f"tile_map_data = PackedByteArray({', '.join(map(str, bytes(2) + cells.tobytes()))})",
        'tile_set = SubResource("tiles")\n',
    ]
    return {path: "\n".join(lines).encode(errors="replace"), atlas_path: _texture(sheet, scale)}


def _art_and_cell(tilemap: TileMap) -> tuple[Pixels, Cell]:
    """Only the art is enlarged by the scale."""
    art, scale = stamps(tilemap.tiles), tilemap.scale
    check_atlas_size(art[..., 0].size * scale**2, scale)
    cell = next((tile._source.cell for tile in tilemap.tiles if isinstance(tile._source, Painter)), None)
    for stamp, tile in zip(art, tilemap.tiles, strict=True):
        if cell and tile.art is not None:
            stamp[:] = 0
            stamp[-len(tile.art) :, : tile.art.shape[1]] = tile.art
    return art.repeat(scale, axis=1).repeat(scale, axis=2), cell or Cell(art.shape[2], art.shape[1])


def _entries(tilemap: TileMap, art: Pixels, may_flip: bool) -> tuple[list[_Entry], NDArray[np.int32]]:
    """The atlas, and for each tile its entry and flags. An empty tile's entry is -1."""
    entries, uses, bases = list[_Entry](), np.full((len(art), 2), -1, np.int32), dict[str, int]()
    tiles = tilemap.tiles
    for number in sorted(range(len(tiles)), key=lambda number: tiles[number].orientation):
        tile, way = tiles[number], Orientation.numbered(tiles[number].orientation)
        if tile is BLANK or (tile.name in ("", "#00000000") and not (tile.art is not None and art[number].any())):
            continue
        if may_flip and tile.name not in bases and (way.turns % 2 == 0 or art.shape[1] == art.shape[2]):
            bases[tile.name] = len(entries)
            entries.append(_Entry(tile, 0, undoing(way).of_array(art[number], y_axis=0)))
        base = bases.get(tile.name)
        if base is not None and (
            tile.art is None or np.array_equal(way.of_array(entries[base].art, y_axis=0), art[number])
        ):
            uses[number] = base, _FLAGS[tile.orientation]
        else:
            uses[number] = len(entries), 0
            entries.append(_Entry(tile, tile.orientation, art[number]))
    return entries, uses


def _grid(stagger: Stagger | None, cell: Cell, scale: int) -> list[str]:
    if stagger:
        return _staggered_grid(stagger, cell, scale)
    size = f"tile_size = Vector2i({cell.width * scale}, {cell.height * scale})"
    if cell.orientation == "isometric":
        return [f"tile_shape = {_ISOMETRIC}", f"tile_layout = {_DIAMOND_DOWN}", size]
    return [size]


def _staggered_grid(stagger: Stagger, cell: Cell, scale: int) -> list[str]:
    """Godot sets lines apart by a fixed share of the tile size, so that is chosen to give Tiled's pitch."""
    thickness, length = (cell.width, cell.height) if stagger.columns else (cell.height, cell.width)
    side = cell.hex_side if stagger.hexagonal else 0
    pitch, length = max((thickness + side) // 2, 1) * scale, max(length // 2 * 2, 1) * scale
    if not stagger.hexagonal:
        shape, thickness = _ISOMETRIC, pitch * 2
    elif pitch % 3 == 0:
        shape, thickness = _HEXAGON, pitch * 4 // 3
    else:  # No whole size of hexagon has this pitch. These squares have the same six neighbours.
        shape, thickness = _HALF_OFFSET_SQUARE, pitch
    return [
        f"tile_shape = {shape}",
        f"tile_layout = {int(not stagger.odd)}",  # stacked, or stacked offset
        f"tile_offset_axis = {int(stagger.columns)}",
        f"tile_size = Vector2i{(thickness, length) if stagger.columns else (length, thickness)}",
    ]


def _texture(sheet: Pixels, scale: int) -> bytes:
    height, width, _ = sheet.shape
    if max(height, width) > _LONGEST_TEXTURE:
        raise BadInput(f"its atlas would be {width}x{height} pixels, too large for a texture. {atlas_advice(scale)}")
    note = PngImagePlugin.PngInfo()
    note.add(b"tEXt", _MARK)
    return png(Image.fromarray(sheet), note)


def _quoted(text: str) -> str:
    escaped = (f"\\u{ord(letter):04x}" if letter < " " else "\\" * (letter in '"\\') + letter for letter in text)
    return f'"{"".join(escaped)}"'


FORMATS = {".tscn": Format(write=write)}
