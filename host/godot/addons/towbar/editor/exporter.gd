@tool
extends EditorExportPlugin
## An export has only resources, and the game reads these files as it starts.

const Project := preload("project.gd")


func _get_name() -> String:
	return "Towbar"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var project := Project.new()
	if project.exists():
		for path in PackedStringArray([project.game_json]) + project.describe().get_paths():
			add_file(path, FileAccess.get_file_as_bytes(path), false)
