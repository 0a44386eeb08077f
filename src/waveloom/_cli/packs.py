"""Outputs that take all the maps of a run, each as a level."""

from collections.abc import Iterable
from pathlib import Path

from .._errors import within
from .._formats import LEVELS
from .._formats.files import write_all
from .tasks import Outcome


def holds_levels(name: str) -> bool:
    return Path(name).suffix.lower() in LEVELS


def packed(paths: Iterable[Path], count: int, outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Holds the outcomes back until the files that they list are written."""
    packs, held, files = {}, [], dict[Path, bytes]()
    for path in paths:
        with within(path):
            packs[path] = LEVELS[path.suffix.lower()].pack(path, count)
    for outcome in outcomes:
        if outcome.tilemap is None:
            held.append(outcome)
            continue
        for path, pack in packs.items():
            with within(path):
                level = pack.add(outcome.tilemap)
        held.append(Outcome(outcome.record | {"level": level}, f"{level}: {outcome.message}"))
    for path, pack in packs.items():
        with within(path):
            files |= pack.files()
    write_all(files)
    return held
