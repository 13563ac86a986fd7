extends Towbar
## The lab's module [code]echo[/code].

var shows_types := false


func shown(value: Variant) -> Variant:
	if shows_types:
		var text := "the %s" % value.name if value is Thing else var_to_str(value)
		print("> %s %s" % [type_string(typeof(value)), text.replace("\n", "").c_escape()])
	return value


func echo_any(value: Variant) -> Variant:
	var loop := []
	var gifts := {"node": self, "script": get_script(), "callable": shown, "vector": Vector2.ONE}
	if value is String and value == "give loop":
		loop.append(loop)
		get_tree().process_frame.connect(func() -> void: loop.clear())
		return loop
	return (
		gifts[str(value).trim_prefix("give ")] if str(value).begins_with("give ") else shown(value)
	)


func echo_bool(value: bool) -> bool:
	return shown(value)


func echo_u8(value: int) -> int:
	return shown(value)


func echo_u16(value: int) -> int:
	return shown(value)


func echo_u32(value: int) -> int:
	return shown(value)


func echo_u64(value: int) -> int:
	return shown(value)


func echo_i8(value: int) -> int:
	return shown(value)


func echo_i16(value: int) -> int:
	return shown(value)


func echo_i32(value: int) -> int:
	return shown(value)


func echo_i64(value: int) -> int:
	return shown(value)


func echo_gear(value: int) -> int:
	return shown(value)


func echo_layers(value: int) -> int:
	return shown(value)


func echo_traits(value: int) -> int:
	return shown(value)


func echo_sure_i8(value: int) -> int:
	return shown(value)


func echo_f32(value: float) -> float:
	return shown(value)


func echo_f64(value: float) -> float:
	return shown(value)


func echo_text(value: String) -> String:
	return shown(value)


func echo_data(value: PackedByteArray) -> PackedByteArray:
	return shown(value)


func echo_padded(value: Dictionary) -> Dictionary:
	return shown(value)


func echo_sure_padded(value: Dictionary) -> Dictionary:
	return shown(value)


func echo_padded_list(value: Array[Dictionary]) -> Array[Dictionary]:
	return shown(value)


func echo_texts(value: PackedStringArray) -> PackedStringArray:
	return shown(value)


func echo_sure_texts(value: Array[String]) -> Array[String]:
	return shown(value)


func echo_maybe(value: Variant) -> Variant:
	return shown(value)


func echo_tree(value: Dictionary) -> Dictionary:
	return shown(value)


func echo_link(value: Dictionary) -> Dictionary:
	return shown(value)


func echo_thing(value: Thing) -> Thing:
	return shown(value)


func echo_scores(value: Dictionary[String, int]) -> Dictionary[String, int]:
	return shown(value)


func echo_target(value: Dictionary) -> Dictionary:
	return shown(value)


func echo_tile(value: Dictionary) -> Dictionary:
	return shown(value)


func echo_tech(value: Dictionary) -> Dictionary:
	return shown(value)
