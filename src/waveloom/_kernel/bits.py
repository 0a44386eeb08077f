"""Bit operations that Numba lacks, on single words and on vectors of words.

A vector is an LLVM `<width x i64>`, which becomes whatever instructions the processor has. A width
is always a compile-time constant. Vectors are addressed in an array's flat order.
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


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    """Of the vector at `array.flat[index]`, for the first two arguments."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for end in index, builder.add(index, _WORD(vector.count - 1)):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    return builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())


def _as_integer(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, ir.IntType(64 * vector.type.count))


@intrinsic
def empty(_: Any, width: Any) -> Any:
    vector = _Vector(width.literal_value)
    return vector(width), lambda *_: vector.llvm(None)


@intrinsic
def load(_: Any, array: Any, index: Any, width: Any) -> Any:
    vector = _Vector(width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector.llvm), align=8)

    return vector(array, index, width), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector.llvm), align=8)

    return types.none(array, index, vector), generate


@intrinsic
def any_bit(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = _as_integer(builder, args[0])
        return builder.icmp_unsigned("!=", whole, whole.type(0))

    return types.boolean(vector), generate


@intrinsic
def population(_: Any, vector: Any) -> Any:
    """The number of set bits."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.trunc(builder.ctpop(_as_integer(builder, args[0])), _WORD)

    return types.int64(vector), generate


@intrinsic
def least(_: Any, array: Any, index: Any, width: Any) -> Any:
    """The least of `width` unsigned 32-bit numbers."""
    vector = ir.VectorType(ir.IntType(32), width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = ir.FunctionType(vector.element, [vector]), f"llvm.vector.reduce.umin.v{vector.count}i32"
        numbers = builder.load(_address(context, builder, signature, args, vector), align=4)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [numbers])

    return types.uint32(array, index, width), generate


@intrinsic
def item(_: Any, array: Any, index: Any) -> Any:
    """`array.flat[index]`, without the cost of allowing for negative indices or of a row's length."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        single = ir.VectorType(context.get_data_type(array.dtype), 1)
        return builder.extract_element(builder.load(_address(context, builder, signature, args, single)), _WORD(0))

    return array.dtype(array, index), generate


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
