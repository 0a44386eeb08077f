"""From the kernel's Python to one module of LLVM's IR that suits every target.

Each function is compiled once, with the types of its annotations, against declarations of those that it calls. Nothing
is optimised here, since that would bake in this machine's sizes. Run with `-O`, Python drops the assertions, and the
bounds checks go with them.
"""

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, compiler, compiler_machinery, errors, registry, typed_passes, untyped_passes
from numba.core.typing import signature

from .._kernel import primitives as kernel_primitives
from .._kernel.exports import EXPORTS
from . import primitives  # noqa: F401 (it defines them)
from .backend import joined as joined_ir
from .values import ARRAY, INT, ArrayType, define, joined, type_of

Function = Callable[..., Any]

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)
_TYPING, _TARGET = registry.cpu_target.typing_context, registry.cpu_target.target_context


class _Modules(codegen.JITCodeLibrary):
    """Collects IR, where Numba's own library would optimise it and make machine code for each function."""

    def __init__(self) -> None:
        super().__init__(_TARGET.codegen(), "kernel")
        self.modules: list[Any] = []
        self.helpers: dict[Any, None] = {}

    def add_ir_module(self, ir_module: Any) -> None:
        self.modules.append(ir_module)

    def add_linking_library(self, library: Any) -> None:
        self.helpers[library] = None

    def finalize(self) -> None:
        pass


class _Pipeline(compiler.CompilerBase):
    """Numba's passes, less those for features that the kernel does not use."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler_machinery.PassManager("kernel")
        for step in _PASSES:
            passes.add_pass(step)
        passes.finalize()
        return [passes]


def _called_by(function: Function) -> Iterator[Function]:
    used = inspect.getclosurevars(function)
    for value in (*used.globals.values(), *used.nonlocals.values()):
        if inspect.isfunction(value) and (value.__module__ != kernel_primitives.__name__ or hasattr(value, "cases")):
            yield value


def _reachable(roots: list[Function]) -> list[Function]:
    found = list(roots)
    for function in found:
        found += [
            one for one in dict.fromkeys(getattr(function, "cases", ()) or _called_by(function)) if one not in found
        ]
    return found


def _signature(function: Function) -> Any:
    *parameters, result = map(type_of, inspect.get_annotations(function).values())
    return signature(result, *parameters).replace(pysig=inspect.signature(function))


def _call(builder: Any, name: str, sig: Any, args: Any) -> tuple[Any, Any]:
    kind = _TARGET.call_conv.get_function_type(sig.return_type, sig.args)
    callee = cgutils.get_or_insert_function(builder.module, kind, name)
    status, result = _TARGET.call_conv.call_function(builder, callee, sig.return_type, sig.args, args)
    return status, result


def _declare(function: Function, name: str) -> None:
    sig = _signature(function)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        status, result = _call(builder, name, sig, args)
        if __debug__:
            with builder.if_then(status.is_error, likely=False):
                context.call_conv.return_status_propagate(builder, status)
        return result

    define(function, lambda *_, **__: sig, generate)


def _declare_switch(function: Function, cases: list[Function]) -> None:
    sig = _signature(cases[0])

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        result = cgutils.alloca_once(builder, context.get_value_type(sig.return_type))
        for index, case in enumerate(cases):
            with builder.if_then(builder.icmp_signed("==", args[0], INT(index))):
                builder.store(context.get_function(case, sig)(builder, args[1:]), result)
        return builder.load(result)

    define(function, lambda *_: signature(sig.return_type, types.int64, *sig.args), generate)


def _compile(function: Function, name: str, library: _Modules) -> None:
    sig, flags = _signature(function), compiler.Flags()
    flags.nrt, flags.error_model = False, "numpy"
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    result = compiler.compile_extra(
        _TYPING, _TARGET, function, sig.args, sig.return_type, flags, {}, library, _Pipeline
    )
    defined = library.modules[-1].get_global(result.fndesc.mangled_name)
    library.modules[-1].globals.pop(name, None)  # a function that calls itself has declared itself
    defined._name = name
    if getattr(function, "inlined", False) and not __debug__:
        defined.attributes.add("alwaysinline")


def _export(module: Any, function: Function, name: str) -> None:
    """With C's convention, in which an array is a pointer and a length. A failed check gives minus its address."""
    sig = _signature(function)
    arrays = [isinstance(kind, ArrayType) for kind in sig.args]
    llvm = [
        ARRAY.elements if array else [_TARGET.get_value_type(kind)]
        for kind, array in zip(sig.args, arrays, strict=True)
    ]
    exported = ir.Function(module, ir.FunctionType(INT, [part for parts in llvm for part in parts]), function.__name__)
    builder, given = ir.IRBuilder(exported.append_basic_block()), iter(exported.args)
    args = [joined(builder, next(given), next(given)) if array else next(given) for array in arrays]
    status, result = _call(builder, name, sig, args)
    result = INT(0) if sig.return_type == types.none else result
    if __debug__:
        result = builder.select(status.is_error, builder.neg(builder.ptrtoint(status.excinfoptr, INT)), result)
    builder.ret(result)


def _texts(share: int, shares: int) -> Iterator[str]:
    """Of one share of the functions, so that several processes can work at once."""
    functions, library, exports = _reachable(list(EXPORTS)), _Modules(), ir.Module("exports")
    names = {
        one: f"{one.__module__.rpartition('.')[2]}.{one.__name__}.{number}" for number, one in enumerate(functions)
    }
    faults = []
    for function in functions:
        if hasattr(function, "cases"):
            _declare_switch(function, function.cases)
            del names[function]
        else:
            _declare(function, names[function])
    for function, name in list(names.items())[share::shares]:
        try:
            _compile(function, name, library)
        except errors.NumbaError as error:
            faults.append(f"{function.__module__}.{function.__name__}: {error}")
    if faults:
        sys.exit("\n".join(faults))
    for function in EXPORTS[share::shares]:
        _export(exports, function, names[function])
    yield from map(str, [exports, *library.modules])
    for helper in library.helpers:  # Numba's own, such as `min`, which other shares have too
        yield re.sub(
            r"^define (?!linkonce|weak|internal)", "define linkonce_odr ", helper.get_llvm_str(), flags=re.MULTILINE
        )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(joined_ir(_texts(*map(int, sys.argv[2:]))), "utf-8")
