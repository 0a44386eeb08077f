"""What has been released stays: the public surface, and the files that users saved. Only add to these."""

import dataclasses
import inspect
import json
import tomllib
from pathlib import Path

import game
import jsonschema
import numpy as np
import pytest
import typer

import waveloom
from waveloom._cli import app
from waveloom._recipe.examples import examples
from waveloom._studio.serve import application

SAVED = Path(__file__).with_name("saved")


def signature(function):
    bare = [one.replace(annotation=one.empty) for one in inspect.signature(function).parameters.values()]
    return str(inspect.Signature([one for one in bare if one.name != "self" and not one.name.startswith("_")]))


def python_surface():
    for name in waveloom.__all__:
        thing = getattr(waveloom, name)
        if not inspect.isclass(thing):
            yield f"{name}{signature(thing)}"
            continue
        ours = [base for base in thing.__mro__ if base.__module__.startswith("waveloom")]
        members = {member: None for base in ours for member in inspect.get_annotations(base)}
        members |= {member: getattr(thing, member) for base in ours for member in vars(base)}
        yield name + (
            signature(thing.__init__) if "__init__" in members and not dataclasses.is_dataclass(thing) else ""
        )
        for member, value in sorted(members.items()):
            if not member.startswith("_"):
                yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def surface():
    yield from python_surface()
    for name, command in typer.main.get_command(app).commands.items():
        yield f"waveloom {name} " + " ".join(sorted(flag for one in command.params for flag in one.opts))
    description = application(None).openapi()
    yield from (f"POST {route}" for route in description["paths"])
    for name, table in sorted(description["components"]["schemas"].items()):
        yield f"{name}: {' '.join(sorted(table['properties']))}"


def test_the_public_surface_is_as_released():
    assert list(surface()) == (SAVED / "surface.txt").read_text("utf-8").splitlines()


def test_the_three_errors_share_a_base():
    errors = waveloom.BadInput, waveloom.GaveUp, waveloom.Impossible
    assert all(issubclass(error, waveloom.WaveloomError) for error in errors)


def test_a_saved_recipe_opens_and_its_saved_map_obeys_it():
    model = waveloom.load(SAVED / "recipe.toml")
    assert [str(tile) for tile in model.tiles] == ["grass", "tree", "étang", "étang 1", "étang 2", "étang 3"]
    assert model.tiles[1].tags == {"green", "solid"}
    assert waveloom.generate(model).names[1, 1] == "tree"
    assert waveloom.check(model, SAVED / "map.json") == []
    names = waveloom.generate(model, drawn=SAVED / "map.json", repair=True).names
    assert (names.shape, names[0, 4], names[0, 5], names[7, 9]) == ((8, 12), "étang", "étang 2", "étang 3")


def test_a_saved_store_opens():
    result = waveloom.World.read(SAVED / "world.zarr")
    assert (result.seed, result.grid.shape, result.image().size) == (7, (4, 10), (20, 8))
    assert np.argwhere(result.names != "grass").tolist() == [[0, 3], [2, 2], [3, 4]]
    assert waveloom.World.read(SAVED / "world.zarr", (1, 1, 1, 1)).names.item() == "tree"


def test_a_saved_map_and_store_of_turned_hexagons_open():
    model = waveloom.load(SAVED / "hexagons.toml")
    assert waveloom.check(model, SAVED / "hexagons.json") == []
    names = waveloom.generate(model, drawn=SAVED / "hexagons.json", repair=True).names
    assert names[1].tolist() == ["spring 2", "grass", "spring 3", "spring"]
    assert waveloom.World.read(SAVED / "hexagons.zarr").names[:, 0].tolist() == ["spring 2", "spring 5"]


def test_a_saved_export_opens_and_its_maps_obey_its_recipe():
    recipe = game.Recipe((SAVED / "level.wlr").read_bytes())
    assert (recipe.width, recipe.height, recipe.tile(4)) == (12, 10, ("clé", 0, ["open"]))
    assert recipe.png().startswith(b"\x89PNG")
    run = recipe.generate(seed=1, size=(13, 11), pins=[{"tiles": "clé", "at": (5, 6)}])
    assert (run.status, run.grid[6, 5]) == ("solved", 4)
    assert waveloom.check(SAVED / "level.toml", run.grid) == []


def test_the_schema_takes_our_recipes_and_refuses_mistakes(cli):
    assert cli("schema -o schema.json").code == 0
    schema = json.loads(Path("schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    for path in [SAVED / "recipe.toml", *examples()["cave"].parent.parent.glob("*/*.toml")]:
        jsonschema.validate(tomllib.loads(path.read_text("utf-8")), schema)
    for mistake in {"sede": 1}, {"n": 99}, {"constraints": [{"kind": "border"}]}, {"tiles": {"a": {"wieght": 1}}}:
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(mistake, schema)
