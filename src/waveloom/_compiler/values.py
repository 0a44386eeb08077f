"""Teaches Numba the kernel's structs, arrays and tables."""

import functools
import operator
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typeconv import Conversion
from numba.core.typing import signature, templates

from .._abi.structs import Array, Table, code_of, is_struct, layout_of, size_of

INT, FLOAT, BYTE = ir.IntType(64), ir.DoubleType(), ir.IntType(8)
POINTER = BYTE.as_pointer()


class StructType(types.Type):
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        super().__init__(f"{kind.__module__}.{kind.__name__}")


class ArrayType(types.IterableType):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Array[{_name(item)}]")

    @property
    def iterator_type(self) -> Any:
        return _IteratorType(self.item)


class TableType(types.Type):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Table[{_name(item)}]")


class _IteratorType(types.SimpleIteratorType):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Iterator[{_name(item)}]", type_of(item))


class AllocationType(types.Type):
    """An arena and a shape. It takes its memory on being assigned, since only then is the size of an item known."""

    def can_convert_to(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, ArrayType | TableType) else None


ALLOCATION = AllocationType("Allocation")


def _name(kind: Any) -> str:
    return f"{kind.__module__}.{kind.__name__}" if is_struct(kind) else code_of(kind)


def _is_pointer(kind: Any) -> bool:
    return get_origin(kind) is Annotated and kind.__metadata__ == ("pointer",)


def type_of(kind: Any) -> Any:
    """Numba's type for an annotation."""
    if get_origin(kind) is Annotated:
        return type_of(get_args(kind)[0])
    if get_origin(kind) is tuple:
        return types.Tuple([type_of(part) for part in get_args(kind)])
    if get_origin(kind) in (Array, Table):
        return (ArrayType if get_origin(kind) is Array else TableType)(get_args(kind)[0])
    if is_struct(kind):
        return StructType(kind)
    return {int: types.int64, bool: types.boolean, float: types.float64, None: types.none}[kind]


def _represent(kind: type, llvm: Any) -> None:
    extending.register_model(kind)(lambda manager, own: extending.models.PrimitiveModel(manager, own, llvm))


ARRAY, TABLE = ir.LiteralStructType([POINTER, INT]), ir.LiteralStructType([POINTER, INT, INT])
_represent(StructType, POINTER)
_represent(ArrayType, ARRAY)
_represent(TableType, TABLE)
_represent(AllocationType, TABLE)
_represent(_IteratorType, ir.LiteralStructType([POINTER, INT, INT.as_pointer()]))


def joined(builder: Any, *parts: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, parts)


def parts_of(builder: Any, value: Any) -> list[Any]:
    return [builder.extract_value(value, index) for index in range(len(value.type.elements))]


def offset(builder: Any, pointer: Any, index: Any, size: int = 1) -> Any:
    return builder.gep(pointer, [builder.mul(index, INT(size), flags=["nsw"])], inbounds=True)


def check(context: Any, builder: Any, holds: Any) -> None:
    """An assertion about an index, which only the checked build makes."""
    if __debug__:
        with builder.if_then(builder.not_(holds), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, (f"out of bounds in {builder.module.name}",))


def access(builder: Any, pointer: Any, llvm: Any, owner: str, value: Any = None) -> Any:
    """Loads, or stores the value. Memory of different owners never overlaps, which lets LLVM keep more in registers."""
    pointer, align = builder.bitcast(pointer, llvm.as_pointer()), min(8, _bits(llvm) // 8)
    instruction = builder.load(pointer, align=align) if value is None else builder.store(value, pointer, align=align)
    node = builder.module.add_metadata([owner, builder.module.add_metadata(["waveloom"]), INT(0)])
    instruction.set_metadata("tbaa", builder.module.add_metadata([node, node, INT(0)]))
    return instruction


def _bits(llvm: Any) -> int:
    return int(getattr(getattr(llvm, "element", llvm), "width", 64))


def _stored_as(kind: Any) -> Any:
    return FLOAT if kind is float else POINTER if _is_pointer(kind) else ir.IntType(8 * size_of(kind))


def read(builder: Any, pointer: Any, kind: Any, owner: str) -> Any:
    if is_struct(kind):
        return pointer
    if get_origin(kind) in (Array, Table):
        llvm = (ARRAY if get_origin(kind) is Array else TABLE).elements
        parts = (access(builder, offset(builder, pointer, INT(8 * at)), one, owner) for at, one in enumerate(llvm))
        return joined(builder, *parts)
    value = access(builder, pointer, _stored_as(kind), owner)
    if kind is bool:
        return builder.icmp_signed("!=", value, INT(0))
    if size_of(kind) < 8:
        return (builder.sext if code_of(kind).islower() else builder.zext)(value, INT)
    return value


def write(builder: Any, pointer: Any, kind: Any, owner: str, value: Any) -> None:
    if is_struct(kind):
        for name, (part, at) in layout_of(kind).fields.items():
            source, target, field = (
                offset(builder, value, INT(at)),
                offset(builder, pointer, INT(at)),
                f"{_name(kind)}.{name}",
            )
            write(builder, target, part, field, read(builder, source, part, field))
    elif get_origin(kind) in (Array, Table):
        for at, part in enumerate(parts_of(builder, value)):
            access(builder, offset(builder, pointer, INT(8 * at)), part.type, owner, part)
    else:
        llvm = _stored_as(kind)
        value = builder.zext(value, INT) if kind is bool else builder.trunc(value, llvm) if size_of(kind) < 8 else value
        access(builder, pointer, llvm, owner, value)


def field(builder: Any, struct: Any, pointer: Any, name: str) -> tuple[Any, Any, str]:
    """The arguments that `read` and `write` need for it."""
    kind, at = layout_of(struct).fields[name]
    return offset(builder, pointer, INT(at)), kind, f"{_name(struct)}.{name}"


def item(builder: Any, kind: Any, data: Any, index: Any) -> tuple[Any, Any, str]:
    """Likewise."""
    return offset(builder, data, index, size_of(kind)), kind, _name(kind)


@extending.infer_getattr
class _StructFields(templates.AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        fields = layout_of(struct.kind).fields
        return type_of(fields[name].kind) if name in fields else None


@extending.infer_getattr
class _TableFields(templates.AttributeTemplate):
    key = TableType

    def generic_resolve(self, table: TableType, name: str) -> Any:
        return {"width": types.int64, "flat": ArrayType(table.item)}.get(name)


@extending.lower_getattr_generic(StructType)
def _get_field(_: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    return read(builder, *field(builder, struct.kind, pointer, name))


@extending.lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    pointer, kind, owner = field(builder, sig.args[0].kind, args[0], name)
    write(builder, pointer, kind, owner, context.cast(builder, args[1], sig.args[1], type_of(kind)))


@extending.lower_getattr_generic(TableType)
def _get_of_table(_: Any, builder: Any, __: TableType, table: Any, name: str) -> Any:
    data, rows, width = parts_of(builder, table)
    return width if name == "width" else joined(builder, data, builder.mul(rows, width))


def define(function: Callable[..., Any], typer: Callable[..., Any], generate: Callable[..., Any], *kinds: Any) -> None:
    """`typer` takes the types of the arguments, and gives a signature or None. `kinds` picks this definition."""

    def generic(_: Any, args: Any, keywords: Any) -> Any:
        return typer(*args, **keywords)

    template = type(
        "Template", (templates.AbstractTemplate,), {"key": function, "generic": generic, "prefer_literal": True}
    )
    templates.builtin_registry.register(template)
    templates.infer_global(function, types.Function(template))
    extending.lower_builtin(function, *kinds, types.VarArg(types.Any))(generate)


def _index_type(container: Any, index: Any) -> Any:
    if isinstance(index, types.Integer | types.Boolean):
        return types.int64
    if isinstance(container, TableType):
        return types.UniTuple(types.int64, 2) if isinstance(index, types.BaseTuple) else None
    return types.slice2_type if isinstance(index, types.SliceType) else None


def _is_single(container: Any, index: Any) -> bool:
    """Whether an index names an item, rather than a row or a slice."""
    return isinstance(index, types.BaseTuple if isinstance(container, TableType) else types.Integer)


def _span(context: Any, builder: Any, sig: Any, args: Any) -> tuple[Any, Any, Any]:
    """The data, and the first item and the number of items that an index names."""
    (container, index, *_), (data, length, *width) = sig.args, parts_of(builder, args[0])
    if isinstance(index, types.SliceType):
        bounds = context.make_helper(builder, index, args[1])
        stop = builder.select(builder.icmp_signed("==", bounds.stop, INT(2**63 - 1)), length, bounds.stop)
        check(context, builder, builder.icmp_unsigned("<=", bounds.start, stop))
        check(context, builder, builder.icmp_unsigned("<=", stop, length))
        return data, bounds.start, builder.sub(stop, bounds.start)
    indices = cgutils.unpack_tuple(builder, args[1]) if isinstance(index, types.BaseTuple) else [args[1]]
    for value, limit in zip(indices, [length, *width], strict=False):
        check(context, builder, builder.icmp_unsigned("<", value, limit))
    if isinstance(container, ArrayType):
        return data, indices[0], INT(1)
    first = builder.mul(indices[0], width[0], flags=["nsw"])
    return data, functools.reduce(builder.add, indices[1:], first), width[0]


def _type_get(container: Any, index: Any) -> Any:
    if isinstance(container, ArrayType | TableType) and (index := _index_type(container, index)):
        return signature(
            type_of(container.item) if _is_single(container, index) else ArrayType(container.item), container, index
        )
    return None


def _get(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    data, first, count = _span(context, builder, sig, args)
    place = item(builder, sig.args[0].item, data, first)
    return read(builder, *place) if _is_single(*sig.args) else joined(builder, place[0], count)


def _type_set(container: Any, index: Any, value: Any) -> Any:
    if isinstance(container, ArrayType | TableType) and (index := _index_type(container, index)):
        return signature(
            types.none, container, index, value if isinstance(value, ArrayType) else type_of(container.item)
        )
    return None


def _set(context: Any, builder: Any, sig: Any, args: Any) -> None:
    """A row or a slice is filled with a value, or with a copy of an array."""
    (data, first, count), kind, value = _span(context, builder, sig, args), sig.args[0].item, args[2]
    if _is_single(*sig.args[:2]):
        write(builder, *item(builder, kind, data, first), value)
        return
    if isinstance(sig.args[2], ArrayType):
        check(context, builder, builder.icmp_signed("==", parts_of(builder, value)[1], count))
    with cgutils.for_range(builder, count) as loop:
        if isinstance(sig.args[2], ArrayType):
            value = read(builder, *item(builder, sig.args[2].item, parts_of(builder, value)[0], loop.index))
        write(builder, *item(builder, kind, data, builder.add(first, loop.index)), value)


def _type_len(container: Any) -> Any:
    return signature(types.int64, container) if isinstance(container, ArrayType | TableType) else None


for _container in ArrayType, TableType:
    define(operator.getitem, _type_get, _get, _container)
    define(operator.setitem, _type_set, _set, _container)
    define(len, _type_len, lambda _, builder, __, args: builder.extract_value(args[0], 1), _container)


@extending.lower_builtin("getiter", ArrayType)
def _iterate(_: Any, builder: Any, __: Any, args: Any) -> Any:
    return joined(builder, *parts_of(builder, args[0]), cgutils.alloca_once_value(builder, INT(0)))


@extending.lower_builtin("iternext", _IteratorType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(_: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    data, length, cursor = parts_of(builder, args[0])
    index = builder.load(cursor)
    goes_on = builder.icmp_signed("<", index, length)
    result.set_valid(goes_on)
    with builder.if_then(goes_on):
        result.yield_(read(builder, *item(builder, sig.args[0].item, data, index)))
        builder.store(builder.add(index, INT(1), flags=["nsw"]), cursor)
