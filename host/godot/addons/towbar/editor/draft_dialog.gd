@tool
extends ConfirmationDialog
## Lets the user choose classes, and read and edit their draft before it is added to the IDL.

const Draft := preload("draft.gd")

var _idl_path := ""
var _scripts := ItemList.new()
var _engine_classes := LineEdit.new()
var _preview := CodeEdit.new()


func _init() -> void:
	title = "Draft IDL"
	ok_button_text = "Add to the IDL"
	var note := Label.new()
	note.text = "Every mod can do all that stays in this draft. Delete what it should not."
	_scripts.select_mode = ItemList.SELECT_TOGGLE
	_scripts.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_engine_classes.placeholder_text = "Engine classes: Node2D, Timer"
	_preview.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_preview.size_flags_stretch_ratio = 2.5
	var choices := VBoxContainer.new()
	choices.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	choices.add_child(_scripts)
	choices.add_child(_engine_classes)
	var columns := HBoxContainer.new()
	columns.size_flags_vertical = Control.SIZE_EXPAND_FILL
	columns.add_child(choices)
	columns.add_child(_preview)
	var rows := VBoxContainer.new()
	rows.add_child(note)
	rows.add_child(columns)
	add_child(rows)
	_scripts.multi_selected.connect(_show_draft.unbind(2))
	_engine_classes.text_changed.connect(_show_draft.unbind(1))
	confirmed.connect(_add_to_idl)


func open(idl_path: String) -> void:
	_idl_path = idl_path
	_scripts.clear()
	for entry in ProjectSettings.get_global_class_list():
		if not str(entry.path).begins_with("res://addons/towbar/"):
			_scripts.add_item(str(entry["class"]))
	_show_draft()
	popup_centered_ratio(0.6)


func _show_draft() -> void:
	var chosen := _engine_classes.text.replace(",", " ").split(" ", false)
	for index in _scripts.get_selected_items():
		chosen.append(_scripts.get_item_text(index))
	_preview.text = Draft.new(FileAccess.get_file_as_string(_idl_path), chosen).get_text()


func _add_to_idl() -> void:
	var file := FileAccess.open(_idl_path, FileAccess.READ_WRITE)
	# Bytes of UTF-8 at its end would spoil a file in UTF-16.
	if not file or file.get_8() in [0xfe, 0xff]:
		push_error("Towbar: cannot add to %s: it is read-only, or is not UTF-8" % _idl_path)
		return
	file.seek_end()
	file.store_string("\n" + _preview.text)
