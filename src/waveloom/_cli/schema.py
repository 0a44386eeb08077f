"""`waveloom schema`"""

import json
from pathlib import Path
from typing import Any

from .._formats.files import write_all
from .._recipe.schema import Recipe
from .options import PANELS


def publish_schema(out: Path | None) -> None:
    schema: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Recipe.model_json_schema()
    for flags in PANELS.values():
        for key, flag in flags.items():
            schema["properties"][key]["description"] = flag.help
    text = json.dumps(schema, indent=1)
    if out:
        write_all({out: f"{text}\n".encode()})
    else:
        print(text)
