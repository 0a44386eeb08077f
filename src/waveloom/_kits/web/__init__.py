"""An ES module with its types and its WebAssembly."""

from collections.abc import Sequence

from ..libraries import WASM, file_name, shared_library
from ..templates import templates


def files(targets: Sequence[str]) -> dict[str, bytes]:
    return templates(__file__) | {file_name(WASM): shared_library(WASM).read_bytes()}
