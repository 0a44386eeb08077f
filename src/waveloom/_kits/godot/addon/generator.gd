@tool
@icon("icon.svg")
class_name WaveloomGenerator
extends Node
## Fills a [TileMapLayer] or a [GridMap] from a recipe, a little in each frame.
##
## The target changes all at once, and only if the map is solved. Its first cell is the map's.

## In each frame of a run.
signal progressed(progress: float)
## Once for each run, however it ends, and never within the call that began it. See [member WaveloomRun.status].
signal finished(run: WaveloomRun)

enum _Keep { NOTHING, PAINTED, ALL }

const _Canvas := preload("canvas.gd")
const _TileMapCanvas := preload("tile_map_canvas.gd")
const _GridMapCanvas := preload("grid_map_canvas.gd")
const _RANDOM_SEEDS := 1_000_000_000

@export var recipe: WaveloomRecipe
## If it is not set, the parent is filled. A TileMapLayer with no TileSet gets the recipe's own pictures.
@export_node_path("TileMapLayer", "GridMap") var target: NodePath
## With -1, each map has a new one.
@export var seed := -1
## In cells, with the height of a 3D map in z. With zero, it is the recipe's own.
@export var size := Vector3i.ZERO
@export var pins: Array[WaveloomPin] = []
## Whether the game calls [method generate] as soon as this node is ready.
@export var generate_on_ready := true
@export_range(0, 100, 0.5, "or_greater") var milliseconds_per_frame := 4.0
@export_tool_button("Generate", "Reload") var _generate_button := generate
@export_tool_button("Fill holes", "Bucket") var _fill_button := fill_holes

# The last map tells apart the tiles that look alike in the target, such as those that show nothing.
@export_storage var _last_cells := PackedInt32Array()
@export_storage var _last_size := Vector3i.ZERO

var _run: WaveloomRun
var _drawn := PackedInt32Array()  # what the target held when the run began, if any of that is kept


func _ready() -> void:
	if generate_on_ready and not _run and not Engine.is_editor_hint():
		generate()
	set_process(_run != null)


func _process(_delta: float) -> void:
	var run := _run
	if run.advance(milliseconds_per_frame) == WaveloomRun.Status.RUNNING:
		progressed.emit(run.progress)
		return
	_set_run(null)
	if run.status == WaveloomRun.Status.SOLVED and (_fault() or run._tiles != recipe.tiles):
		run = WaveloomRun._refused("The recipe or the target changed during the run. Generate again.")
	if run.status == WaveloomRun.Status.SOLVED:
		_paint(run)
	elif run.status == WaveloomRun.Status.ERROR:
		push_error(run.message)
	elif run.status != WaveloomRun.Status.CANCELLED:
		push_warning(run.message)
	finished.emit(run)


## Replaces all that the target holds with a new map. Like the next two, it first cancels any run under way.
func generate() -> WaveloomRun:
	return _begin(_Keep.NOTHING, AABB())


## Keeps the cells that the target has, and fills the empty ones.
func fill_holes() -> WaveloomRun:
	return _begin(_Keep.PAINTED, AABB())


## Makes anew a [Rect2i] or an [AABB] of the map, and keeps the rest.
func reroll(region: Variant) -> WaveloomRun:
	return _begin(_Keep.ALL, region)


func cancel() -> void:
	if _run:
		_run.cancel()
		finished.emit.call_deferred(_run)
		_set_run(null)


func _begin(keep: _Keep, region: Variant) -> WaveloomRun:
	cancel()
	_drawn = PackedInt32Array()
	_set_run(_new_run(keep, region))
	return _run


func _set_run(run: WaveloomRun) -> void:
	_run = run
	set_process(run != null)


func _new_run(keep: _Keep, region: Variant) -> WaveloomRun:
	var fault := _fault()
	if fault:
		return WaveloomRun._refused(fault)
	var map_seed := randi() % _RANDOM_SEEDS if seed == -1 else seed
	if keep == _Keep.NOTHING:
		return recipe.start(map_seed, size, pins)
	# A start with no drawing settles the size, and refuses one that is too large to read.
	var plain := recipe.start(map_seed, size)
	if plain.status == WaveloomRun.Status.ERROR:
		return plain
	var canvas := _canvas()
	var stranger: Variant = canvas.find_stranger(plain.size)
	if stranger != null:
		return WaveloomRun._refused("The cell at %s holds no tile of the recipe. Erase it or turn it." % stranger)
	var last := _last_cells if keep == _Keep.ALL and _last_size == plain.size else PackedInt32Array()
	_drawn = canvas.read(plain.size, last)
	if keep == _Keep.PAINTED and WaveloomRecipe.HOLE not in _drawn:
		return WaveloomRun._refused("No cell is empty. Erase those that are to be filled.")
	return recipe.start(map_seed, size, pins, _drawn, region)


func _target() -> Node:
	return get_node_or_null(target) if target else get_parent()


func _fault() -> String:
	var node := _target()
	if not recipe:
		return "Set the recipe to a .wlr file, which `waveloom export` saves."
	if recipe.error:
		return recipe.error
	if node is GridMap:
		return "" if node.mesh_library else "Give the GridMap a MeshLibrary whose items are named after the tiles."
	if node is TileMapLayer:
		return "" if recipe.dimensions == 2 else "The recipe is 3D, so its target must be a GridMap."
	return "Set the target to a TileMapLayer or a GridMap, or make this node the child of one."


func _canvas() -> _Canvas:
	var node := _target()
	if node is GridMap:
		return _GridMapCanvas.new(node, recipe)
	if not node.tile_set:
		node.tile_set = recipe.make_tile_set()
		node.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	return _TileMapCanvas.new(node, recipe)


func _paint(run: WaveloomRun) -> void:
	var canvas := _canvas()
	var missing := canvas.missing_names()
	if missing:
		push_warning("The target's TileSet or MeshLibrary has nothing named %s, so those cells stay empty." % [missing])
	var storage: Array = canvas.storage() + [[self, "_last_cells"], [self, "_last_size"]]
	var before := storage.map(func(pair): return pair[0].get(pair[1])) if Engine.is_editor_hint() else []
	canvas.paint(run.size, run.cells, _drawn)
	_last_cells = run.cells.duplicate()
	_last_size = run.size
	if before:
		_record_undo(storage, before, "Generate map %d" % run.seed)


static func _record_undo(storage: Array, before: Array, action: String) -> void:
	# An exported game has no such class, so it cannot be named here.
	var history: Object = Engine.get_singleton("EditorInterface").get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, storage[0][0])
	for index in storage.size():
		var node: Node = storage[index][0]
		var property: String = storage[index][1]
		history.add_undo_property(node, property, before[index])
		history.add_do_property(node, property, node.get(property))
	history.commit_action(false)
