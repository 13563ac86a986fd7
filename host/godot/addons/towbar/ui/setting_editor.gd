extends HBoxContainer
## One of a mod's settings, with the control that suits it.

## The value is null for the default.
signal edited(setting: String, value: Variant)

var _setting: String
var _control: Control
var _reset := Button.new()


func _init(setting: Dictionary) -> void:
	_setting = setting.name
	var label := Label.new()
	label.text = setting.label
	label.tooltip_text = setting.description
	label.mouse_filter = MOUSE_FILTER_PASS
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_control = _control_for(setting)
	_control.custom_minimum_size.x = 150
	_control.accessibility_name = setting.label
	_reset.text = tr("Reset")
	_reset.pressed.connect(_edit.bind(null))
	for part: Control in [label, _control, _reset]:
		add_child(part)


func show_value(setting: Dictionary) -> void:
	var value: String = setting.value
	_reset.disabled = setting.is_default
	if _control is CheckButton:
		(_control as CheckButton).set_pressed_no_signal(value == "true")
	elif _control is SpinBox:
		(_control as SpinBox).set_value_no_signal(value.to_float())
	elif _control is OptionButton:
		var choices: Array = setting.choices
		(_control as OptionButton).select(choices.find(value))
	elif _control is ColorPickerButton:
		(_control as ColorPickerButton).color = Color.from_string(value, Color.WHITE)
	else:
		(_control as LineEdit).text = value


func _control_for(setting: Dictionary) -> Control:
	match setting.kind:
		"bool":
			var switch := CheckButton.new()
			switch.toggled.connect(_edit)
			return switch
		"integer", "float":
			return _number(setting)
		"choice":
			var choice := OptionButton.new()
			choice.fit_to_longest_item = false
			choice.clip_text = true
			for item: String in setting.choice_labels:
				choice.add_item(item)
			var choices: Array = setting.choices
			choice.item_selected.connect(func(at: int) -> void: _edit(choices[at]))
			return choice
		"colour":
			var colour := ColorPickerButton.new()
			colour.popup_closed.connect(func() -> void: _edit("#" + colour.color.to_html()))
			return colour
	var line := LineEdit.new()
	line.editing_toggled.connect(_on_editing_toggled.bind(line))
	return line


func _number(setting: Dictionary) -> SpinBox:
	var number := SpinBox.new()
	var is_whole: bool = setting.kind == "integer"
	number.step = 1.0 if is_whole else 0.0
	number.allow_lesser = setting.min == null
	number.allow_greater = setting.max == null
	number.min_value = -1e9 if number.allow_lesser else setting.min
	number.max_value = 1e9 if number.allow_greater else setting.max
	number.custom_arrow_step = 1.0 if is_whole else 0.1
	number.value_changed.connect(
		func(value: float) -> void: _edit(str(int(value)) if is_whole else str(value))
	)
	return number


func _on_editing_toggled(is_editing: bool, line: LineEdit) -> void:
	if not is_editing:
		_edit.call_deferred(line.text)


func _edit(value: Variant) -> void:
	edited.emit(_setting, value)
