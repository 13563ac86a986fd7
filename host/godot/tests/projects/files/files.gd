extends Towbar
## Prints what the game's resources hold. They were all loaded before the mods were.

const GRID := preload("grid.png")
const MODEL := preload("model.glb")
const SHOT := preload("shot.wav")
const CHIME := preload("chime.ogg")
const LETTERS := preload("letters.ttf")

# GDScript would work out a constant's members as it compiles.
var _rules := preload("rules.json")


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	logged.connect(func(line: Dictionary) -> void: print("> ", line.text))
	files_changed.connect(
		func(paths: PackedStringArray) -> void: print("> changed: ", paths.size())
	)
	if arguments[0] == "traps":
		await _try_traps(arguments[1])
	elif arguments[0] == "commands":
		await get_tree().process_frame
		TranslationServer.set_locale("de")
		var line := str(complete_command("/pa", true)[0].line).strip_edges() + " 5"
		var reply: String = run_command(line, "", true).lines[0]
		print("> ", run_command(line, "ada").refusal != "", " ", translate_text(reply))
	else:
		await _try_overrides()
	get_tree().quit()


func _try_overrides() -> void:
	await _show("on")
	print("> its own: ", _outline(load_file("Makeover_res/own/Separate.gltf") as PackedScene))
	print("> ", list_files("makeover_res/"), " ", read_file("rules.json").size())
	var player := AudioStreamPlayer.new()
	player.stream = SHOT
	add_child(player)
	player.play()
	var playback: WeakRef = weakref(player.get_stream_playback())
	get_catalog().set_enabled("makeover", false)
	apply_catalog()
	await _show("off")
	print("> its own: ", load_file("makeover_res/own/Separate.gltf"))
	player.stop()
	# Godot reports a leak if it quits before its mixer has let go of the sound.
	while playback.get_ref() != null:
		await get_tree().process_frame


func _try_traps(outside: String) -> void:
	var paths := (
		list_files() + PackedStringArray([outside, "res://files.gd", "../a.png", "game.json"])
	)
	for path in paths:
		var loaded := load_file(path)
		print(
			(
				"> %s: %s, %s"
				% [path, loaded.get_class() if loaded else "null", read_file(path).size() > 0]
			)
		)
	await get_tree().process_frame
	await get_tree().process_frame
	load(outside)


func _show(state: String) -> void:
	var story := load_file("story.txt") as TowbarText
	print("> %s: %s, %s" % [state, story.text.strip_edges(), _rules.data.by])
	print("> %s, %.1f s, %.1f s" % [LETTERS.get_font_name(), SHOT.get_length(), CHIME.get_length()])
	print("> ", _outline(MODEL))
	if DisplayServer.get_name() != "headless":
		await RenderingServer.frame_post_draw
		var screen := get_viewport().get_texture().get_image()
		var drawn := [
			screen.get_pixel(1, 1).to_html(false), screen.get_pixel(70, 70).to_html(false)
		]
		print("> drawn: ", drawn, ", grid: ", GRID.get_image().get_pixel(1, 1).to_html(false))


func _outline(scene: PackedScene) -> String:
	var root := scene.instantiate()
	var parts := PackedStringArray()
	for node in root.find_children("*"):
		parts.append("%s %s" % [node.get_class(), node.name])
		if node is AnimationPlayer:
			parts.append(str((node as AnimationPlayer).get_animation_list()))
		elif node is MeshInstance3D:
			var material := (node as MeshInstance3D).get_active_material(0) as BaseMaterial3D
			parts.append("textured" if material and material.albedo_texture else "plain")
	root.free()
	return ", ".join(parts)
