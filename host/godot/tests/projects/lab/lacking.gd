extends Towbar
## It gets its IDL wrong in each way.


func door_shut() -> void:
	pass


func door_paint(_colour: int) -> Vector3:
	return Vector3.ZERO
