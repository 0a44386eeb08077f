@tool
class_name WaveloomRun
extends RefCounted
## The search for one map, which [method WaveloomRecipe.start] begins. It belongs to one thread at a time.

enum Status {
	RUNNING,
	SOLVED,  ## The map was judged against every rule.
	IMPOSSIBLE,  ## It is proved that no map obeys the rules.
	GAVE_UP,  ## The recipe's budget is spent. Another seed may do.
	CANCELLED,
	ERROR,  ## Such as a damaged file, a wrong size or too little memory.
}

const _Geometry := preload("geometry.gd")
const _NOWHERE := Vector3i(-1, -1, -1)

var status := Status.RUNNING
## Why there is no map, and what to do about it.
var message := ""
## From 0 to 1. Repairs can lower it, and only a solved map has 1.
var progress := 0.0
## Where nothing fitted, or the search failed most. It is (-1, -1, -1) if there was no dead end.
var spot := _NOWHERE
## The constraint that last failed at [member spot], if any.
var constraint := ""
var seed := 0
## In 2D its z is 1.
var size := Vector3i.ZERO
## Once solved, each cell's index into [member WaveloomRecipe.tiles], with x fastest, then y, then z.
var cells := PackedInt32Array()

var _memory: PackedByteArray
var _borrowed: Array  # what the memory points into, which must outlast it even if the recipe is reloaded
var _tiles: Array[Dictionary]


static func _refused(reason: String) -> WaveloomRun:
	var run := WaveloomRun.new()
	run.status = Status.ERROR
	run.message = reason
	return run


static func _started(recipe: WaveloomRecipe, map_seed: int, memory: PackedByteArray) -> WaveloomRun:
	var run := WaveloomRun.new()
	run.seed = map_seed
	run._memory = memory
	run._borrowed = [recipe._file, recipe._facts.handle]
	run._tiles = recipe.tiles
	run._read_report()
	return run


## Works for about that long, and does at least one slice. How the work is divided never changes the map.
func advance(milliseconds := 0.0) -> Status:
	if _memory:
		var deadline := Time.get_ticks_usec() + 1000 * milliseconds
		while WaveloomLibrary.run_advance(_memory) == Status.RUNNING and Time.get_ticks_usec() < deadline:
			pass
		_read_report()
	return status


## Frees the search's memory at once, as dropping the last reference to it does.
func cancel() -> void:
	if status == Status.RUNNING:
		status = Status.CANCELLED
		message = "The run was cancelled."
		_memory = PackedByteArray()


## The entry of [member WaveloomRecipe.tiles] at a [Vector2i] or a [Vector3i]. It is empty outside a solved map.
func get_tile(position: Variant) -> Dictionary:
	var at := _Geometry.vector(position)
	if cells.is_empty() or at != at.clamp(Vector3i.ZERO, size - Vector3i.ONE):
		return {}
	return _tiles[cells[(at.z * size.y + at.y) * size.x + at.x]]


func _read_report() -> void:
	var report: Dictionary = WaveloomLibrary.run_report(_memory)
	status = Status.ERROR if report.status < 0 else report.status
	progress = report.progress
	size = Vector3i(report.width, report.height, report.depth)
	spot = Vector3i(report.x, report.y, report.z)
	constraint = report.constraint
	if status == Status.RUNNING:
		return
	if status == Status.SOLVED:
		cells = WaveloomLibrary.run_tiles(_memory, size.x * size.y * size.z)
	else:
		message = WaveloomLibrary.message(report.status) + _trouble()
	_memory = PackedByteArray()


func _trouble() -> String:
	var where := "" if spot == _NOWHERE else " The trouble is at %s." % spot
	return where + (" It concerns %s." % constraint if constraint else "")
