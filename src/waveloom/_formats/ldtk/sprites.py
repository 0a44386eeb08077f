"""What entities look like."""

import itertools

import numpy as np
from PIL import Image, ImageDraw

from .entities import Entity, Part

_LONGEST = 1024  # pixels. A longer entity marks a region, and is drawn as its outline.
_FILL = 110  # opacity of a shape


def draw_entity(picture: Image.Image, entity: Entity, px: tuple[int, int]) -> None:
    """With its pivot at `px`."""
    (width, height), (across, down) = entity.instance.size, entity.instance.pivot
    left, top = int(px[0] - across * width), int(px[1] - down * height)
    if max(width, height) > _LONGEST:
        ImageDraw.Draw(picture).rectangle(
            (left, top, left + width - 1, top + height - 1), outline=entity.instance.colour
        )
    elif -width < left < picture.width and -height < top < picture.height:
        picture.alpha_composite(_sprite(entity, width, height), (left, top))


def part_art(part: Part, side: int) -> Image.Image:
    """The entity is shrunk to fit its span."""
    entity, art = part.entity, Image.new("RGBA", (side, side))
    room = [cells * side for cells in entity.span]
    scale = min(1, *(min(most, _LONGEST) / length for most, length in zip(room, entity.instance.size, strict=True)))
    width, height = (max(1, round(length * scale)) for length in entity.instance.size)
    corner = (room[0] - width) // 2 - part.column * side, (room[1] - height) // 2 - part.row * side
    art.paste(_sprite(entity, width, height), corner)
    return art


def _sprite(entity: Entity, width: int, height: int) -> Image.Image:
    """Its tile, or else a shape in its colour."""
    definition, tile = entity.definition, entity.instance.tile
    sheet = entity.project.entity_picture(tile.tileset_uid) if tile else None
    if not (tile and sheet and tile.x + tile.w <= sheet.width and tile.y + tile.h <= sheet.height):
        sprite, colour = Image.new("RGBA", (width, height)), entity.instance.colour
        shape = (
            ImageDraw.Draw(sprite).ellipse if definition.render_mode == "Ellipse" else ImageDraw.Draw(sprite).rectangle
        )
        shape((0, 0, width - 1, height - 1), fill=None if definition.hollow else f"{colour}{_FILL:02x}", outline=colour)
        return sprite
    art = sheet.crop((tile.x, tile.y, tile.x + tile.w, tile.y + tile.h))
    if definition.tile_render_mode == "Stretch":
        return art.resize((width, height), Image.Resampling.NEAREST)
    if definition.tile_render_mode == "NineSlice" and len(definition.nine_slice_borders) == 4:
        top, right, bottom, left = definition.nine_slice_borders
        return _repeated(art, _slices(art.width, left, right, width), _slices(art.height, top, bottom, height))
    if definition.tile_render_mode == "Repeat":
        return _repeated(art, _slices(art.width, 0, 0, width), _slices(art.height, 0, 0, height))
    scale, (across, down) = min(width / art.width, height / art.height), entity.instance.pivot
    art = art.resize((max(1, round(art.width * scale)), max(1, round(art.height * scale))), Image.Resampling.NEAREST)
    sprite = Image.new("RGBA", (width, height))
    sprite.paste(art, (int(across * (width - art.width)), int(down * (height - art.height))))
    return sprite


def _slices(length: int, first: int, last: int, wanted: int) -> list[int]:
    """The pixel that each of `wanted` shows, if the borders stay and what is between them repeats."""
    if first + last >= min(length, wanted):
        return [index * length // wanted for index in range(wanted)]
    middle = itertools.islice(itertools.cycle(range(first, length - last)), wanted - first - last)
    return [*range(first), *middle, *range(length - last, length)]


def _repeated(art: Image.Image, columns: list[int], rows: list[int]) -> Image.Image:
    return Image.fromarray(np.asarray(art)[np.ix_(rows, columns)])
