"""`waveloom generate`"""

import functools
import heapq
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._api.choices import chosen_flags
from .._api.failures import NoMap
from .._api.job import Job
from .._api.model import Model, load
from .._api.result import Result, check_outputs
from .._api.run import Run
from .._errors import BadInput, listing, within
from .._formats.files import write_all
from .._formats.image import png
from .._inspect.review import review
from .._model.names import legend
from .best import Ranking, contact_sheet
from .packs import holds_levels, packed
from .tasks import Outcome, Report, run_tasks

_MOST_LISTED = 40
_SEED = re.compile(r"\{seed(:0\d)?\}")


class _Outputs(NamedTuple):
    names: Sequence[str]  # of each map's files, and of the packs
    packs: Sequence[Path]
    sheets: Sequence[Path]
    explanation: str | None
    as_json: bool


def generate_maps(
    sources: Sequence[str],
    keys: Mapping[str, Any],
    outs: Sequence[str],
    explain: str | None,
    ranking: Ranking | None,
    as_json: bool,
    workers: int | None,
) -> int:
    model = load(sources, **keys)
    job, count = Job(model), model._recipe.count
    kept = min(count, ranking.kept) if ranking else count
    shared = [out for out in outs if kept > 1 and not _SEED.search(out)]
    sheets = [out for out in shared if ranking and Path(out).suffix.lower() == ".png"]
    packs = [out for out in shared if holds_levels(out)]
    for name in [*shared, *([explain] if explain and count > 1 and not _SEED.search(explain) else [])]:
        if name not in sheets + packs:
            raise BadInput(
                f"{name}: {kept if name in shared else count} maps would get this one name. Put {{seed}} in it."
            )
    if explain and Path(explain).suffix.lower() != ".png":
        raise BadInput(f"{explain}: an explanation is a picture. Give a .png.")
    seeds = range(job.seed, job.seed + count)
    paths = [_named(name, seed) for name in ([*outs, explain] if explain else outs) for seed in seeds[:1024]]
    check_outputs(job.recipe, job.problem.sites.shape, job.problem.rules.tiles, paths)
    own = [out for out in outs if out not in sheets]
    outputs = _Outputs(own, list(map(Path, packs)), list(map(Path, sheets)), explain, as_json)

    def gather(outcomes: Iterable[Outcome]) -> Iterable[Outcome]:
        outcomes = _best(outcomes, ranking, outputs) if ranking else outcomes
        return packed(outputs.packs, kept, outcomes) if packs else outcomes

    tasks = (functools.partial(_make, model, seed, outputs, ranking, seed == seeds[0]) for seed in seeds)
    return run_tasks(tasks, count, as_json, workers, gather)


def _named(pattern: str, seed: int) -> Path:
    return Path(_SEED.sub(lambda field: field[0].format(seed=seed), pattern))


def _make(model: Model, seed: int, outputs: _Outputs, ranking: Ranking | None, first: bool, report: Report) -> Outcome:
    run = Run(model, seed=seed)
    try:
        result = run.finish(report)
    except NoMap as failure:
        if outputs.explanation:
            failure.save(_named(outputs.explanation, seed))
        outcome, grid = Outcome.of_failure(failure, model.patterns), None
    else:
        outcome = Outcome({}, "", unsaved=result) if ranking else _saved(result, run._job.model, outputs)
        grid = result.grid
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


def _best(outcomes: Iterable[Outcome], ranking: Ranking, outputs: _Outputs) -> Iterator[Outcome]:
    """The failures as they come, and then the best, from the top. Of equals, the lower seed wins."""
    best: list[tuple[float, int, Result, Outcome]] = []
    for outcome in outcomes:
        if result := outcome.unsaved:
            keep = heapq.heappush if len(best) < ranking.kept else heapq.heappushpop
            keep(best, (ranking.score(result), -result.seed, result, outcome))
        else:
            yield outcome
    best.sort(reverse=True)
    if best and outputs.sheets:
        with within(outputs.sheets[0]):
            write_all(dict.fromkeys(outputs.sheets, png(contact_sheet([entry[2] for entry in best], ranking))))
    for _, _, result, outcome in best:
        assert result._job
        saved = _saved(result, result._job.model, outputs)
        score = f"Its {ranking.measure} is {result.measures[ranking.measure]:g}."
        yield saved._replace(record=saved.record | outcome.record, message=f"{saved.message} {score}{outcome.message}")


def _saved(result: Result, model: Model, outputs: _Outputs) -> Outcome:
    seed = result.seed
    paths = [_named(out, seed) for out in outputs.names]
    result.save(*(path for path in paths if path not in outputs.packs))
    paths += outputs.sheets
    wrote = f"Wrote {listing(paths)}" if paths else "Solved"
    message = f"{wrote} (seed {seed}, {model.patterns:,} patterns, {result.seconds * 1000:,.0f} ms)."
    message += text_legend(result, paths)
    if len(model.tiles) > 1 and result.grid.size > 1 and not np.ptp(result.grid):
        message += f"\nAll of it is {str(result.tiles[result.grid.flat[0]])!r}."
    outcome = Outcome.of("solved", model.patterns, seed, result.seconds, message, files=list(map(str, paths)))
    if outputs.as_json:
        outcome.record["measures"] = result.measures
    if model._recipe.repair:
        changes = result.changes
        outcome.record["changes"] = changes
        places = [f"{position} to {str(result.tiles[result.grid[position[::-1]]])!r}" for position in changes]
        summary = f"Changed {listing(places, _MOST_LISTED)}." if changes else "Nothing had to change."
        outcome = outcome._replace(message=f"{message}\n{summary}")
    if outputs.packs:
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
