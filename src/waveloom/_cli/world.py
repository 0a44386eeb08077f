"""`waveloom world`"""

import functools
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._api.failures import NoMap
from .._api.model import load
from .._api.result import Result, check_outputs
from .._api.world import World
from .._errors import BadInput, listing
from .._model.limits import MAX_MAP_CELLS
from .._validation import numbers
from .._world.store import SUFFIX, Store, import_zarr, is_vacant
from .generate import show, text_legend
from .tasks import Outcome, Report, run_tasks


def cut_region(
    sources: Sequence[str], keys: Mapping[str, Any], region: str | None, outs: Sequence[Path], as_json: bool
) -> int:
    given, paths = {key: value for key, value in keys.items() if value is not None}, list(map(Path, outs))
    work = _export if len(sources) == 1 and _is_store(Path(sources[0])) else _make
    return run_tasks([functools.partial(work, sources, given, numbers(region), paths)], 1, as_json, 1)


def _is_store(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _make(
    sources: Sequence[str], keys: dict[str, Any], region: Sequence[int] | None, paths: Sequence[Path], report: Report
) -> Outcome:
    if region is None:
        raise BadInput("a world has no end. Say which part to make, as in --region=0,0,256,256.")
    stores, files = [path for path in paths if _is_store(path)], [path for path in paths if not _is_store(path)]
    if stores:
        import_zarr()  # so that its absence is known before any work
    workers, scheduler = keys.pop("workers", None), keys.pop("scheduler", None)
    model = load(sources, **keys)
    begun = [Store(path).label.seed for path in stores if not is_vacant(path) and model._recipe.seed is None]
    began, result = time.perf_counter(), None
    try:
        with World(model, workers=workers, scheduler=scheduler, seed=next(iter(begun), None)) as world:
            if files:
                check_outputs(model._recipe, world._box(region, MAX_MAP_CELLS).shape, model.tiles, files)
            for path in stores:
                world.store(path, region, report)
            if files or not stores:
                result = World.read(stores[0]) if stores else world.region(region, report)
    except NoMap as failure:
        return Outcome.of_failure(failure, model.patterns)
    seconds, blocks = time.perf_counter() - began, world._level.schedule.tally.blocks
    wrote = f"Wrote {listing(paths)}" if paths else "Solved"
    message = f"{wrote} (seed {world.seed}, {blocks:,} new chunks, {seconds:,.1f} s)."
    message += f" {world.kept:.1%} of them kept the repeating background." * bool(blocks)
    more = {"files": list(map(str, paths)), "blocks": blocks, "kept": world.kept}
    outcome = Outcome.of("solved", model.patterns, world.seed, seconds, message, **more)
    return _saved(outcome, result, files) if result else outcome


def _export(
    sources: Sequence[str], keys: dict[str, Any], region: Sequence[int] | None, paths: Sequence[Path], _: Report
) -> Outcome:
    for key in sorted(keys.keys() - {"scale"}):
        raise BadInput(f"{sources[0]}: a store is made already, so {key} cannot change. Leave it out.")
    result = World.read(sources[0], region)
    message = f"{f'Wrote {listing(paths)}' if paths else 'Read'} (seed {result.seed})."
    outcome = Outcome.of("solved", 0, result.seed, 0, message, files=list(map(str, paths)))
    return _saved(outcome, result, paths, keys.get("scale"))


def _saved(outcome: Outcome, result: Result, paths: Sequence[Path], scale: int | None = None) -> Outcome:
    result.save(*paths, scale=scale)
    message = outcome.message + text_legend(result, paths)
    return outcome._replace(message=message, show=None if paths else functools.partial(show, result))
