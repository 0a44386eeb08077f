"""Maps drawn as Tiled draws them, down to how Qt rounds."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..._errors import BadInput
from ..._grid import Stagger
from ..._model.limits import MAX_PIXELS
from ..._model.tiles import Pixels, TileMap
from ..._render.picture import drawable
from .geometry import Lattice, Point, rotated
from .layout import H, Layout, Nest, Piece, Pieces, V, is_image, path_of
from .objects import MapObject, alignment, size_of
from .placing import Placed
from .schema import Header, Layer

_Wide = NDArray[np.int64]
_Places = NDArray[np.int64]
_MOST_SPRITE_PIXELS = 4096 * 4096  # each takes some 100 bytes while it is blended
_CACHED_SPRITES = 64
_WIDEN = 257  # from 8 bits to 16


class _Sprite(NamedTuple):
    pixels: Pixels  # multiplied by their alpha, but not yet by the opacity
    opacity: int  # of 255
    x: int  # of its top left corner, from the cell's bottom left corner
    y: int
    solid: NDArray[np.bool_] | bool | None  # where it is opaque, unless some of it is translucent


def paint(tilemap: TileMap, layout: Layout, stacks: Sequence[Pieces], objects: Sequence[Placed]) -> Image.Image:
    xs, ys, (width, height) = _places(layout.header, tilemap.grid.shape, tilemap.stagger)
    offsets = np.array([(0, 0), *(_offset(nest) for nest, _ in layout.all_layers if not is_image(nest))])
    left, top = np.ceil(-offsets.min(axis=0)).astype(int).tolist()
    right, bottom = np.ceil(offsets.max(axis=0)).astype(int).tolist()
    size = drawable(left + width + right, top + height + bottom, tilemap.scale)
    canvas = np.zeros((top + height + bottom, left + width + right, 4), np.uint8)
    order = _drawing_order(layout.header, tilemap.grid.shape, xs, ys)
    cells = np.column_stack([tilemap.grid.ravel(), xs + left, ys + top])[order].tolist()
    lattice = Lattice(layout.header, tilemap.stagger)
    for nest, depth in layout.all_layers:
        if not all(look.visible for look in nest):
            continue
        dx, dy = (math.floor(part + 0.5) for part in _offset(nest))
        if depth is None:
            sprite_of = functools.lru_cache(_CACHED_SPRITES)(_object_sprite)
            for one, point in _tile_objects(objects, nest, lattice, len(tilemap.grid)):
                x, y = (math.floor(part + 0.5) for part in point)
                _blit(canvas, sprite_of(one), left + x + dx, top + y + dy)
        else:
            pieces = [stack[depth] if depth < len(stack) else None for stack in stacks]
            sprites = {piece: piece_sprite(piece, layout, nest) for piece in set(pieces) if piece}
            by_tile = [sprites[piece] if piece else None for piece in pieces]
            for tile, x, y in cells:
                if sprite := by_tile[tile]:
                    _blit(canvas, sprite, x + dx, y + dy)
    return Image.fromarray(canvas).resize(size, Image.Resampling.NEAREST)


def art_of(pieces: Pieces, layout: Layout) -> Pixels:
    """One cell on its own, enlarged to hold what overhangs it."""
    sprites, pixels = [], 0
    for piece, nest in zip(pieces, layout.layers, strict=False):
        if piece and all(look.visible for look in nest):
            sprites.append(piece_sprite(piece, layout, nest))
            if (pixels := pixels + math.prod(sprites[-1].pixels.shape[:2])) > MAX_PIXELS:
                raise BadInput(f"its layers have over {MAX_PIXELS:,} pixels here. Choose some with --layers.")
    sizes = [(layout.header.tileheight, layout.header.tilewidth), *(sprite.pixels.shape[:2] for sprite in sprites)]
    height, width = np.max(sizes, axis=0).tolist()
    if layout.sheets:
        layout.sheets[0].pictures.count(height, width)
    elif height * width > MAX_PIXELS:
        raise BadInput(f"its cells are {width}x{height} pixels, which is too large to draw. Use smaller tiles.")
    canvas = np.zeros((height, width, 4), np.uint8)
    for sprite in sprites:
        _blit(canvas, sprite._replace(x=0, y=-len(sprite.pixels)), 0, height)
    return canvas


def _tile_objects(objects: Sequence[Placed], nest: Nest, lattice: Lattice, rows: int) -> list[tuple[MapObject, Point]]:
    """Those that a layer shows, in the order of drawing, with their places on the screen."""
    layer, path = nest[-1], path_of(nest)
    shown = [one for one in objects if one.source.piece and one.source.whole.visible]
    if isinstance(layer, Layer) and layer.draworder == "topdown":
        shown.sort(key=lambda one: one.y)
    return [(one.source, lattice.on_screen((one.x, one.y), rows)) for one in shown if path_of(one.source.nest) == path]


def _object_sprite(one: MapObject) -> _Sprite:
    piece, whole = one.piece, one.whole
    assert piece
    art, shift = piece.sheet.art(piece.number), piece.sheet.saved.tileoffset
    (across, down), (width, height) = alignment(piece, one.layout.header.orientation), size_of(whole, piece)
    x, y = (shift.x / art.shape[1] - across) * width, (shift.y / art.shape[0] - down) * height
    picture = Image.fromarray(piece.way.of_array(art, y_axis=0))
    picture = picture.resize(_checked(max(1, round(width)), max(1, round(height))), Image.Resampling.NEAREST)
    if whole.rotation:
        _checked(*[math.ceil(math.hypot(*picture.size))] * 2)
        picture = picture.rotate(-whole.rotation, Image.Resampling.NEAREST, expand=True)
        x, y = rotated((x + width / 2, y + height / 2), whole.rotation)
        x, y = x - picture.width / 2, y - picture.height / 2
    return _shaded(np.asarray(picture), x, y + picture.height, one.nest, whole.opacity)


def _drawing_order(header: Header, shape: tuple[int, ...], xs: _Places, ys: _Places) -> _Places:
    if header.orientation not in ("orthogonal", "oblique"):
        return np.lexsort((xs, ys))
    across, down = header.renderorder.split("-")
    return np.arange(len(xs)).reshape(shape)[:: -1 if down == "up" else 1, :: -1 if across == "left" else 1].ravel()


def _offset(nest: Nest) -> tuple[float, float]:
    return sum(look.offsetx for look in nest), sum(look.offsety for look in nest)


def _places(header: Header, shape: tuple[int, ...], stagger: Stagger | None) -> tuple[_Places, _Places, Sequence[int]]:
    """Each cell's bottom left corner, and the size of them all."""
    (rows, columns), (y, x) = shape, np.indices(shape).reshape(2, -1)
    width, height = header.tilewidth, header.tileheight
    if stagger:
        side = header.hexsidelength * stagger.hexagonal
        if stagger.columns:
            xs, ys, across, along = _staggered(x, y, width, height, side, stagger.odd)
            return xs, ys + height // 2 * 2, (across, along)
        ys, xs, across, along = _staggered(y, x, height, width, side, stagger.odd)
        return xs, ys + (height - side) // 2 * 2 + side, (along, across)
    if header.orientation == "isometric":
        size = (rows + columns) * width // 2, (rows + columns) * height // 2
        return (x - y + rows - 1) * width // 2, ((x + y + 2) * height + 1) // 2, size
    if header.orientation == "oblique":
        lean_x, lean_y = rows * header.skewx, columns * header.skewy
        xs = x * width + (y + 1) * header.skewx - min(lean_x, 0)
        ys = (y + 1) * height + x * header.skewy - min(lean_y, 0)
        return xs, ys, (columns * width + abs(lean_x), rows * height + abs(lean_y))
    return x * width, (y + 1) * height, (columns * width, rows * height)


def _staggered(
    line: _Places, place: _Places, thickness: int, length: int, side: int, odd: bool
) -> tuple[_Places, _Places, int, int]:
    """Positions across the lines and along them, and the extent in each direction."""
    tip, half, lines, places = (thickness - side) // 2, length // 2, int(line.max()) + 1, int(place.max()) + 1
    along = (2 * place + (line % 2 == odd)) * half
    return line * (tip + side), along, lines * (tip + side) + tip, (2 * places + (lines > 1)) * half


def piece_sprite(piece: Piece, layout: Layout, nest: Nest) -> _Sprite:
    art, saved, header = piece.sheet.art(piece.number), piece.sheet.saved, layout.header
    x, y, (height, width, _) = saved.tileoffset.x, saved.tileoffset.y, art.shape
    if saved.tilerendersize == "grid":
        across, down = header.tilewidth / width, header.tileheight / height
        if saved.fillmode != "stretch":
            across = down = min(across, down)
        width, height = max(1, round(width * across)), max(1, round(height * down))
        art = np.asarray(Image.fromarray(art).resize(_checked(width, height), Image.Resampling.NEAREST))
        x, y = x * across + (header.tilewidth - width) / 2, y * down - (header.tileheight - height) / 2
    if layout.hexagonal:
        art = art[:: -1 if piece.flags & V else 1, :: -1 if piece.flags & H else 1]
        art = _rotated(art, piece.degrees)
        x, y = x - (art.shape[1] - width) / 2, y + (art.shape[0] - height) / 2
    else:
        art = piece.way.of_array(art, y_axis=0)
    return _shaded(art, x, y, nest)


def _shaded(art: Pixels, x: float, y: float, nest: Nest, own_opacity: float = 1) -> _Sprite:
    """With its layer's tint and opacity, and its bottom left corner at x and y."""
    _checked(art.shape[1], art.shape[0])
    pixels = _premultiplied(art.astype(np.int64), 8)
    for tint in (look.tintcolor.lstrip("#").rjust(8, "f") for look in nest if look.tintcolor):
        alpha, *colour = bytes.fromhex(tint)
        pixels = _times(_times(pixels, np.array([*colour, 255]), 8), alpha, 8)
    opacity = 255 * int(256 * own_opacity * math.prod(look.opacity for look in nest)) >> 8
    opaque, clear = (pixels[..., 3:] == 255) & (opacity == 255), pixels[..., 3:] == 0
    solid = True if opaque.all() else opaque if (opaque | clear).all() else None
    return _Sprite(pixels.astype(np.uint8), opacity, math.floor(x + 0.5), math.floor(y + 0.5) - len(art), solid)


def _checked(width: int, height: int) -> tuple[int, int]:
    if width * height > _MOST_SPRITE_PIXELS:
        raise BadInput(f"a tile spans {width}x{height} pixels, and the limit is {_MOST_SPRITE_PIXELS:,}. Shrink it.")
    return width, height


def _rotated(art: Pixels, degrees: int) -> Pixels:
    """Clockwise about its centre."""
    if degrees % 180 == 0:
        return np.rot90(art, degrees // 90)
    height, width, _ = art.shape
    pad_y, pad_x = (math.ceil((math.hypot(height, width) - side) / 2) for side in (height, width))
    _checked(width + 2 * pad_x, height + 2 * pad_y)
    padded = Image.fromarray(np.pad(art, [(pad_y, pad_y), (pad_x, pad_x), (0, 0)]))
    return np.asarray(padded.rotate(-degrees, Image.Resampling.NEAREST))


def _times(values: _Wide, share: _Wide | int, bits: int) -> _Wide:
    """By a share of the highest number that has so many bits."""
    product = values * share
    return np.asarray((product + (product >> bits) + (1 << bits - 1)) >> bits)


def _premultiplied(pixels: _Wide, bits: int) -> _Wide:
    return np.dstack([_times(pixels[..., :3], pixels[..., 3:], bits), pixels[..., 3:]])


def _blit(canvas: Pixels, sprite: _Sprite, x: int, y: int) -> None:
    x, y, (height, width, _) = x + sprite.x, y + sprite.y, sprite.pixels.shape
    target = canvas[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
    window = np.s_[max(-y, 0) : max(-y, 0) + target.shape[0], max(-x, 0) : max(-x, 0) + target.shape[1]]
    source = sprite.pixels[window]
    if sprite.solid is not None:
        np.copyto(target, source, where=sprite.solid if isinstance(sprite.solid, bool) else sprite.solid[window])
        return
    above = _times(source.astype(np.int64) * _WIDEN, sprite.opacity * _WIDEN, 16)
    blend = above + _times(_premultiplied(target.astype(np.int64) * _WIDEN, 16), 65535 - above[..., 3:], 16)
    alpha = blend[..., 3:]
    target[..., :3] = (blend[..., :3] * 255 + alpha // 2) // np.maximum(alpha, 1)
    target[..., 3:] = (alpha + _WIDEN // 2) // _WIDEN
