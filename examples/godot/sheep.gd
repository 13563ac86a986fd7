class_name Sheep
extends Node2D
## It grazes, keeps a little apart from the others, and runs from the dog.

const SIZE := 0.5
const PUSH := 20.0

var velocity := Vector2.ZERO
var is_folded := false
var wool := Color.WHITE:
	set(colour):
		wool = Color(colour.clamp(), 1.0) if is_finite(colour.get_luminance()) else Color.WHITE
		_wool.modulate = wool

var _heading := Vector2.ZERO
var _stride := 0.0
var _figure := Node2D.new()
var _wool := Sprite2D.new()
var _face := Sprite2D.new()


func _init() -> void:
	var legs := Sprite2D.new()
	legs.texture = load("res://art/legs.svg")
	legs.position.y = -10
	_wool.texture = load("res://art/wool.svg")
	_face.texture = load("res://art/face.svg")
	for part: Sprite2D in [legs, _wool, _face]:
		_figure.add_child(part)
	_figure.scale = Vector2(SIZE, SIZE)
	add_child(_figure)


func _process(delta: float) -> void:
	_stride += velocity.length() * delta * 0.16
	var hop := absf(sin(_stride)) * minf(velocity.length() * 0.1, 9.0)
	_wool.position.y = -44 - hop
	_face.position = Vector2(42, -46 - hop * 1.3)
	if absf(velocity.x) > 6.0:
		_figure.scale.x = SIZE * signf(velocity.x)


func nudge(push: Vector2) -> void:
	if push.is_finite():
		velocity += push.limit_length(PUSH)


func graze(delta: float, dog: Dog, flock: Array[Sheep], random: RandomNumberGenerator) -> void:
	if random.randf() < delta * 0.5:
		_heading = Vector2.from_angle(random.randf() * TAU) * random.randf_range(0, 45)
	var urge := _heading
	for other in flock:
		var gap := position - other.position
		urge += gap.normalized() * maxf(52.0 - gap.length(), 0.0) * 12.0
	if is_folded:
		var stray := Meadow.FOLD - position
		urge += stray.normalized() * maxf(stray.length() - 70.0, 0.0) * 8.0
	else:
		var from_dog := position - dog.position
		urge += from_dog.normalized() * maxf(dog.get_reach() - from_dog.length(), 0.0) * 5.0
		urge += (position.clamp(Vector2(150, 200), Vector2(1150, 590)) - position) * 4.0
	velocity = (velocity * (1.0 - 2.2 * delta) + urge * delta).limit_length(
		Meadow.rule("sheep_speed")
	)
	position = Meadow.keep_clear(position + velocity * delta)


func get_state() -> Array:
	return [position, velocity, is_folded, wool, _heading]


func set_state(state: Array) -> void:
	position = state[0]
	velocity = state[1]
	is_folded = state[2]
	wool = state[3]
	_heading = state[4]
