"""Loads the compiled kernel."""

import ctypes
import functools
import os
import pickle
from typing import Any

from .._abi.game import FAILED_CHECK
from .._abi.targets import LIBRARIES, PLATFORMS, is_intact, library_name, this_platform
from .._errors import BadInput, listing

_POINTER, _NUMBER = ctypes.c_void_p, ctypes.c_int64
_ARRAY = (_POINTER, _NUMBER)
SIGNATURES = {
    "waveloom_memory": (*_ARRAY, _POINTER),
    "waveloom_start": (*_ARRAY, *_ARRAY, _POINTER),
    "waveloom_advance": (_POINTER, _NUMBER, _NUMBER),
    "waveloom_report": (_POINTER, _POINTER),
    "waveloom_read_tiles": (_POINTER, *_ARRAY),
    "waveloom_read_rows": (_POINTER, _NUMBER, _NUMBER, *_ARRAY),
    "waveloom_read_conflicts": (_POINTER, *_ARRAY),
    "waveloom_read_changes": (_POINTER, *_ARRAY),
    "waveloom_read_options": (_POINTER, _NUMBER, *_ARRAY),
    "waveloom_restrict": (_POINTER, _NUMBER, *_ARRAY),
    "waveloom_add_bias": (_POINTER, _NUMBER, *_ARRAY, _NUMBER),
    # For games
    "waveloom_recipe_open": (_POINTER, *_ARRAY),
    "waveloom_recipe_tile": (_POINTER, _NUMBER, _POINTER),
    "waveloom_recipe_tag": (_POINTER, _NUMBER, _NUMBER),
    "waveloom_recipe_find": (_POINTER, _NUMBER, *_ARRAY),
    "waveloom_run_memory": (_POINTER, _POINTER),
    "waveloom_run_start": (*_ARRAY, _POINTER, _POINTER),
    "waveloom_run_advance": (_POINTER, _NUMBER),
    "waveloom_run_report": (_POINTER, _POINTER),
    "waveloom_run_tiles": (_POINTER, *_ARRAY),
    "waveloom_message": (_NUMBER,),
}


@functools.cache
def kernel() -> ctypes.CDLL:
    """Its functions run without the GIL."""
    target, checked = this_platform(), bool(os.environ.get("WAVELOOM_CHECKED"))
    if target not in PLATFORMS:
        raise BadInput(f"Waveloom has no solver for {target}. It runs on {listing(PLATFORMS)}.")
    path = LIBRARIES / library_name(target, checked)
    if checked:
        advice = "Unset WAVELOOM_CHECKED, or run: python -m waveloom._compiler --checked"
    else:
        advice = "Install Waveloom again, or run: python -m waveloom._compiler"
    if not path.exists():
        raise BadInput(f"the solver is not built for {target} from this source. {advice}")
    if not is_intact(path):
        raise BadInput(f"the solver's library is damaged: {path}. {advice}")
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise BadInput(f"the solver cannot be loaded ({error}). Install Waveloom again.") from None
    for name, parameters in SIGNATURES.items():
        function = getattr(library, name)
        function.argtypes, function.restype = parameters, _NUMBER
        if checked:
            function.errcheck = _raise_failed_check
    return library


def _raise_failed_check(result: int, *_: Any) -> int:
    """The checked build then gives minus the address of Numba's record of the exception."""
    if result >= FAILED_CHECK:
        return result
    pickled = ctypes.string_at(_POINTER.from_address(-result).value or 0, ctypes.c_int32.from_address(8 - result).value)
    raise AssertionError(f"the kernel failed a check: {pickle.loads(pickled)[1:]}")
