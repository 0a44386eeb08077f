"""`waveloom inspect`"""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._api.choices import chosen_flags
from .._api.model import load
from .._api.result import check_outputs
from .._errors import listing, within
from .._formats import for_suffix
from .._formats.files import write_all
from .._formats.image import png
from .._inspect.findings import Findings, inspect
from .._inspect.sheet import sheet
from .._model.names import glyphs, legend
from .._model.rules import Rules

_MOST_PATTERNS = 12
_MOST_TILES = 24


def inspect_model(sources: Sequence[str], keys: Mapping[str, Any], out: Path | None, as_json: bool) -> None:
    model = load(sources, **keys)
    if out:
        with within(out):
            encode = for_suffix(out, {".png": png})
        check_outputs(model._recipe, (1, 1), model.tiles, [out])
        write_all({out: encode(sheet(model._rules))})
    findings = inspect(model)
    if model._given and not as_json:
        print(f"Chose {' '.join(chosen_flags(model))}")
    print(findings.model_dump_json() if as_json else "\n".join(_lines(findings, model._rules)))


def _lines(findings: Findings, rules: Rules) -> Iterator[str]:
    trials = findings.trials
    yield f"{len(rules.tiles):,} tiles, {len(rules.patterns):,} patterns" + f", n = {rules.n}" * (rules.n > 1)
    shares = sorted(zip(findings.tiles, rules.tiles, strict=True), key=lambda pair: -pair[0].share)
    yield f"Tiles: {listing([f'{str(tile)!r} {entry.share:.1%}' for entry, tile in shares], _MOST_TILES)}"
    yield f"\nThe commonest patterns, and how many may lie on their {listing(findings.sides)}:"
    commonest, short = np.argsort(-rules.weights, kind="stable")[:_MOST_PATTERNS], np.array(glyphs(rules.tiles))
    for number in commonest:
        pattern, rows = findings.patterns[number], short[rules.patterns[number]].reshape(-1, rules.n)
        shown = " / ".join(map("".join, rows)) if rules.n > 1 else str(rules.tiles[pattern.grid[0]])
        yield f"  {pattern.count:>8.4g} x  {shown:24} {' '.join(f'{count:4}' for count in pattern.neighbors)}"
    if rules.n > 1 and (meanings := legend(rules.tiles, np.unique(rules.patterns[commonest]).tolist())):
        yield f"  where {meanings}."
    yield f"\nMemory: about {findings.memory / 2**20:,.1f} MB to search at {'x'.join(map(str, findings.size))}."
    yield (
        f"Trials: of {trials.runs} runs at {'x'.join(map(str, trials.size))} without constraints, "
        f"{trials.contradicted} met a contradiction and {trials.solved} were solved."
    )
    for style in findings.styles[:1]:
        found = f"{style.familiar:.0%} of a result's 3x3 windows, and {style.copied:.0%} of its 8x8"
        yield f"Style: {style.verdict}. The sample has {found}."
    if findings.unmeasured:
        yield textwrap.fill(f"Not measured: {'; '.join(findings.unmeasured)}.", 100)
    if findings.advice:
        yield "\nAdvice:"
    elif not findings.unmeasured:
        yield "\nNothing looks wrong."
    for advice in findings.advice:
        yield textwrap.fill(advice.message, 100, initial_indent="- ", subsequent_indent="  ")
