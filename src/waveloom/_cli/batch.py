"""`waveloom batch`"""

import functools
import sys
from pathlib import Path

from PIL import Image

from .._api.failures import NoMap
from .._api.job import Job, drawn_seed
from .._api.model import Model, load
from .._api.result import check_outputs
from .._api.run import Run
from .._errors import BadInput, within
from .._formats.files import write_all
from .._formats.image import png
from .._formats.mxgmn import ListedJob, read_jobs, text_output
from .._validation import validated
from .exits import BAD_INPUT, SUCCESS
from .tasks import Outcome, Report, Task, run_tasks


def run_jobs(
    path: Path, folder: Path, seed: int | None, timeout: float | None, as_json: bool, workers: int | None
) -> int:
    """A job that cannot be loaded is reported, and the others still run."""
    with within(path):
        jobs = read_jobs(path)
    first_seed, code = drawn_seed() if seed is None else seed, SUCCESS
    tasks: list[Task] = []
    for number, attributes in enumerate(jobs, 1):
        try:
            with within(f"{path}: job {number}"):
                job = validated(ListedJob, attributes)
                name = f"{number:0{len(str(len(jobs)))}} {Path(job.name).name}"
                model = load(job.source(path.parent), **job.options(), timeout=timeout)
                check_outputs(model._recipe, Job(model).problem.sites.shape, model.tiles, [folder / f"{name}.png"])
        except BadInput as error:
            print(f"error: {error._with_flags}", file=sys.stderr)
            code = BAD_INPUT
            continue
        for shot in range(job.screenshots):
            shot_seed = first_seed + len(tasks) if job.seed is None else job.seed + shot
            tasks.append(functools.partial(_shoot, job, model, shot_seed, folder / f"{name} {shot_seed}"))
    return max(code, run_tasks(tasks, len(tasks), as_json, workers))


def _shoot(job: ListedJob, model: Model, seed: int, stem: Path, report: Report) -> Outcome:
    run, files = Run(model, seed=seed), {}
    if job.limit >= 0 and run.step(job.limit):
        status, picture = "stopped", run.image()
        if job.black_background and job.kind == "simpletiled":
            untouched = ((run.options() > 0) == (Run(model, seed=seed).options() > 0)).all(axis=-1)
            picture.paste("black", mask=Image.fromarray(untouched).resize(picture.size, Image.Resampling.NEAREST))
    else:
        try:
            result = run.finish(report)
        except NoMap as failure:
            return Outcome.of_failure(failure, model.patterns, f"{stem.name}: ")
        status, picture = "solved", result.image()
        if job.text_output:
            files[Path(f"{stem}.txt")] = text_output(result._tilemap())
    files[Path(f"{stem}.png")] = png(picture)
    write_all(files)
    return Outcome.of(
        status, model.patterns, seed, run._search.seconds, f"Wrote {stem}.png.", files=list(map(str, files))
    )
