"""The errors that every layer may raise, and the wording they share."""

import contextlib
import difflib
import logging
from collections.abc import Iterable, Iterator, Sequence

from ._wording import warn_with_keys, with_keys

logging.getLogger("waveloom").addFilter(warn_with_keys)


class WaveloomError(Exception):
    """The base of every error that Waveloom raises on purpose."""

    @property
    def _with_flags(self) -> str:
        """The message as it was written, for the command line."""
        return super().__str__()

    def __str__(self) -> str:
        return with_keys(self._with_flags)


class BadInput(WaveloomError, ValueError):
    """A file or an option cannot be used. The message names the place, the cause and the remedy."""


@contextlib.contextmanager
def within(place: object) -> Iterator[None]:
    """Puts a file or a key in front of any complaint about it."""
    try:
        yield
    except BadInput as error:
        if not place or error._with_flags.startswith(f"{place}:"):
            raise
        raise BadInput(f"{place}: {error._with_flags}") from None
    except OSError as error:
        raise BadInput(f"{place}: {error.strerror or error}. Check the path and its permissions.") from None


@contextlib.contextmanager
def extra(name: str, feature: str) -> Iterator[None]:
    """Around the import of an optional package."""
    try:
        yield
    except ImportError:
        from importlib.metadata import requires

        needs = (line.partition(";") for line in requires("waveloom") or ())
        packages = " ".join(f'"{package.strip()}"' for package, _, marker in needs if name in marker)
        raise BadInput(f"{feature} needs the {name} extra. Install it with: pip install {packages}") from None


def entry(key: str, index: int) -> str:
    """One of a recipe's list, counted from 1."""
    return f"constraint {index + 1}" if key == "constraints" else f"{key}.{index + 1}"


def listing(items: Sequence[object], most: int = 6, last: str = "and") -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    words = [str(item) for item in items[:most]] + [f"{len(items) - most} more"] * (len(items) > most)
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def unknown(kind: str, name: str, known: Iterable[str]) -> BadInput:
    """An error for a mistyped name, with the nearest right ones."""
    names = list(dict.fromkeys(known))
    if near := difflib.get_close_matches(name, names):
        advice = f"Did you mean {listing([repr(name) for name in near], last='or')}?"
    elif names:
        advice = f"Choose from {listing([repr(name) for name in names], most=20, last='or')}."
    else:
        advice = "There are none to choose from."
    return BadInput(f"unknown {kind} {name!r}. {advice}")


def index_of(kind: str, name: str, known: Sequence[str]) -> int:
    if name not in known:
        raise unknown(kind, name, known)
    return known.index(name)
