"""Checks documents against their pydantic models, and words the complaints."""

import functools
import os
import re
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field, PlainValidator, ValidationError, ValidationInfo, model_validator

from ._errors import BadInput, entry, unknown

Document = TypeVar("Document", bound=BaseModel)

# Where pydantic's own complaint would name a Python type.
_WANTED = {
    **dict.fromkeys(["model_type", "dict_type"], "it should be a table of keys"),
    "tuple_type": "it should be a list, in square brackets",
}


def one_or_many(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def numbers(given: Any) -> Any:
    """A flag gives them with commas between."""
    return given.split(",") if isinstance(given, str) else given


def file_or_array(given: Any, info: ValidationInfo) -> Any:
    if isinstance(given, np.ndarray):
        return given
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise BadInput(f"a {type(given).__name__} like this cannot be read. Give a path or a NumPy array.")
    assert isinstance(info.context, Path)
    return info.context / given


FileOrArray = Annotated[Any, PlainValidator(file_or_array, json_schema_input_type=Path)]
ONE_OR_MANY_NAMES = BeforeValidator(one_or_many, json_schema_input_type=str | int | list[str | int])
Names = Annotated[tuple[str, ...], ONE_OR_MANY_NAMES]
Weight = Annotated[float, Field(ge=0, le=1e12)]


class Table(BaseModel, extra="forbid", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False):
    """Keys that a user typed. An unknown one is an error that suggests the nearest."""

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, given: Any) -> Any:
        known = _keys(cls)
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise unknown("key", str(key), known)
        return given


@functools.cache
def _keys(table: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in table.model_fields.items()]


def validated(model: type[Document], document: object, folder: Path = Path()) -> Document:
    """Paths in the document are relative to `folder`."""
    try:
        return model.model_validate(document, context=folder)
    except ValidationError as errors:
        raise BadInput(complaint(errors.errors()[0])) from None


def complaint(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, in a user's words."""
    keys: list[str] = []
    for part in error["loc"]:
        keys.append(entry(keys.pop(), part) if keys and isinstance(part, int) else str(part))
    place = ".".join(keys)
    if error["type"] == "value_error":
        raised = error["ctx"]["error"]
        cause = raised._with_flags if isinstance(raised, BadInput) else str(raised)
    elif error["type"] == "missing":
        cause = "it is missing. Add it."
    else:
        wanted = _WANTED.get(error["type"]) or re.sub(r"^\w+ should", "it should", error["msg"])
        wanted = wanted.replace(" after validation", "")
        cause = f"{reprlib.repr(error['input'])} cannot be used: {wanted}."
    return f"{place}: {cause}" if place else cause
