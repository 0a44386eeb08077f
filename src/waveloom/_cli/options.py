"""The flags. Each is the recipe key of the same name, and None when it is not given."""

from typing import Annotated, Any

import typer


def _flag(panel: str, *names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


Source = Annotated[
    list[str],
    typer.Argument(help="A sample or several, a tile set, a recipe, or a built-in example.", show_default=False),
]
Model = Annotated[
    str | None,
    _flag("Model", "--model", metavar="overlapping|adjacent", help="Learn n-wide windows, or only which tiles touch."),
]
N = Annotated[int | None, _flag("Model", "-n", help="Window width: 3 in 2D and 2 in 3D unless given.")]
Symmetry = Annotated[int | None, _flag("Model", help="How many of the 8 turns and mirrors to use.")]
PeriodicInput = Annotated[bool | None, _flag("Model", help="Whether the sample wraps; it does unless you say not.")]
Ground = Annotated[bool | None, _flag("Model", help="Keep the sample's bottom edge at the bottom.")]
Layers = Annotated[
    list[str] | None, _flag("Model", metavar="NAME", help="Learn only this layer of a Tiled or LDtk map; may repeat.")
]
Level = Annotated[str | None, _flag("Model", metavar="NAME", help="Learn this level of an LDtk project.")]
Subset = Annotated[
    str | None, _flag("Model", metavar="NAME", help="Use part of an XML tile set, or one Tiled terrain set.")
]
Colors = Annotated[int | None, _flag("Model", help="Reduce a picture to this many colours first.")]

Size = Annotated[str | None, _flag("Map", metavar="WxH[xD]", help="The map's size in tiles.")]
Periodic = Annotated[bool | None, _flag("Map", help="The map wraps, so it tiles without a seam.")]
Seed = Annotated[int | None, _flag("Map", help="Names one map. Without it, one is drawn and printed.")]
Count = Annotated[int | None, _flag("Map", help="Make this many maps, from successive seeds.")]
Scale = Annotated[int | None, _flag("Map", help="Enlarge pictures this many times.")]

Drawn = Annotated[str | None, _flag("Your map", metavar="FILE", help="Keep this map, and fill its holes.")]
Hole = Annotated[
    str | None, _flag("Your map", metavar="TILE", help="What marks a hole: ? or transparent unless given.")
]
Reroll = Annotated[str | None, _flag("Your map", metavar="X,Y,W,H", help="Make this region anew.")]
Offset = Annotated[
    str | None, _flag("Your map", metavar="X,Y", help="Its corner in a larger map; centred unless given.")
]
Repair = Annotated[bool | None, _flag("Your map", help="Change a little of it, so that it obeys the recipe.")]
Mask = Annotated[str | None, _flag("Your map", metavar="FILE", help="A picture whose light part is the map's shape.")]

Coarse = Annotated[
    str | None, _flag("Zones", metavar="FILE", help="A drawn map or a recipe, whose tiles choose the recipe's zones.")
]
Zoom = Annotated[int | None, _flag("Zones", help="Cells along the side of each coarse cell.")]
Blend = Annotated[int | None, _flag("Zones", help="Cells on each side of a border that are left to transitions.")]
Warp = Annotated[float | None, _flag("Zones", help="How far borders wander, in coarse cells; 0 keeps them straight.")]

Chunk = Annotated[int | None, _flag("World", help="The side of the squares that it is made in.")]
Height = Annotated[int | None, _flag("World", help="Of a 3D world, or of a 2D one that is endless only sideways.")]

Order = Annotated[
    str | None, _flag("Search", metavar="auto|entropy|fewest|scanline", help="Which cell is decided next.")
]
Noise = Annotated[float | None, _flag("Search", help="Randomness in that order, in bits of entropy.")]
Rarity = Annotated[float | None, _flag("Search", help="0 keeps the weights, 1 levels them, 2 inverts them.")]
Recovery = Annotated[str | None, _flag("Search", metavar="auto|backtrack|restart", help="What to do at a dead end.")]
Budget = Annotated[float | None, _flag("Search", help="Work allowed, as a multiple of the usual.")]
Timeout = Annotated[float | None, _flag("Search", metavar="SECONDS", help="Give up after solving this long.")]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON line for each result.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Threads; all cores unless given.", show_default=False)]
