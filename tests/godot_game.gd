# Runs the jobs of engine_jobs.py with the add-on, and prints what came of each as JSON.
extends Node

const SIZE := Vector2i(20, 14)
const REROLLED := Rect2i(3, 2, 8, 6)

var village: WaveloomRecipe = preload("res://village.wlr")
var found := {}


func _ready() -> void:
	call_recipes()
	slice_and_cancel()
	await edit_a_layer()
	await fill_other_targets()
	await refuse_wrong_settings()
	print(JSON.stringify(found))
	get_tree().quit()


func outcome(run: WaveloomRun) -> Dictionary:
	var status: String = WaveloomRun.Status.find_key(run.status)
	var spot := [run.spot.x, run.spot.y, run.spot.z]
	return {"status": status, "cells": Array(run.cells), "message": run.message, "spot": spot}


func pins() -> Array[WaveloomPin]:
	return [
		WaveloomPin.new("tower", Vector2i(4, 3)), WaveloomPin.new(["field", "flowers"], Vector2i(12, 3), Vector2i(3, 2))
	]


func call_recipes() -> void:
	for name in ["dungeon", "hamlet", "realm", "town", "village", "hasty", "damaged"]:
		found[name] = outcome(load("res://%s.wlr" % name).generate(7))
	var first := village.generate(7, SIZE)
	var holes := first.cells.duplicate()
	for cell in 100:
		holes[cell] = WaveloomRecipe.HOLE
	var clash: Array[WaveloomPin] = [WaveloomPin.new("sea", Vector2i(8, 5)), WaveloomPin.new("tower", Vector2i(8, 5))]
	found["sized"] = outcome(first)
	found["pinned"] = outcome(village.generate(7, SIZE, pins()))
	found["filled"] = outcome(village.generate(8, SIZE, [], holes))
	found["rerolled"] = outcome(village.generate(9, SIZE, [], first.cells, REROLLED))
	found["impossible"] = outcome(village.generate(7, SIZE, clash))
	found["wrong size"] = outcome(village.generate(7, Vector3i(20, 14, 3)))
	found["negative seed"] = outcome(village.generate(-2))
	found["unknown name"] = outcome(village.generate(7, SIZE, [WaveloomPin.new("dragon")]))
	found["empty pin"] = outcome(village.generate(7, SIZE, [null, WaveloomPin.new()]))
	found["pin outside"] = outcome(village.generate(7, SIZE, [WaveloomPin.new("tower", Vector2i(20, 0))]))
	found["short drawing"] = outcome(village.generate(7, SIZE, [], [WaveloomRecipe.HOLE]))
	found["tiles"] = [first.get_tile(Vector2i(4, 3)), first.get_tile(SIZE)]
	found["buildings"] = Array(village.find("buildings"))
	var threads := range(4).map(func(_index): return Thread.new())
	for thread: Thread in threads:
		thread.start(func(): return village.generate(7, SIZE).cells == first.cells)
	found["threads"] = threads.map(func(thread): return thread.wait_to_finish())


func slice_and_cancel() -> void:
	var run := WaveloomRecipe.from_bytes(FileAccess.get_file_as_bytes("res://dungeon.wlr")).start(7)
	found["progress"] = []
	while run.advance() == WaveloomRun.Status.RUNNING:
		found["progress"].append(run.progress)
	found["sliced"] = outcome(run)
	run = load("res://dungeon.wlr").start(7)
	run.advance()
	run.cancel()
	run.advance(INF)
	found["cancelled"] = outcome(run)


func generator_under(target: Node, recipe: String, size := Vector3i.ZERO) -> WaveloomGenerator:
	var generator := WaveloomGenerator.new()
	generator.recipe = load("res://%s.wlr" % recipe)
	generator.seed = 7
	generator.size = size
	target.add_child(generator)
	add_child(target)
	return generator


func cells_of(layer: TileMapLayer) -> Array:
	var cells := []
	for cell in layer.get_used_cells():
		var place := layer.get_cell_atlas_coords(cell)
		cells.append([cell.x, cell.y, place.x, place.y, layer.get_cell_alternative_tile(cell)])
	cells.sort()
	return cells


func layers_of(map: TileMapLayer) -> Array:
	return ([map] + map.find_children("*", "TileMapLayer", false)).map(cells_of)


func erase_top(layer: TileMapLayer) -> void:
	for cell in 100:
		layer.erase_cell(Vector2i(cell % SIZE.x, cell / SIZE.x))


func edit_a_layer() -> void:
	var layer: TileMapLayer = load("res://village.tscn").instantiate()
	var generator := generator_under(layer, "village", Vector3i(SIZE.x, SIZE.y, 0))
	found["node sized"] = outcome(await generator.finished)
	generator.seed = 9
	generator.reroll(REROLLED)
	found["node rerolled"] = outcome(await generator.finished)
	generator.seed = 1
	generator.generate()
	generator.seed = 7
	generator.generate()
	found["node replaced"] = [outcome(await generator.finished).status, outcome(await generator.finished).status]
	erase_top(layer)
	generator.seed = 8
	generator.fill_holes()
	found["node filled"] = outcome(await generator.finished)
	found["filled layer"] = [cells_of(layer), cells_in("filled")]
	generator.seed = 7
	generator.pins = pins()
	generator.generate()
	found["node pinned"] = outcome(await generator.finished)
	generator.pins.append(WaveloomPin.new("sea", Vector2i(4, 3)))
	generator.generate()
	found["node impossible"] = outcome(await generator.finished)
	found["pinned layer"] = [cells_of(layer), cells_in("pinned")]
	generator.fill_holes()
	found["no holes"] = outcome(await generator.finished)
	layer.set_cell(Vector2i(2, 1), 5, Vector2i.ZERO)
	generator.fill_holes()
	found["stranger"] = outcome(await generator.finished)


func cells_in(scene: String) -> Array:
	var layer: TileMapLayer = load("res://%s.tscn" % scene).instantiate()
	add_child(layer)
	return cells_of(layer)


func fill_other_targets() -> void:
	var hamlet: TileMapLayer = load("res://other_hamlet.tscn").instantiate()
	var wanted: TileMapLayer = load("res://hamlet.tscn").instantiate()
	var generator := generator_under(hamlet, "hamlet")
	generator.milliseconds_per_frame = 0
	found["frames"] = []
	generator.progressed.connect(found["frames"].append)
	await generator.finished
	found["hamlet layers"] = [layers_of(hamlet), layers_of(wanted)]
	wanted.free()

	var bare := TileMapLayer.new()
	await generator_under(bare, "realm").finished
	var data := bare.get_cell_tile_data(Vector2i(4, 3))
	found["bare"] = {"cells": cells_of(bare), "name": data.get_custom_data("name"), "neighbours": []}
	found["bare"].neighbours = bare.get_surrounding_cells(Vector2i(4, 3)).map(func(cell): return [cell.x, cell.y])
	bare.tile_set.get_source(0).texture.get_image().save_png("res://atlas.png")

	var grid := GridMap.new()
	grid.mesh_library = library_of(load("res://meshes.glb").instantiate())
	generator = generator_under(grid, "town")
	var first: WaveloomRun = await generator.finished
	found["items"] = grid.get_used_cells().map(item_at.bind(grid))
	generator.seed = 9
	generator.reroll(AABB(Vector3(2, 3, 0), Vector3(5, 6, first.size.z)))
	found["rerolled town"] = outcome(await generator.finished)

	grid = GridMap.new()
	grid.mesh_library = library_of(load("res://cubes.glb").instantiate())
	await generator_under(grid, "building").finished
	found["cubes"] = grid.get_used_cells().map(item_at.bind(grid))


# As the editor's "Export As MeshLibrary" does.
func library_of(scene: Node) -> MeshLibrary:
	var library := MeshLibrary.new()
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		var item := library.get_last_unused_item_id()
		library.create_item(item)
		library.set_item_name(item, node.name)
		library.set_item_mesh(item, node.mesh)
	scene.free()
	return library


func item_at(cell: Vector3i, grid: GridMap) -> Array:
	var turn := grid.get_cell_item_basis(cell).get_rotation_quaternion()
	var name := grid.mesh_library.get_item_name(grid.get_cell_item(cell))
	return [[cell.x, cell.y, cell.z], name, [turn.x, turn.y, turn.z, turn.w]]


func refuse_wrong_settings() -> void:
	found["no target"] = outcome(await generator_under(Node.new(), "village").finished)
	found["no library"] = outcome(await generator_under(GridMap.new(), "town").finished)
	found["flat target"] = outcome(await generator_under(TileMapLayer.new(), "town").finished)
	var generator := generator_under(TileMapLayer.new(), "village")
	generator.recipe = load("res://realm.wlr")
	found["changed"] = outcome(await generator.finished)
