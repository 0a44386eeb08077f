@tool
@icon("icon.svg")
class_name WaveloomPin
extends Resource
## Each cell of a box has one of some tiles.

const _Geometry := preload("geometry.gd")

## Names of tiles, or tags.
@export var tiles := PackedStringArray()
## The box's first cell. In 2D its z is 0.
@export var at := Vector3i.ZERO
@export var size := Vector3i.ONE


## [param words] is one word or an array. [param corner] and [param lengths] are each a [Vector2i] or a [Vector3i].
func _init(words: Variant = [], corner: Variant = Vector3i.ZERO, lengths: Variant = Vector3i.ONE) -> void:
	tiles = PackedStringArray([words] if words is String or words is StringName else words)
	at = _Geometry.vector(corner)
	size = _Geometry.vector(lengths)
