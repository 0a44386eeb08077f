"""What the kernel needs that Python cannot say. `_compiler.primitives` has the code of each."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from .._abi.sections import Section
from .._abi.structs import U8, Array, Item, Struct

Function = TypeVar("Function", bound=Callable[..., Any])
Kind = TypeVar("Kind", bound=Struct)


def inlined(function: Function) -> Function:
    """Marks a few lines in a hot loop."""
    vars(function)["inlined"] = True
    return function


def switch(cases: Sequence[Callable[..., Item]]) -> Callable[..., Item]:
    """A function that takes the index of one of these functions, and then its arguments. All have the same types."""

    def chosen(index: int, *arguments: Any) -> Item:
        return cases[index](*arguments)

    vars(chosen)["cases"] = cases
    return chosen


class Constant(Array[Item]):
    """Numbers or bytes that are worked out when the kernel is compiled."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.items = list(items)
        self.kind: Any = U8 if isinstance(items, bytes) else type(self.items[0])


class Arena(Struct):
    start: int  # an address, or 0 if the memory is only being measured
    used: int


class Vector:
    """Some words, which become whatever instructions the processor has. A width is always a constant."""

    if TYPE_CHECKING:

        def __and__(self, other: Self) -> Self: ...
        def __or__(self, other: Self) -> Self: ...
        def __xor__(self, other: Self) -> Self: ...


def allocate(arena: Arena, rows: int, width: int = 1) -> Any:
    """An array or a table of zeros, of the type of the field that it is assigned to."""


def on_stack(kind: type[Kind]) -> Kind:
    """Zeroed. It lasts until the function returns."""


def address_of(data: Array[Any] | Struct) -> int: ...
def bytes_at(address: int, count: int) -> Array[U8]: ...
def items_at(kind: type[Kind], address: int, count: int) -> Array[Kind]: ...
def point_to_sections(owner: Struct, sections: Array[Section], start: int) -> None: ...
def has_avx2() -> bool: ...


def advance_fastest(search: int, work: int, decision_limit: int) -> int:
    """Calls the exported `waveloom_advance`, which picks the code for this processor. Takes the search's address."""


def sqrt(number: float) -> float: ...
def count_bits(word: int) -> int: ...
def without_lowest_bit(word: int) -> int: ...
def unsigned_shift(word: int, bits: int) -> int: ...
def wrapping_add(one: int, other: int) -> int: ...
def wrapping_multiply(one: int, other: int) -> int: ...


def lowest_bit(word: int) -> int:
    """Of a word that is not zero."""


def leading_zeros(word: int) -> int:
    """Likewise."""


def byte_of(words: Array[int], index: int) -> int: ...
def no_bits(width: int) -> Vector: ...
def load(words: Array[int], index: int, width: int) -> Vector: ...
def store(words: Array[int], index: int, vector: Vector) -> None: ...
def any_bit(vector: Vector) -> bool: ...
def population(vector: Vector) -> int: ...


def nonzero_bytes(vector: Vector) -> int:
    """A bit for each byte of up to eight words."""


def least(numbers: Array[int], index: int, width: int) -> int:
    """Of that many unsigned 32-bit numbers."""
