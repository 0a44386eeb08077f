"""Damages exported recipes one value at a time, makes the checksum right, and runs what the loader accepts.

On the checked build, any index that is out of bounds fails. For a longer run than the tests make:
WAVELOOM_CHECKED=1 python tests/damage.py FIRST_SEED END_SEED
"""

import collections
import contextlib
import logging
import math
import struct
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple, get_args

import game
import numpy as np
from exported_jobs import random_recipe
from PIL import Image
from test_random_recipes import pick

import waveloom
from waveloom._abi.export import CHECKSUM_BYTES, Export, sealed
from waveloom._abi.recipe import Recipe
from waveloom._abi.sections import Header, Section
from waveloom._abi.structs import code_of, is_struct, layout_of, size_of
from waveloom._api.export import exported
from waveloom._api.model import configured

DAMAGES = 150  # to each recipe
SLICE, MOST_SLICES = 1 << 14, 4000  # which is some hundred times the recipes' budget
EFFORTS = "settings.budget", "settings.resemble"  # which may rightly make a run long


class Value(NamedTuple):
    name: str
    code: str
    offset: int
    stride: int = 0
    count: int = 1


def numbers_in(kind, name, offset):
    if not is_struct(kind):
        yield Value(name, "<" + code_of(kind), offset)
        return
    for part, field in layout_of(kind).fields.items():
        yield from numbers_in(field.kind, f"{name}.{part}", offset + field.offset)


def values_in(content, owner=Export, start=0):
    """Each field of the header, of each section's entry, and of each section's items."""
    yield from numbers_in(Header, "header", start)
    for index, (name, field) in enumerate(layout_of(owner).fields.items()):
        entry, [kind] = start + size_of(Header) + index * size_of(Section), get_args(field.kind)
        section = Section.unpack(content[entry:])
        yield from numbers_in(Section, f"the place of {name}", entry)
        if name == "recipe":
            yield from values_in(content, Recipe, start + section.offset)
        elif section.rows:
            for value in numbers_in(kind, name, start + section.offset):
                yield value._replace(stride=size_of(kind), count=section.rows * section.width)


def changed(content, value, index, change):
    """`change` takes the old number."""
    body, offset = bytearray(content[:-CHECKSUM_BYTES]), value.offset + index * value.stride
    new = change(struct.unpack_from(value.code, body, offset)[0])
    size = struct.calcsize(value.code)
    body[offset : offset + size] = (
        struct.pack("<d", new) if value.code == "<d" else (new % 256**size).to_bytes(size, "little")
    )
    return sealed(bytes(body))


def damaged(random, content, value):
    def change(old):
        if value.code == "<d":
            return pick(random, 0.0, 1.0, -1.0, old / 2, 1e-300, 1e300, math.inf, math.nan)
        near = [
            0,
            1,
            -1,
            old + 1,
            old - 1,
            old + 8,
            2 * old,
            int(random.integers(12)),
            old ^ 1 << int(random.integers(64)),
        ]
        return pick(random, *near, *near, 1 << 15, (1 << 31) - 1, 1 << 31, 1 << 40, (1 << 63) - 1, 1 << 63)

    return changed(content, value, int(random.integers(value.count)), change)


def random_export(seed, write):
    """The file, and a size that suits it."""
    random = np.random.default_rng(seed)
    while True:
        with contextlib.suppress(waveloom.BadInput):
            source, keys = random_recipe(random, write)
            return exported(configured(source.model, keys)), keys["size"]


def use(content, size, may_be_long):
    recipe = game.Recipe(content)
    for tile in map(recipe.tile, range(recipe.tiles)):
        with contextlib.suppress(game.Refused):
            recipe.find(tile.name, *tile.tags)
    run = game.Run(recipe, recipe.request(size=size))
    for _ in range(20 if may_be_long else MOST_SLICES):
        if not run.advance(SLICE):
            break
    assert may_be_long or run.status != "running"
    assert -1 <= run.grid.min() <= run.grid.max() < recipe.tiles
    game.text(run.report.constraint)
    return run.status


def outcomes_of(seed, content, size):
    random, values = np.random.default_rng(seed), list(values_in(content))
    items = [value for value in values if value.stride]
    for _ in range(DAMAGES):
        chosen, broken = (
            [pick(random, *pick(random, values, items, items)) for _ in range(pick(random, 1, 1, 2))],
            content,
        )
        for value in chosen:
            broken = damaged(random, broken, value)
        try:
            yield use(broken, size, any(value.name in EFFORTS for value in chosen))
        except game.Refused:
            yield "refused"
        except AssertionError as error:
            raise AssertionError(f"seed {seed}, with {[value.name for value in chosen]} damaged") from error


def save(name, content):
    if isinstance(content, str):
        Path(name).write_text(content)
    else:
        Image.fromarray(content).save(name)
    return name


if __name__ == "__main__":
    logging.disable()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        seeds = range(*map(int, sys.argv[1:]))
        print(collections.Counter(one for seed in seeds for one in outcomes_of(seed, *random_export(seed, save))))
