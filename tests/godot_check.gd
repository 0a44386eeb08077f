# Loads each scene of the project, and saves beside it what Godot found there.
extends SceneTree

const PROBED := Rect2i(-32, -32, 160, 160)


func _initialize() -> void:
	for file in DirAccess.get_files_at("res://maps"):
		if file.ends_with(".tscn"):
			await report("res://maps/" + file)
	quit()


func report(path: String) -> void:
	var map: TileMapLayer = load(path).instantiate()
	root.add_child(map)
	for frame in 3:
		await physics_frame
	var found := {"root": describe(map), "solid": solid_pixels(map)}
	FileAccess.open(path + ".json", FileAccess.WRITE).store_string(JSON.stringify(found))
	map.free()


func solid_pixels(map: TileMapLayer) -> Array:
	var space := map.get_world_2d().direct_space_state
	var query := PhysicsPointQueryParameters2D.new()
	var pixels := []
	for y in range(PROBED.position.y, PROBED.end.y):
		for x in range(PROBED.position.x, PROBED.end.x):
			query.position = Vector2(x + 0.51, y + 0.52)  # off the seams between convex parts
			if space.intersect_point(query, 1):
				pixels.append([x, y])
	return pixels


func describe(node: Node2D) -> Dictionary:
	var found := {
		"name": node.name,
		"type": node.get_class(),
		"position": [node.global_position.x, node.global_position.y],
		"visible": node.visible,
		"z_index": node.z_index,
		"groups": node.get_groups(),
		"metadata": {},
		"children": node.get_children().map(describe),
	}
	for key in node.get_meta_list():
		found.metadata[key] = node.get_meta(key)
	if node is TileMapLayer:
		found.cells = cells_of(node)
	elif node is CollisionPolygon2D:
		found.points = global_points(node, node.polygon)
	elif node is Path2D:
		found.points = global_points(node, range(node.curve.point_count).map(node.curve.get_point_position))
	elif node is Sprite2D:
		found.points = global_points(node, [node.get_rect().position, node.get_rect().end])
		found.art = Array(node.texture.get_image().get_region(node.region_rect).get_data())
	return found


func global_points(node: Node2D, points: Array) -> Array:
	return points.map(func(point): return [node.to_global(point).x, node.to_global(point).y])


func cells_of(layer: TileMapLayer) -> Array:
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
	return cells
