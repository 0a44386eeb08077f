@tool
## Positions and sizes, which a script may give in two dimensions or in three.


static func vector(value: Variant) -> Vector3i:
	return Vector3i(value.x, value.y, 0) if value is Vector2i or value is Vector2 else Vector3i(value)


## As the library takes it.
static func box(corner: Variant, size: Variant) -> PackedInt64Array:
	var first := vector(corner)
	var lengths := vector(size)
	return [first.x, first.y, first.z, lengths.x, lengths.y, lengths.z]


## Of a Rect2i or an AABB.
static func region(area: Variant) -> PackedInt64Array:
	var numbers := box(area.position, area.size)
	if area is not AABB:
		numbers[-1] = 1
	return numbers


## Every position of a map, in the order of its cells.
static func positions(size: Vector3i) -> Array[Vector3i]:
	var all: Array[Vector3i] = []
	for z in size.z:
		for y in size.y:
			for x in size.x:
				all.append(Vector3i(x, y, z))
	return all
