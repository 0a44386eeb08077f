from ..format import Format

FORMATS: dict[str, Format] = {}
