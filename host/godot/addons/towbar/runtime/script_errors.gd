extends Logger
## Tells the host of script errors. GDScript has no exceptions: a method that fails returns a
## default, which the calling mod must not take for an answer.

var _host: TowbarHost
var _thread := OS.get_thread_caller_id()


func _init(host: TowbarHost) -> void:
	_host = host


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_SCRIPT and OS.get_thread_caller_id() == _thread:
		_host.note_script_error("%s (%s:%d)" % [rationale if rationale else code, file, line])
