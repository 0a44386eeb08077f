"""Bit operations that Numba lacks, on single words and on vectors of words.

A vector is an LLVM `<width x i64>`, which becomes whatever instructions the processor has.
A width is always a compile-time constant.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from .jit import intrinsic

_WORD = ir.IntType(64)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.llvm = ir.VectorType(_WORD, width)
        super().__init__(f"Vector{width}")


@extending.register_model(_Vector)
class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _define(operation: Callable[..., Any], instruction: str) -> None:
    """Gives vectors a binary operator, word by word."""

    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, _Vector) and left == right else None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)

    extending.type_callable(operation)(lambda _: result_type)
    extending.lower_builtin(operation, _Vector, _Vector)(generate)


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.sub, "sub")


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    """Of the vector at `table[row, column]`, for the first three arguments."""
    table = context.make_array(signature.args[0])(context, builder, args[0])
    row, column = (context.cast(builder, args[i], signature.args[i], types.intp) for i in (1, 2))
    rows, columns = cgutils.unpack_tuple(builder, table.shape)
    if context.enable_boundscheck:
        last = builder.add(column, _WORD(vector.count - 1))
        for index, length in (row, rows), (column, columns), (last, columns):
            cgutils.do_boundscheck(context, builder, index, length)
    first = builder.gep(table.data, [builder.add(builder.mul(row, columns), column)])
    return builder.bitcast(first, vector.as_pointer())


def _reduce(builder: Any, name: str, vector: Any) -> Any:
    kind = vector.type
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(kind.element, [kind]), f"llvm.vector.reduce.{name}.v{kind.count}{kind.element}"
    )
    return builder.call(function, [vector])


@intrinsic
def empty(_: Any, width: Any) -> Any:
    vector = _Vector(width.literal_value)
    return vector(width), lambda *_: vector.llvm(None)


@intrinsic
def load(_: Any, table: Any, row: Any, column: Any, width: Any) -> Any:
    vector = _Vector(width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector.llvm), align=8)

    return vector(table, row, column, width), generate


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args, vector.llvm), align=8)

    return types.none(table, row, column, vector), generate


@intrinsic
def any_bit(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.icmp_unsigned("!=", _reduce(builder, "or", args[0]), _WORD(0))

    return types.boolean(vector), generate


@intrinsic
def shift_down(_: Any, vector: Any, places: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.lshr(args[0], vector.llvm([places.literal_value] * vector.llvm.count))

    return vector(vector, places), generate


@intrinsic
def least(_: Any, table: Any, row: Any, column: Any, width: Any) -> Any:
    """The least of `width` unsigned 32-bit numbers from `table[row, column]` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), width.literal_value)
        return _reduce(builder, "umin", builder.load(_address(context, builder, signature, args, vector), align=4))

    return types.uint32(table, row, column, width), generate


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The index of the lowest set bit of a word that is not zero."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


@intrinsic
def leading_zeros(_: Any, word: Any) -> Any:
    """Of a word that is not zero."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctlz(args[0], cgutils.true_bit)


@intrinsic
def without_lowest_bit(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.and_(args[0], builder.sub(args[0], _WORD(1)))

    return types.uint64(types.uint64), generate
