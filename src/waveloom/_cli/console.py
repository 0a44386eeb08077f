"""The words that a shell gives, and the streams that it reads."""

import contextlib
import errno
import glob
import io
import itertools
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from .options import PANELS

_TAKING_TEXT = {
    f"--{key}" for flags in PANELS.values() for key, flag in flags.items() if flag.metavar in ("TILE", "NAME")
}


def expanded(words: Sequence[str]) -> Iterator[str]:
    """Windows' shells leave ~, * and ? to the program. They are expanded in paths, but not in a tile's name."""
    for before, word in itertools.pairwise(["", *words]):
        if before in _TAKING_TEXT:
            yield word
            continue
        path = re.sub(r"^~(?=[/\\]|$)", lambda _: str(Path.home()), word)
        yield from sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207


class Warnings(logging.Handler):
    """Shows each once, since each map of a run reads the same inputs."""

    def __init__(self) -> None:
        super().__init__()
        self._shown = set[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := vars(record)["with_flags"]) not in self._shown:
            self._shown.add(message)
            say(message)


def prepare_streams() -> None:
    for name in "stdout", "stderr":
        stream = getattr(sys, name)
        if stream is None:  # it was closed, or the program has no console
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            # A redirected map is UTF-8, like a saved one. Unflushed lines would fail too late to be caught.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace", line_buffering=True)


def say(message: str) -> None:
    """If standard error cannot be written, there is nowhere left to say so."""
    with contextlib.suppress(OSError):
        print(message, file=sys.stderr)


def is_closed_pipe(error: OSError) -> bool:
    """As Windows reports one. Typer catches the usual kind."""
    return os.name == "nt" and error.errno == errno.EINVAL and error.filename is None


def drop_unwritten() -> None:
    """Python would try it again as it exits, and change the exit code."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
