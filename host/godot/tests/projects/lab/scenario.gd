extends "lab.gd"
## The scenario of [code]tools/lab/src[/code], or else what the first argument names.

const Lab := preload("lab.gd")

var _part := "".join(OS.get_cmdline_user_args())


func _ready() -> void:
	shows_types = _part == "types"
	logged.connect(_on_logged)
	mod_stopped.connect(func(id: String, _why: String) -> void: print("> %s has stopped" % id))
	tree_exited.connect(_end)
	if _part == "client":
		var client := Lab.new()
		client.is_client = true
		client.server_node = self
		client.logged.connect(_on_logged)
		add_child(client)
	elif _part == "mistakes":
		_make_mistakes()
	elif _part == "":
		await get_tree().root.ready
		await get_tree().physics_frame
		print("> ", get_states().values()[0].backend)


func _physics_process(_delta: float) -> void:
	if _part == "" and get_tick() in [1, 2, 3]:
		var step: Callable = [_call_hooks, _send_events, _use_channels][get_tick() - 1]
		step.call()


func _process(_delta: float) -> void:
	_flush()
	if get_tick() == 5:
		get_tree().quit()


func _on_logged(line: Dictionary) -> void:
	# The Rust engine does not log the warnings that a mod is loaded with.
	if not str(line.text).begins_with("it uses bench."):
		print("> %d %s" % [line.tick, line.text])


func _flush() -> void:
	for note in notes:
		print("> ", note)
	notes.clear()


func _end() -> void:
	_flush()
	for thing: Thing in get_living():
		thing.free()


func _call_hooks() -> void:
	emit("on_signal", 0xffffffff)
	emit("on_gift", Token.new(77))
	var tree := {"name": "élm", "at": Vector3(1, 2, 3), "leaves": [], "rows": [[-7]]}
	var label := "x".repeat(3 << 20)
	var largest := PackedByteArray([255, 255, 255, 255, 255, 255, 239, 127]).decode_double(0)
	var answers := ask("describe", -128, tree, thing_make("visitor"), label, largest)
	for lines: PackedStringArray in answers.values():
		for line in lines:
			notes.append("described: " + line)
	for turn in 3:
		var votes := ask("vote", turn).values()
		notes.append("vote: " + ("none" if votes.is_empty() else "1" if votes[0] else "0"))


func _send_events() -> void:
	if kept_visit.is_null():
		return
	notes.append("kept visit: %d" % int(kept_visit.is_valid()))
	for blow: Array in [[5, false], [5, true], [-1, false]]:
		var damage := send("damage", things[0], blow[0], ["sent"], blow[1])
		var tags: PackedStringArray = damage.tags
		notes.append(
			"damage: %d %d %s" % [0 if damage.cancelled else 1, damage.amount, "".join(tags)]
		)
	var tuned := send("tuning", 3, false, 0.5, 7, 1.0, things[0])
	var numbers := [tuned.low, tuned.on, tuned.pitch, tuned.step, tuned.gain, tuned.by != null]
	notes.append("tuning: %d %d %d %d %d %d" % numbers.map(type_convert.bind(TYPE_INT)))
	for at: int in [0, 2]:
		notes.append("poked: %d" % send("Thing.poked", things[at], 10).force)


func _use_channels() -> void:
	var spots := get_channel("spots")
	var pings := get_channel("pings")
	var first := thing_make("first")
	var gone := thing_make("gone")
	var heir := thing_make("heir")
	spots.add(first)
	var stale: Dictionary = spots.add(gone)
	gone.free()
	spots.set_item(heir, {"at": Vector3.ZERO, "heat": 40})
	pings.send([{"number": 1}, {"number": -1}])
	emit("use_channels", heir, stale)
	for index in 2:
		var spot: Dictionary = spots.get_item(spots.get_object(index))
		notes.append("spot: %d %d" % [spot.at.y, spot.heat])
	for ping: Dictionary in pings.receive():
		var number: int = ping.number
		notes.append("ping: " + String.num_uint64(number))
	notes.append("dropped: %d" % pings.get_dropped())


func _make_mistakes() -> void:
	var thing := thing_make("one")
	emit("on_signl", 1)
	emit("on_signal")
	emit("on_signal", -1)
	emit("on_signal", "one")
	emit("vote", 1)
	ask("damage")
	emit("aim", {"nowhere": 1})
	emit("use_channels", thing, {"index": 1})
	thing.free()
	send("damage", things[0], 1, [])
	refuse("now")
	set_key(self, 1)
	get_channel("pings").add(self)
	get_channel("spots").set_bytes(PackedByteArray([1]))
	var lacking: Towbar = preload("lacking.gd").new()
	lacking.game_json = "res://lacking.json"
	add_child(lacking)
