@tool
extends VBoxContainer
## Lists what is wrong with the game's IDL and its methods, and has the editor's commands.

const DraftDialog := preload("draft_dialog.gd")
const Project := preload("project.gd")
const Sdk := preload("sdk.gd")
const Stubs := preload("stubs.gd")

var _plugin: EditorPlugin
var _buttons: Dictionary[String, Button] = {}
var _status := Label.new()
var _problems := ItemList.new()
var _source := CodeEdit.new()
var _draft := DraftDialog.new()
var _folder := EditorFileDialog.new()
## The path, the line and the message of each problem.
var _shown: Array[Array] = []


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	name = "Towbar"
	custom_minimum_size.y = 200 * EditorInterface.get_editor_scale()
	var commands: Dictionary[String, Callable] = {
		"Set up": _set_up,
		"Open IDL": func() -> void: _open_outside(Project.new().describe().get_paths()[0]),
		"Write stubs": _write_stubs,
		"Draft IDL...": _open_draft,
		"Export SDK...": _folder.popup_file_dialog,
	}
	var bar := HBoxContainer.new()
	for text in commands:
		_buttons[text] = Button.new()
		_buttons[text].text = text
		_buttons[text].pressed.connect(commands[text])
		bar.add_child(_buttons[text])
	_status.size_flags_horizontal = SIZE_EXPAND_FILL
	_status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	bar.add_child(_status)
	var split := HSplitContainer.new()
	split.size_flags_vertical = SIZE_EXPAND_FILL
	for half: Control in [_problems, _source]:
		half.size_flags_horizontal = SIZE_EXPAND_FILL
		split.add_child(half)
	_problems.size_flags_stretch_ratio = 1.5
	_problems.item_selected.connect(_show_source)
	_problems.item_activated.connect(_open_file)
	_source.editable = false
	_source.gutters_draw_line_numbers = true
	_folder.title = "Export the modding SDK to an empty folder"
	_folder.access = EditorFileDialog.ACCESS_FILESYSTEM
	_folder.file_mode = EditorFileDialog.FILE_MODE_OPEN_DIR
	_folder.dir_selected.connect(export_sdk)
	# The IDL is edited in another program, which tells Godot nothing.
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(_check_if_shown)
	visibility_changed.connect(_check_if_shown, CONNECT_DEFERRED)
	for part: Node in [bar, split, _draft, _folder, timer]:
		add_child(part)


func check() -> void:
	var project := Project.new()
	var description := project.describe()
	var binder := project.bind()
	var errors: Array = description.get_errors()
	var problems: Array[Array] = []
	if project.exists():
		for error: Dictionary in errors:
			if [error.path, error.line, error.message] not in problems:
				problems.append([error.path, error.line, error.message])
	if binder:
		for function in binder.missing:
			var message := "no method `%s`, for %s" % [function.method, function.name]
			problems.append([project.api_script.resource_path, 0, message])
		for misfit in binder.misfits:
			problems.append([project.api_script.resource_path, 0, misfit])
	_buttons["Set up"].visible = not project.exists() or not project.api_script
	_buttons["Write stubs"].disabled = not binder or binder.missing.is_empty()
	for text: String in ["Open IDL", "Draft IDL...", "Export SDK..."]:
		_buttons[text].disabled = not errors.is_empty()
	if problems != _shown or not _status.text:
		_show(problems)
	if _buttons["Set up"].visible:
		_status.text = "Set up writes game.json, an IDL file, and the autoload that serves it."
	elif not binder:
		_status.text = "Extend the Towbar node's script. The IDL's functions are its methods."


func export_sdk(folder: String) -> void:
	var failure := Sdk.export(Project.new(), folder)
	_status.text = failure if failure else "The SDK is in %s." % folder
	if failure:
		push_error("Towbar: " + failure)


func _check_if_shown() -> void:
	# A script may preload files that have yet to be imported.
	if is_visible_in_tree() and not EditorInterface.get_resource_filesystem().is_scanning():
		check()


func _show(problems: Array[Array]) -> void:
	_shown = problems
	_problems.clear()
	for problem in problems:
		var place := str(problem[0]).get_file() + (":%d" % problem[1] if problem[1] else "")
		var icon := get_theme_icon(&"StatusError", &"EditorIcons")
		_problems.add_item("%s  %s" % [place, problem[2]], icon)
	_status.text = "Double-click a problem to open its file."
	_source.text = ""
	if problems.is_empty():
		_status.text = "The IDL is sound, and each function has its method."
	else:
		_problems.select(0)
		_show_source(0)


func _show_source(index: int) -> void:
	var line: int = _shown[index][1]
	_source.text = FileAccess.get_file_as_string(str(_shown[index][0]))
	for other in _source.get_line_count():
		var mark := Color(get_theme_color(&"error_color", &"Editor"), 0.3)
		_source.set_line_background_color(other, mark if other == line - 1 else Color(0, 0, 0, 0))
	_source.set_caret_line(maxi(line - 1, 0))
	_source.center_viewport_to_caret.call_deferred()


func _open_file(index: int) -> void:
	var path: String = _shown[index][0]
	if path.ends_with(".gd"):
		_show_script(load(path) as Script)
	else:
		_open_outside(path)


func _show_script(script: Script) -> void:
	EditorInterface.edit_script(script)
	EditorInterface.set_main_screen_editor("Script")


## Godot's own list of files hides an IDL file.
func _open_outside(path: String) -> void:
	OS.shell_open(ProjectSettings.globalize_path(path))


func _set_up() -> void:
	Project.new().set_up(_plugin)
	check()


func _write_stubs() -> void:
	var project := Project.new()
	Stubs.append(project.api_script, Stubs.text_for(project.bind()))
	_show_script(project.api_script)
	check()


func _open_draft() -> void:
	_draft.open(Project.new().describe().get_paths()[0])
