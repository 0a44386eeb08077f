"""The files that a kit copies as they are."""

from pathlib import Path


def templates(module_file: str) -> dict[str, bytes]:
    """All but Python's that lie beside a module or below it, by their paths from there."""
    folder = Path(module_file).parent
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix not in (".py", ".pyc"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
