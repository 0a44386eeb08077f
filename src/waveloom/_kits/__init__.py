"""What `waveloom runtime` writes. A *kit* is all that one kind of game needs to run exported recipes.

Each is a package that holds its own files, and a function from the native targets that are wanted to all the files.
"""

from collections.abc import Callable, Sequence

from . import c, godot, unity, web

KITS: dict[str, Callable[[Sequence[str]], dict[str, bytes]]] = {
    "web": web.files,
    "c": c.files,
    "unity": unity.files,
    "godot": godot.files,
}
