class_name Token
extends RefCounted
## It serves its own method, and nothing of the game's keeps it alive.

var _worth: int


func _init(worth: int) -> void:
	_worth = worth


func value() -> int:
	return _worth
