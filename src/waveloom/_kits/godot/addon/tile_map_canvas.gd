@tool
extends "canvas.gd"
## A TileMapLayer. A mark is a source, the atlas's x and y, and an alternative with its flags.

const H := TileSetAtlasSource.TRANSFORM_FLIP_H
const V := TileSetAtlasSource.TRANSFORM_FLIP_V
const D := TileSetAtlasSource.TRANSFORM_TRANSPOSE
const FLAGS := [0, D | V, H | V, D | H, H, D | H | V, V, D]  # by orientation

var _layer: TileMapLayer
var _marks_of_children := {}


func _init(layer: TileMapLayer, recipe: WaveloomRecipe) -> void:
	_layer = layer
	_tiles = recipe.tiles
	var named := _named_marks(layer.tile_set)
	for tile in _tiles:
		var mark: Variant = named.get([tile.name, tile.orientation])
		if mark == null and [tile.name, 0] in named and not recipe._facts.hexagonal:  # Flags turn by quarters.
			mark = named[[tile.name, 0]] + Vector4i(0, 0, 0, FLAGS[tile.orientation])
		_marks.append(mark)
	# In a scene that Waveloom saved, each upper layer lists its part of every tile.
	for child in layer.get_children():
		if child is TileMapLayer and child.has_meta("parts"):
			var parts: Dictionary = child.get_meta("parts")
			_marks_of_children[child] = _tiles.map(func(tile): return parts.get([tile.name, tile.orientation]))


## Pairs of a node and a property, which hold all that painting changes.
func storage() -> Array:
	return ([_layer] + _marks_of_children.keys()).map(func(layer): return [layer, "tile_map_data"])


## `drawn` is what `read` gave, or is empty to replace everything.
func paint(size: Vector3i, cells: PackedInt32Array, drawn: PackedInt32Array) -> void:
	var layers := _marks_of_children.merged({_layer: _marks})
	for layer: TileMapLayer in layers:
		var marks: Array = layers[layer]
		if not drawn:
			layer.clear()
		for cell in _changes(cells, drawn):
			var position := Vector2i(cell % size.x, cell / size.x)
			var mark: Variant = marks[cells[cell]]
			if mark == null:
				layer.erase_cell(position)
			else:
				layer.set_cell(position, mark.x, Vector2i(mark.y, mark.z), mark.w)


func _get_mark(position: Vector3i) -> Variant:
	var cell := Vector2i(position.x, position.y)
	var source := _layer.get_cell_source_id(cell)
	var place := _layer.get_cell_atlas_coords(cell)
	return null if source < 0 else Vector4i(source, place.x, place.y, _layer.get_cell_alternative_tile(cell))


## By the custom data `name` and `orientation`. The first of a kind wins.
static func _named_marks(tile_set: TileSet) -> Dictionary:
	var named := {}
	if tile_set.get_custom_data_layer_by_name("name") < 0:
		return named
	var has_orientation := tile_set.get_custom_data_layer_by_name("orientation") >= 0
	for source_index in tile_set.get_source_count():
		var id := tile_set.get_source_id(source_index)
		var source := tile_set.get_source(id) as TileSetAtlasSource
		for tile_index in source.get_tiles_count() if source else 0:
			var place := source.get_tile_id(tile_index)
			for alternative_index in source.get_alternative_tiles_count(place):
				var alternative := source.get_alternative_tile_id(place, alternative_index)
				var data := source.get_tile_data(place, alternative)
				var orientation := int(data.get_custom_data("orientation")) if has_orientation else 0
				var mark := Vector4i(id, place.x, place.y, alternative)
				named.get_or_add([str(data.get_custom_data("name")), orientation], mark)
	return named
