extends HBoxContainer
## One mod in the list. It can be dragged to another place.

var id: String
var switch := CheckBox.new()

var _screen: TowbarModsScreen
var _catalog: TowbarCatalog
var _title := Button.new()
var _state := Label.new()
var _up := Button.new()
var _down := Button.new()


func _init(screen: TowbarModsScreen, catalog: TowbarCatalog, mod_id: String) -> void:
	_screen = screen
	_catalog = catalog
	id = mod_id
	_title.toggle_mode = true
	_title.alignment = HORIZONTAL_ALIGNMENT_LEFT
	_title.size_flags_horizontal = SIZE_EXPAND_FILL
	_title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_title.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_title.set_drag_forwarding(_begin_drag, _can_drop, _drop)
	_state.custom_minimum_size.x = 96
	_state.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_up.text = "Up"
	_up.tooltip_text = "Load it earlier"
	_down.text = "Down"
	_down.tooltip_text = "Load it later, so that its files win"
	for part: Control in [switch, _title, _state, _up, _down]:
		add_child(part)
	switch.toggled.connect(_on_switched)
	_title.pressed.connect(_on_pressed)
	_up.pressed.connect(func() -> void: _move(id, get_index() - 1))
	_down.pressed.connect(func() -> void: _move(id, get_index() + 1))


func show_mod(mod: Dictionary, is_chosen: bool, count: int) -> void:
	var is_enabled: bool = mod.is_enabled
	switch.set_pressed_no_signal(is_enabled)
	switch.accessibility_name = mod.name
	_title.text = "%s  %s" % [str(mod.name).replace("\n", " "), mod.version]
	_title.set_pressed_no_signal(is_chosen)
	_up.disabled = get_index() == 0
	_down.disabled = get_index() == count - 1
	var state := _state_of(mod)
	_state.text = state[0]
	_state.add_theme_color_override("font_color", _screen.get_colour(state[1]))


## A word, and its colour.
func _state_of(mod: Dictionary) -> PackedStringArray:
	var problems: Array = mod.problems
	var state: Dictionary = mod.state
	if problems and problems[0].is_error:
		return ["Problem", "error"]
	if not mod.is_enabled:
		return ["New", "warning"] if mod.is_new else ["Off", "faint"]
	if state.get("is_stopped", false):
		return ["Stopped", "error"]
	return ["Warning", "warning"] if problems else ["On", "faint"]


func _on_switched(is_on: bool) -> void:
	_screen.change(_catalog.set_enabled(id, is_on))
	_screen.choose(id)


func _on_pressed() -> void:
	_screen.choose(id)
	_title.set_pressed_no_signal(true)


func _move(moved_id: String, place: int) -> void:
	_screen.change(_catalog.move_to(moved_id, place))


func _begin_drag(_at: Vector2) -> Variant:
	var preview := Label.new()
	preview.text = _title.text
	_title.set_drag_preview(preview)
	return {"towbar_mod": id}


func _can_drop(_at: Vector2, data: Variant) -> bool:
	return data is Dictionary and "towbar_mod" in data


func _drop(_at: Vector2, data: Dictionary) -> void:
	_move(str(data.towbar_mod), get_index())
