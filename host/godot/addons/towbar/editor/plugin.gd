@tool
extends EditorPlugin
## Adds the Towbar panel to the editor, and the game's IDL to its exports.

const Exporter := preload("exporter.gd")
const TowbarPanel := preload("panel.gd")

var _panel: TowbarPanel
var _exporter: Exporter


func _enter_tree() -> void:
	_panel = TowbarPanel.new(self)
	add_control_to_bottom_panel(_panel, "Towbar")
	_exporter = Exporter.new()
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
	remove_control_from_bottom_panel(_panel)
	_panel.free()
