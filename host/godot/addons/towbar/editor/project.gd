@tool
extends RefCounted
## The project's Towbar node, as its autoloads and scenes have it. Nothing of the game is run.

const Binder := preload("../runtime/binder.gd")

const API_SCRIPT := "res://mods.gd"
const STARTER_SCRIPT := """extends Towbar
## What mods may do. Each function of the IDL is a method here.
"""
const STARTER_IDL := """/// What mods may do in this game.
@one_side api %s 1;
use core;

module game {
    /// Shows a line to the player.
    fn say(text: string);
}
"""

## Null if the project has no such node.
var api_script: Script
var game_json := "res://game.json"


func _init() -> void:
	var paths := PackedStringArray()
	for setting in ProjectSettings.get_property_list():
		var name: String = setting.name
		if name.begins_with("autoload/") or name == "application/run/main_scene":
			paths.append(str(ProjectSettings.get_setting(name)).trim_prefix("*"))
	for path in paths + EditorInterface.get_open_scenes():
		if not api_script and path and ResourceLoader.exists(path):
			_look_in(load(path))


func exists() -> bool:
	return FileAccess.file_exists(game_json)


func describe() -> TowbarDescription:
	return TowbarDescription.open(game_json)


## Null if there is no script of the game's own.
func bind() -> Binder:
	var is_own := api_script and api_script != Towbar
	return Binder.new(describe(), api_script) if is_own else null


## Writes those of a description, an IDL file and a script that are missing, and adds that script
## as the autoload [code]Mods[/code].
func set_up(plugin: EditorPlugin) -> void:
	var title: String = ProjectSettings.get_setting("application/config/name")
	var id := RegEx.create_from_string("[^a-z0-9]+").sub(title.to_lower(), "_", true)
	id = id.lstrip("_0123456789").rstrip("_")
	id = id if id and id not in ["core", "stage", "world"] else "my_game"
	if not exists():
		var unattended := ["--headless", "--fixed-fps", "60"]
		var game := {"id": id, "idl": id + ".idl", "launch": "godot", "unattended": unattended}
		_write_new(game_json, JSON.stringify(game, "  ", false) + "\n")
		_write_new("res://%s.idl" % id, STARTER_IDL % id)
	if not api_script:
		_write_new(API_SCRIPT, STARTER_SCRIPT)
		EditorInterface.get_resource_filesystem().update_file(API_SCRIPT)
		plugin.add_autoload_singleton("Mods", API_SCRIPT)
		ProjectSettings.save()
	EditorInterface.get_resource_filesystem().scan()


func _write_new(path: String, text: String) -> void:
	if not FileAccess.file_exists(path):
		FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _look_in(resource: Resource) -> void:
	if resource is Script and _extends_towbar(resource as Script):
		api_script = resource
	if resource is not PackedScene:
		return
	var state := (resource as PackedScene).get_state()
	for node in state.get_node_count():
		var properties := {}
		for at in state.get_node_property_count(node):
			properties[state.get_node_property_name(node, at)] = state.get_node_property_value(
				node, at
			)
		var inner: Resource = properties.get("script", state.get_node_instance(node))
		_look_in(inner)
		if api_script:
			game_json = ResourceUID.ensure_path(str(properties.get("game_json", game_json)))
			return


func _extends_towbar(script: Script) -> bool:
	return script != null and (script == Towbar or _extends_towbar(script.get_base_script()))
