"""A struct of arrays and tables as flat bytes: a `Header`, a `Section` for each field in order, and their contents."""

from typing import Any, get_args, get_origin

import numpy as np

from .structs import Struct, Table, array_of, layout_of, size_of


class Header(Struct):
    magic: int
    version: int
    sections: int


class Section(Struct):
    offset: int  # a multiple of 8
    rows: int
    width: int  # 1 for an array


def item_sizes(owner: type[Struct]) -> list[int]:
    return [size_of(get_args(field.kind)[0]) for field in layout_of(owner).fields.values()]


def pack_sections(owner: type[Struct], magic: int, version: int, sections: dict[str, Any]) -> bytes:
    """Takes the struct's fields, as arrays or lists. The length is a multiple of 8."""
    fields, table, contents = layout_of(owner).fields, [], []
    if unknown := sections.keys() - fields.keys():
        raise TypeError(f"{owner.__name__} has no section {unknown}")
    offset = size_of(Header) + len(fields) * size_of(Section)
    for name, (kind, _) in fields.items():
        given = sections.get(name, ())
        items = array_of(get_args(kind)[0], given) if len(given) else np.zeros((0, 0), np.uint8)
        table.append((offset, len(items), items.shape[1] if get_origin(kind) is Table else 1))
        contents += [items.tobytes(), bytes(-items.nbytes % 8)]
        offset += items.nbytes + -items.nbytes % 8
    header = Header(magic=magic, version=version, sections=len(fields))
    return b"".join([bytes(header), np.array(table, "<i8").tobytes(), *contents])
