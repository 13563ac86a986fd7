extends RefCounted
## Passes the mods' log on, and keeps its latest lines for the mods screen.

const KEPT_LINES := 500

var lines := PackedStringArray()

## The mods that have been reported as stopped, by id.
var _stopped: Dictionary[String, bool] = {}


func take(host: TowbarHost, towbar: Towbar) -> void:
	var has_errors := false
	for line: Dictionary in host.take_log():
		var printable: String = line.printable
		lines.append(printable)
		has_errors = has_errors or line.level == Towbar.Level.ERROR
		if towbar.print_log and not towbar.is_driven():
			print(printable)
		towbar.logged.emit(line)
	if lines.size() > KEPT_LINES:
		lines = lines.slice(-KEPT_LINES)
	if has_errors or not _stopped.is_empty():
		_tell_of_faults(host, towbar, has_errors)


func _tell_of_faults(host: TowbarHost, towbar: Towbar, has_errors: bool) -> void:
	# Without a new error, this is only to see which mods run again.
	if not has_errors and Engine.get_process_frames() % 30 != 0:
		return
	var states: Dictionary = host.get_states()
	var told := _stopped
	_stopped = {}
	for id: String in states:
		if states[id].is_stopped:
			_stopped[id] = true
			if id not in told:
				towbar.mod_stopped.emit(id, states[id].reason)
