"""What a request may say, and the model that it means."""

import contextlib
import functools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from fastapi import HTTPException
from pydantic import Field, PlainValidator, model_validator
from pydantic_core import to_json

from .._api.job import Job, usual_size
from .._api.model import Model
from .._errors import BadInput, unknown
from .._formats.files import guarded
from .._recipe.examples import examples
from .._recipe.schema import Recipe
from .._validation import Table
from .limits import MAX_CELLS
from .projects import Document, Project, Workspace, model_in, project_of, workspace_of


def _table(given: Any) -> Document:
    """It is checked later, once its files are in place."""
    if not isinstance(given, dict):
        raise BadInput("it should be a table of keys.")
    return given


class Order(Table, defer_build=False):
    """A recipe's keys, and the files that they name.

    `source` may also be a built-in example. With neither `source` nor `tiles`, the keys override what the studio was
    started with.
    """

    recipe: Annotated[Any, PlainValidator(_table, json_schema_input_type=Recipe)] = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict, description="Contents in base64, by relative path.")

    @model_validator(mode="before")
    @classmethod
    def _is_plain_json(cls, given: Any) -> Any:
        """Python's parser lets through half of a surrogate pair, and nesting that would overflow the stack."""
        try:
            to_json(given)
        except ValueError:
            raise BadInput("the request is nested too deeply, or holds text that is not Unicode.") from None
        return given


class Opened(NamedTuple):
    project: Project
    workspace: Workspace
    model: Model
    warnings: tuple[str, ...]  # from reading its sources
    read: set[Path]  # so far

    def files_read(self) -> dict[str, str]:
        return self.workspace.files_among(self.read, self.project.files)


@functools.cache
def example(name: str) -> Project:
    if name not in examples():
        raise unknown("file or example", name, examples())
    return project_of([examples()[name]])


@contextlib.contextmanager
def opened(order: Order, started_with: Project | None) -> Iterator[Opened]:
    """Within this, only the project's own files can be read."""
    keys, base = {key: value for key, value in order.recipe.items() if value is not None}, Project({}, {})
    if keys.get("count", 1) != 1:
        raise BadInput("count is for the command line. Send one request for each seed.")
    source, given = keys.get("source"), {name.partition("/")[0] for name in order.files}
    if isinstance(source, str) and source.isalpha() and source not in given:
        base = example(keys.pop("source"))
    elif started_with and not keys.keys() & {"source", "tiles"}:
        base = started_with
    project = Project(base.recipe | keys, {**base.files, **order.files})
    workspace = workspace_of(project.files)
    with workspace.confined():
        loaded = model_in(workspace, project.recipe)
        with guarded((read := set(loaded.read)).add):
            yield Opened(project, workspace, loaded.model, loaded.warnings, read)


def needed(order: Order) -> Project:
    """With only the files that its map is made from."""
    with opened(order, None) as job:
        refuse_large_map(job.model)
        Job(job.model)
        return Project(order.recipe, job.files_read())


def salvaged(order: Order) -> Project:
    """For a recipe that does not load: the files that it names, and those that its sources do."""
    workspace, named = workspace_of(order.files), json.dumps(order.recipe)
    read = {workspace.root / name for name in order.files if json.dumps(name) in named}
    sources = {key: order.recipe[key] for key in ("source", "level", "coarse") if key in order.recipe}
    with contextlib.suppress(BadInput), workspace.confined(), guarded(read.add):
        read.update(model_in(workspace, sources).read)
    return Project(order.recipe, workspace.files_among(read, order.files))


def refuse_large(cells: int, limit: int, what: str) -> None:
    if cells > limit:
        raise HTTPException(
            413, f"The {what} has {cells:,} cells, and the server allows {limit:,}. Use the command line."
        )


def refuse_large_map(model: Model) -> None:
    recipe = model._recipe
    if recipe.size or recipe.drawn is None:
        refuse_large(math.prod(recipe.size or usual_size(model)), MAX_CELLS, "map")
    else:
        refuse_large(Job(model).problem.sites.cells, MAX_CELLS, "map")
