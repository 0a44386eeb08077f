"""Reading a map's objects, with their templates, and making them part of its tiles."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, listing, within
from ..._grid import Stagger
from ..._model.limits import MAX_DOCUMENT_BYTES
from ..._validation import validated
from ..format import warn
from .geometry import Lattice, Site
from .layout import FLAG_SHIFT, Layout, Nest, Piece
from .objects import Furnishings, Group, MapObject, anchor, labels_of
from .placing import is_within
from .schema import Layer, MapFile, ObjectEntry, Template
from .sheets import beside
from .syntax import load

_MOST_OBJECTS = 100_000


def furnishings_of(
    saved: MapFile,
    layout: Layout,
    nests: Sequence[tuple[Layer, ...]],
    piece: Callable[[int], Piece | None],
    corner: Site,
    shape: tuple[int, ...],
) -> Furnishings:
    """`corner` is the first cell that was read, and `piece` gives the meaning of a tile's number."""
    if (count := sum(len(nest[-1].objects) for nest in nests)) > _MOST_OBJECTS:
        raise BadInput(f"it has {count:,} objects, and the limit is {_MOST_OBJECTS:,}. Remove some in Tiled.")
    stagger = Stagger(saved.staggeraxis == "x", saved.staggerindex == "odd", layout.hexagonal)
    lattice = Lattice(saved, stagger if saved.orientation in ("staggered", "hexagonal") else None)
    template = functools.cache(lambda source: _template(beside(layout.file, source), layout))
    objects, by_id = list[MapObject](), dict[int, MapObject]()
    for nest in nests:
        for node in nest[-1].objects:
            with within(f"layer {nest[-1].name!r}, object {node.get('id', '')}".strip()):
                own = validated(ObjectEntry, node)
                base, base_piece = template(own.template) if own.template else (None, None)
                whole, tile = _over(own, base) if base else own, piece(own.gid) or base_piece
                dx, dy = anchor(whole, tile, lattice)
            x, y = lattice.site_at((own.x + dx, own.y + dy))
            left, top = lattice.corner(x, y)
            site, offset = (x - corner[0], y - corner[1]), (own.x - left, own.y - top)
            objects.append(MapObject(own, whole, tile, nest, layout, site, offset, by_id))
            by_id.setdefault(own.id, objects[-1])
    origin = lattice.on_screen(lattice.corner(*corner), saved.height)
    return Furnishings(layout, objects, shape, origin, max(saved.nextobjectid, max(by_id, default=0) + 1))


def objects_by_site(furnishings: Furnishings, nests: Sequence[Nest], warns: bool) -> dict[Site, list[MapObject]]:
    """Of those in these layers."""
    layers, by_site, outside = {id(nest[-1]) for nest in nests}, dict[Site, list[MapObject]](), []
    for one in furnishings.objects:
        if not is_within(one.site, furnishings.shape):
            outside.append(one.title)
        elif id(one.nest[-1]) in layers:
            by_site.setdefault(one.site, []).append(one)
    if outside and warns:
        warn("%s: objects outside the map are not learnt: %s.", furnishings.layout.file.name, listing(outside))
    return by_site


def relabel(labels: NDArray[np.int64], by_site: Mapping[Site, Sequence[MapObject]]) -> dict[int, list[Group]]:
    """Gives cells with objects labels of their own, which name the same cell modulo the area, and lists by those."""
    numbers, groups = dict[tuple[int, str], int](), dict[int, list[Group]]()
    for (x, y), objects in by_site.items():
        group, label = tuple(objects), int(labels[y, x])
        labels[y, x] = number = numbers.setdefault((label, labels_of(group)), label + labels.size * (len(numbers) + 1))
        groups.setdefault(number, []).append(group)
    return groups


def _template(file: Path, layout: Layout) -> tuple[ObjectEntry | None, Piece | None]:
    """Tiled too opens a map whose template is missing. It lists a template's tile set among the map's."""
    try:
        template = validated(Template, load(file, MAX_DOCUMENT_BYTES))
    except BadInput as error:
        warn("%s: objects made from this template lack its name, class and shape, because %s", file, error)
        return None, None
    flags, number = divmod(template.object.gid, 1 << FLAG_SHIFT)
    use = template.tileset
    if use and use.source and number >= use.firstgid:
        for sheet in layout.sheets:
            if sheet.file == beside(file, use.source):
                return template.object, Piece(sheet, number - use.firstgid, flags)
    return template.object, None


def _over(own: ObjectEntry, base: ObjectEntry) -> ObjectEntry:
    properties = {one.name: one for one in (*base.properties, *own.properties)}
    overrides = {key: getattr(own, key) for key in own.model_fields_set}
    return base.model_copy(update=overrides | {"properties": list(properties.values())})
