@tool
extends RefCounted
## A node that shows a map. A mark is what one of its cells holds, or null if that is empty.

const Geometry := preload("geometry.gd")

var _tiles: Array[Dictionary]
var _marks := []  # by tile
var _blank_names := ["", " ", "#00000000"]


## The names that the node cannot show, apart from those that mean nothing to be shown.
func missing_names() -> Array:
	var names := {}
	for tile in _tiles.size():
		if _marks[tile] == null and _tiles[tile].name not in _blank_names:
			names[_name_wanted(_tiles[tile])] = true
	return names.keys()


## The first position that holds something other than a tile of the recipe, or null.
func find_stranger(size: Vector3i) -> Variant:
	var known := _tiles_by_mark()
	for position in Geometry.positions(size):
		var mark: Variant = _get_mark(position)
		if mark != null and mark not in known:
			return position
	return null


## Empty cells are holes, except where `last`, an earlier map or an empty array, has a tile that shows nothing.
func read(size: Vector3i, last: PackedInt32Array) -> PackedInt32Array:
	var known := _tiles_by_mark()
	var cells := PackedInt32Array()
	for position in Geometry.positions(size):
		var mark: Variant = _get_mark(position)
		var before := last[cells.size()] if last else WaveloomRecipe.HOLE
		if before >= 0 and before < _marks.size() and _marks[before] == mark:
			cells.append(before)
		else:
			cells.append(known.get(mark, WaveloomRecipe.HOLE))
	return cells


static func _changes(cells: PackedInt32Array, drawn: PackedInt32Array) -> Array:
	var all := range(cells.size())
	return all.filter(func(cell): return cells[cell] != drawn[cell]) if drawn else all


func _tiles_by_mark() -> Dictionary:
	var known := {}
	for tile in _marks.size():
		if _marks[tile] != null:
			known.get_or_add(_marks[tile], tile)
	return known


func _name_wanted(tile: Dictionary) -> String:
	return tile.name


func _get_mark(_position: Vector3i) -> Variant:
	return null
