extends RefCounted
## The flock of [code]kernels.rs[/code], with every type declared.

const BOIDS := 500


static func step() -> int:
	var positions := PackedVector3Array()
	var velocities := PackedVector3Array()
	for number in BOIDS:
		positions.append(_scattered(number, Vector3i(37, 101, 211), 160))
		velocities.append(_scattered(number, Vector3i(7, 13, 29), 9))
	var sum := 0
	for at in BOIDS:
		var position := positions[at]
		var apart := Vector3.ZERO
		var along := Vector3.ZERO
		var towards := Vector3.ZERO
		var seen := 0
		for other in BOIDS:
			var gap := positions[other] - position
			var distance := gap.length_squared()
			if distance > 0.0 and distance < 256.0:
				apart += gap * (-1.0 / distance)
				along += velocities[other]
				towards += gap
				seen += 1
		var velocity := velocities[at] + apart * 0.5 + (along + towards * 0.25) * (1.0 / (seen + 1))
		var parts := Vector3i(velocity.abs() * 1024.0)
		sum += parts.x + parts.y + parts.z
	return sum


static func _scattered(number: int, steps: Vector3i, width: int) -> Vector3:
	return Vector3(steps * number % 1009 % width) * 0.25
