"""What a tile holds on each layer, and the level that a map of such tiles makes."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..._errors import BadInput
from ..._model.limits import MAX_MAP_CELLS
from ..._model.tiles import TileMap
from ..._render.picture import draw, drawable, picture_size
from ..._render.stamps import stamps
from ..image import Painter
from .autolayer import Cells, Placed, Values, auto_tiles, in_display_order
from .entities import Part
from .placing import Cast, cast_of
from .project import Project
from .schema import Layer
from .sprites import draw_entity

MOST_PLACED = 1 << 21  # tiles in one level, at about 70 bytes of JSON each


class Piece(NamedTuple):
    layer: str
    number: int  # an IntGrid value, or a tile's id
    flips: int | None = None  # None for an IntGrid value


@dataclass(frozen=True, eq=False)
class Stack(Painter):
    project: Project
    side: int  # of a cell, in pixels
    pieces: tuple[Piece, ...]  # bottom first
    parts: tuple[Part, ...] = ()  # of entities

    def paint(self, tilemap: TileMap) -> Image.Image:
        """Without auto-layers the picture is made of the tiles' own art, so that `check` can read it."""
        art = stamps(tilemap.tiles)
        if obstacle(tilemap) or not any(layer.auto_rule_groups for layer in self.project.definitions.values()):
            return draw(tilemap.grid, art, tilemap.scale)
        size, (height, width) = picture_size(tilemap.grid.shape, art, tilemap.scale), tilemap.grid.shape
        picture = Image.new("RGBA", drawable(width * self.side, height * self.side), self.project.level.background)
        placements = entities_in(tilemap, self).placements
        for content in contents(tilemap, self)[::-1]:
            for one in placements:
                if content.layer.visible and one.entity.layer.name == content.layer.name:
                    draw_entity(picture, one.entity, one.px)
            if content.layer.visible and (content.placed or content.values.any()):
                picture.alpha_composite(_drawn(self.project, content, picture.size))
        return picture.resize(size, Image.Resampling.NEAREST)


class Content(NamedTuple):
    layer: Layer
    values: Values
    placed: list[Placed]  # bottom first


def obstacle(tilemap: TileMap) -> str | None:
    """Why the map cannot be a level of the project that its first LDtk tile came from."""
    stacks = [tile._source for tile in tilemap.tiles if isinstance(tile._source, Stack)]
    if not stacks or tilemap.grid.ndim != 2:
        return "only a map that was learnt from an LDtk project can be saved as one. Save it as .tmx or .json."
    known = _meanings(stacks[0].project, stacks[0].side)
    for tile in (tilemap.tiles[number] for number in np.unique(tilemap.grid)):
        if not isinstance(stack := tile._source, Stack):
            continue
        if tile.orientation:
            return (
                f"{tile.name!r} is turned by a quarter, and LDtk can only flip tiles. "
                "Use --symmetry 1 or 2, or save the map as .tscn."
            )
        if stack.project is not stacks[0].project:
            meant = _meanings(stack.project, stack.side)
            if any(known.get(piece.layer) != meant[piece.layer] for piece in stack.pieces):
                return f"{tile.name!r} needs a layer that {stacks[0].project.path.name} lacks. Learn from one project."
    return None


def _meanings(project: Project, side: int) -> dict[str, object]:
    return {layer.name: (layer.kind, layer.side, layer.tileset) for layer in project.layers if layer.side == side}


def contents(tilemap: TileMap, home: Stack) -> list[Content]:
    """One for each layer of the project, top first."""
    project, grid = home.project, tilemap.grid
    shapes = [tuple(-(-cells * home.side // layer.side) for cells in grid.shape) for layer in project.layers]
    if sum(height * width for height, width in shapes) > MAX_MAP_CELLS:
        raise BadInput(f"its layers would have more than {MAX_MAP_CELLS:,} cells in all. Use a smaller --size.")
    stacks = [tile._source.pieces if isinstance(tile._source, Stack) else () for tile in tilemap.tiles]
    found, count = [], itertools.count(1)

    def counted(placed: Iterable[Placed]) -> list[Placed]:
        kept = list(itertools.takewhile(lambda _: next(count) <= MOST_PLACED, placed))
        if next(count) > MOST_PLACED:
            raise BadInput(f"the level would have more than {MOST_PLACED:,} tiles. Use a smaller --size.")
        return kept

    for layer, shape in zip(project.layers, shapes, strict=True):
        content = Content(layer, np.zeros(shape, np.int32), [])
        own = [[piece for piece in stack if piece.layer == layer.name] for stack in stacks]
        if layer.side == home.side and layer.kind == "IntGrid":
            content.values[:] = np.array([pieces[0].number if pieces else 0 for pieces in own])[grid]
        elif layer.side == home.side and layer.kind == "Tiles" and layer.tileset is not None:
            content.placed[:] = counted(
                Placed(
                    cell % shape[1] * layer.side, cell // shape[1] * layer.side, piece.number, piece.flips or 0, cell
                )
                for cell, tile in enumerate(grid.ravel().tolist())
                for piece in own[tile]
            )
        found.append(content)
    by_uid: dict[int | None, Content] = {content.layer.layer_def_uid: content for content in found}
    for layer, values, placed in found:
        definition = project.definitions[layer.layer_def_uid]
        uid = {"IntGrid": definition.uid, "AutoLayer": definition.auto_source_layer_def_uid}.get(layer.kind)
        if uid is None or uid not in by_uid or layer.tileset is None or by_uid[uid].values.shape != values.shape:
            continue
        free = _uncovered(values.shape, by_uid.get(definition.auto_tiles_killed_by_other_layer_uid))
        made = auto_tiles(project, layer, by_uid[uid].values, project.definitions[uid], free, tilemap.seed)
        placed += in_display_order(counted(made))
    return found


def entities_in(tilemap: TileMap, home: Stack) -> Cast:
    parts = [tile._source.parts if isinstance(tile._source, Stack) else () for tile in tilemap.tiles]
    return cast_of(tilemap, parts, home.side)


def _uncovered(shape: tuple[int, ...], cover: Content | None) -> Cells:
    """LDtk compares rows and columns, even between layers of different grid sizes."""
    free = np.ones(shape, bool)
    if cover is None:
        return free
    for tile in cover.placed:
        row, column = divmod(tile.cell, cover.values.shape[1])
        free[row : row + 1, column : column + 1] = False
    return free


def faded(picture: Image.Image, opacity: float) -> Image.Image:
    if opacity < 1:
        picture.putalpha(picture.getchannel("A").point(lambda alpha: round(alpha * opacity)))
    return picture


def _drawn(project: Project, content: Content, size: tuple[int, int]) -> Image.Image:
    layer, picture = content.layer, Image.new("RGBA", size)
    definition = project.definitions[layer.layer_def_uid]
    x, y = definition.px_offset_x, definition.px_offset_y
    if layer.tileset is None or not (definition.auto_rule_groups or content.placed):
        for value in definition.int_grid_values:
            for row, column in np.argwhere(content.values == value.value).tolist():
                left, top = x + column * layer.side, y + row * layer.side
                picture.paste(value.color, (left, top, left + layer.side, top + layer.side))
        return faded(picture, layer.opacity)
    sheet = project.sheets[layer.tileset]
    art = functools.lru_cache(256)(lambda tile, flips, alpha: faded(sheet.cut(tile, flips), alpha))
    for tile in content.placed:
        if abs(x + tile.x) < size[0] + layer.side and abs(y + tile.y) < size[1] + layer.side:
            picture.alpha_composite(art(tile.tile, tile.flips, tile.alpha), (x + tile.x, y + tile.y))
    return faded(picture, layer.opacity)
