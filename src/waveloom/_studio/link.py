"""The files that the studio was started with, as they are on disk now, and saving back to them."""

import base64
import hashlib
import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .._errors import BadInput, within
from .._formats.files import guarded, write_all
from .._recipe.reading import document_of, recipe_path
from .projects import Project, gathered, places_read
from .rewriting import rewritten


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
        self._written: set[Path] = set()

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
            contents = {}
            for name, content in project.files.items():
                path, is_opened = old.root / name, name in old.project.files
                if content != old.project.files.get(name) and (is_opened or self._recipe):
                    contents[path] = base64.b64decode(content)
                    if not is_opened and path not in self._written:
                        with within(name):
                            _check_is_free(path, contents[path], old.root)
            if self._recipe:
                with within(self._recipe):
                    contents[self._recipe] = rewritten(self._recipe, project.recipe, old.root)
            write_all(contents)
            self._written.update(contents)
            self._latest = None
            return self.current()


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _check_is_free(path: Path, content: bytes, root: Path) -> None:
    if not path.resolve().is_relative_to(root) or any(part.startswith(".") for part in path.relative_to(root).parts):
        raise BadInput("it would be hidden, or outside the recipe's folder. Rename it.")
    if path.exists() and path.read_bytes() != content:
        raise BadInput(f"another file has that name in {root}, so nothing was saved. Move that one away.")
