"""Reading files within the size limit, and writing them whole or not at all."""

import contextlib
import uuid
from collections.abc import Mapping
from pathlib import Path

from .._errors import BadInput, within
from .._model.limits import MAX_FILE_BYTES


def checked(path: Path, most: int = MAX_FILE_BYTES) -> Path:
    if not path.is_file():
        raise BadInput("there is no such file. Check the path.")
    if (size := path.stat().st_size) > most:
        raise BadInput(f"it has {size:,} bytes, and the limit is {most:,}. Use a smaller file.")
    return path


def read_text(path: Path, most: int = MAX_FILE_BYTES) -> str:
    try:
        text = checked(path, most).read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"line {line} is not UTF-8 text. Save the file with the UTF-8 encoding.") from None
    if "\0" in text:
        raise BadInput("it holds NUL characters, as UTF-16 does. Save the file with the UTF-8 encoding.")
    return text


def write_all(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until every one is written out beside its place."""
    with contextlib.ExitStack() as cleanup:
        drafts = {}
        for path, content in contents.items():
            with within(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path] = path.resolve().with_name(f".{uuid.uuid4().hex}.part")
                cleanup.callback(drafts[path].unlink, missing_ok=True)
                drafts[path].write_bytes(content)
        for path, draft in drafts.items():
            with within(path):
                draft.replace(path.resolve())
