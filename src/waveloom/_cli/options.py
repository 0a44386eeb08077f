"""The flags that are recipe keys. Each has the key's name, and is None when it is not given."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import typer

Command = Callable[..., None]


class Flag(NamedTuple):
    kind: Any
    help: str
    metavar: str | None = None


PANELS = {
    "Map": {
        "size": Flag(str, "The map's size in tiles.", "WxH[xD]"),
        "periodic": Flag(bool, "The map wraps, so it tiles without a seam."),
        "seed": Flag(int, "Names one map. Without it, one is drawn and printed."),
        "count": Flag(int, "Make this many maps, from successive seeds."),
        "scale": Flag(int, "Enlarge pictures this many times."),
    },
    "World": {
        "chunk": Flag(int, "The side of the squares that a world is made in."),
        "height": Flag(int, "Of a 3D world, or of a 2D one that is endless only sideways."),
    },
    "Model": {
        "model": Flag(str, "overlapping learns n-wide windows; adjacent, which tiles touch; auto chooses.", "KIND"),
        "n": Flag(int, "Window width: 3 in 2D and 2 in 3D unless given."),
        "symmetry": Flag(int, "How many of the 8 turns and mirrors to use."),
        "periodic_input": Flag(bool, "Whether the sample wraps; it does unless you say not."),
        "ground": Flag(bool, "Keep the sample's bottom edge at the bottom."),
        "side_view": Flag(bool, "Things keep the heights at which the samples have them."),
        "whole": Flag(bool, "The map's edge cuts no object."),
        "layers": Flag(list[str], "Learn only this layer of a Tiled or LDtk map; may repeat.", "NAME"),
        "level": Flag(list[str], "Learn this level of an LDtk project; may repeat. all takes every one.", "NAME"),
        "subset": Flag(str, "Use part of an XML tile set, or one Tiled terrain set.", "NAME"),
        "colors": Flag(int, "Reduce a picture to this many colours first."),
        "tile_size": Flag(str, "The picture is a grid of tiles of this many pixels.", "W[xH]"),
        "tile_margin": Flag(int, "Pixels between the picture's edge and its first tiles."),
        "tile_spacing": Flag(int, "Pixels between its tiles."),
        "sheet": Flag(bool, "The picture is a tile set, joined by its edges, and not a sample."),
        "tolerance": Flag(float, "How much edges may differ and still join, of 255; chosen from the art unless given."),
        "objects": Flag(bool, "Learn Tiled's objects and LDtk's entities too."),
    },
    "Your map": {
        "drawn": Flag(str, "Keep this map, and fill its holes.", "FILE"),
        "hole": Flag(str, "What marks a hole: ? or transparent unless given.", "TILE"),
        "reroll": Flag(str, "Make this region anew.", "X,Y,W,H"),
        "offset": Flag(str, "The drawn map's corner in a larger one; centred unless given.", "X,Y"),
        "repair": Flag(bool, "Change a little of the drawn map, so that it obeys the recipe."),
        "mask": Flag(str, "A picture whose light part is the map's shape.", "FILE"),
    },
    "Zones": {
        "coarse": Flag(str, "A drawn map or a recipe, whose tiles choose the recipe's zones.", "FILE"),
        "zoom": Flag(int, "Cells along the side of each coarse cell."),
        "blend": Flag(int, "Cells on each side of a border that are left to transitions."),
        "warp": Flag(float, "How far borders wander, in coarse cells; 0 keeps them straight."),
    },
    "Search": {
        "resemble": Flag(float, "Effort spent on giving the map the sample's mix of things; 1 is usual.", "EFFORT"),
        "order": Flag(str, "Which cell is next: auto, entropy, fewest or scanline.", "KIND"),
        "noise": Flag(float, "Randomness in that order, in bits of entropy."),
        "rarity": Flag(float, "0 keeps the weights, 1 levels them, 2 inverts them."),
        "recovery": Flag(str, "At a dead end: auto, backtrack or restart.", "KIND"),
        "budget": Flag(float, "Work allowed, as a multiple of the usual."),
        "timeout": Flag(float, "Give up after solving this long.", "SECONDS"),
    },
}


def recipe_flags(*wanted: str) -> Callable[[Command], Command]:
    """Turns a command's `**keys` into the flags of some panels, or some single keys."""

    def decorate(command: Command) -> Command:
        *parameters, _ = inspect.signature(command).parameters.values()
        for panel, flags in PANELS.items():
            for key, flag in flags.items():
                if panel in wanted or key in wanted:
                    names = [f"-{key}"] if len(key) == 1 else []
                    option = typer.Option(
                        *names, help=flag.help, metavar=flag.metavar, rich_help_panel=panel, show_default=False
                    )
                    kind = command.__annotations__[key] = Annotated[flag.kind | None, option]
                    parameters.append(
                        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
                    )
        vars(command)["__signature__"] = inspect.Signature(parameters)
        return command

    return decorate
