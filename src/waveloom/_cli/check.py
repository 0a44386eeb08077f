"""`waveloom check`"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._api.check import check
from .exits import SUCCESS, VIOLATIONS


def check_map(sources: Sequence[str], keys: Mapping[str, Any], path: Path, as_json: bool) -> int:
    violations = check(sources, path, **keys)
    for violation in violations:
        print(json.dumps(vars(violation)) if as_json else violation)
    if not as_json:
        count = len(violations)
        print(f"{path} has {count:,} violation{'s' * (count > 1)}." if count else f"{path} obeys the rules.")
    return VIOLATIONS if violations else SUCCESS
