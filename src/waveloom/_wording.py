"""Messages are written with the command line's flags. Python and the HTTP API show keys in their place."""

import logging
import re

SWITCHES = ("periodic", "periodic-input", "ground", "side-view", "whole", "repair", "sheet", "objects")
VALUED = (
    *("size", "seed", "count", "scale", "chunk", "height", "region", "workers", "scheduler"),
    *("model", "symmetry", "layers", "level", "subset", "colors", "drawn", "hole", "reroll", "offset", "mask"),
    *("tile-size", "tile-margin", "tile-spacing", "tolerance"),
    *("coarse", "zoom", "blend", "warp", "resemble", "order", "noise", "rarity", "recovery", "budget", "timeout"),
)
CHOICES = ("auto", "overlapping", "adjacent", "all", "entropy", "fewest", "scanline", "backtrack", "restart")
_FOR_THE_COMMAND_LINE = ("--count or ", ", or put {seed} in the name")

_PART = rf"""
    \A (?: (?!\.\s) . )* :\s  # the files and keys in front of the first sentence
    | (?<!\w) (?P<quote>['"]) (?: \\. | [^\\] )*? (?P=quote)
    | (?P<dropped> {"|".join(map(re.escape, _FOR_THE_COMMAND_LINE))} )
    | (?<![^\s(])
      (?: --(?P<no>no-)? (?P<switch> {"|".join(SWITCHES)} )
        | (?P<flag> -n | --(?:{"|".join(VALUED)}) ) (?: [ =] (?P<value> -?\d+ (?:[.,x]-?\d+)* | {"|".join(CHOICES)} ) )?
      )
      (?= [.,;)]* (?:\s|\Z) )
    """


def with_keys(message: str) -> str:
    """'Use --model auto or a smaller -n.' becomes 'Use `model="auto"` or a smaller `n`.'"""
    return re.sub(_PART, _as_key, message, flags=re.VERBOSE)


def _as_key(part: re.Match[str]) -> str:
    if part["dropped"]:
        return ""
    if part["switch"]:
        return f"`{part['switch'].replace('-', '_')}={not part['no']}`"
    if not part["flag"]:
        return part[0]
    key, value = part["flag"].lstrip("-").replace("-", "_"), part["value"]
    if value is None:
        return f"`{key}`"
    return f"`{key}={value}`" if re.fullmatch(r"[-\d.]+", value) else f'`{key}="{value}"`'


def warn_with_keys(record: logging.LogRecord) -> bool:
    """A filter. It leaves the warning as it was written in `with_flags`."""
    record.with_flags = record.getMessage()
    record.msg = with_keys(str(record.msg))
    if isinstance(record.args, tuple):
        record.args = tuple(with_keys(part) if isinstance(part, str) else part for part in record.args)
    return True
