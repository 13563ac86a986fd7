extends Towbar
## What mods may do. The sheep serve their own functions, so only the others are here.

var meadow: Meadow


func sheep_all() -> Array[Sheep]:
	return meadow.get_flock()


func meadow_dog_position() -> Vector2:
	return meadow.dog.position


func meadow_announce(text: String) -> void:
	meadow.hud.announce(text.left(80))


## These two let [code]towbar[/code] save and load too.
func _save_game() -> PackedByteArray:
	return meadow.save_game()


func _load_game(save: PackedByteArray) -> bool:
	return meadow.load_game(save)
