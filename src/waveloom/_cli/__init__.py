"""The command line. Each command imports its work when it runs, so that `--help` is quick."""

import atexit
import gc
import logging
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from .._errors import BadInput, extra
from . import console
from .exits import BAD_INPUT
from .options import recipe_flags

app = typer.Typer(
    help="Wave Function Collapse for people who make games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, show_default=False, **more)


def _wrapping(keys: dict[str, Any], axes: list[str] | None) -> dict[str, Any]:
    return keys | {"periodic": axes} if axes else keys


Source = Annotated[
    list[str],
    typer.Argument(help="A sample or several, a tile set, a recipe, or a built-in example.", show_default=False),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON line for each result.")]
Workers = Annotated[int | None, _option(min=1, metavar="K", help="Threads; all cores unless given.")]
Axes = Annotated[
    list[str] | None, _option(metavar="AXIS", help="Only this axis wraps; may repeat.", rich_help_panel="Map")
]
_OUT = ("-o", "--out")


@app.command()
@recipe_flags("Map", "Model", "Your map", "Zones", "Search")
def generate(
    source: Source,
    out: Annotated[
        list[str] | None,
        _option(
            *_OUT,
            metavar="PATH",
            help="Its suffix picks the format, such as .png or .tmx; may repeat. {seed} is replaced.",
        ),
    ] = None,
    explain: Annotated[
        str | None, _option(metavar="PATH", help="If there is no map, save a .png of where it failed.")
    ] = None,
    best: Annotated[
        int | None, _option(metavar="K", min=1, help="Keep only the K best of --count maps. One .png shows them all.")
    ] = None,
    by: Annotated[
        str | None, _option(metavar="MEASURE", help="What --best goes by, such as route_length or -dead_ends.")
    ] = None,
    json: Json = False,
    workers: Workers = None,
    periodic_axes: Axes = None,
    **keys: Any,
) -> None:
    """Make a map. With no -o, show it here."""
    from .best import Ranking
    from .generate import generate_maps

    keys, ranking = _wrapping(keys, periodic_axes), Ranking.of(best, by)
    raise typer.Exit(generate_maps(source, keys, out or [], explain, ranking, json, workers))


@app.command()
@recipe_flags("periodic", "seed", "scale", "Model", "resemble", "drawn", "hole", "reroll", "offset", "mask", "Zones")
def check(
    source: Source,
    map: Annotated[Path, typer.Argument(help="The map to judge; after a recipe, any number.", show_default=False)],
    json: Json = False,
    periodic_axes: Axes = None,
    **keys: Any,
) -> None:
    """Judge a map against a model, and list each violation with its position."""
    from .check import check_maps

    raise typer.Exit(check_maps(source, _wrapping(keys, periodic_axes), map, json))


@app.command()
@recipe_flags("size", "Model", "resemble", "order", "rarity")
def inspect(
    source: Source,
    out: Annotated[Path | None, _option(*_OUT, metavar="PATH", help="Save a .png sheet of the patterns.")] = None,
    json: Json = False,
    **keys: Any,
) -> None:
    """Show what was learnt, and what is likely to go wrong."""
    from .inspect import inspect_model

    inspect_model(source, keys, out, json)


@app.command()
@recipe_flags("seed", "scale", "World", "Model", "Zones", "Search")
def world(
    source: Source,
    region: Annotated[str | None, _option(metavar="X,Y,W,H", help="The part to make, or to read from a store.")] = None,
    out: Annotated[
        list[Path] | None, _option(*_OUT, metavar="PATH", help="Any map format, or a .zarr store; may repeat.")
    ] = None,
    json: Json = False,
    workers: Workers = None,
    scheduler: Annotated[str | None, _option(metavar="ADDRESS", help="Work on this Dask cluster.")] = None,
    **keys: Any,
) -> None:
    """Cut a region from an endless world, or from a .zarr store of one."""
    from .world import cut_region

    raise typer.Exit(cut_region(source, keys | {"workers": workers, "scheduler": scheduler}, region, out or [], json))


@app.command()
@recipe_flags("seed", "timeout")
def batch(
    jobs: Annotated[Path, typer.Argument(help="A job list such as samples.xml.", show_default=False)],
    out: Annotated[Path, _option(*_OUT, metavar="PATH", help="The folder for the pictures.")],
    json: Json = False,
    workers: Workers = None,
    **keys: Any,
) -> None:
    """Run a job list in the XML of mxgmn's WaveFunctionCollapse."""
    from .batch import run_jobs

    raise typer.Exit(run_jobs(jobs, out, keys["seed"], keys["timeout"], json, workers))


@app.command()
@recipe_flags(
    *("size", "periodic", "Model", "drawn", "hole", "reroll", "offset", "mask"),
    *("resemble", "order", "noise", "rarity", "recovery", "budget"),
)
def export(
    source: Source,
    out: Annotated[Path, _option(*_OUT, metavar="PATH", help="The .wlr file, or a .glb for the meshes of 3D tiles.")],
    periodic_axes: Axes = None,
    **keys: Any,
) -> None:
    """Save a compiled recipe, from which a game makes new maps without Python."""
    from .games import export_recipe

    export_recipe(source, _wrapping(keys, periodic_axes), out)


@app.command()
def runtime(
    kind: Annotated[str, typer.Argument(help="web, c, unity or godot.", show_default=False)],
    out: Annotated[Path, _option(*_OUT, metavar="PATH", help="The folder to write.")],
    target: Annotated[
        list[str] | None, _option(metavar="NAME", help="Only this platform, such as linux-x86_64; may repeat.")
    ] = None,
) -> None:
    """Write all that a kind of game needs to run exported recipes."""
    from .games import write_runtime

    write_runtime(kind, target or [], out)


@app.command()
def studio(
    source: Annotated[list[str] | None, typer.Argument(help="What to open first.", show_default=False)] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8642,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Draw, watch and inspect in a browser. Also serves the HTTP API, to this machine only."""
    with extra("studio", "the studio"):
        from .._studio.serve import serve

    serve(source or [], port, browser)


@app.command()
def examples(
    name: Annotated[str | None, typer.Argument(help="The example to copy.", show_default=False)] = None,
    out: Annotated[
        Path | None, _option(*_OUT, metavar="PATH", help="The folder to copy it to; NAME unless given.")
    ] = None,
) -> None:
    """List the built-in examples, or copy one out to edit."""
    from .._recipe import examples as built_in

    if name:
        print(f"Copied. Edit it, then run: waveloom generate {built_in.copy_example(name, out or Path(name))}")
    else:
        for name, recipe in built_in.examples().items():
            print(f"{name:12} {built_in.description(recipe)}")


@app.command()
def schema(out: Annotated[Path | None, _option(*_OUT, metavar="PATH", help="Save it in this file.")] = None) -> None:
    """Print the JSON Schema of a recipe, for editors."""
    from .schema import publish_schema

    publish_schema(out)


def _shorten_start_and_exit() -> None:
    """Most of a small job is importing. The objects that it makes all last, so seeking garbage is waste."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it reads every installed package's entry points


def main() -> None:
    _shorten_start_and_exit()
    console.prepare_streams()
    logging.getLogger("waveloom").handlers = [console.Warnings()]
    try:
        app(list(console.expanded(sys.argv[1:])) if os.name == "nt" else sys.argv[1:])
    except BadInput as error:
        console.say(f"error: {error._with_flags}")
    except MemoryError:
        console.say("error: there is not enough memory. Use a smaller --size or a smaller sample.")
    except OSError as error:
        if not console.is_closed_pipe(error):
            console.say(f"error: {error.filename or 'the output'}: {error.strerror or error}. Check the disk.")
    finally:
        console.drop_unwritten()
    sys.exit(BAD_INPUT)
