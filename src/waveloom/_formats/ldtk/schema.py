"""The parts of LDtk's JSON that Waveloom relies on. The rest is copied unread."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator
from pydantic.alias_generators import to_camel

from ..documents import Many

Number = Annotated[int, Field(ge=-(2**30), le=2**30)]
Count = Annotated[int, Field(ge=0, le=2**30)]
Step = Annotated[int, Field(ge=1, le=2**30)]
Side = Annotated[int, Field(ge=1, le=4096)]
Share = Annotated[float, Field(ge=0, le=1)]
Pivot = Annotated[float, Field(ge=-1000, le=1000)]  # a share of the size, which may lie outside the entity

_HELD_AS = {"Point": "points", "EntityRef": "references"}


class Part(BaseModel, alias_generator=to_camel, defer_build=True, allow_inf_nan=False):
    pass


class Rule(Part):
    uid: Count
    active: bool
    size: int = Field(ge=1, le=15)
    pattern: Many[Number]
    tile_rects_ids: Many[Many[Count | None]] | None = None  # null is a tile that the tile set has lost
    tile_ids: Many[Count | None] | None = None  # before LDtk 1.5
    tile_mode: Literal["Single", "Stamp"]
    chance: Share
    alpha: Share = 1
    break_on_match: bool
    out_of_bounds_value: Number | None = None
    flip_x: bool
    flip_y: bool
    checker: Literal["None", "Horizontal", "Vertical"]
    x_modulo: Step
    y_modulo: Step
    x_offset: Number = 0
    y_offset: Number = 0
    pivot_x: Share
    pivot_y: Share
    tile_x_offset: Number = 0
    tile_y_offset: Number = 0
    tile_random_x_min: Number = 0
    tile_random_x_max: Number = 0
    tile_random_y_min: Number = 0
    tile_random_y_max: Number = 0
    perlin_active: bool
    perlin_scale: float = Field(ge=0, le=1000)
    perlin_seed: float

    @property
    def has_offset(self) -> bool:
        across = self.tile_x_offset, self.tile_random_x_min, self.tile_random_x_max
        down = self.tile_y_offset, self.tile_random_y_min, self.tile_random_y_max
        return any(across + down)


class RuleGroup(Part):
    uid: Count
    active: bool
    is_optional: bool = False
    required_biome_values: Many[str] = []
    biome_requirement_mode: int = 0
    rules: Many[Rule]


class Value(Part):
    value: Step
    identifier: str | None = None
    color: str = Field(pattern="^#[0-9a-fA-F]{6}$")
    group_uid: Count = 0


class LayerDef(Part):
    uid: Count
    int_grid_values: Many[Value]
    auto_rule_groups: Many[RuleGroup]
    auto_source_layer_def_uid: int | None = None
    auto_tiles_killed_by_other_layer_uid: int | None = None
    biome_field_uid: int | None = None
    px_offset_x: Number = 0
    px_offset_y: Number = 0
    tile_pivot_x: Share = 0
    tile_pivot_y: Share = 0


class PixelData(Part):
    opaque_tiles: str | None = None  # a 0 or 1 for each tile


class Tileset(Part):
    uid: Count
    identifier: str = ""
    rel_path: str | None = None
    columns: Count = Field(alias="__cWid")
    tile_grid_size: Side
    spacing: Count
    padding: Count
    cached_pixel_data: PixelData | None = None

    def place(self, tile: int) -> tuple[int, int]:
        """Column and row."""
        return divmod(tile, max(1, self.columns))[::-1]

    def corner(self, tile: int) -> Many[int]:
        return [self.padding + index * (self.tile_grid_size + self.spacing) for index in self.place(tile)]


class GridTile(Part):
    px: tuple[Number, Number]
    t: Count
    f: int = Field(ge=0, le=3)


class FieldDef(Part):
    uid: int
    export_to_toc: bool = False


class EntityDef(Part):
    uid: int
    identifier: str
    tags: Many[str] = []
    width: Count
    height: Count
    resizable_x: bool = False
    resizable_y: bool = False
    max_count: int = 0  # 0 is no limit
    limit_scope: str = "PerLevel"
    export_to_toc: bool = False
    field_defs: Many[FieldDef] = []
    render_mode: str = "Rectangle"
    hollow: bool = False
    tile_render_mode: str = "FitInside"
    nine_slice_borders: Many[Count] = []  # top, right, bottom, left


class Point(Part):
    cx: Number
    cy: Number


class Reference(Part):
    entity_iid: str


class FieldInstance(Part):
    def_uid: int
    name: str = Field(alias="__identifier")
    kind: str = Field(alias="__type")
    value: Any = Field(None, alias="__value")
    points: Many[Point | None] = []  # the value again, if it is of that kind
    references: Many[Reference | None] = []

    @model_validator(mode="before")
    @classmethod
    def _sort_values(cls, given: Any) -> Any:
        if not isinstance(given, dict) or (value := given.get("__value")) is None:
            return given
        key = _HELD_AS.get(str(given.get("__type")).removeprefix("Array<").removesuffix(">"))
        return given | {key: value if isinstance(value, list) else [value]} if key else given

    @property
    def is_array(self) -> bool:
        return self.kind.startswith("Array<")


class TileRect(Part):
    tileset_uid: int
    x: Count
    y: Count
    w: Step
    h: Step


class EntityInstance(Part):
    iid: str
    def_uid: int
    px: tuple[Number, Number]
    width: Step
    height: Step
    pivot: tuple[Pivot, Pivot] = Field(alias="__pivot")
    colour: str = Field("#ffffff", alias="__smartColor", pattern="^#[0-9a-fA-F]{6}$")
    tile: TileRect | None = Field(None, alias="__tile")
    field_instances: Many[FieldInstance]

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class Layer(Part):
    iid: str = ""
    name: str = Field(alias="__identifier")
    kind: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = Field(alias="__type")
    width: Count = Field(alias="__cWid")
    height: Count = Field(alias="__cHei")
    side: Side = Field(alias="__gridSize")
    opacity: Share = Field(alias="__opacity")
    tileset: int | None = Field(None, alias="__tilesetDefUid")
    layer_def_uid: int
    visible: bool = True
    px_offset_x: Number = 0
    px_offset_y: Number = 0
    optional_rules: Many[int] = []
    int_grid_csv: Many[Count]
    grid_tiles: Many[GridTile]
    entity_instances: list[Any]  # checked only where they are used

    @property
    def is_drawn(self) -> bool:
        return any(self.int_grid_csv) if self.kind == "IntGrid" else self.kind == "Tiles" and bool(self.grid_tiles)


class LevelField(Part):
    def_uid: int
    value: Any = Field(None, alias="__value")


class Level(Part):
    identifier: str
    iid: str = ""
    uid: Count
    world_x: Number
    px_wid: Count
    background: str = Field(alias="__bgColor", pattern="^#[0-9a-fA-F]{6}$")
    bg_rel_path: str | None = None
    external_rel_path: str | None = None
    field_instances: Many[LevelField]
    layer_instances: Many[Layer] | None = None

    @property
    def layers(self) -> list[Layer]:
        """Top first."""
        return self.layer_instances or []

    @property
    def is_drawn(self) -> bool:
        return any(layer.is_drawn for layer in self.layers)


class World(Part):
    iid: str = ""
    world_layout: str | None = None
    world_grid_width: Count | None = None
    world_grid_height: Count | None = None
    levels: Many[Level]

    @property
    def is_linear(self) -> bool:
        return self.world_layout not in ("Free", "GridVania")


class TocEntry(Part):
    identifier: str
    instances: list[Any] = []
    instances_data: list[Any] = []


class Definitions(Part):
    layers: Many[LayerDef]
    tilesets: Many[Tileset]
    entities: Many[EntityDef] = []


class Root(World):
    next_uid: Count
    external_levels: bool
    identifier_style: str = "Capitalize"
    dummy_world_iid: str = ""
    toc: Many[TocEntry] | None = None
    defs: Definitions
    worlds: Many[World] = []
