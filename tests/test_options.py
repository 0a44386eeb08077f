"""The typed options are the schema's keys."""

import inspect
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, Unpack, get_args, get_origin

import pytest

import waveloom
from waveloom._recipe.options import Options
from waveloom._recipe.schema import Recipe


def alternatives(kind):
    if get_origin(kind) is Annotated:
        return alternatives(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return set().union(*map(alternatives, get_args(kind)))
    return {kind}


def test_every_key_is_an_option_but_the_source():
    assert set(Options.__annotations__) == set(Recipe.model_fields) - {"source"}


@pytest.mark.parametrize("key", sorted(set(Options.__annotations__) - {"periodic"}))  # whose validator admits axes
def test_an_option_may_be_none_and_a_plain_one_has_its_keys_type(key):
    typed, validated = alternatives(Options.__annotations__[key]), alternatives(Recipe.model_fields[key].annotation)
    assert NoneType in typed
    for kinds in typed, validated:
        if all(kind in (bool, int, float, str, NoneType) or get_origin(kind) is Literal for kind in kinds):
            assert typed == validated | {NoneType}


@pytest.mark.parametrize("name", ["load", "generate", "Run", "check", "World"])
def test_each_entry_takes_them(name):
    assert inspect.signature(getattr(waveloom, name)).parameters["options"].annotation == Unpack[Options]
