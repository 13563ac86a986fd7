class_name Lamp
extends Node2D
## What a draft is made from.

@export var tint := Color.WHITE
var brightness := 1.0
var others: Array[Lamp] = []
var timer: Timer

var _secret := 1


static func first() -> Lamp:
	return (Engine.get_main_loop() as SceneTree).current_scene


func dim(by: float, labels: Array[String]) -> String:
	brightness -= by * _secret
	return "%s %s" % ["+".join(labels), brightness]


func when_lit(action: Callable) -> void:
	action.call()
