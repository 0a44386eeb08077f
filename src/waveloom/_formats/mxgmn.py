"""The XML tile sets and job lists of mxgmn's WaveFunctionCollapse."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal
from xml.etree.ElementTree import Element

from pydantic import AfterValidator, BaseModel, Field, PositiveInt

from .._errors import BadInput, listing, unknown, within
from .._model.limits import MAX_DOCUMENT_BYTES
from .._model.tiles import TileMap
from .._model.tileset import SHAPES, Declared, Pair, TileSet, check_tile_count
from .documents import read_xml
from .files import admitted
from .format import Format, Reading, warn
from .image import Pictures
from .rows import rows_of

_ORDERS = {"Entropy": "auto", "MRV": "fewest", "Scanline": "scanline"}


def _parse(path: Path) -> Element:
    return read_xml(path, MAX_DOCUMENT_BYTES, "Mend it there, or save it again.")


def _attribute(element: Element, name: str) -> str:
    if name not in element.attrib:
        raise BadInput(f'a <{element.tag}> has no {name}. Add {name}="..." to it.')
    return element.attrib[name]


def read_tileset(path: Path, _: Reading) -> TileSet:
    root = _parse(path)
    entries = root.findall("tiles/tile")
    if not entries:
        advice = "Run a job list with `waveloom batch`." if root.tag == "samples" else "List the tiles there."
        raise BadInput(f"it has no <tile> inside <tiles>. {advice}")
    check_tile_count(len(entries))
    folder = path.with_suffix("") if admitted(path.with_suffix("")).is_dir() else path.parent
    unique = root.get("unique", "").lower() in ("true", "1")
    has_art = any(admitted(_art_path(folder, _attribute(entry, "name"), 0, unique)).exists() for entry in entries)
    if not has_art:
        warn("%s: no tile images are in %s.", path, path.with_suffix(""))
    pictures = Pictures()
    return TileSet(
        tiles=[_declared(entry, folder if has_art else None, unique, pictures) for entry in entries],
        pairs=[Pair(_end(pair, "left"), _end(pair, "right")) for pair in root.findall("neighbors/neighbor")],
        subsets={
            _attribute(subset, "name"): [_attribute(tile, "name") for tile in subset.findall("tile")]
            for subset in root.findall("subsets/subset")
        },
        joins_by_art=False,
    )


def _end(pair: Element, side: str) -> str:
    """A name, and perhaps an orientation after any number of spaces."""
    return " ".join(part.strip() for part in _attribute(pair, side).strip().rsplit(" ", 1))


def _declared(entry: Element, folder: Path | None, unique: bool, pictures: Pictures) -> Declared:
    name, shape = _attribute(entry, "name"), entry.get("symmetry", "X")
    with within(f"tile {name!r}"):
        if shape not in SHAPES:
            raise unknown("symmetry", shape, SHAPES)
        variants = 8 // len(SHAPES[shape])
        art = {
            way: pictures.get(_art_path(folder, name, way, unique))
            for way in range(variants if unique else 1)
            if folder
        }
        return Declared(name, _weight(entry.get("weight", "1")) * variants, art=art, shape=shape)


def _weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= 1e12:
        raise BadInput(f"weight {text!r} cannot be used. Give a number from 0 to 1e12, such as 0.5.")
    return weight


def _art_path(folder: Path, name: str, orientation: int, unique: bool) -> Path:
    return folder / (f"{name} {orientation}.png" if unique else f"{name}.png")


class ListedJob(BaseModel, defer_build=True):
    """One line of a job list. Attributes that mxgmn's program ignores are ignored here too."""

    kind: Literal["overlapping", "simpletiled"]
    name: str
    n: int = Field(3, alias="N")
    size: PositiveInt | None = None
    width: PositiveInt | None = None
    height: PositiveInt | None = None
    symmetry: int = 8
    periodic: bool = False
    periodic_input: bool = Field(True, alias="periodicInput")
    ground: bool = False
    heuristic: str = "Entropy"
    subset: str | None = None
    screenshots: int = Field(2, le=1_000_000)
    seed: Annotated[int, AfterValidator(abs)] | None = None  # .NET drops the sign too
    limit: int = -1  # decisions, after which the half-decided picture is saved
    black_background: bool = Field(False, alias="blackBackground")
    text_output: bool = Field(False, alias="textOutput")

    def source(self, folder: Path) -> Path:
        place, suffix = ("samples", ".png") if self.kind == "overlapping" else ("tilesets", ".xml")
        return folder / place / (self.name + suffix)

    def options(self) -> dict[str, Any]:
        """In Waveloom's words."""
        side = self.size or (48 if self.kind == "overlapping" else 24)
        order = _ORDERS.get(self.heuristic, "auto")
        keys = {"n", "symmetry", "periodic_input", "ground"} if self.kind == "overlapping" else {"subset"}
        size = (self.width or side, self.height or side)
        return self.model_dump(include=keys | {"periodic"}) | {"size": size, "order": order}


def read_jobs(path: Path) -> list[dict[str, str]]:
    """What each `ListedJob` is made from, still unchecked, so that a bad one need not stop the others."""
    root, kinds = _parse(path), ("overlapping", "simpletiled")
    jobs = [element.attrib | {"kind": element.tag} for element in root if element.tag in kinds]
    if not jobs:
        raise BadInput("it lists no jobs. Add an <overlapping> or a <simpletiled> element.")
    if others := sorted({f"<{element.tag}>" for element in root if element.tag not in kinds}):
        warn("%s: only <overlapping> and <simpletiled> are jobs. Skipping %s.", path, listing(others))
    if odd := sorted({job.get("heuristic", "Entropy") for job in jobs} - set(_ORDERS)):
        message = "%s: using the heuristic Entropy in place of %s. The others are MRV and Scanline."
        warn(message, path, listing(list(map(repr, odd))))
    return jobs


def text_output(tilemap: TileMap) -> bytes:
    """What a job's `textOutput` writes."""
    names = [f"{tile.name} {tile.orientation}, " for tile in tilemap.tiles]
    return "".join("".join(row) + "\n" for row in rows_of(tilemap.grid, names)).encode()


FORMATS = {".xml": Format(read_tileset)}
