"""The command line. Each command imports its work when it runs, so that `--help` is quick."""

import io
import logging
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from .._errors import BadInput, extra
from . import options
from .exits import BAD_INPUT

app = typer.Typer(
    help="Wave Function Collapse for people who make games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _recipe_keys(context: typer.Context, *others: str) -> dict[str, Any]:
    given = {key: value for key, value in context.params.items() if value != ()}  # as an absent list comes
    return {key: value for key, value in given.items() if key not in ("source", "json", *others)}


@app.command()
def generate(
    context: typer.Context,
    source: options.Source,
    out: Annotated[
        list[str] | None,
        typer.Option(
            "-o", "--out", help="Its suffix picks the format, such as .png or .tmx; may repeat. {seed} is replaced."
        ),
    ] = None,
    explain: Annotated[str | None, typer.Option(help="If there is no map, save a .png of where it failed.")] = None,
    json: options.Json = False,
    workers: options.Workers = None,
    size: options.Size = None,
    periodic: options.Periodic = None,
    seed: options.Seed = None,
    count: options.Count = None,
    scale: options.Scale = None,
    model: options.Model = None,
    n: options.N = None,
    symmetry: options.Symmetry = None,
    periodic_input: options.PeriodicInput = None,
    ground: options.Ground = None,
    layers: options.Layers = None,
    level: options.Level = None,
    subset: options.Subset = None,
    colors: options.Colors = None,
    drawn: options.Drawn = None,
    hole: options.Hole = None,
    reroll: options.Reroll = None,
    offset: options.Offset = None,
    repair: options.Repair = None,
    mask: options.Mask = None,
    coarse: options.Coarse = None,
    zoom: options.Zoom = None,
    blend: options.Blend = None,
    warp: options.Warp = None,
    order: options.Order = None,
    noise: options.Noise = None,
    rarity: options.Rarity = None,
    recovery: options.Recovery = None,
    budget: options.Budget = None,
    timeout: options.Timeout = None,
) -> None:
    """Make a map. With no -o, show it here."""
    from .generate import generate_maps

    keys = _recipe_keys(context, "out", "explain", "workers")
    raise typer.Exit(generate_maps(source, keys, out or [], explain, json, workers))


@app.command()
def check(
    context: typer.Context,
    source: options.Source,
    map: Annotated[Path, typer.Argument(help="The map to judge.", show_default=False)],
    json: options.Json = False,
    periodic: options.Periodic = None,
    seed: Annotated[int | None, typer.Option(help="The map's, if the recipe has zones.")] = None,
    scale: options.Scale = None,
    model: options.Model = None,
    n: options.N = None,
    symmetry: options.Symmetry = None,
    periodic_input: options.PeriodicInput = None,
    ground: options.Ground = None,
    layers: options.Layers = None,
    level: options.Level = None,
    subset: options.Subset = None,
    colors: options.Colors = None,
    drawn: options.Drawn = None,
    hole: options.Hole = None,
    reroll: options.Reroll = None,
    offset: options.Offset = None,
    mask: options.Mask = None,
    coarse: options.Coarse = None,
    zoom: options.Zoom = None,
    blend: options.Blend = None,
    warp: options.Warp = None,
) -> None:
    """Judge a map against a model, and list each violation with its position."""
    from .check import check_map

    raise typer.Exit(check_map(source, _recipe_keys(context, "map"), map, json))


@app.command()
def inspect(
    context: typer.Context,
    source: options.Source,
    out: Annotated[Path | None, typer.Option("-o", "--out", help="Save a .png sheet of the patterns.")] = None,
    json: options.Json = False,
    size: options.Size = None,
    model: options.Model = None,
    n: options.N = None,
    symmetry: options.Symmetry = None,
    periodic_input: options.PeriodicInput = None,
    ground: options.Ground = None,
    layers: options.Layers = None,
    level: options.Level = None,
    subset: options.Subset = None,
    colors: options.Colors = None,
) -> None:
    """Show what was learnt, and what is likely to go wrong."""
    from .inspect import inspect_model

    inspect_model(source, _recipe_keys(context, "out"), out, json)


@app.command()
def world(
    context: typer.Context,
    source: options.Source,
    region: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="The part to make. Of a store, all of it unless given.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            "-o", "--out", help="A .zarr store, which may be huge and resumes, or any map format; may repeat."
        ),
    ] = None,
    json: options.Json = False,
    workers: options.Workers = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")] = None,
    seed: options.Seed = None,
    scale: options.Scale = None,
    chunk: options.Chunk = None,
    height: options.Height = None,
    model: options.Model = None,
    n: options.N = None,
    symmetry: options.Symmetry = None,
    periodic_input: options.PeriodicInput = None,
    ground: options.Ground = None,
    layers: options.Layers = None,
    level: options.Level = None,
    subset: options.Subset = None,
    colors: options.Colors = None,
    coarse: options.Coarse = None,
    zoom: options.Zoom = None,
    blend: options.Blend = None,
    warp: options.Warp = None,
    order: options.Order = None,
    noise: options.Noise = None,
    rarity: options.Rarity = None,
    recovery: options.Recovery = None,
    budget: options.Budget = None,
    timeout: options.Timeout = None,
) -> None:
    """Cut a region from an endless world, or from a .zarr store of one."""
    from .world import cut_region

    raise typer.Exit(cut_region(source, _recipe_keys(context, "region", "out"), region, out or [], json))


@app.command()
def batch(
    jobs: Annotated[Path, typer.Argument(help="A job list such as samples.xml.", show_default=False)],
    out: Annotated[Path, typer.Option("-o", "--out", help="The folder for the pictures.", show_default=False)],
    json: options.Json = False,
    workers: options.Workers = None,
    seed: options.Seed = None,
    timeout: options.Timeout = None,
) -> None:
    """Run a job list in the XML of mxgmn's WaveFunctionCollapse."""
    from .batch import run_jobs

    raise typer.Exit(run_jobs(jobs, out, seed, timeout, json, workers))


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
        Path | None, typer.Option("-o", "--out", help="The folder to copy it to; NAME unless given.")
    ] = None,
) -> None:
    """List the built-in examples, or copy one out to edit."""
    from .._recipe import examples as built_in

    if name:
        print(f"Copied. Edit it, then run: waveloom generate {built_in.copy_example(name, out or Path(name))}")
    else:
        for name, recipe in built_in.examples().items():
            print(f"{name:12} {built_in.description(recipe)}")


class _Once(logging.Filter):
    """Each map of a run reads the same inputs, and would repeat their warnings."""

    def __init__(self) -> None:
        super().__init__()
        self._first: dict[str, logging.LogRecord] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        return self._first.setdefault(record.getMessage(), record) is record


def main() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_Once())
    logging.getLogger("waveloom").handlers = [handler]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected map is UTF-8, like a saved one. Unflushed lines would meet a closed pipe too late to be caught.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", line_buffering=True)
    try:
        app()
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except MemoryError:
        print("error: there is not enough memory. Use a smaller --size or a smaller sample.", file=sys.stderr)
        sys.exit(BAD_INPUT)
