"""Maps and projects as files to save."""

import base64
import io
import itertools
import mimetypes
import zipfile
from collections.abc import Mapping

import numpy as np
import tomli_w
from fastapi import Response

from .._api.export import exported
from .._api.result import Result
from .._errors import BadInput
from .._formats import WRITERS
from .._model.names import legend
from .orders import Opened
from .projects import Project

SUFFIXES = [suffix.removeprefix(".") for suffix in (*WRITERS, ".gif")]
_LINKING = ("tmx", "tmj", "ldtk")  # whose files may refer to the project's
_TYPES = mimetypes.MimeTypes()  # Python's own table, without what Windows' registry says


def _attachment(name: str, content: bytes) -> Response:
    kind = _TYPES.guess_type(name)[0] or "application/octet-stream"
    return Response(content, media_type=kind, headers={"content-disposition": f'attachment; filename="{name}"'})


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def _contents(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: base64.b64decode(content) for name, content in files.items()}


def _unused(stem: str, suffix: str, project: Project) -> str:
    names = (f"{stem}{number or ''}.{suffix}" for number in itertools.count())
    return next(name for name in names if name not in project.files)


def map_download(opened: Opened, result: Result, suffix: str) -> Response:
    """As if it were saved beside the recipe. If it needs other files, they all come as a zip."""
    if (suffix := suffix.removeprefix(".")) not in SUFFIXES:
        raise BadInput(f"format: {suffix!r} cannot be written. Use one of {', '.join(SUFFIXES)}.")
    root = opened.workspace.root
    name = _unused("map", suffix, opened.project)
    files = {path.relative_to(root).as_posix(): content for path, content in result._files([root / name]).items()}
    if suffix == "txt" and (meanings := legend(result.tiles, np.unique(result.grid).tolist())):
        files["legend.txt"] = f"{meanings}\n".encode()
    if suffix in _LINKING and any(tile._source for tile in result.tiles):
        files = _contents(opened.files_read()) | files
    return _attachment(name, files[name]) if len(files) == 1 else _attachment("map.zip", _zipped(files))


def compiled_download(opened: Opened) -> Response:
    return _attachment("recipe.wlr", exported(opened.model))


def project_download(project: Project) -> Response:
    try:
        recipe = tomli_w.dumps(project.recipe).encode()
    except TypeError:
        raise BadInput("a recipe cannot hold null. Leave that key out.") from None
    files = _contents(project.files) | {_unused("recipe", "toml", project): recipe}
    return _attachment("recipe.zip", _zipped(files))
