"""What some files, a folder or a zip are meant as."""

import base64
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .._errors import BadInput, listing, within
from .._formats import READERS, image, read_source
from .._formats.files import NO_SUCH_FILE
from .._formats.folder import SOLID_SUFFIXES
from .._model.solids import Mesh
from .._model.tiles import Sample
from .._model.tileset import TileSet
from .._recipe.reading import document_of, read_recipe
from .limits import MAX_BODY_BYTES, MAX_FILES
from .projects import Document, Workspace, diverted_warnings, workspace_of

_NAMING_OTHERS = (".ldtk", ".tmx", ".tmj", ".tsx", ".tsj", ".xml")  # the first kind that is there is the source
_GENERAL = (".xml", ".json", ".txt", ".csv", ".tsv")  # which a folder may hold for any other purpose
_ART = (*image.SUFFIXES, *SOLID_SUFFIXES)
_NOTES = re.compile(
    r"(read_?me|licen[cs]e|copying|change(s|log)|credits|authors|notes?|todo|requirements|cmakelists)\b", re.IGNORECASE
)
_RECIPE_KEY = re.compile(rb"""^\W*(source["']?\s*=|tiles["']?\s*[=.\]])""", re.MULTILINE)


class Dropped(NamedTuple):
    recipe: Document
    files: Mapping[str, str]
    main: str  # the recipe, or the first source
    skipped: Sequence[str] = ()  # why files that might have been sources are not


def dropped(files: Mapping[str, str], kept: Mapping[str, str]) -> Dropped:
    """They may refer to the files that a project has `kept`. It need not load yet, if a setting can mend that."""
    if len(files) == 1 and _suffix(name := next(iter(files))) == ".zip":
        with within(name):
            files = _unzipped(workspace_of(files).root / name)
    files = {name: content for name, content in files.items() if not _is_hidden(name)}
    workspace, names = workspace_of({**kept, **files}), sorted(files, key=lambda name: (name.count("/"), name))
    if main := _recipe_among(names, workspace.root):
        with workspace.confined():
            recipe = document_of(read_recipe(workspace.root / main), workspace.root)
        return Dropped(recipe, {name: content for name, content in files.items() if name != main}, main)
    sources, skipped = _sources_among(names, workspace)
    return Dropped({"source": sources} | _first_keys(_checked(sources, workspace)), files, sources[0], skipped)


def _first_keys(source: object) -> Document:
    """Meshes give no model until they have sockets, so the recipe lists them for the page's forms."""
    if isinstance(source, Sample):
        return {"model": "auto"}
    if isinstance(source, TileSet) and any(isinstance(tile.source, Mesh) for tile in source.tiles):
        return {"tiles": {tile.name: {} for tile in source.tiles}}
    return {}


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in name.split("/"))


def _unzipped(path: Path) -> dict[str, str]:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [one for one in archive.infolist() if not one.is_dir() and not _is_hidden(one.filename)]
            if len(entries) <= MAX_FILES and sum(one.file_size for one in entries) * 3 // 2 <= MAX_BODY_BYTES:
                return {
                    one.filename: base64.b64encode(archive.open(one).read(one.file_size)).decode() for one in entries
                }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BadInput(f"it cannot be unpacked ({error}). Unpack it yourself, and open the folder.") from None
    raise BadInput("it holds too much for the page. Unpack it, and give the main file to waveloom studio.")


def _likeliest(names: Sequence[str]) -> str:
    return max(names, key=lambda name: Path(name).stem in (Path(name).parent.name, "recipe"))


def _recipe_among(names: Sequence[str], root: Path) -> str | None:
    """Other programs use TOML too, and one recipe may be another's coarse map."""
    texts = {name: (root / name).read_bytes() for name in names if _suffix(name) == ".toml"}
    recipes = {name: text for name, text in texts.items() if len(names) == 1 or _RECIPE_KEY.search(text)}

    def is_coarse(name: str) -> bool:
        key = re.compile(rb"""^coarse\s*=\s*["'](.*/)?%s["']""" % re.escape(Path(name).name.encode()), re.MULTILINE)
        return any(key.search(text) for text in recipes.values())

    return _likeliest([name for name in recipes if not is_coarse(name)] or list(recipes)) if recipes else None


def _sources_among(names: Sequence[str], workspace: Workspace) -> tuple[list[str], list[str]]:
    usable = [name for name in names if _suffix(name) in (*READERS, *SOLID_SUFFIXES)]
    if len(names) > 1:
        usable = [name for name in usable if not (_suffix(name) in _GENERAL and _NOTES.match(Path(name).name))]
    skipped = {}
    for name in usable:
        if _suffix(name) in _GENERAL:
            try:
                _checked([name], workspace)
            except BadInput as error:
                skipped[name] = error
    usable = [name for name in usable if name not in skipped]
    if not usable:
        kinds = listing(list(READERS), len(READERS), "or")
        raise next(iter(skipped.values()), BadInput(f"none of these files can be opened. Give a recipe, or {kinds}."))
    reasons = [str(error) for error in skipped.values()]
    for suffix in _NAMING_OTHERS:
        if found := [name for name in usable if _suffix(name) == suffix]:
            return [_likeliest(found)], reasons
    if len(usable) > 1 and "/" in usable[0] and all(_suffix(name) in _ART for name in usable):
        return [usable[0].rpartition("/")[0]], reasons
    return usable, reasons


def _checked(sources: Sequence[str], workspace: Workspace) -> object:
    """Gives the last one, if it can be read. A complaint that names a setting is left for the page to mend."""
    read = None
    for name in sources:
        try:
            with workspace.confined(), diverted_warnings(workspace):  # the model gives them
                read = read_source(workspace.root / name)
        except BadInput as error:
            if str(error).endswith(NO_SUCH_FILE):
                cause = str(error).removesuffix(NO_SUCH_FILE)
                raise BadInput(f"{cause}it is not among these files. Open a folder that holds them all.") from None
            if error._with_flags == str(error):
                raise
    return read
