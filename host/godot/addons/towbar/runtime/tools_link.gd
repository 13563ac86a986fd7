extends RefCounted
## Answers the [code]towbar[/code] command from the scene tree, so that a game needs no code for it.
##
## A game's Towbar script may have [code]_describe_game[/code], [code]_save_game[/code] and
## [code]_load_game[/code].

const PLACE: PackedStringArray = ["position", "rotation", "visible"]

var _towbar: Node


func _init(towbar: Node) -> void:
	_towbar = towbar


## Returns whether the project's input map has such an action.
func press(action: String, strength: float) -> bool:
	if not InputMap.has_action(action):
		return false
	var event := InputEventAction.new()
	event.action = action
	event.pressed = strength > 0.0
	event.strength = strength
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	return true


## Each node of the current scene that has a script, by its path from the scene's root.
func describe() -> Dictionary:
	if _towbar.has_method("_describe_game"):
		return _towbar.call("_describe_game")
	var objects := {}
	var scene := _towbar.get_tree().current_scene
	if scene:
		_describe(scene, scene, objects)
	return objects


## This and the next give null if the game has no such method.
func save_game() -> Variant:
	return _towbar.call("_save_game") if _towbar.has_method("_save_game") else null


func load_game(save: PackedByteArray) -> Variant:
	return _towbar.call("_load_game", save) if _towbar.has_method("_load_game") else null


func _describe(node: Node, scene: Node, objects: Dictionary) -> void:
	var script: Script = node.get_script()
	if node.is_queued_for_deletion() or node is Towbar or node is TowbarModsScreen:
		return
	if script:
		var fields := {}
		for property in PLACE:
			if property in node:
				fields[property] = node.get(property)
		for property in script.get_script_property_list():
			var field: String = property.name
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and not field.begins_with("_"):
				# One that holds an object is left out, so it must be while that is null too.
				if property.type != TYPE_OBJECT:
					fields[field] = node.get(field)
		objects[str(node.name) if node == scene else str(scene.get_path_to(node))] = fields
	for child in node.get_children():
		_describe(child, scene, objects)
