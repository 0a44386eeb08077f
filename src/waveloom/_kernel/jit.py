"""How the kernel is compiled and cached, and how its state is passed around."""

import hashlib
import inspect
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, cast

import numba
import numpy as np
from numba import extending, types
from numba.core import cgutils, event
from numba.core.typing.templates import AttributeTemplate
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba's `int` leaves an unsigned number unsigned, and a variable that holds both kinds becomes a float.
signed = cast(Callable[[Any], int], np.int64)

# The kernel never allocates, so it can do without the reference counts (`_nrt`) that would make
# every call to a helper cost several atomic operations.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compiles a function that only the kernel calls."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """As `compiled`, for a few lines in a hot loop."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def intrinsic(define: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], extending.intrinsic(prefer_literal=True)(define))


def source_digest(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:16]


class _Announcement(event.Listener):  # type: ignore[misc]
    def __init__(self, how_often: str) -> None:
        self.how_often, self.made = how_often, False

    def on_start(self, _: object) -> None:
        if not self.made:
            self.made = True
            logging.getLogger("waveloom").warning("Compiling the solver. This happens %s.", self.how_often)

    def on_end(self, _: object) -> None:
        pass


class Entry:
    """The one function that Python calls: compiled once, cached on disk, and run without the GIL."""

    def __init__(self, function: Callable[[Any], int]) -> None:
        # Numba's cache misses edits to a callee in another file, but its files are named after this.
        function.__qualname__ += source_digest(Path(__file__).parent)
        self._dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        self._lock = threading.Lock()
        try:
            self._dispatcher.enable_caching()
            self._how_often = "once per install"
        except RuntimeError:
            self._how_often = "in every run, until NUMBA_CACHE_DIR names a folder that can be written"

    def prepare(self, state: object) -> None:
        """Loads or compiles the code. From then on, state of any other type is an error."""
        with self._lock:
            if not self._dispatcher.overloads:
                with event.install_listener("numba:compile", _Announcement(self._how_often)):
                    self._dispatcher.compile((numba.typeof(state),))
                self._dispatcher.disable_compile()

    def __call__(self, state: object) -> int:
        return cast(int, self._dispatcher(state))


class Scalars:
    """Numbers that both Python and the kernel may assign. A subclass only annotates its fields."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = [(name, np.int64 if kind is int else kind) for name, kind in inspect.get_annotations(cls).items()]
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def zeros(cls) -> Self:
        return cast(Self, np.zeros(1, cls.dtype)[0])

    @classmethod
    def table(cls, rows: Sequence[Mapping[str, float]]) -> NDArray[Any]:
        """Fields that a row does not give are 0."""
        return np.array([tuple(row.get(name, 0) for name in cls.dtype.names or ()) for row in rows], cls.dtype)


class _Reference(types.Type):  # type: ignore[misc]
    """A pointer to a named tuple, whose fields read as the tuple's do."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target.instance_class.__name__}")

    @property
    def key(self) -> Any:
        return self.target

    def field_type(self, name: str) -> Any:
        field = self.target[self.target.fields.index(name)]
        return _Reference(field) if isinstance(field, types.BaseNamedTuple) else field


@extending.register_model(_Reference)
class _ReferenceModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: _Reference) -> None:
        super().__init__(manager, reference, manager.lookup(reference.target).get_value_type().as_pointer())


@extending.infer_getattr
class _ReferenceFields(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.field_type(name) if name in reference.target.fields else None


def _read_field(context: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    field = cgutils.gep_inbounds(builder, pointer, 0, reference.target.fields.index(name))
    return field if isinstance(reference.field_type(name), _Reference) else builder.load(field)


extending.lower_getattr_generic(_Reference)(_read_field)


@intrinsic
def by_reference(_: Any, value: Any) -> Any:
    """A named tuple as one pointer. By value, each call would copy seven words for each array in it."""
    return _Reference(value)(value), lambda _, builder, __, args: cgutils.alloca_once_value(builder, args[0])
