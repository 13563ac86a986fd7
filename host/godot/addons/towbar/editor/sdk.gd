@tool
extends RefCounted
## Exports the modding SDK, with the [code]towbar[/code] command.

const Files := preload("../runtime/files.gd")
const Project := preload("project.gd")


## Returns what the command has said if it failed, or else an empty string.
static func export(project: Project, folder: String) -> String:
	var game := project.describe().get_json()
	game.idl = Array(project.describe().get_paths()).map(ProjectSettings.globalize_path)
	# So that an author is told of an override that replaces nothing.
	game.files = Files.list_game_files()
	var scratch := DirAccess.create_temp("towbar")
	var path := scratch.get_current_dir().path_join("game.json")
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(game, "", false))
	var said := []
	var status := OS.execute(_command(), ["sdk", "--game", path, "--out", folder], said, true)
	if status != 0:
		return "%s has failed. %s" % [_command(), "".join(said)]
	if ProjectSettings.localize_path(folder).begins_with("res://"):
		FileAccess.open(folder.path_join(".gdignore"), FileAccess.WRITE)
	return ""


## The addon's own, or else the one on the PATH.
static func _command() -> String:
	var name := "towbar.exe" if OS.get_name() == "Windows" else "towbar"
	var own := ProjectSettings.globalize_path("res://addons/towbar/tools/" + name)
	return own if FileAccess.file_exists(own) else name
