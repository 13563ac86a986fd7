class_name Thing
extends Node
## What a mod and a script both call.

var pushed := 0.0


func push(force: Vector3) -> void:
	pushed += force.x


func exchange(place: Dictionary) -> Dictionary:
	return place
