"""Each wheel in dist/ holds only its own library, which exports the C interface and calls nothing outside itself."""

import zipfile
from pathlib import Path

import lief

from waveloom._abi.targets import TARGETS, checksum_file, library_name
from waveloom._solve.library import SIGNATURES

SYSTEMS = {"linux": "ELF", "windows": "PE", "macos": "MACHO"}
PROCESSORS = {"x86_64": "X86_64", "arm64": "ARM64"}
FROM_APPLE_S_LINKER = {"mh_dylib_header", "dso_handle", "dyld_stub_binder"}


def names(functions):
    return {function.name.lstrip("_") for function in functions} - FROM_APPLE_S_LINKER


for name, target in TARGETS.items():
    if target.wheel:
        [path] = Path("dist").glob(f"*-py3-none-{target.wheel}.whl")
        library = Path("waveloom/_libraries", library_name(name))
        with zipfile.ZipFile(path) as wheel:
            held = {Path(member) for member in wheel.namelist() if "/_libraries/" in member}
            assert held == {library, checksum_file(library)}, (name, held)
            binary = lief.parse(wheel.read(library.as_posix()))
        system, processor = name.split("-")
        assert binary.format.name == SYSTEMS[system], name
        assert binary.abstract.header.architecture.name == PROCESSORS[processor], name
        assert names(binary.exported_functions) == set(SIGNATURES), (name, names(binary.exported_functions))
        assert not names(binary.imported_functions), (name, names(binary.imported_functions))
        print(f"{path.name} is in order")
