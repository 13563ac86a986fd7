extends CanvasLayer
## Says in a corner of the screen that a mod has stopped, or could not be loaded.

const SECONDS := 8.0
const MOST := 4
const WIDTH := 380.0

var _towbar: Towbar
var _column := VBoxContainer.new()


func _init(towbar: Towbar) -> void:
	_towbar = towbar
	layer = 120
	process_mode = PROCESS_MODE_ALWAYS
	_column.theme = towbar.toast_theme
	_column.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_column.grow_horizontal = Control.GROW_DIRECTION_BEGIN
	_column.grow_vertical = Control.GROW_DIRECTION_BEGIN
	_column.set_anchors_and_offsets_preset(
		Control.PRESET_BOTTOM_RIGHT, Control.PRESET_MODE_MINSIZE, 16
	)
	add_child(_column)
	towbar.mod_stopped.connect(_on_mod_stopped)


func _ready() -> void:
	var states := _towbar.get_states()
	for id: String in states:
		if states[id].is_skipped:
			show_toast(tr("%s could not be loaded") % states[id].name, str(states[id].reason))


func show_toast(title: String, detail: String) -> void:
	var toast := PanelContainer.new()
	toast.theme_type_variation = &"TowbarToast"
	toast.mouse_filter = Control.MOUSE_FILTER_IGNORE
	toast.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var margin := MarginContainer.new()
	for side: String in ["left", "top", "right", "bottom"]:
		margin.add_theme_constant_override("margin_" + side, 10)
	var lines := VBoxContainer.new()
	lines.add_child(_label(title, 1, &"HeaderSmall"))
	lines.add_child(_label(detail.left(1).to_upper() + detail.substr(1), 3, &""))
	margin.add_child(lines)
	toast.add_child(margin)
	toast.propagate_call("set", ["mouse_filter", Control.MOUSE_FILTER_IGNORE])
	_column.add_child(toast)
	if _column.get_child_count() > MOST:
		_column.get_child(0).free()
	var fading := toast.create_tween().set_ignore_time_scale()
	fading.tween_property(toast, "modulate:a", 0.0, 0.5).set_delay(SECONDS)
	fading.tween_callback(toast.queue_free)


func _label(text: String, most_lines: int, variation: StringName) -> Label:
	var label := Label.new()
	label.text = text.left(400)
	label.theme_type_variation = variation
	label.custom_minimum_size.x = WIDTH
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.max_lines_visible = most_lines
	return label


func _on_mod_stopped(id: String, reason: String) -> void:
	show_toast(tr("%s has stopped") % _towbar.get_states()[id].name, reason)
