"""The files that the studio was started with, as they are on disk now, and saving back to them."""

import base64
import hashlib
import json
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .._errors import BadInput, within
from .._formats.files import guarded, write_all
from .._recipe.reading import document_of, recipe_path
from .projects import Project, gathered, places_read
from .rewriting import rewritten

_LOCKS, _HOLE = "locked.json", b'"(not locked)"'  # as the page names them


class Copy(NamedTuple):
    project: Project
    root: Path  # which its files' names are relative to
    version: str  # a hash of what they hold


class Link:
    def __init__(self, sources: Sequence[str]) -> None:
        self._sources, self._recipe = sources, recipe_path(sources)
        paths = [self._recipe.resolve()] if self._recipe else [Path(source).resolve() for source in sources]
        self.id, self.name = "file:" + "\n".join(map(str, paths)), paths[0].name
        self._lock = threading.RLock()
        self._stamps: dict[Path, object] = {}
        self._latest: Copy | BadInput | None = None

    @property
    def has_recipe(self) -> bool:
        return self._recipe is not None

    def current(self) -> Copy:
        """The files are read again only if one of them was touched."""
        with self._lock:
            if self._latest is None or any(_stamp(path) != stamp for path, stamp in self._stamps.items()):
                self._stamps = {}
                try:
                    with guarded(lambda path: self._stamps.setdefault(path, _stamp(path))):
                        self._latest = self._read()
                except BadInput as error:
                    self._latest = error
            if isinstance(self._latest, BadInput):
                raise BadInput(self._latest._with_flags)
            return self._latest

    def _read(self) -> Copy:
        model, places = places_read(self._sources)
        root, files = gathered(places)
        version = hashlib.sha256(json.dumps(files).encode()).hexdigest()
        recipe = document_of(model._given or model._recipe, root)
        if self._recipe:
            del files[self._recipe.resolve().relative_to(root).as_posix()]
        elif model._rules.learnt:
            recipe["model"] = "auto"
        return Copy(Project(recipe, files), root, version)

    def save(self, project: Project, version: str) -> Copy:
        """The project must load, and hold only what it needs. No file is replaced but those that were opened."""
        with self._lock:
            old = self.current()
            if version != old.version:
                raise BadInput("the files have changed on disk meanwhile, so nothing was saved.")
            if self._recipe:
                contents = _with_recipe(self._recipe, project, old)
            else:
                contents = _changed(
                    {name: project.files[name] for name in project.files.keys() & old.project.files}, old
                )
            write_all(contents)
            self._latest = None
            return self.current()


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _changed(files: Mapping[str, str], old: Copy) -> dict[Path, bytes]:
    differing = (name for name, content in files.items() if content != old.project.files.get(name))
    return {old.root / name: base64.b64decode(files[name]) for name in differing}


def _with_recipe(file: Path, project: Project, old: Copy) -> dict[Path, bytes]:
    """Locks go to a file of this recipe's own, since others may share its folder."""
    recipe, files = dict(project.recipe), dict(project.files)
    locks = file.resolve().with_suffix(f".{_LOCKS}").relative_to(old.root).as_posix()
    if recipe.get("drawn") == _LOCKS and _LOCKS not in old.project.files:
        recipe["drawn"], files[locks] = locks, files.pop(_LOCKS)
    for name in files.keys() - old.project.files.keys():
        with within(name):
            if name != locks or not _holds_locks(old.root / name):
                _check_is_free(name, base64.b64decode(files[name]), old.root)
    with within(file):
        return _changed(files, old) | {file: rewritten(file, recipe, old.root)}


def _holds_locks(path: Path) -> bool:
    """An earlier save leaves its file behind when all is unlocked."""
    return path.is_file() and _HOLE in path.read_bytes()


def _check_is_free(name: str, content: bytes, root: Path) -> None:
    path = root / name
    if not path.resolve().is_relative_to(root) or any(part.startswith(".") for part in name.split("/")):
        raise BadInput("it would be hidden, or outside the recipe's folder. Rename it.")
    if path.exists() and path.read_bytes() != content:
        raise BadInput(f"another file has that name in {root}, so nothing was saved. Move that one away.")
