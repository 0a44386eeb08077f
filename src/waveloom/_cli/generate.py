"""`waveloom generate`"""

import functools
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._api.choices import chosen_flags
from .._api.failures import NoMap
from .._api.job import Job
from .._api.model import Model, load
from .._api.result import Result, check_outputs
from .._api.run import Run
from .._errors import BadInput, listing
from .._inspect.review import review
from .._model.names import legend
from .packs import holds_levels, packed
from .tasks import Outcome, Report, run_tasks

_MOST_LISTED = 40
_SEED = re.compile(r"\{seed(:0\d)?\}")


def generate_maps(
    sources: Sequence[str],
    keys: Mapping[str, Any],
    outs: Sequence[str],
    explain: str | None,
    as_json: bool,
    workers: int | None,
) -> int:
    model = load(sources, **keys)
    job, count = Job(model), model._recipe.count
    names = [*outs, explain] if explain else outs
    packs = [Path(out) for out in outs if count > 1 and not _SEED.search(out) and holds_levels(out)]
    for name in names:
        if count > 1 and not _SEED.search(name) and Path(name) not in packs:
            raise BadInput(f"{name}: {count} maps would get this one name. Put {{seed}} in it.")
    if explain and Path(explain).suffix.lower() != ".png":
        raise BadInput(f"{explain}: an explanation is a picture. Give a .png.")
    seeds = range(job.seed, job.seed + count)
    paths = [_named(name, seed) for name in names for seed in seeds[:1024]]
    check_outputs(job.recipe, job.problem.sites.shape, job.problem.rules.tiles, paths)
    tasks = (functools.partial(_make, model, seed, outs, packs, explain, seed == seeds[0]) for seed in seeds)
    if packs:
        return run_tasks(tasks, count, as_json, workers, functools.partial(packed, packs, count))
    return run_tasks(tasks, count, as_json, workers)


def _named(pattern: str, seed: int) -> Path:
    return Path(_SEED.sub(lambda field: field[0].format(seed=seed), pattern))


def _make(
    model: Model,
    seed: int,
    outs: Sequence[str],
    packs: Sequence[Path],
    explain: str | None,
    first: bool,
    report: Report,
) -> Outcome:
    run = Run(model, seed=seed)
    try:
        result = run.finish(report)
    except NoMap as failure:
        if explain:
            failure.save(_named(explain, seed))
        outcome, grid = Outcome.of_failure(failure, model.patterns), None
    else:
        outcome, grid = _saved(run._job.model, result, outs, packs), result.grid
    notes = [outcome.message]
    if model._given:
        outcome.record["flags"] = flags = chosen_flags(run._job.model)
        if run._first and grid is not None:
            notes.append(f"What auto chose gave no map, so this one has the defaults: {' '.join(flags)}")
        elif first:
            notes.append(f"Chose {' '.join(flags)}")
    elif first and (advice := review(model, grid)):
        notes.append(advice)
    return outcome._replace(message="\n".join(notes))


def _saved(model: Model, result: Result, outs: Sequence[str], packs: Sequence[Path]) -> Outcome:
    seed = result.seed
    paths = [_named(out, seed) for out in outs]
    result.save(*(path for path in paths if path not in packs))
    wrote = f"Wrote {listing(paths)}" if paths else "Solved"
    message = f"{wrote} (seed {seed}, {model.patterns:,} patterns, {result.seconds * 1000:,.0f} ms)."
    message += text_legend(result, paths)
    if len(model.tiles) > 1 and result.grid.size > 1 and not np.ptp(result.grid):
        message += f"\nAll of it is {str(result.tiles[result.grid.flat[0]])!r}."
    outcome = Outcome.of("solved", model.patterns, seed, result.seconds, message, files=list(map(str, paths)))
    if model._recipe.repair:
        changes = result.changes
        outcome.record["changes"] = changes
        places = [f"{position} to {str(result.tiles[result.grid[position[::-1]]])!r}" for position in changes]
        summary = f"Changed {listing(places, _MOST_LISTED)}." if changes else "Nothing had to change."
        outcome = outcome._replace(message=f"{message}\n{summary}")
    if packs:
        return outcome._replace(tilemap=result._tilemap())
    return outcome if paths else outcome._replace(show=functools.partial(show, result))


def text_legend(result: Result, paths: Sequence[Path]) -> str:
    as_text = any(path.suffix.lower() == ".txt" for path in paths) or not (paths or sys.stdout.isatty())
    meanings = as_text and legend(result.tiles, np.unique(result.grid).tolist())
    return f"\nIn the text, {meanings}." if meanings else ""


def show(result: Result) -> None:
    from rich.console import Console
    from rich.segment import Segments

    from .._render.terminal import coloured

    console = Console()
    if console.color_system and not console.no_color:
        console.print(Segments(coloured(result._tilemap(), console.width)), end="")
    else:
        print(result)
