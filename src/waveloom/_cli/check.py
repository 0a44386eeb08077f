"""`waveloom check`"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._api.check import check
from .._api.model import load
from .._recipe.reading import recipe_path
from .exits import SUCCESS, VIOLATIONS


def check_maps(sources: Sequence[str], keys: Mapping[str, Any], last: Path, as_json: bool) -> int:
    """A recipe is never one of several sources, so all that follows one is a map."""
    count = 1 if len(sources) > 1 and recipe_path(sources[0]) else len(sources)
    model, code = load(sources[:count], **keys), SUCCESS
    for path in (*map(Path, sources[count:]), last):
        violations = check(model, path)
        for violation in violations:
            print(json.dumps({"map": str(path), **vars(violation)}) if as_json else violation)
        if not as_json:
            faults = f"has {len(violations):,} violation{'s' * (len(violations) > 1)}"
            print(f"{path} {faults if violations else 'obeys the rules'}.")
        code = VIOLATIONS if violations else code
    return code
