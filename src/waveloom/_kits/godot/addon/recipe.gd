@tool
@icon("icon.svg")
class_name WaveloomRecipe
extends Resource
## A recipe that [code]waveloom export[/code] saved. Load its [code].wlr[/code] file like any other resource.
##
## Any number of threads may share one. In a map, x runs right, y runs down or towards the front, and z is up.

## In place of a tile's number: a cell that is still to be filled.
const HOLE := -1

const _Geometry := preload("geometry.gd")
const _STAGGERED_COLUMNS := 2

# The library reads it in place. It is stored, since that is all that Godot carries over when a file changes.
@export_storage var _file: PackedByteArray:
	set(bytes):
		_file = bytes.duplicate()
		_open()

## Why the file could not be opened, or else empty.
var error := "The recipe is empty. Load a .wlr file."
## 2 or 3.
var dimensions := 0
## Of a map, unless a run is given another. In 2D its z is 1.
var size := Vector3i.ZERO
## Each has a [code]name[/code], an [code]orientation[/code] and [code]tags[/code]. A map holds indices into this.
var tiles: Array[Dictionary] = []

var _facts: Dictionary


## Opens the bytes of a file. If they are not a recipe that this add-on can read, [member error] says why.
static func from_bytes(bytes: PackedByteArray) -> WaveloomRecipe:
	var recipe := WaveloomRecipe.new()
	recipe._file = bytes
	return recipe


## The indices of the tiles that a word means: a name, a name and an orientation such as "road 1", or a tag.
func find(word: String) -> PackedInt32Array:
	var found := PackedInt32Array()
	if not error:
		var utf8 := word.to_utf8_buffer() + PackedByteArray([0])
		var flags: PackedByteArray = WaveloomLibrary.recipe_find(_facts.handle, utf8)
		for tile in flags.size():
			if flags[tile]:
				found.append(tile)
	return found


## Begins a map. [param map_size] is a [Vector2i] or a [Vector3i], or zero for [member size].
## [param drawn] has the tile that each cell keeps, or [constant HOLE].
## [param reroll] is a [Rect2i] or an [AABB] in it to make anew.
func start(
	seed: int,
	map_size: Variant = Vector3i.ZERO,
	pins: Array[WaveloomPin] = [],
	drawn := PackedInt32Array(),
	reroll: Variant = AABB()
) -> WaveloomRun:
	if error:
		return WaveloomRun._refused(error)
	var flags := PackedByteArray()
	var boxes := PackedInt64Array()
	for pin in pins.filter(is_instance_valid):  # The inspector adds empty slots.
		if pin.tiles.is_empty():
			return WaveloomRun._refused("A pin has no tiles. Give it a name or a tag.")
		var pinned := PackedByteArray()
		pinned.resize(tiles.size())
		for word: String in pin.tiles:
			var found := find(word)
			if found.is_empty():
				return WaveloomRun._refused("A pin names '%s', which is no tile or tag of the recipe." % word)
			for tile in found:
				pinned[tile] = 1
		flags += pinned
		boxes += _Geometry.box(pin.at, pin.size)
	var whole := _Geometry.box(Vector3i.ZERO, map_size)
	var started: Dictionary = WaveloomLibrary.run_start(
		_facts.handle, seed, whole, flags, boxes, drawn, _Geometry.region(reroll)
	)
	if started.status < 0:
		return WaveloomRun._refused(WaveloomLibrary.message(started.status))
	return WaveloomRun._started(self, seed, started.handle)


## Makes a whole map before it returns. The arguments are those of [method start].
func generate(
	seed: int,
	map_size: Variant = Vector3i.ZERO,
	pins: Array[WaveloomPin] = [],
	drawn := PackedInt32Array(),
	reroll: Variant = AABB()
) -> WaveloomRun:
	var run := start(seed, map_size, pins, drawn, reroll)
	run.advance(INF)
	return run


## The recipe's own pictures, with the custom data [code]name[/code], [code]orientation[/code] and [code]tags[/code].
func make_tile_set() -> TileSet:
	if error:
		return null
	var atlas := Image.new()
	atlas.load_png_from_buffer(_file.slice(_facts.atlas_start, _facts.atlas_start + _facts.atlas_bytes))
	var tile_set := _empty_tile_set()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(atlas)
	source.texture_region_size = tile_set.tile_size
	tile_set.add_source(source)
	for key: String in tiles[0]:
		var layer := tile_set.get_custom_data_layers_count()
		tile_set.add_custom_data_layer()
		tile_set.set_custom_data_layer_name(layer, key)
		tile_set.set_custom_data_layer_type(layer, typeof(tiles[0][key]))
	for tile in tiles.size():
		var place := Vector2i(tile % _facts.atlas_columns, tile / _facts.atlas_columns)
		source.create_tile(place)
		for key: String in tiles[tile]:
			source.get_tile_data(place, 0).set_custom_data(key, tiles[tile][key])
	return tile_set


func _empty_tile_set() -> TileSet:
	var tile_set := TileSet.new()
	tile_set.tile_size = Vector2i(_facts.tile_width, _facts.tile_height)
	if _facts.lattice:
		tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON if _facts.hexagonal else TileSet.TILE_SHAPE_ISOMETRIC
		tile_set.tile_layout = TileSet.TILE_LAYOUT_STACKED if _facts.odd else TileSet.TILE_LAYOUT_STACKED_OFFSET
		if _facts.lattice == _STAGGERED_COLUMNS:
			tile_set.tile_offset_axis = TileSet.TILE_OFFSET_AXIS_VERTICAL
	return tile_set


func _open() -> void:
	_facts = WaveloomLibrary.recipe_open(_file)
	error = WaveloomLibrary.message(_facts.status) if _facts.status < 0 else ""
	if error:
		return
	dimensions = _facts.dimensions
	size = Vector3i(_facts.width, _facts.height, _facts.depth)
	tiles = []
	for tile: int in _facts.tiles:
		var found: Dictionary = WaveloomLibrary.recipe_tile(_facts.handle, tile)
		var tags := PackedStringArray()
		for index: int in found.tags:
			tags.append(WaveloomLibrary.recipe_tag(_facts.handle, tile, index))
		tiles.append({"name": found.name, "orientation": found.orientation, "tags": tags})
