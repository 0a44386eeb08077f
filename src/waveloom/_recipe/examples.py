"""The built-in examples. Each is a folder with a recipe of its own name, whose first line says what it is."""

from pathlib import Path

from .._errors import BadInput, unknown, within
from .._formats.files import write_all

FOLDER = Path(__file__).parent.parent / "examples"


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*/*.toml")) if path.stem == path.parent.name}


def description(recipe: Path) -> str:
    return recipe.read_text("utf-8").partition("\n")[0].removeprefix("# ")


def copy_example(name: str, folder: Path) -> Path:
    """Returns the copy of its recipe."""
    if name not in examples():
        raise unknown("example", name, examples())
    recipe = examples()[name]
    files = {folder / path.relative_to(recipe.parent): path for path in recipe.parent.rglob("*") if path.is_file()}
    for target in files:
        with within(target):
            if target.exists():
                raise BadInput("it exists already. Choose another folder with -o.")
    write_all({target: path.read_bytes() for target, path in files.items()})
    return folder / recipe.name
