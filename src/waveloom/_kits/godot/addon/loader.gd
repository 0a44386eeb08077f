@tool
class_name WaveloomLoader
extends ResourceFormatLoader
## Makes a [code].wlr[/code] file a resource, which Godot then exports with the game. Its class name registers it.


func _get_recognized_extensions() -> PackedStringArray:
	return ["wlr"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() == "wlr" else ""


func _get_resource_script_class(path: String) -> String:
	return "WaveloomRecipe" if _get_resource_type(path) else ""


## A damaged file loads too, so that its scene still opens and each run says what is wrong.
func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	return WaveloomRecipe.from_bytes(FileAccess.get_file_as_bytes(path))
