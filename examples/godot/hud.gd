class_name Hud
extends CanvasLayer
## The score, announcements and the pause menu.

const SAVE := "user://fold.save"

var _fading: Tween

@onready var _meadow: Meadow = owner
@onready var _menu: Control = %Menu
@onready var _mods_screen: TowbarModsScreen = %ModsScreen
@onready var _news: Label = %News


func _ready() -> void:
	(%Resume as Button).pressed.connect(set_paused.bind(false))
	(%Save as Button).pressed.connect(_save)
	(%Load as Button).pressed.connect(_load)
	(%Quit as Button).pressed.connect(get_tree().quit)
	(%OpenMods as Button).pressed.connect(_mods_screen.show)
	(%OpenMods as Button).pressed.connect(_menu.hide)
	_mods_screen.closed.connect(set_paused.bind(true))
	for panel: Control in [$Board, $Keys]:
		_mods_screen.visibility_changed.connect(
			func() -> void: panel.visible = not _mods_screen.visible
		)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("menu") and not _mods_screen.visible:
		set_paused(not get_tree().paused)


func set_paused(is_paused: bool) -> void:
	get_tree().paused = is_paused
	_menu.visible = is_paused
	if is_paused:
		(%Load as Button).disabled = not FileAccess.file_exists(SAVE)
		(%Resume as Button).grab_focus()


func show_state(day: int, folded: int, flock: int, score: int, daylight: float) -> void:
	(%State as Label).text = "Day %d     %d of %d in     %d points" % [day, folded, flock, score]
	(%Daylight as ProgressBar).ratio = daylight


func announce(text: String) -> void:
	_news.text = text
	_news.modulate.a = 1.0
	if _fading:
		_fading.kill()
	_fading = create_tween()
	_fading.tween_property(_news, "modulate:a", 0.0, 0.6).set_delay(4.0)


func show_points(points: int, at: Vector2) -> void:
	var label := Label.new()
	label.text = "%+d" % points
	label.theme_type_variation = &"News"
	label.position = at - Vector2(24, 80)
	add_child(label)
	var rising := label.create_tween().set_parallel()
	rising.tween_property(label, "position:y", label.position.y - 50.0, 1.4)
	rising.tween_property(label, "modulate:a", 0.0, 0.4).set_delay(1.0)
	rising.chain().tween_callback(label.queue_free)


func _save() -> void:
	# The last save stays whole until this one is.
	var file := FileAccess.open(SAVE + ".new", FileAccess.WRITE)
	var is_written := file != null and file.store_buffer(_meadow.save_game())
	file = null
	is_written = is_written and DirAccess.rename_absolute(SAVE + ".new", SAVE) == OK
	announce("Saved" if is_written else "The game could not be saved")
	set_paused(false)


func _load() -> void:
	var is_loaded := _meadow.load_game(FileAccess.get_file_as_bytes(SAVE))
	announce("Loaded" if is_loaded else "That save cannot be loaded")
	set_paused(false)
