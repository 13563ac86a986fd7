extends Node2D
## Plants the wood around the meadow, and builds the fold's wall.

const STONES := preload("art/stones.svg")
const TREE := preload("art/tree.svg")


func _ready() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	for step in 31:
		var angle := PI + lerpf(Meadow.GATE, TAU - Meadow.GATE, step / 30.0)
		var place := Meadow.FOLD + Vector2.from_angle(angle) * Meadow.FOLD_RADIUS
		_plant(STONES, place, 0.85 if step % 30 == 0 else random.randf_range(0.52, 0.62))
	for step in 17:
		var x := step * 80.0 + random.randf_range(-20, 20)
		_plant(TREE, Vector2(x, random.randf_range(55, 115)), random.randf_range(0.6, 0.85))
		_plant(TREE, Vector2(x, random.randf_range(790, 830)), random.randf_range(0.6, 0.8))
	for step in 7:
		for x: float in [0.0, 1285.0]:
			var place := Vector2(x + random.randf_range(-20, 15), 190.0 + step * 92.0)
			_plant(TREE, place, random.randf_range(0.55, 0.75))


func _plant(picture: Texture2D, foot: Vector2, size: float) -> void:
	var sprite := Sprite2D.new()
	sprite.texture = picture
	sprite.position = foot
	sprite.offset.y = -0.36 * picture.get_height()
	sprite.scale = Vector2(size, size)
	add_child(sprite)
