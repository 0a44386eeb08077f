"""`waveloom export` and `waveloom runtime`"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._api.choices import chosen_flags
from .._api.export import exported
from .._api.job import Job
from .._api.model import Model, load
from .._api.result import check_outputs
from .._errors import BadInput, unknown
from .._formats.files import write_all
from .._formats.gltf import cell_of_tiles, write_kit
from .._kits import KITS
from .._kits.libraries import NATIVE
from .._model.solids import has_solids


def export_recipe(sources: Sequence[str], keys: Mapping[str, Any], out: Path) -> None:
    if out.suffix.lower() == ".glb":
        _export_meshes(load(sources, **keys), out)
        return
    if out.suffix.lower() not in (".wlr", ".bytes"):
        raise BadInput(f"{out}: an exported recipe is a .wlr file. Give that suffix, or .bytes for Unity.")
    model = load(sources, **keys)
    content, job = exported(model), Job(model)
    write_all({out: content})
    sizes = (
        f"{job.problem.sites}, the only size that its drawn map or mask allows" if job.problem.canvas else "any size"
    )
    print(f"Wrote {out} ({len(content):,} bytes), for maps of {sizes}.", file=sys.stderr)
    if model._given:
        print(f"Chose {' '.join(chosen_flags(job.model))}. A game always keeps to that.", file=sys.stderr)


def _export_meshes(model: Model, out: Path) -> None:
    """For a game to build a 3D map from."""
    rules = model._rules
    if rules.dimensions == 2 and not has_solids(rules.tiles):
        raise BadInput(f"{out}: the map is 2D, and its tiles are not 3D models. A .wlr file holds their pictures.")
    check_outputs(model._recipe, (1, 1, 1), rules.tiles, [out])
    write_all({out: write_kit(rules.tiles)})
    x, y, z = cell_of_tiles(rules.tiles)[1]
    print(f"Wrote {out}. A cell is {x:g} wide, {z:g} high and {y:g} deep.", file=sys.stderr)


def write_runtime(kind: str, targets: Sequence[str], out: Path) -> None:
    if kind not in KITS:
        raise unknown("kind of game", kind, KITS)
    for target in targets:
        if target not in NATIVE:
            raise unknown("target", target, NATIVE)
    if out.exists() and not out.is_dir():
        raise BadInput(f"{out}: it is a file. Give a folder.")
    files = KITS[kind](list(dict.fromkeys(targets)) or NATIVE)
    write_all({out / name: content for name, content in files.items()})
    print(f"Wrote {len(files)} files in {out}.", file=sys.stderr)
