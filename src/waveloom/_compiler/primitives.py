"""The code for each function of `_kernel.primitives`."""

import operator
from collections.abc import Callable
from typing import Any, get_origin

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typing import signature

from .._abi.sections import Section
from .._abi.structs import Struct, Table, array_of, layout_of, size_of
from .._kernel import primitives
from .values import (
    ALLOCATION,
    FLOAT,
    INT,
    POINTER,
    AllocationType,
    ArrayType,
    StructType,
    TableType,
    access,
    check,
    define,
    field,
    item,
    joined,
    offset,
    parts_of,
    read,
    type_of,
    write,
)

_ALIGNMENT = 64  # a cache line, so that no vector straddles two
HAS_AVX2 = "waveloom_has_avx2"  # which each target defines for itself


class _VectorType(types.Type):
    def __init__(self, width: int) -> None:
        self.llvm = ir.VectorType(INT, width)
        super().__init__(f"Vector{width}")


extending.register_model(_VectorType)(lambda manager, own: extending.models.PrimitiveModel(manager, own, own.llvm))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [one.type for one in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _simple(function: Callable[..., Any], generate: Callable[..., Any]) -> None:
    """With the types of its annotations. `generate` takes a builder and the arguments."""
    *parameters, result = map(type_of, function.__annotations__.values())
    define(function, lambda *_: signature(result, *parameters), lambda _, builder, __, args: generate(builder, *args))


_simple(primitives.count_bits, lambda builder, word: builder.ctpop(word))
_simple(primitives.lowest_bit, lambda builder, word: builder.cttz(word, cgutils.true_bit))
_simple(primitives.leading_zeros, lambda builder, word: builder.ctlz(word, cgutils.true_bit))
_simple(primitives.without_lowest_bit, lambda builder, word: builder.and_(word, builder.sub(word, INT(1))))
_simple(primitives.unsigned_shift, lambda builder, word, bits: builder.lshr(word, bits))
_simple(primitives.wrapping_add, lambda builder, one, other: builder.add(one, other))
_simple(primitives.wrapping_multiply, lambda builder, one, other: builder.mul(one, other))
_simple(primitives.sqrt, lambda builder, number: _call(builder, "llvm.sqrt.f64", FLOAT, number))
_simple(primitives.has_avx2, lambda builder: _call(builder, HAS_AVX2, ir.IntType(1)))
_simple(primitives.bytes_at, lambda builder, address, count: joined(builder, builder.inttoptr(address, POINTER), count))
_simple(
    primitives.advance_fastest,
    lambda builder, search, *rest: _call(builder, "waveloom_advance", INT, builder.inttoptr(search, POINTER), *rest),
)


def _vector_at(context: Any, builder: Any, kind: ArrayType, array: Any, index: Any, count: int) -> tuple[Any, str]:
    data, length = parts_of(builder, array)
    for end in index, builder.add(index, INT(count - 1)):
        check(context, builder, builder.icmp_unsigned("<", end, length))
    pointer, _, owner = item(builder, kind.item, data, index)
    return pointer, owner


def _load(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    pointer, owner = _vector_at(context, builder, sig.args[0], args[0], args[1], sig.return_type.llvm.count)
    return access(builder, pointer, sig.return_type.llvm, owner)


def _store(context: Any, builder: Any, sig: Any, args: Any) -> None:
    pointer, owner = _vector_at(context, builder, sig.args[0], args[0], args[1], args[2].type.count)
    access(builder, pointer, args[2].type, owner, args[2])


def _least(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    vector = ir.VectorType(ir.IntType(32), sig.args[2].literal_value)
    pointer, owner = _vector_at(context, builder, sig.args[0], args[0], args[1], vector.count)
    name = f"llvm.vector.reduce.umin.v{vector.count}i32"
    return builder.zext(_call(builder, name, vector.element, access(builder, pointer, vector, owner)), INT)


def _byte_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    _, owner = _vector_at(context, builder, sig.args[0], args[0], builder.ashr(args[1], INT(3)), 1)
    return builder.zext(
        access(builder, offset(builder, parts_of(builder, args[0])[0], args[1]), ir.IntType(8), owner), INT
    )


def _as_integer(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, ir.IntType(64 * vector.type.count))


def _any_bit(_: Any, builder: Any, __: Any, args: Any) -> Any:
    whole = _as_integer(builder, args[0])
    return builder.icmp_unsigned("!=", whole, whole.type(0))


def _nonzero_bytes(_: Any, builder: Any, __: Any, args: Any) -> Any:
    kind = ir.VectorType(ir.IntType(8), 8 * args[0].type.count)
    flags = builder.icmp_unsigned("!=", builder.bitcast(args[0], kind), kind(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(kind.count)), INT)


def _vector_operator(operation: Callable[..., Any], instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return signature(left, left, right) if isinstance(left, _VectorType) and left == right else None

    define(operation, typer, lambda _, builder, __, args: getattr(builder, instruction)(*args), _VectorType)


define(
    primitives.no_bits,
    lambda width: signature(_VectorType(width.literal_value), width),
    lambda _, __, sig, ___: sig.return_type.llvm(None),
)
define(
    primitives.load,
    lambda array, _, width: signature(_VectorType(width.literal_value), array, types.int64, width),
    _load,
)
define(primitives.store, lambda array, _, vector: signature(types.none, array, types.int64, vector), _store)
define(primitives.least, lambda array, _, width: signature(types.int64, array, types.int64, width), _least)
define(primitives.byte_of, lambda array, _: signature(types.int64, array, types.int64), _byte_of)
define(primitives.nonzero_bytes, lambda vector: signature(types.int64, vector), _nonzero_bytes)
define(primitives.any_bit, lambda vector: signature(types.boolean, vector), _any_bit)
define(
    primitives.population,
    lambda vector: signature(types.int64, vector),
    lambda _, builder, __, args: builder.trunc(builder.ctpop(_as_integer(builder, args[0])), INT),
)
for _operation, _instruction in (operator.and_, "and_"), (operator.or_, "or_"), (operator.xor, "xor"):
    _vector_operator(_operation, _instruction)


def _allocate(_: Any, builder: Any, __: Any, args: Any) -> Any:
    return joined(builder, *args, *[INT(1)] * (3 - len(args)))


def _take(_: Any, builder: Any, __: Any, wanted: Any, allocation: Any) -> Any:
    arena, rows, width = parts_of(builder, allocation)
    start, used = (field(builder, primitives.Arena, arena, name) for name in ("start", "used"))
    first = builder.and_(builder.add(read(builder, *used), INT(_ALIGNMENT - 1)), INT(-_ALIGNMENT))
    write(builder, *used, builder.add(first, builder.mul(builder.mul(rows, width), INT(size_of(wanted.item)))))
    data = builder.inttoptr(builder.add(read(builder, *start), first), POINTER)
    return joined(builder, data, rows, width) if isinstance(wanted, TableType) else joined(builder, data, rows)


define(primitives.allocate, lambda arena, *shape: signature(ALLOCATION, arena, *[types.int64] * len(shape)), _allocate)
extending.lower_cast(AllocationType, ArrayType)(_take)
extending.lower_cast(AllocationType, TableType)(_take)


class _KindType(types.Dummy):
    """A struct's class, as an argument."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind
        super().__init__(f"type[{kind.__module__}.{kind.__name__}]")


def _constant(context: Any, builder: Any, kind: ArrayType, value: primitives.Constant[Any]) -> Any:
    data = cgutils.make_bytearray(array_of(value.kind, value.items).tobytes())
    variable = cgutils.global_constant(builder.module, builder.module.get_unique_name("constant"), data)
    variable.align = 8
    return joined(builder, builder.bitcast(variable, POINTER), INT(len(value.items)))


def _on_stack(_: Any, builder: Any, sig: Any, __: Any) -> Any:
    words = size_of(sig.return_type.kind) // 8
    memory = cgutils.alloca_once(builder, INT, words, zfill=False)
    with cgutils.for_range(builder, INT(words)) as loop:
        builder.store(INT(0), builder.gep(memory, [loop.index]))
    return builder.bitcast(memory, POINTER)


def _items_at(_: Any, builder: Any, __: Any, args: Any) -> Any:
    return joined(builder, builder.inttoptr(args[1], POINTER), args[2])


def _address_of(_: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ptrtoint(args[0] if isinstance(sig.args[0], StructType) else parts_of(builder, args[0])[0], INT)


def _point_to_sections(_: Any, builder: Any, sig: Any, args: Any) -> None:
    whole, sections, start = args
    for index, name in enumerate(layout_of(sig.args[0].kind).fields):
        section = item(builder, Section, parts_of(builder, sections)[0], INT(index))[0]
        at, *shape = (read(builder, *field(builder, Section, section, part)) for part in ("offset", "rows", "width"))
        pointer, kind, owner = field(builder, sig.args[0].kind, whole, name)
        data = builder.inttoptr(builder.add(start, at), POINTER)
        write(builder, pointer, kind, owner, joined(builder, data, *shape[: 2 if get_origin(kind) is Table else 1]))


extending.register_model(_KindType)(extending.models.OpaqueModel)
_typeof_class = extending.typeof_impl.dispatch(type)
extending.typeof_impl.register(type)(
    lambda kind, c: _KindType(kind) if issubclass(kind, Struct) else _typeof_class(kind, c)
)
extending.typeof_impl.register(primitives.Constant)(lambda value, _: ArrayType(value.kind))
imputils.lower_constant(ArrayType)(_constant)
define(primitives.address_of, lambda data: signature(types.int64, data), _address_of)
define(primitives.on_stack, lambda kind: signature(StructType(kind.kind), kind), _on_stack)
define(primitives.items_at, lambda kind, *_: signature(ArrayType(kind.kind), kind, types.int64, types.int64), _items_at)
define(
    primitives.point_to_sections,
    lambda whole, sections, _: signature(types.none, whole, sections, types.int64),
    _point_to_sections,
)
