class_name TowbarModsScreen
extends PanelContainer
## Lets the player turn mods on and off, order them, mend their problems and change their settings.
##
## Each change takes effect at once. It is made of plain controls, so it follows the game's theme.
## That may have the variations [code]TowbarScreen[/code] and [code]TowbarToast[/code] of
## [PanelContainer], and the colours [code]error[/code], [code]warning[/code] and
## [code]faint[/code] of the type [code]Towbar[/code].

## The player has pressed Done, and the screen is hidden.
signal closed

const Browse := preload("browse.gd")
const ModDetails := preload("mod_details.gd")
const ModRow := preload("mod_row.gd")

## How often the mods' folder is looked at, in milliseconds.
const REFRESH_EVERY := 1000

## By default it is the first Towbar node in the tree.
@export var towbar: Towbar

var _catalog: TowbarCatalog
var _browse: Browse
var _listing := {}
var _chosen_id := ""
var _refreshed_at := 0
var _is_log_stale := true
var _on_consent := Callable()

@onready var _list: VBoxContainer = %List
@onready var _details: ModDetails = %ModDetails
@onready var _profiles: OptionButton = %Profiles
@onready var _status: Label = %Status
@onready var _progress: ProgressBar = %Progress
@onready var _log: TextEdit = %LogText
@onready var _question: ConfirmationDialog = %Question


func _ready() -> void:
	if not towbar:
		towbar = _find_towbar(get_tree().root)
	(%Close as Button).pressed.connect(close)
	_catalog = towbar.get_catalog() if towbar else null
	if not _catalog:
		_status.text = tr("Mods cannot be managed, since their folder could not be opened.")
		set_process(false)
		return
	(%Sort as Button).pressed.connect(func() -> void: change(_catalog.sort()))
	(%Undo as Button).pressed.connect(func() -> void: change(_catalog.undo()))
	(%Install as Button).pressed.connect((%Picker as FileDialog).popup_file_dialog)
	(%Picker as FileDialog).files_selected.connect(_install)
	(%OpenFolder as Button).pressed.connect(_open_folder)
	(%CopyReport as Button).pressed.connect(_copy_report)
	_profiles.item_selected.connect(_switch_profile)
	_question.confirmed.connect(func() -> void: _on_consent.call())
	_details.screen = self
	_browse = Browse.new(self, _catalog)
	_browse.sources_arrived.connect(_show_mods)
	(%Tabs as TabContainer).add_child(_browse)
	(%CancelDownload as Button).pressed.connect(_browse.browser.cancel)
	get_window().files_dropped.connect(_install)
	towbar.logged.connect(func(_line: Dictionary) -> void: _is_log_stale = true)
	towbar.mod_stopped.connect(func(_id: String, _reason: String) -> void: _show_mods())
	visibility_changed.connect(_on_shown)
	_on_shown()


func _process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	_browse.poll()
	_progress.value = _browse.browser.get_progress()
	(%Download as Control).visible = _progress.value > 0
	if Time.get_ticks_msec() > _refreshed_at + REFRESH_EVERY:
		_refreshed_at = Time.get_ticks_msec()
		if _catalog.refresh():
			towbar.apply_catalog()
			_show_mods()
	if _is_log_stale and _log.is_visible_in_tree():
		_is_log_stale = false
		_log.text = "\n".join(towbar.get_log())
		_log.scroll_vertical = _log.get_total_visible_line_count()


func _unhandled_input(event: InputEvent) -> void:
	if is_visible_in_tree() and event.is_action_pressed("ui_cancel"):
		get_viewport().set_input_as_handled()
		close()


func close() -> void:
	hide()
	closed.emit()


## Shows a mod's details.
func choose(id: String) -> void:
	if id != _chosen_id:
		_chosen_id = id
		_show_mods()
	(%Tabs as TabContainer).current_tab = 0


## Offers to download a mod, with all that it needs.
func get_mod(id: String) -> void:
	_browse.browser.get_mod(id, "")


## Applies what a method of the catalog has done, and tells the player.
func change(outcome: Variant, restarted_id := "") -> void:
	var notes: Array = outcome.notes
	towbar.apply_catalog(restarted_id)
	_show_mods()
	_status.text = outcome.error if outcome.error else " ".join(notes)
	_status.remove_theme_color_override("font_color")
	if outcome.error:
		_status.add_theme_color_override("font_color", get_colour(&"error"))


## Asks the player before something is done.
func confirm(question: String, action: String, on_consent: Callable) -> void:
	_on_consent = on_consent
	(%QuestionText as Label).text = question
	_question.ok_button_text = action
	_question.popup_centered(Vector2i(480, 0))
	_question.get_cancel_button().grab_focus()


## The theme's [code]error[/code], [code]warning[/code] or [code]faint[/code].
func get_colour(colour: StringName) -> Color:
	if has_theme_color(colour, &"Towbar"):
		return get_theme_color(colour, &"Towbar")
	var faint := Color(get_theme_color(&"font_color", &"Label"), 0.65)
	return {&"error": Color("ff7b72"), &"warning": Color("f2c14e")}.get(colour, faint)


func _find_towbar(node: Node) -> Towbar:
	if node is Towbar and (node as Towbar).get_catalog():
		return node
	for child in node.get_children():
		var found := _find_towbar(child)
		if found:
			return found
	return null


func _on_shown() -> void:
	if not is_visible_in_tree():
		return
	_show_mods()
	var notices: Array = _listing.notices
	_status.text = " ".join(notices.map(func(notice: Dictionary) -> String: return notice.message))
	var first: Control = %Close
	if _list.get_child_count() > 0:
		first = (_list.get_child(0) as ModRow).switch
	first.grab_focus.call_deferred()


func _show_mods() -> void:
	if not is_visible_in_tree():
		return
	_listing = _catalog.get_listing()
	var mods: Array = _listing.mods
	var states := towbar.get_states()
	var ids := mods.map(func(mod: Dictionary) -> String: return mod.id)
	if _chosen_id not in ids:
		_chosen_id = ids[0] if ids else ""
	# Rows are kept and moved, so that the focus stays on the one that has it.
	var rows: Dictionary[String, ModRow] = {}
	for row: ModRow in _list.get_children():
		if row.id in ids:
			rows[row.id] = row
		else:
			_list.remove_child(row)
			row.queue_free()
	for place in mods.size():
		var mod: Dictionary = mods[place]
		var id: String = mod.id
		mod.state = states.get(id, {})
		if id not in rows:
			rows[id] = ModRow.new(self, _catalog, id)
			_list.add_child(rows[id])
		_list.move_child(rows[id], place)
		rows[id].show_mod(mod, id == _chosen_id, mods.size())
	_details.show_mod(_catalog, _listing, ids.find(_chosen_id))
	_browse.show_results()
	_show_header()


func _show_header() -> void:
	(%Empty as Label).visible = _list.get_child_count() == 0
	var sources: Array = _listing.sources
	(%Tabs as TabContainer).set_tab_hidden(_browse.get_index(false), sources.is_empty())
	(%Sort as Button).disabled = not _listing.can_sort
	(%Undo as Button).disabled = not _listing.can_undo
	_profiles.clear()
	for profile: String in _listing.profiles:
		_profiles.add_item(profile)
		if profile == _listing.profile:
			_profiles.select(_profiles.item_count - 1)
	_profiles.visible = _profiles.item_count > 1


func _switch_profile(index: int) -> void:
	change(_catalog.switch_profile(_profiles.get_item_text(index)))


func _install(paths: PackedStringArray) -> void:
	if is_visible_in_tree():
		change(_catalog.install(paths))


func _open_folder() -> void:
	var folder: String = _listing.folder
	DirAccess.make_dir_recursive_absolute(folder)
	OS.shell_show_in_file_manager(folder)


func _copy_report() -> void:
	DisplayServer.clipboard_set(towbar.get_report())
	_status.text = tr("The report is on the clipboard.")
