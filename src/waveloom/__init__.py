"""Wave Function Collapse for people who make games.

    model = waveloom.load("rooms.png")
    waveloom.generate(model, size=(64, 48), seed=1).save("map.png")

The names here are the whole public interface. Each is imported on first use, so that importing
the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._api.check import check as check
    from ._api.failures import GaveUp as GaveUp
    from ._api.failures import Impossible as Impossible
    from ._api.model import Model as Model
    from ._api.model import load as load
    from ._api.result import Result as Result
    from ._api.run import Run as Run
    from ._api.run import generate as generate
    from ._api.world import World as World
    from ._constraints.custom import Constraint as Constraint
    from ._constraints.custom import Wave as Wave
    from ._errors import BadInput as BadInput
    from ._errors import WaveloomError as WaveloomError
    from ._model.check import Violation as Violation
    from ._model.tiles import Tile as Tile

_HOMES = {
    "._api.check": ["check"],
    "._api.failures": ["GaveUp", "Impossible"],
    "._api.model": ["Model", "load"],
    "._api.result": ["Result"],
    "._api.run": ["Run", "generate"],
    "._api.world": ["World"],
    "._constraints.custom": ["Constraint", "Wave"],
    "._errors": ["BadInput", "WaveloomError"],
    "._model.check": ["Violation"],
    "._model.tiles": ["Tile"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(home, __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
