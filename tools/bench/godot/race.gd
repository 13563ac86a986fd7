extends Towbar
## Times GDScript and mods by turns. Its argument is the folder that has the mods.

const Flock := preload("flock.gd")

const ROUNDS := 41
const PUSHES := 1000

var _thing := Thing.new()
var _tally := 0


func _ready() -> void:
	add_child(_thing)
	get_catalog().set_runtime("wasmtime")
	start()
	_switch_to("worker")
	_report("A call to a GDScript method, from a Rust mod", _push, _hook.bind("pushes"), 20, PUSHES)
	_switch_to("kernels")
	_report("Flock in a Rust mod", _flock, _hook.bind("flock"), 1, 1)
	_switch_to("script")
	_report("Flock in a Luau mod", _flock, _hook.bind("flock"), 1, 1)
	_report("A call to a GDScript method, from a Luau mod", _push, _hook.bind("pushes"), 20, PUSHES)
	get_tree().quit()


func thing_first() -> Thing:
	return _thing


func thing_all() -> Array[Thing]:
	return [_thing]


func tally_add(amount: int) -> void:
	_tally += amount


func _switch_to(id: String) -> void:
	for other: String in get_states():
		get_catalog().set_enabled(other, false)
	get_catalog().install([OS.get_cmdline_user_args()[0].path_join(id)])
	apply_catalog()
	if get_states()[id].backend != "wasmtime":
		push_error("%s is not compiled" % id)


func _push() -> void:
	var thing := _thing
	for turn in PUSHES:
		thing.push(Vector3(1, 2, 3))


func _flock() -> void:
	_tally += Flock.step()


func _hook(hook: String) -> void:
	emit(hook)


## The nanoseconds that it takes, and what it has left.
func _time(work: Callable, repeats: int) -> PackedFloat64Array:
	_tally = 0
	_thing.pushed = 0.0
	var began := Time.get_ticks_usec()
	for turn in repeats:
		work.call()
	return [(Time.get_ticks_usec() - began) * 1000.0 / repeats, _tally + _thing.pushed]


func _report(title: String, own: Callable, of_mod: Callable, repeats: int, parts: int) -> void:
	var figures: Array[Array] = [[], [], []]
	for turn in ROUNDS:
		var first := _time(own, repeats)
		var second := _time(of_mod, repeats)
		if first[1] != second[1]:
			push_error("%s: they have not done the same work: %s" % [title, [first[1], second[1]]])
		figures[0].append(first[0] / parts)
		figures[1].append(second[0] / parts)
		figures[2].append(second[0] / first[0])
	for list in figures:
		list.sort()
	var ratios := figures[2]
	print(title)
	print("  GDScript: %.1f ns, the mod: %.1f ns" % [figures[0][20], figures[1][20]])
	print("  %.4fx (%.4f to %.4f)" % [ratios[20], ratios[4], ratios[36]])
