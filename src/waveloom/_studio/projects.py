"""A recipe with the files that it reads. A request brings its own, and can read no others."""

import base64
import binascii
import contextlib
import functools
import json
import logging
import os
import re
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._api.job import Job
from .._api.model import Model, load, model_of
from .._constraints.prefabs import Prefab
from .._errors import BadInput, listing, within
from .._formats.files import guarded
from .._recipe.reading import document_of, recipe_path
from .._recipe.schema import Learning, Recipe
from .._validation import validated
from .limits import MAX_BODY_BYTES, MAX_FILES, MAX_SECONDS

Document = dict[str, Any]
Files = tuple[tuple[str, str], ...]  # names and base64, in order

_PLAIN_NAME = re.compile(r"[^/\\:\0]+(/[^/\\:\0]+)*")


class Project(NamedTuple):
    recipe: Document
    files: Mapping[str, str]  # base64, by a path with / in it


class Loaded(NamedTuple):
    model: Model
    warnings: tuple[str, ...]
    read: frozenset[Path]


class Workspace:
    """A project's files in a private folder, which goes when nothing uses it."""

    def __init__(self, files: Files) -> None:
        if len(files) > MAX_FILES:
            raise BadInput(f"there are {len(files):,} files, and the limit is {MAX_FILES:,}. Leave some out.")
        self.root = Path(tempfile.mkdtemp(prefix="waveloom-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.root, ignore_errors=True)
        for name, content in files:
            if not _PLAIN_NAME.fullmatch(name) or any(not part.strip(". ") for part in name.split("/")):
                raise BadInput(f"{name!r} cannot name a file. Give a path within the project, with / in it.")
            with within(name):
                path = Path(os.path.abspath(self.root / name))  # noqa: PTH100
                if not path.is_relative_to(self.root):
                    raise BadInput("Windows keeps that name for a device. Rename the file.")
                if path.exists():
                    raise BadInput("on this disk, another of the files has the same name. Rename one.")
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    path.write_bytes(base64.b64decode(content, validate=True))
                except (binascii.Error, ValueError):
                    raise BadInput("its content is not base64. Encode it.") from None

    @contextlib.contextmanager
    def confined(self) -> Iterator[None]:
        """Nothing outside the folder can be read, and no message shows where that is."""
        try:
            with guarded(self._admit):
                yield
        except BadInput as error:
            raise BadInput(self.unrooted(error._with_flags)) from None

    def files_among(self, paths: Iterable[Path], files: Mapping[str, str]) -> dict[str, str]:
        wanted = {Path(os.path.normpath(path)) for path in paths}
        return {name: content for name, content in files.items() if self.root / name in wanted}

    def unrooted(self, message: str) -> str:
        return message.replace(f"{self.root}{os.sep}", "").replace(str(self.root), ".")

    def _admit(self, path: Path) -> None:
        if not Path(os.path.normpath(path)).is_relative_to(self.root):  # which holds no links
            raise BadInput("it is outside the files that were opened. Open a folder that holds them all.")


@functools.lru_cache(maxsize=4)
def _workspace(files: Files) -> Workspace:
    return Workspace(files)


def workspace_of(files: Mapping[str, str]) -> Workspace:
    return _workspace(tuple(sorted(files.items())))


@contextlib.contextmanager
def diverted_warnings(workspace: Workspace) -> Iterator[list[str]]:
    """Gathers this thread's, which then do not reach the terminal."""
    logger, thread, warnings = logging.getLogger("waveloom"), threading.get_ident(), list[str]()

    def divert(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            warnings.append(workspace.unrooted(record.getMessage()))
        return record.thread != thread

    logger.addFilter(divert)
    try:
        yield warnings
    finally:
        logger.removeFilter(divert)


@functools.lru_cache(maxsize=4)
def _learnt(workspace: Workspace, keys: str) -> Loaded:
    with diverted_warnings(workspace) as warnings, guarded((read := set[Path]()).add):
        model = model_of(validated(Recipe, json.loads(keys), workspace.root), "")
    return Loaded(model, tuple(warnings), frozenset(read))


def model_in(workspace: Workspace, document: Document) -> Loaded:
    """Call this while confined. The rules are learnt only if their keys have changed."""
    recipe = validated(Recipe, document, workspace.root)
    if (recipe.timeout or 0) > MAX_SECONDS:
        raise BadInput(f"timeout: the server allows {MAX_SECONDS} seconds. Use the command line for longer.")
    shaping = {key: document[key] for key in Learning.model_fields if key in document}
    if prefabs := [rule for rule in recipe.constraints if isinstance(rule, Prefab)]:  # which may bring tiles
        shaping["constraints"] = [{"kind": rule.kind, "map": str(rule.map)} for rule in prefabs]
    learnt, warnings, read = _learnt(workspace, json.dumps(shaping))
    settings = {key: getattr(recipe, key) for key in recipe.model_fields_set - Learning.model_fields.keys()}
    settings["timeout"] = recipe.timeout or MAX_SECONDS
    chosen, given = (one and one.model_copy(update=settings) for one in (learnt._recipe, learnt._given))
    assert chosen
    return Loaded(Model(learnt._rules, chosen, "", learnt._coarse, given, learnt._complaint), warnings, read)


def project_of(sources: Sequence[str | Path]) -> Project:
    """Loads a source as the command line does, and gathers what was read."""
    model, places = places_read(sources)
    root, files = gathered(places - {recipe.resolve()} if (recipe := recipe_path(sources)) else places)
    return Project(document_of(model._recipe, root), files)


def places_read(sources: Sequence[str | Path]) -> tuple[Model, set[Path]]:
    seen: set[Path] = set()
    with guarded(seen.add):
        model = load(sources)
        Job(model)
    return model, {path.resolve() for path in seen if path.exists()}


def gathered(places: set[Path]) -> tuple[Path, dict[str, str]]:
    """The folder that holds all these files and folders, and the files by their paths in it."""
    paths = sorted(path for path in places if path.is_file())
    if sum(path.stat().st_size for path in paths) * 3 // 2 > MAX_BODY_BYTES:
        raise BadInput(f"its files are too large for a request of {MAX_BODY_BYTES >> 20} MiB. Use the command line.")
    if len(drives := sorted({path.drive.upper() for path in places})) > 1:
        raise BadInput(f"its files are on the drives {listing(drives)}. For the studio, put them on one.")
    root = Path(os.path.commonpath([path.parent for path in places] or [Path()]))
    return root, {path.relative_to(root).as_posix(): base64.b64encode(path.read_bytes()).decode() for path in paths}
