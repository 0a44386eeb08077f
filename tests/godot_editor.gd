# An editor plug-in. It presses the generator's button, undoes and redoes that, and then replaces the recipe's file.
@tool
extends EditorPlugin


func _ready() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	EditorInterface.open_scene_from_path("res://level.tscn")
	var layer: TileMapLayer = EditorInterface.get_edited_scene_root()
	var generator: WaveloomGenerator = layer.get_child(0)
	EditorInterface.edit_node(generator)
	await get_tree().process_frame
	var counts := [layer.get_used_cells().size()]
	for button: Button in EditorInterface.get_inspector().find_children("*", "Button", true, false):
		if button.text == "Generate":
			button.pressed.emit()
	await generator.finished
	var history := get_undo_redo().get_history_undo_redo(get_undo_redo().get_object_history_id(layer))
	counts.append(layer.get_used_cells().size())
	history.undo()
	counts.append(layer.get_used_cells().size())
	history.redo()
	counts.append(layer.get_used_cells().size())
	DirAccess.copy_absolute("res://town.wlr", "res://village.wlr")
	EditorInterface.get_resource_filesystem().scan_sources()
	await EditorInterface.get_resource_filesystem().resources_reload
	await get_tree().process_frame
	print(JSON.stringify({"cells": counts, "dimensions": generator.recipe.dimensions}))
	get_tree().quit()
