"""No .wlr file crashes or hangs a game. CI runs this on the checked build too, where any stray index fails."""

import collections
import types
from typing import get_args

import damage
import game
import numpy as np
import pytest
from scenes import YARD, grid

import waveloom
from waveloom._abi import game as abi
from waveloom._abi.export import VERSION, Export
from waveloom._abi.job import DAMAGED, TOO_NEW
from waveloom._abi.recipe import Recipe
from waveloom._abi.structs import is_struct, layout_of
from waveloom._api.export import exported
from waveloom._kernel.game import bounds, constraints, file, levels, validation

# Those with which the search stays in bounds and ends, whatever they hold.
ANY_VALUE = {"odd", "patterns", "constraint", "sides", "places", "loops_allowed", "touches"}


@pytest.fixture(scope="module")
def yard():
    return exported(waveloom.load(grid(YARD), n=2, size=(12, 12)))


def status_of(content):
    try:
        return game.Recipe(content).generate().report.status
    except game.Refused as refusal:
        return refusal.status


def value_named(content, name):
    return next(value for value in damage.values_in(content) if value.name == name)


def test_a_file_that_is_cut_or_altered_anywhere_is_refused(yard):
    assert status_of(yard) == abi.SOLVED
    for place in range(0, len(yard), 7):
        assert status_of(yard[:place]) == DAMAGED
        assert status_of(yard[:place] + bytes([yard[place] ^ 1 << place % 8]) + yard[place + 1 :]) == DAMAGED
    assert status_of(yard + bytes(8)) == DAMAGED


def test_a_newer_file_is_told_from_a_damaged_one(yard):
    newer = damage.changed(yard, value_named(yard, "header.version"), 0, lambda _: VERSION + 1)
    assert status_of(newer) == TOO_NEW
    assert status_of(newer[:-8] + yard[-8:]) == DAMAGED


def test_a_map_that_breaks_the_rules_is_withheld(yard):
    """The commonest window gets another tile in one corner, which the rules of its neighbours do not know of."""
    rules = waveloom.load(grid(YARD), n=2)._rules
    corner = 4 * int(rules.weights.argmax()) + 3
    recipe = game.Recipe(damage.changed(yard, value_named(yard, "shown"), corner, lambda tile: int(not tile)))
    run = game.Run(recipe, recipe.request())
    with pytest.raises(game.Refused, match="broke a rule"):
        list(iter(run.advance, False))
    cells = np.zeros(144, np.int32)
    assert game.kernel().waveloom_run_tiles(run.address, cells.ctypes.data, len(cells)) == abi.FAILED_CHECK
    assert (cells == -1).all()


def test_damage_with_the_right_checksum_never_crashes_or_hangs(write):
    outcomes, sections = collections.Counter(), set()
    for seed in range(80):
        content, size = damage.random_export(seed, write)
        sections |= {value.name.partition(".")[0] for value in damage.values_in(content) if value.stride}
        outcomes.update(damage.outcomes_of(seed, content, size))
    assert min(outcomes[ending] for ending in ("refused", "solved", "impossible", "gave_up")) > 100
    assert {*layout_of(Recipe).fields, *layout_of(Export).fields} - sections == {"recipe", "zones", "zone_patterns"}


def test_validation_looks_at_every_section_and_field():
    def fields(kind):
        for name, field in layout_of(kind).fields.items():
            yield name
            inner, *_ = get_args(field.kind) or [field.kind]
            if is_struct(inner):
                yield from fields(inner)

    functions = [one for module in (bounds, constraints, file, levels, validation) for one in vars(module).values()]
    own = [one for one in functions if isinstance(one, types.FunctionType) and ".game." in one.__module__]
    named = {name for function in own for name in function.__code__.co_names}
    assert {*fields(Recipe), *fields(Export)} - named == ANY_VALUE
