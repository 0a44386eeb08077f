"""The table of contents, which lets a game find some entities without loading their levels."""

from collections.abc import Iterable

from ..documents import Json
from .project import Project


def with_entities_listed(toc: list[Json], levels: Iterable[Json], project: Project) -> list[Json]:
    """The table once it also has the entities of these new levels."""
    definitions = {one.uid: one for one in project.root.defs.entities if one.export_to_toc}
    entries = {entry["identifier"]: entry for entry in toc}
    for level in levels:
        for layer in level["layerInstances"]:
            for entity in layer["entityInstances"]:
                if not (definition := definitions.get(entity["defUid"])):
                    continue
                iids = {"worldIid": project.world_iid, "levelIid": level["iid"], "layerIid": layer["iid"]}
                iids["entityIid"] = entity["iid"]
                listed = {field.uid for field in definition.field_defs if field.export_to_toc}
                fields = [field for field in entity["fieldInstances"] if field["defUid"] in listed]
                name = definition.identifier
                entry = entries.setdefault(name, {"identifier": name, "instances": [], "instancesData": []})
                if entry.get("instances") or "instancesData" not in entry:  # the form before LDtk 1.5
                    entry.setdefault("instances", []).append(iids)
                if "instancesData" in entry:
                    entry["instancesData"].append(
                        {
                            "iids": iids,
                            "worldX": entity.get("__worldX", entity["px"][0]),
                            "worldY": entity.get("__worldY", entity["px"][1]),
                            "widPx": entity["width"],
                            "heiPx": entity["height"],
                            "fields": {field["__identifier"]: field.get("__value") for field in fields},
                        }
                    )
    return list(entries.values())
