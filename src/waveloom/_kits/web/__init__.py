"""An ES module with its types and its WebAssembly, and a page of two games that use it."""

import base64
import json
import string
from collections.abc import Sequence

from ..._api.export import exported
from ..._api.model import load
from ..._constraints.paths import Route
from ..libraries import WASM, file_name, shared_library
from ..templates import templates

_PAGE = "page/"
# The examples that are played, and the roles of tiles that their constraints say nothing of.
_GAMES = {"crypt": {"monsters": ["m", "K"]}, "platformer": {"monsters": ["e"], "collect": ["o", "$"]}}


def files(targets: Sequence[str]) -> dict[str, bytes]:
    own, wasm = templates(__file__), shared_library(WASM).read_bytes()
    module = {name: content for name, content in own.items() if not name.startswith(_PAGE)}
    return module | {file_name(WASM): wasm, "index.html": _page(own, wasm)}


def _page(own: dict[str, bytes], wasm: bytes) -> bytes:
    """A page that is opened as a file may import and fetch nothing but data URLs, so it holds all that it needs."""
    scripts = {name.removeprefix(_PAGE): content for name, content in own.items() if name.endswith(".js")}
    contents = {"wasm": _url(wasm, "application/wasm"), "games": {name: _game(name) for name in _GAMES}}
    scripts["contents.js"] = f"export default {json.dumps(contents)};".encode()
    imports = {name.removesuffix(".js"): _url(content, "text/javascript") for name, content in scripts.items()}
    return string.Template(own[f"{_PAGE}index.html"].decode()).substitute(imports=json.dumps(imports)).encode()


def _game(example: str) -> dict[str, object]:
    """A game takes its rules from the constraint that makes its levels winnable."""
    model = load(example)
    [path] = (rule for rule in model._recipe.constraints if isinstance(rule, Route))
    recipe = _url(exported(model), "application/octet-stream")
    return {"recipe": recipe, "path": path.model_dump(by_alias=True) | _GAMES[example]}


def _url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
