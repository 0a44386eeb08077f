"""The kernel's types. Each is laid out as C would lay it out, and the same way on every platform.

An `int` is a signed 64-bit integer. The narrower ones exist only in memory: reading one gives an `int`.
"""

import functools
import inspect
import struct
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, Self, TypeVar, get_args, get_origin, overload

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")

U8 = Annotated[int, "B"]
U16 = Annotated[int, "H"]
U32 = Annotated[int, "I"]
I32 = Annotated[int, "i"]
Ref = Annotated[Item, "pointer"]  # a field that points to a struct, where a plain one would hold it


def _cached(function: Callable[[Any], Item]) -> Callable[[Any], Item]:
    """`functools.cache`, for which mypy does not take a class to be hashable."""
    return functools.cache(function)


class Array(Generic[Item]):
    """A pointer and a length. An index is never negative, and a slice shares its array's memory."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Item]: ...
        @overload
        def __getitem__(self, index: int) -> Item: ...
        @overload
        def __getitem__(self, index: slice) -> "Array[Item]": ...
        def __getitem__(self, index: int | slice) -> Any: ...
        def __setitem__(self, index: int | slice, value: "Item | Array[Item]") -> None: ...


class Table(Generic[Item]):
    """A pointer, a number of rows and their width."""

    if TYPE_CHECKING:
        width: int
        flat: Array[Item]

        def __len__(self) -> int: ...
        @overload
        def __getitem__(self, index: int) -> Array[Item]: ...
        @overload
        def __getitem__(self, index: tuple[int, int]) -> Item: ...
        def __getitem__(self, index: int | tuple[int, int]) -> Any: ...
        def __setitem__(self, index: int | tuple[int, int], value: Item | Array[Item]) -> None: ...


class Struct:
    """A subclass only annotates its fields. The kernel passes one by reference, and its fields begin as zero."""

    def __init__(self, **fields: Any) -> None:
        """In Python, a field that is not given is zero or empty, and an array is NumPy's."""
        if unknown := fields.keys() - layout_of(type(self)).fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {unknown}")
        vars(self).update(fields)

    def __bytes__(self) -> bytes:
        """Its arrays are pointed to, so it must outlive every use of the bytes."""
        return layout_of(type(self)).packing.pack(*self._values())

    @classmethod
    def unpack(cls, data: Any) -> Self:
        """Of a struct of numbers."""
        layout, made = layout_of(cls), cls.__new__(cls)
        vars(made).update(zip(layout.fields, layout.packing.unpack_from(data), strict=True))
        return made

    def _values(self) -> Iterator[float]:
        given = vars(self)
        for name, axes, kind in _parts_of(type(self)):
            value: Any = given.get(name)
            if axes and value is None:
                yield from [0] * (1 + axes)
            elif axes:
                value = given[name] = array_of(kind, value)
                yield from (value.ctypes.data, *value.shape[:axes])
            elif kind:
                yield from (value or kind())._values()
            else:
                yield value or 0


@_cached
def _parts_of(owner: Any) -> list[tuple[str, int, Any]]:
    """Each field's name; the axes and the items' type of an array or a table; or else 0, and its type if a struct."""
    parts = []
    for name, (kind, _) in layout_of(owner).fields.items():
        axes = {Array: 1, Table: 2}.get(get_origin(kind), 0)
        parts.append((name, axes, get_args(kind)[0] if axes else kind if is_struct(kind) else None))
    return parts


class Field(NamedTuple):
    kind: Any
    offset: int


class Layout(NamedTuple):
    fields: dict[str, Field]
    packing: struct.Struct


def is_struct(kind: Any) -> bool:
    return inspect.isclass(kind) and issubclass(kind, Struct)


def code_of(kind: Any) -> str:
    """In the notation of the `struct` module."""
    if is_struct(kind):
        return layout_of(kind).packing.format.removeprefix("<")
    if get_origin(kind) is Annotated:
        return "Q" if kind.__metadata__ == ("pointer",) else str(kind.__metadata__[0])
    return {int: "q", bool: "q", float: "d", Array: "Qq", Table: "Qqq"}[get_origin(kind) or kind]


def size_of(kind: Any) -> int:
    return struct.calcsize("<" + code_of(kind))


@_cached
def layout_of(kind: Any) -> Layout:
    fields, codes = {}, "<"
    for name, annotation in inspect.get_annotations(kind).items():
        codes += "x" * (-struct.calcsize(codes) % min(size_of(annotation), 8))
        fields[name] = Field(annotation, struct.calcsize(codes))
        codes += code_of(annotation)
    return Layout(fields, struct.Struct(codes + "x" * (-struct.calcsize(codes) % 8)))


@functools.cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    if not is_struct(kind):
        return np.dtype("<" + code_of(kind))
    fields = layout_of(kind).fields
    formats, offsets = [dtype_of(field.kind) for field in fields.values()], [field.offset for field in fields.values()]
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size_of(kind)})


def array_of(kind: Any, items: NDArray[Any] | Iterable[Any]) -> NDArray[Any]:
    if is_struct(kind) and not isinstance(items, np.ndarray):
        return np.frombuffer(b"".join(map(bytes, items)), dtype_of(kind))
    return np.ascontiguousarray(items, dtype_of(kind))
