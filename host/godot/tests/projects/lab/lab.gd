extends "echoes.gd"
## The game of [code]tools/lab/src[/code].

var notes := PackedStringArray()
## One that has been freed keeps its place.
var things := []
var watchers: Array[Array] = []
var kept_visit := Callable()


func get_living() -> Array:
	return things.filter(func(thing: Variant) -> bool: return is_instance_valid(thing))


func run_watchers() -> void:
	for entry: Array in watchers.duplicate():
		var watcher: Callable = entry[1]
		var thing: Thing = entry[0] if is_instance_valid(entry[0]) else things[0]
		var answer: Variant = "no answer"
		if watcher.is_valid():
			answer = watcher.call(thing, "tick %d" % get_tick())
		notes.append("watcher: %s" % ("nothing" if answer == null else answer))


func bench_ramp(count: int) -> PackedByteArray:
	notes.append("ramp %d" % count)
	return PackedByteArray(range(count))


func bench_refuse() -> int:
	refuse("not today", Refusal.NOT_FOUND)
	return 0


func bench_explode() -> void:
	_towbar_host.tick(0.0)
	notes.append(notes[99])


func bench_signal(number: int) -> void:
	emit_later("on_signal", number)


func bench_note(label: String, values: Array[float]) -> void:
	for value in values:
		label += " %d" % PackedFloat32Array([value]).to_byte_array().decode_u32(0)
	notes.append(label)


func bench_greet(who: String, times: int, mark: String, at: Vector3) -> String:
	return "%s %d %s %d" % [who, times, mark, at.y]


func bench_offer(done: Callable) -> bool:
	return done.is_valid()


func bench_strike(target: Thing, amount: int) -> Variant:
	var damage := send("damage", target, amount, [])
	return null if damage.cancelled else damage.amount


func bench_client_only() -> void:
	pass


func bench_secret() -> int:
	return 7


func bench_old() -> void:
	pass


func thing_make(thing_name: String) -> Thing:
	var thing := Thing.new()
	thing.name = thing_name
	things.append(thing)
	return thing


func thing_count() -> int:
	if get_caller() == "sentinel":
		run_watchers()
	return get_living().size()


func thing_destroy(thing: Thing) -> void:
	thing.free()


func thing_watch(thing: Thing, watcher: Callable) -> void:
	watchers.append([thing, watcher])


func thing_forget() -> void:
	watchers.pop_front()


func thing_each(visit: Callable) -> int:
	var count := 0
	for thing: Thing in get_living():
		count += 1
		if not visit.call(thing):
			break
	kept_visit = visit
	return count


func is_machine(thing: Thing) -> bool:
	return thing.name.begins_with("machine")


func machine_power(thing: Thing) -> int:
	return thing.name.length()


func is_robot(thing: Thing) -> bool:
	return thing.name.ends_with("robot")


func robot_beep(_thing: Thing) -> String:
	return "beep"


func token_mint(value: int) -> Token:
	return Token.new(value)


func token_batch(count: int) -> Array:
	return range(1, count + 1).map(token_mint)


func token_total(tokens: Array[Token]) -> int:
	return tokens.reduce(func(sum: int, token: Token) -> int: return sum + token.value(), 0)


func coin_strike(year: int) -> Token:
	return Token.new(year)


func coin_year(coin: Token) -> int:
	return coin.value()


func is_coin(token: Token) -> bool:
	return token.value() > 2000


func release_token(token: Token) -> void:
	notes.append("released token %d" % token.value())
