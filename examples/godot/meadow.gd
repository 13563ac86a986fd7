class_name Meadow
extends Node2D
## The game: each day a larger flock is out, and the dog has until dusk.

const FIELD := Rect2(70, 130, 1150, 530)
const FOLD := Vector2(1010, 390)
const FOLD_RADIUS := 150.0
## Half of the gap in the fold's wall, which faces left.
const GATE := 0.62
const DUSK := Color(0.78, 0.62, 0.72)

## A constant's members are worked out as the script compiles, before a mod can replace them.
static var _rules := preload("rules.json")

var day := 0
var score := 0
var seconds_left := 0.0

var _random := RandomNumberGenerator.new()

@onready var dog: Dog = %Dog
@onready var hud: Hud = %Hud
@onready var _flock: Node2D = %Flock
@onready var _light: CanvasModulate = %Light


func _ready() -> void:
	Mods.meadow = self
	_random.seed = randi()


func _physics_process(delta: float) -> void:
	var flock := get_flock()
	seconds_left -= delta
	if seconds_left <= 0.0:
		_begin_day()
		return
	for sheep in flock:
		sheep.graze(delta, dog, flock, _random)
		if not sheep.is_folded and sheep.position.distance_to(FOLD) < FOLD_RADIUS - 45.0:
			_fold(sheep)
	var folded := flock.filter(func(sheep: Sheep) -> bool: return sheep.is_folded).size()
	if folded == flock.size() and seconds_left > 3.0:
		score += int(seconds_left)
		hud.announce("All in, with %d seconds to spare" % seconds_left)
		seconds_left = 3.0
	var daylight := clampf(seconds_left / rule("day_seconds"), 0.0, 1.0)
	_light.color = _light.color.lerp(DUSK.lerp(Color.WHITE, minf(daylight * 2.5, 1.0)), delta)
	hud.show_state(day, folded, flock.size(), score, daylight)


## A number from [code]rules.json[/code], which a mod may have replaced with anything.
static func rule(key: String) -> float:
	var rules: Dictionary = _rules.data if _rules.data is Dictionary else {}
	var value: float = rules[key] if rules.get(key) is float else 60.0
	return clampf(value, 1.0, 600.0)


## The nearest place that is in the field, and not in the fold's wall.
static func keep_clear(place: Vector2) -> Vector2:
	var offset := place - FOLD
	var into_wall := offset.length() - FOLD_RADIUS
	if absf(into_wall) < 32.0 and absf(offset.angle_to(Vector2.LEFT)) > GATE - 0.14:
		place = FOLD + offset.normalized() * (FOLD_RADIUS + signf(into_wall) * 32.0)
	return place.clamp(FIELD.position, FIELD.end)


func get_flock() -> Array[Sheep]:
	return Array(_flock.get_children(), TYPE_OBJECT, &"Node2D", Sheep)


func save_game() -> PackedByteArray:
	var flock := get_flock().map(func(sheep: Sheep) -> Array: return sheep.get_state())
	var world := [day, score, seconds_left, _random.state, dog.get_state(), flock]
	return var_to_bytes([world, Mods.save_mods()])


func load_game(bytes: PackedByteArray) -> bool:
	var save: Variant = bytes_to_var(bytes)
	if save is not Array:
		return false
	var of_mods: PackedByteArray = save[1]
	if Mods.load_mods(of_mods) != "":
		return false
	var world: Array = save[0]
	var of_dog: Array = world[4]
	var of_flock: Array = world[5]
	day = world[0]
	score = world[1]
	seconds_left = world[2]
	_random.state = world[3]
	dog.set_state(of_dog)
	_make_flock(of_flock.size())
	for at in of_flock.size():
		var of_sheep: Array = of_flock[at]
		get_flock()[at].set_state(of_sheep)
	Mods.start()
	return true


func _begin_day() -> void:
	day += 1
	seconds_left = rule("day_seconds")
	_make_flock(mini(int(rule("first_flock")) + 2 * (day - 1), 40))
	for sheep in get_flock():
		sheep.position = Vector2(_random.randf_range(260, 720), _random.randf_range(190, 600))
	hud.announce("Day %d. Bring them in before dusk" % day)
	Mods.emit("on_day", day)


func _make_flock(count: int) -> void:
	for sheep in get_flock():
		sheep.free()
	for number in count:
		var sheep := Sheep.new()
		sheep.name = "Sheep%d" % (number + 1)
		_flock.add_child(sheep)
		Mods.set_key(sheep, day * 100 + number)


func _fold(sheep: Sheep) -> void:
	sheep.is_folded = true
	var outcome := Mods.send("folded", sheep, 10)
	if not outcome.cancelled:
		var points: int = outcome.points
		score += points
		hud.show_points(points, sheep.position)
