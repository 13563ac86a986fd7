extends SceneTree
## Draws the pictures of the Godot example's winter mod. They are committed, so only a change needs:
##
##     godot --headless --path art/winter --script make.gd

const OUT := "res://../../examples/godot/mods/winter/winter_res/overrides/art/"


func _init() -> void:
	for name: String in ["grass.svg", "tree.svg"]:
		var picture := Image.new()
		picture.load_svg_from_string(FileAccess.get_file_as_string("res://" + name))
		picture.save_png(ProjectSettings.globalize_path(OUT) + name + ".png")
	quit()
