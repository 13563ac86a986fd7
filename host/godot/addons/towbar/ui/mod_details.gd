extends VBoxContainer
## All about the chosen mod. Its own text goes only into labels, which have no markup.

const SettingEditor := preload("setting_editor.gd")

## More files than this are only counted.
const LISTED_FILES := 6
const KINDS: Dictionary[String, String] = {
	"wasm": "Sandboxed code",
	"script": "Sandboxed script",
	"native": "Native code, which is not sandboxed",
	"data": "Files only",
}

var screen: TowbarModsScreen

var _catalog: TowbarCatalog
var _id := ""
## What was last shown, but for the settings' values.
var _shown := []
var _editors: Array[SettingEditor] = []


## The place is -1 if there is no mod.
func show_mod(catalog: TowbarCatalog, listing: Dictionary, place: int) -> void:
	_catalog = catalog
	var mod: Dictionary = listing.mods[place] if place >= 0 else {"settings": []}
	var settings: Array = mod.settings
	var rest := mod.duplicate()
	rest.settings = settings.map(func(setting: Dictionary) -> String: return setting.name)
	# An editor that is in use must outlive its own change.
	if _shown != [rest, listing.conflicts]:
		_shown = [rest, listing.conflicts]
		_editors.clear()
		for child in get_children():
			remove_child(child)
			child.queue_free()
		if place >= 0:
			_build(mod, listing)
	for at in _editors.size():
		var setting: Dictionary = settings[at]
		_editors[at].show_value(setting)


func _build(mod: Dictionary, listing: Dictionary) -> void:
	_id = mod.id
	_add_text(str(mod.name)).theme_type_variation = &"HeaderMedium"
	var kind: String = KINDS.get(mod.kind, "")
	var facts := [mod.version, tr("by %s") % mod.author if mod.author else "", tr(kind)]
	_add_text(" · ".join(facts.filter(func(fact: String) -> bool: return fact != "")), &"faint")
	_add_text(str(mod.description))
	var capabilities: Array = mod.capabilities
	if capabilities:
		_add_text(tr("It may use: %s") % ", ".join(capabilities), &"faint")
	var state: Dictionary = mod.state
	if mod.is_enabled and state.get("is_stopped", false):
		_add_text(tr("It has stopped: %s") % state.reason, &"error")
		_add_button(tr("Restart"), func() -> void: screen.change({"error": "", "notes": []}, _id))
	var problems: Array = mod.problems
	for at in problems.size():
		var problem: Dictionary = problems[at]
		_add_problem(problem, at)
	var settings: Array = mod.settings
	if settings:
		_add_text(tr("Settings")).theme_type_variation = &"HeaderSmall"
	for setting: Dictionary in settings:
		var editor := SettingEditor.new(setting)
		editor.edited.connect(_on_edited)
		_editors.append(editor)
		add_child(editor)
	_add_files(listing)
	_add_button(tr("Remove"), func() -> void: screen.change(_catalog.remove(_id)))


func _add_problem(problem: Dictionary, at: int) -> void:
	var message: String = problem.message
	message = message.left(1).to_upper() + message.substr(1)
	_add_text(message, &"error" if problem.is_error else &"warning")
	var id := _id
	var fix := func() -> void: screen.change(_catalog.fix(id, at))
	if problem.lacking:
		_add_button(tr("Get"), screen.get_mod.bind(problem.lacking))
	if problem.allows_native:
		var warning := TowbarCatalog.get_native_warning()
		_add_button(str(problem.fix), screen.confirm.bind(warning, tr("Allow"), fix))
	elif problem.fix:
		_add_button(str(problem.fix), fix)
	else:
		_add_text(str(problem.place), &"faint")
		_add_text(str(problem.help), &"faint")


func _add_files(listing: Dictionary) -> void:
	var names := {}
	for mod: Dictionary in listing.mods:
		names[mod.id] = mod.name
	var lines := PackedStringArray()
	for conflict: Dictionary in listing.conflicts:
		if conflict.winner == _id:
			lines.append(tr("It replaces %s") % conflict.path)
		elif _id in conflict.losers:
			lines.append(tr("Its %s is hidden by %s") % [conflict.path, names.get(conflict.winner)])
	if lines.size() > LISTED_FILES:
		var more := tr("and %d more") % (lines.size() - LISTED_FILES)
		lines = lines.slice(0, LISTED_FILES) + PackedStringArray([more])
	_add_text("\n".join(lines), &"faint")


func _add_text(text: String, colour := &"") -> Label:
	var label := Label.new()
	label.text = text
	label.visible = not text.is_empty()
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	if colour:
		label.add_theme_color_override("font_color", screen.get_colour(colour))
	add_child(label)
	return label


func _add_button(text: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text.left(60)
	button.size_flags_horizontal = SIZE_SHRINK_BEGIN
	button.pressed.connect(action)
	add_child(button)


func _on_edited(setting: String, value: Variant) -> void:
	screen.change(_catalog.set_setting(_id, setting, value))
