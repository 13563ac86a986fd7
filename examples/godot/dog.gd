class_name Dog
extends Node2D
## The player.

const SPEED := 260.0
const REACH := 150.0
const BARK_REACH := 280.0
const BARK_SECONDS := 0.5

var velocity := Vector2.ZERO
var bark_left := 0.0

var _stride := 0.0

@onready var _figure: Sprite2D = $Figure


func _physics_process(delta: float) -> void:
	velocity = velocity.lerp(Input.get_vector("left", "right", "up", "down") * SPEED, 10.0 * delta)
	position = Meadow.keep_clear(position + velocity * delta)
	bark_left = maxf(bark_left - delta, 0.0)
	if Input.is_action_pressed("bark") and bark_left == 0.0:
		bark_left = BARK_SECONDS


func _process(delta: float) -> void:
	_stride += velocity.length() * delta * 0.07
	_figure.rotation = sin(_stride) * velocity.length() / SPEED * 0.1
	if absf(velocity.x) > 10.0:
		_figure.flip_h = velocity.x < 0.0
	queue_redraw()


func _draw() -> void:
	var left := bark_left / BARK_SECONDS
	if left > 0.0:
		draw_circle(Vector2.ZERO, BARK_REACH * (1.0 - left), Color(1, 1, 1, left), false, 3.0, true)


## How near a sheep lets it come.
func get_reach() -> float:
	return BARK_REACH if bark_left > BARK_SECONDS / 2.0 else REACH


func get_state() -> Array:
	return [position, velocity, bark_left]


func set_state(state: Array) -> void:
	position = state[0]
	velocity = state[1]
	bark_left = state[2]
