extends SceneTree
## Plays the example game with real key presses and clicks, and takes screenshots.

var _mods: Towbar


func _initialize() -> void:
	seed(3)
	root.add_child((load("res://meadow.tscn") as PackedScene).instantiate())
	await _play()
	quit()


func _play() -> void:
	await _wait(2)
	_mods = root.get_node("Mods")
	_key(KEY_RIGHT, true)
	await _wait(45, false)
	_key(KEY_SPACE, true)
	await _wait(12)
	await _shoot("game")
	_key(KEY_RIGHT, false)
	_key(KEY_SPACE, false)
	await _tap(KEY_ESCAPE)
	var paused_at := _mods.get_tick()
	await _click(_button("Mods"))
	await _click(_button("Golden Fleece"))
	await _shoot("mods-screen")
	await _click(_switch_of("[b]Wolves"))
	_tell("it needs winter")
	await _shoot("mods-problem")
	await _click(_button("Enable Winter"))
	_tell("after the fix")
	await _click(_button("Winter").get_parent().get_child(3) as Control)
	_tell("after Up")
	await _click(_button("Undo"))
	_tell("after Undo")
	await _click(_button("Thunder"))
	await _shoot("mods-settings")
	await _click(_visible("CheckButton")[0])
	print("> ticks in the pause: ", _mods.get_tick() - paused_at)
	await _click(_button("Done"))
	await _click(_button("Resume"))
	await _wait(5)
	_tell("after its setting")
	print("> toast: ", _visible("Label").any(_says.bind("Thunder has stopped")))
	await _shoot("winter")
	await _tap(KEY_ESCAPE)
	await _click(_button("Mods"))
	await _click(_visible("CheckButton")[0])
	await _click(_button("Restart"))
	_tell("after Restart")
	var tabs := _visible("TabBar")[0] as TabBar
	await _click_at(tabs.global_position + tabs.get_tab_rect(1).get_center())
	print("> log: ", _visible("TextEdit").any(_says.bind("ran out of fuel")))
	await _shoot("mods-log")
	await _click_at(tabs.global_position + tabs.get_tab_rect(2).get_center())
	await _until("Label", "[b]Bells")
	await _shoot("mods-browse")
	await _click(_button("Get"))
	await _until("Label", "It may use: storage")
	await _shoot("mods-proposal")
	_button("Agree and install").emit_signal("pressed")
	await _until("Button", "Installed")
	print("> got: ", _visible("Button").any(_says.bind("[b]Bells")))


func _until(type: String, words: String) -> void:
	while not _visible(type).any(_says.bind(words)):
		await _wait(1)
	await _wait(3)


func _tell(when: String) -> void:
	var states := _mods.get_states()
	var running := states.keys().filter(func(id: String) -> bool: return states[id].is_running)
	print("> %s: %s" % [when, " ".join(running)])


func _visible(type: String) -> Array[Control]:
	var found: Array[Control] = []
	for control: Control in root.find_children("*", type, true, false):
		if control.is_visible_in_tree():
			found.append(control)
	return found


func _says(control: Control, words: String) -> bool:
	return words in str(control.get("text"))


func _button(words: String) -> Control:
	return _visible("Button").filter(_says.bind(words))[0]


func _switch_of(words: String) -> Control:
	return _button(words).get_parent().get_child(0)


func _key(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)


func _tap(key: Key) -> void:
	_key(key, true)
	_key(key, false)
	await _wait(2)


func _click(control: Control) -> void:
	await _click_at(control.get_global_rect().get_center())


func _click_at(place: Vector2) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = place
	Input.parse_input_event(motion)
	for is_down: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.position = place
		event.pressed = is_down
		Input.parse_input_event(event)
	await _wait(3)


func _wait(frames: int, draws := true) -> void:
	RenderingServer.render_loop_enabled = draws
	for frame in frames:
		await process_frame


func _shoot(name: String) -> void:
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(
		OS.get_environment("SCREENSHOTS").path_join(name + ".png")
	)
