"""From a source and options to one recipe."""

import logging
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from .._errors import BadInput, unknown, within
from .._formats.files import read_text, relative
from .._model.limits import MAX_DOCUMENT_BYTES
from .._validation import validated
from .examples import examples
from .schema import Recipe


def recipe_path(source: object) -> Path | None:
    """The recipe that a source names, if it names one. A file comes before a built-in example."""
    if isinstance(source, list | tuple) and len(source) == 1:
        [source] = source
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source)
    with within(path):
        if path.suffix.lower() == ".toml":
            return path
        if path.is_dir() and (path / f"{path.name}.toml").is_file():  # an example that was copied out
            return path / f"{path.name}.toml"
        if path.suffix or path.exists():
            if str(source) in examples():
                logging.getLogger("waveloom").warning("Reading ./%s, not the built-in example of that name.", source)
            return None
    if str(source) not in examples():
        raise unknown("file or example", str(source), examples())
    return examples()[str(source)]


def read_recipe(path: Path) -> Recipe:
    with within(path):
        text = read_text(path, MAX_DOCUMENT_BYTES)
        try:
            document = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            advice = "Text needs quotation marks, and paths are written with /."
            raise BadInput(f"it is not valid TOML: {error}. {advice}") from None
        return validated(Recipe, document, path.parent)


def document_of(value: object, folder: Path) -> Any:
    """A recipe as plain data, with paths relative to a folder. An array is only named."""
    match value:
        case BaseModel():
            fields = type(value).model_fields
            given = [name for name in fields if name in value.model_fields_set and getattr(value, name) is not None]
            return {fields[name].alias or name: document_of(getattr(value, name), folder) for name in given}
        case dict():
            return {key: document_of(item, folder) for key, item in value.items()}
        case tuple():
            return [document_of(item, folder) for item in value]
        case Path():
            return relative(value.resolve(), folder)
        case np.ndarray():
            return "an array"
    return value


def overridden(recipe: Recipe, options: Mapping[str, object]) -> Recipe:
    """An option that is None is one that was not given."""
    given = validated(Recipe, {key: value for key, value in options.items() if value is not None})
    update = {key: getattr(given, key) for key in given.model_fields_set}
    if given.drawn is not None and not (given.offset or recipe.offset):
        update.setdefault("size", None)  # a drawn map brings its own
    return recipe.model_copy(update=update)
