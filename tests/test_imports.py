"""A command imports only what its job needs."""

import importlib
import pkgutil
import subprocess
import sys

import numpy as np
from PIL import Image

from waveloom import _formats


def test_the_table_of_suffixes_has_every_format():
    names = (module.name for module in pkgutil.iter_modules(_formats.__path__))
    tables = (getattr(importlib.import_module(f"waveloom._formats.{name}"), "FORMATS", {}) for name in names)
    assert dict(_formats.FORMATS) == {suffix: kind for table in tables for suffix, kind in table.items()}


def test_a_picture_from_a_picture_imports_no_other_large_format_or_library(tmp_path):
    Image.fromarray((np.indices((4, 4)).sum(0) % 2 * 255).astype(np.uint8)).save(tmp_path / "a.png")
    listing = "import atexit, sys, waveloom._cli; atexit.register(lambda: print(*sys.modules)); waveloom._cli.main()"
    words = "generate", tmp_path / "a.png", "--size=6x6", "--seed=1", "-o", tmp_path / "b.png"
    imported = subprocess.run([sys.executable, "-c", listing, *words], capture_output=True, text=True, check=True)
    modules = set(imported.stdout.split())
    assert "waveloom._formats.image" in modules
    assert not modules & {f"waveloom._formats.{name}" for name in ("tiled", "ldtk", "gltf", "vox", "mxgmn", "godot")}
    assert not modules & {"regex", "rich", "scipy", "psutil"}
