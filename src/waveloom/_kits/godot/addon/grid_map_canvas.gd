@tool
extends "canvas.gd"
## A GridMap, whose y is the map's z. A mark is an item and its orthogonal index.

var _grid: GridMap


func _init(grid: GridMap, recipe: WaveloomRecipe) -> void:
	_grid = grid
	_tiles = recipe.tiles
	_blank_names += [".", "0", "air", "empty"]
	for tile in _tiles:
		var item := grid.mesh_library.find_item_by_name(_name_wanted(tile))
		# A mirrored mesh is mirrored before it is turned, so it turns the other way.
		var turns: int = -tile.orientation if _is_mirrored(tile) else tile.orientation
		var turn := grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, turns * PI / 2))
		_marks.append(null if item < 0 else Vector2i(item, turn))


## Pairs of a node and a property, which hold all that painting changes.
func storage() -> Array:
	return [[_grid, "data"]]


## `drawn` is what `read` gave, or is empty to replace everything.
func paint(size: Vector3i, cells: PackedInt32Array, drawn: PackedInt32Array) -> void:
	if not drawn:
		_grid.clear()
	var positions := Geometry.positions(size)
	for cell in _changes(cells, drawn):
		var mark: Variant = _marks[cells[cell]]
		if mark == null:
			_grid.set_cell_item(_swapped(positions[cell]), GridMap.INVALID_CELL_ITEM)
		else:
			_grid.set_cell_item(_swapped(positions[cell]), mark.x, mark.y)


func _get_mark(position: Vector3i) -> Variant:
	var item := _grid.get_cell_item(_swapped(position))
	return null if item < 0 else Vector2i(item, _grid.get_cell_item_orientation(_swapped(position)))


## Items take their names from nodes, in which Godot forbids some characters. A GridMap cannot mirror an item.
func _name_wanted(tile: Dictionary) -> String:
	var wanted: String = tile.name
	for letter in '.:@/"%':
		wanted = wanted.replace(letter, "_%X" % letter.unicode_at(0))
	return wanted + " mirrored" if _is_mirrored(tile) else wanted


static func _is_mirrored(tile: Dictionary) -> bool:
	return tile.orientation >= 4


static func _swapped(position: Vector3i) -> Vector3i:
	return Vector3i(position.x, position.z, position.y)
