@tool
extends EditorPlugin
## Does what a new user would, and prints what the panel shows.

const IDL := "res://lamp_light.idl"
const TowbarPanel := preload("res://addons/towbar/editor/panel.gd")

var _panel: TowbarPanel


func _enter_tree() -> void:
	if not OS.get_cmdline_user_args().is_empty():
		await _work(OS.get_cmdline_user_args()[0])
		get_tree().quit()


func _work(sdk: String) -> void:
	await _settle()
	for box in EditorInterface.get_base_control().find_children(
		"Towbar", "VBoxContainer", true, false
	):
		_panel = box
	make_bottom_panel_item_visible(_panel)
	await _tell("at first")
	_press("Set up")
	await _tell("after Set up")
	var sound := FileAccess.get_file_as_string(IDL)
	_write(IDL, sound.replace("string", "strng").replace("\n", "\r\n"))
	await _tell("with a typo")
	RenderingServer.force_draw()
	get_viewport().get_texture().get_image().save_png(
		OS.get_environment("SCREENSHOTS") + "/editor.png"
	)
	_write(IDL, sound.replace("use core;", ""))
	_panel.check()
	_press("Draft IDL...")
	var dialog: ConfirmationDialog = (
		_panel.find_children("*", "ConfirmationDialog", false, false)[0]
	)
	var scripts: ItemList = dialog.find_children("*", "ItemList", true, false)[0]
	var engine_classes: LineEdit = dialog.find_children("*", "LineEdit", true, false)[0]
	scripts.select(0)
	engine_classes.text = "Node2D, Node"
	engine_classes.text_changed.emit("")
	dialog.get_ok_button().pressed.emit()
	_print_file(IDL)
	await _tell("after the draft")
	_press("Write stubs")
	await _tell("after Write stubs")
	_print_file("res://mods.gd")
	var filled := 'refuse("the game cannot do this yet", Refusal.FAILED)\n\treturn null'
	var script := FileAccess.get_file_as_string("res://mods.gd")
	_write("res://mods.gd", script.replace(filled, "return Lamp.first()"))
	_panel.export_sdk(sdk)
	await _tell("after Export SDK")


func _settle() -> void:
	await get_tree().create_timer(1.5).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame


func _tell(when: String) -> void:
	await _settle()
	_panel.check()
	print("> %s: %s" % [when, _panel.get_child(0).get_child(-1).get("text")])
	var problems: ItemList = _panel.get_child(1).get_child(0)
	for at in problems.item_count:
		print(">   ", problems.get_item_text(at))


func _press(text: String) -> void:
	for button: Button in _panel.find_children("*", "Button", true, false):
		if button.text == text and button.is_visible_in_tree() and not button.disabled:
			button.pressed.emit()


func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _print_file(path: String) -> void:
	for line in FileAccess.get_file_as_string(path).split("\n", false):
		print("> | ", line)
