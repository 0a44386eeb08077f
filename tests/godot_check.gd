# Loads each scene of the project, and saves beside it what Godot found there.
extends SceneTree


func _init() -> void:
	for file in DirAccess.get_files_at("res://maps"):
		if file.ends_with(".tscn"):
			report("res://maps/" + file)
	quit()


func report(path: String) -> void:
	var layer: TileMapLayer = load(path).instantiate()
	var cells := []
	for cell in layer.get_used_cells():
		var source: TileSetAtlasSource = layer.tile_set.get_source(layer.get_cell_source_id(cell))
		var region := source.get_tile_texture_region(layer.get_cell_atlas_coords(cell))
		var art := source.texture.get_image().get_region(region)
		art.convert(Image.FORMAT_RGBA8)
		var flags := layer.get_cell_alternative_tile(cell)
		var centre := layer.map_to_local(cell) - Vector2(layer.get_cell_tile_data(cell).texture_origin)
		var corner := centre - Vector2(region.size) / 2
		cells.append({
			"at": [cell.x, cell.y],
			"name": Marshalls.raw_to_base64(layer.get_cell_tile_data(cell).get_custom_data("name").to_utf8_buffer()),
			"tags": Array(layer.get_cell_tile_data(cell).get_custom_data("tags")),
			"corner": [corner.x, corner.y],
			"art": Array(art.get_data()),
			"transposed": flags & TileSetAtlasSource.TRANSFORM_TRANSPOSE != 0,
			"flip_h": flags & TileSetAtlasSource.TRANSFORM_FLIP_H != 0,
			"flip_v": flags & TileSetAtlasSource.TRANSFORM_FLIP_V != 0,
			"neighbours": layer.get_surrounding_cells(cell).map(func(other): return [other.x, other.y]),
		})
	FileAccess.open(path + ".json", FileAccess.WRITE).store_string(JSON.stringify(cells))
	layer.free()
