"""The parts of Tiled's files that Waveloom uses, under Tiled's own names."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, NonNegativeInt, model_validator

from ..._validation import Weight
from ..documents import Json, Many

_Side = Annotated[int, Field(gt=0, le=1 << 15)]
_Gap = Annotated[int, Field(ge=0, le=1 << 15)]
_Skew = Annotated[int, Field(ge=-(1 << 15), le=1 << 15)]
_Count = Annotated[int, Field(ge=0, lt=1 << 28)]
_Place = Annotated[int, Field(gt=-(1 << 31), lt=1 << 31)]
_Offset = Annotated[float, Field(ge=-(1 << 20), le=1 << 20)]
_Colour = Annotated[str, Field(pattern="^#?([0-9a-fA-F]{2}){3,4}$")]
_File = Annotated[str, Field(pattern=r"^[^\x00]*$")]
_Pixel = Annotated[float, Field(gt=-(1 << 40), lt=1 << 40)]
_Id = Annotated[int, Field(ge=0, lt=1 << 32)]
_FEW = Field(max_length=4096)
_TYPE_NAMES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}

PLAIN_TYPES = ("string", "int", "float", "bool", "color", "file")


def _corners(given: Any) -> Any:
    return [part or -1 for part in given.split(",")] if isinstance(given, str) else given


def _wangid(given: Any) -> Any:
    if isinstance(given, str) and given.startswith("0x"):  # before Tiled 1.5
        return [int(given, 16) >> 4 * place & 15 for place in range(8)]
    return given.split(",") if isinstance(given, str) else given


class _Part(BaseModel, defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True):
    pass


class Property(_Part):
    name: str
    type: str = "string"
    propertytype: str = ""  # the name of an enum or a class in the project
    value: Any = ""
    properties: Many["Property"] = []  # the members of a class

    @model_validator(mode="after")
    def _typed(self) -> Self:
        """XML gives every value as text, and JSON gives a class's members without their types."""
        if self.type == "object":
            self.value = int(str(self.value or 0))
        if self.type == "class" and isinstance(self.value, dict):
            self.properties = [
                Property(name=name, type=_TYPE_NAMES.get(type(value), "string"), value=value)
                for name, value in self.value.items()
            ]
        if isinstance(self.value, str) and self.type in ("bool", "int", "float"):
            self.value = (
                self.value == "true" if self.type == "bool" else (int if self.type == "int" else float)(self.value)
            )
        return self


def _properties(given: Any) -> Any:
    """Before Tiled 1.2, JSON had a table of them."""
    return [{"name": name, "value": value} for name, value in given.items()] if isinstance(given, dict) else given


class Described(_Part):
    class_: str = Field(default="", alias="class")
    properties: Annotated[Many[Property], BeforeValidator(_properties)] = []


class Vertex(_Part):
    x: _Pixel
    y: _Pixel


class _Text(_Part):
    text: str = ""
    fontfamily: str = "sans-serif"
    pixelsize: int = 16
    wrap: bool = False
    color: _Colour = "#000000"
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False
    kerning: bool = True
    halign: str = "left"
    valign: str = "top"


class ObjectEntry(Described):
    id: _Id = 0
    name: str = ""
    type: str = ""
    template: _File = ""
    gid: _Id = 0
    x: _Pixel = 0
    y: _Pixel = 0
    width: _Pixel = 0
    height: _Pixel = 0
    rotation: _Pixel = 0
    visible: bool = True
    opacity: Annotated[float, Field(ge=0, le=1)] = 1
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    polygon: Many[Vertex] = []
    polyline: Many[Vertex] = []
    text: _Text | None = None

    @property
    def shape(self) -> str:
        shapes = "point", "ellipse", "capsule", "polygon", "polyline", "text"
        return "tile" if self.gid else next((shape for shape in shapes if getattr(self, shape)), "rectangle")


class _Shapes(_Part):
    objects: Many[ObjectEntry] = []


class _Frame(_Part):
    tileid: _Count


class Pictured(_Part):
    image: _File | None = None
    imagewidth: int = 0
    imageheight: int = 0
    transparentcolor: _Colour | None = None


class TileEntry(Described, Pictured):
    id: _Count
    animation: Many[_Frame] = []
    type: str = ""
    objectgroup: _Shapes | None = None  # for collision
    probability: Weight = 1
    terrain: Annotated[Many[_Place], Field(min_length=4, max_length=4), BeforeValidator(_corners)] | None = None
    x: _Gap = 0
    y: _Gap = 0
    width: _Gap = 0
    height: _Gap = 0


class Terrain(_Part):
    name: str = ""
    probability: Weight = 1


class WangTile(_Part):
    tileid: _Count
    wangid: Annotated[Many[_Count], Field(min_length=8, max_length=8), BeforeValidator(_wangid)]


class WangSet(_Part):
    name: str = ""
    type: str = "mixed"
    colors: Many[Terrain] = []
    wangtiles: Many[WangTile] = []


class _Shift(_Part):
    x: _Offset = 0
    y: _Offset = 0


class _Grid(_Part):
    orientation: Literal["orthogonal", "isometric"] = "orthogonal"
    width: _Side = 1
    height: _Side = 1


class _Transformations(_Part):
    hflip: bool = False
    vflip: bool = False
    rotate: bool = False
    preferuntransformed: bool = False


def _entries(given: Any) -> Any:
    """Before Tiled 1.2, JSON listed tiles by their ids."""
    if isinstance(given, dict):
        return [{"id": key, **entry} if isinstance(entry, dict) else entry for key, entry in given.items()]
    return given


class TileSetFile(Pictured):
    name: str = ""
    tilewidth: _Gap
    tileheight: _Gap
    margin: _Gap = 0
    spacing: _Gap = 0
    tilecount: int = 0
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    objectalignment: str = "unspecified"
    tileoffset: _Shift = Field(default_factory=_Shift)
    grid: _Grid = Field(default_factory=_Grid)
    transformations: _Transformations = Field(default_factory=_Transformations)
    tiles: Annotated[Many[TileEntry], BeforeValidator(_entries)] = []
    terrains: Many[Terrain] = []
    wangsets: Many[WangSet] = []


class TileSetUse(_Part):
    firstgid: Annotated[int, Field(gt=0, lt=1 << 28)]
    source: _File | None = None


class Template(_Part):
    object: ObjectEntry
    tileset: TileSetUse | None = None


class Chunk(_Part):
    x: _Place = 0
    y: _Place = 0
    width: NonNegativeInt = 0
    height: NonNegativeInt = 0
    data: Any = ""


class Look(Described):
    """What a layer or a group keeps in a new map."""

    name: str = ""
    visible: bool = True
    opacity: Annotated[float, Field(ge=0, le=1)] = 1
    offsetx: _Offset = 0
    offsety: _Offset = 0
    tintcolor: _Colour | None = None
    parallaxx: float = 1
    parallaxy: float = 1
    mode: str = "normal"
    _key: str = ""  # its type, its name and how many below it in its group have both


class Layer(Look, Chunk, Pictured):
    type: str
    objects: Many[Json] = []  # Each is an ObjectEntry, but is looked at only if objects are wanted.
    draworder: str = "topdown"
    color: _Colour | None = None
    repeatx: bool = False
    repeaty: bool = False
    encoding: Literal["csv", "base64"] | None = None
    compression: Literal["", "zlib", "gzip", "zstd"] | None = None
    chunks: Many[Chunk] = []
    layers: Annotated[Many["Layer"], _FEW] = []


class Header(Described):
    """What a map keeps in a new map."""

    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal", "oblique"] = "orthogonal"
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    tilewidth: _Side
    tileheight: _Side
    hexsidelength: _Gap = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    skewx: _Skew = 0
    skewy: _Skew = 0
    backgroundcolor: _Colour | None = None
    parallaxoriginx: float = 0
    parallaxoriginy: float = 0


class MapFile(Header):
    width: NonNegativeInt
    height: NonNegativeInt
    infinite: bool = False
    nextobjectid: int = 1
    tilesets: Annotated[Many[TileSetUse], _FEW] = []
    layers: Annotated[Many[Layer], _FEW] = []


class _PropertyType(_Part):
    name: str = ""
    use_as: Many[str] = Field(default=[], alias="useAs")
    members: Many[Property] = []


class ProjectFile(_Part):
    property_types: Many[_PropertyType] = Field(default=[], alias="propertyTypes")
