"""Reading files within the size limit, and writing them whole or not at all."""

import contextlib
import os
import shutil
import stat
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path

from .._errors import BadInput, within
from .._model.limits import MAX_FILE_BYTES

NO_SUCH_FILE = "there is no such file. Check the path."
_guards: ContextVar[tuple[Callable[[Path], object], ...]] = ContextVar("guards", default=())


@contextlib.contextmanager
def guarded(guard: Callable[[Path], object]) -> Iterator[None]:
    """Shows a function each path before it is read or looked for, however deep in a file it was named."""
    token = _guards.set((*_guards.get(), guard))
    try:
        yield
    finally:
        _guards.reset(token)


def admitted(path: Path) -> Path:
    if "\0" in str(path):
        raise BadInput("a path cannot hold a NUL character. Remove it.")
    for guard in _guards.get():
        guard(path)
    return path


def checked(path: Path, most: int = MAX_FILE_BYTES) -> Path:
    if not admitted(path).is_file():
        raise BadInput(NO_SUCH_FILE)
    if (size := path.stat().st_size) > most:
        raise BadInput(f"it has {size:,} bytes, and the limit is {most:,}. Use a smaller file.")
    return path


def read_text(path: Path, most: int) -> str:
    try:
        text = checked(path, most).read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"line {line} is not UTF-8 text. Save the file with the UTF-8 encoding.") from None
    if "\0" in text:
        raise BadInput("it holds NUL characters, as UTF-16 does. Save the file with the UTF-8 encoding.")
    return text


def relative(file: Path, folder: Path) -> str:
    """How a file in `folder` refers to `file`, which is absolute. Nothing is asked of the disk about `file`."""
    start = folder.resolve()
    same_drive = Path(file.anchor) == Path(start.anchor)  # as paths, c: is C:
    return Path(os.path.relpath(file, start) if same_drive else file).as_posix()


def write_all(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until every one is written out beside its place."""
    with contextlib.ExitStack() as cleanup:
        drafts = {}
        for path, content in contents.items():
            with within(path):
                if path.is_dir():
                    raise BadInput("it is a folder. Give a file's name.")
                if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
                    raise BadInput("it is read-only. Check it out or make it writable, or give another name.")
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path] = path.resolve().with_name(f".{uuid.uuid4().hex}.part")
                cleanup.callback(drafts[path].unlink, missing_ok=True)
                drafts[path].write_bytes(content)
                if path.exists():
                    shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            with within(path):
                try:
                    draft.replace(path.resolve())
                except PermissionError:  # Windows does not replace a file that is open
                    raise BadInput("it cannot be replaced. Close any program that has it open.") from None
