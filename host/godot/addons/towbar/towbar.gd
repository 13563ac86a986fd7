@icon("icon.svg")
class_name Towbar
extends Node
## Runs the player's mods.
##
## Extend it, and write each function of the game's IDL as a method. Add that script as an
## autoload, or as the first node of the main scene. The mods tick with the physics, and pause
## when this node does.

## A line of the mods' log: its [code]tick[/code], [code]mod[/code], [code]level[/code],
## [code]text[/code] and [code]stack[/code]. The text is the mod's own, so show it without BBCode.
signal logged(line: Dictionary)
## A mod has faulted, and the game goes on without it.
signal mod_stopped(id: String, reason: String)
## The player has changed the mods while the game runs.
signal mods_changed
## A change of mods has added, altered or taken away these files. Textures, sounds and fonts
## follow by themselves. Models that are in the tree, and data that you have copied, do not.
signal files_changed(paths: PackedStringArray)

## Why a mod's call is refused.
enum Refusal { FAILED = 1, QUOTA = 6, INVALID_ARGUMENT = 7, NOT_FOUND = 8, WRONG_TIME = 9 }
enum Level { DEBUG, INFO, WARN, ERROR }

const TowbarBinder := preload("runtime/binder.gd")
const TowbarFiles := preload("runtime/files.gd")
const TowbarLog := preload("runtime/log.gd")
const TowbarScriptErrors := preload("runtime/script_errors.gd")
const TowbarToasts := preload("ui/toasts.gd")
const TowbarToolsLink := preload("runtime/tools_link.gd")

## The game's description, which names its id and its IDL.
@export_file("*.json") var game_json := "res://game.json"
## Whether the mods start once the first scene is ready. If not, call [method start].
@export var auto_start := true
## Whether a mod's fault shows in a corner of the screen.
@export var show_toasts := true
## The theme of those toasts.
@export var toast_theme: Theme
## Whether the mods' log goes to the output.
@export var print_log := true
## What the mods' random numbers start from. With 0 they differ in each run.
@export var world_seed := 0
## Quotas by name, such as [code]fuel[/code] or [code]memory_mib[/code].
@export var limits: Dictionary[String, int] = {}

@export_group("Two sides")
## Whether this node runs the mods' client instances, in a game that is not [code]@one_side[/code].
@export var is_client := false
## For a client: the server in the same process, whose mods it follows.
@export var server_node: Towbar

var _towbar_host: TowbarHost
var _towbar_files := TowbarFiles.new()
var _towbar_log := TowbarLog.new()
var _towbar_errors: TowbarScriptErrors
var _towbar_client: Towbar
var _towbar_id := ""


func _notification(what: int) -> void:
	match what:
		# That comes before the main scene is loaded, which then has the mods' files.
		NOTIFICATION_PARENTED when not is_client:
			_towbar_open()
		NOTIFICATION_READY:
			_towbar_begin()
		NOTIFICATION_PHYSICS_PROCESS when _towbar_host:
			_towbar_host.tick(get_physics_process_delta_time())
		NOTIFICATION_EXIT_TREE, NOTIFICATION_PREDELETE:
			_towbar_close()


## Whether the mods could be prepared. If not, the errors are in the debugger.
func is_open() -> bool:
	return _towbar_host != null


## Starts the mods. Their start hooks may look at the world, so build that first.
func start() -> void:
	if _towbar_host:
		_towbar_host.start()


## Calls a hook of every mod that has it. Returns how many mods that was.
func emit(hook: String, ...arguments: Array) -> int:
	return _towbar_host.emit(hook, arguments) if _towbar_host else 0


## The same, but within a mod's call it waits until that mod has returned.
func emit_later(hook: String, ...arguments: Array) -> int:
	return _towbar_host.raise(hook, arguments) if _towbar_host else 0


## Asks a hook that has a result. Returns each answer by the id of its mod, in load order.
func ask(hook: String, ...arguments: Array) -> Dictionary:
	return _towbar_host.ask(hook, arguments) if _towbar_host else {}


## Sends an event through the mods. Returns [code]cancelled[/code], and each argument by its name,
## as they have left it. One object's event is named as in [code]"Door.opened"[/code], and has
## that object first.
func send(event: String, ...arguments: Array) -> Dictionary:
	return _towbar_host.send(event, arguments) if _towbar_host else {"cancelled": false}


## A channel of the IDL.
func get_channel(channel: String) -> TowbarChannel:
	return _towbar_host.get_channel(channel) if _towbar_host else null


## Gives an object of a [code]@lasting[/code] class its key, which must be the same after a load.
## Name the IDL's class if there are several such, and Godot has none of that name.
func set_key(object: Object, key: int, idl_class := "") -> void:
	if _towbar_host:
		_towbar_host.set_key(object, key, idl_class)


## Kills the mods' handles to an object that is not freed, such as one that goes back to a pool.
func retire(object: Object) -> void:
	if _towbar_host:
		_towbar_host.retire(object)


## In a method that serves a mod: the mod gets this error, and not what the method returns.
func refuse(message: String, refusal := Refusal.INVALID_ARGUMENT) -> void:
	if _towbar_host:
		_towbar_host.refuse(refusal, message)


## In such a method: charges the mod for work that grows with its arguments. If this is false, the
## mod is out of fuel, so return at once.
func charge(fuel: int) -> bool:
	return _towbar_host.charge(fuel) if _towbar_host else true


## The id of the mod that is calling the game, or an empty string.
func get_caller() -> String:
	return _towbar_host.get_caller() if _towbar_host else ""


## The number of the current tick.
func get_tick() -> int:
	return _towbar_host.get_tick() if _towbar_host else 0


## A picture, sound, font, glTF, JSON or text file of a mod's, such as
## [code]"hats_res/hat.png"[/code], or else of the game's. It is null for any other kind of file,
## so a path that a mod has named is safe here. It is not safe in [code]load()[/code].
func load_file(path: String) -> Resource:
	return _towbar_files.load_file(path)


## The bytes of a mod's file, or else of the game's. Never a script, a scene or a resource file.
func read_file(path: String) -> PackedByteArray:
	return _towbar_files.read_file(path)


## The paths of the mods' files that begin with a prefix, in alphabetical order.
func list_files(prefix := "") -> PackedStringArray:
	return _towbar_files.list_files(prefix)


## A mod's text in Godot's language. Call it on each text as you show it, and never hand the
## result to a mod.
func translate_text(text: String) -> String:
	return _towbar_host.translate(text) if _towbar_host else text


## Carries out a line such as [code]/give 100[/code]. Only an owner may use every command.
## Returns the [code]lines[/code] and the [code]refusal[/code], if any, to translate and show.
func run_command(line: String, player_id := "", is_owner := false) -> Dictionary:
	return _towbar_host.run_command(line, player_id, is_owner) if _towbar_host else {}


## Whether a line is for a mod that has only a client, and so for the client's own node.
func is_command_for_client(line: String) -> bool:
	return _towbar_host != null and _towbar_host.is_command_for_client(line)


## The ways in which a line may go on, each with the whole [code]line[/code] then, and a
## [code]hint[/code] to show.
func complete_command(line: String, is_owner := false) -> Array:
	return _towbar_host.complete_command(line, is_owner) if _towbar_host else []


## The mods' part of a save. Keep these bytes as they are in your own.
func save_mods() -> PackedByteArray:
	return _towbar_host.save() if _towbar_host else PackedByteArray()


## Stops the mods, to go on from what [method save_mods] gave. Load the rest of the world, and
## then call [method start]. Returns why it could not, and then nothing has changed.
func load_mods(saved: PackedByteArray) -> String:
	return _towbar_host.load_game(saved) if _towbar_host else ""


## A line for each way in which the mods differ from those of a save, to show before loading it.
func get_mismatches(saved: PackedByteArray) -> PackedStringArray:
	return _towbar_host.get_mismatches(saved) if _towbar_host else PackedStringArray()


## Stops the mods, and forgets their game. Build the new world, and then call [method start].
func new_game() -> void:
	if _towbar_host:
		_towbar_host.new_game()


## The player's mods and profiles. It is null if the game's home folder cannot be opened.
func get_catalog() -> TowbarCatalog:
	return _towbar_host.get_catalog() if _towbar_host else null


## Changes to the mods that the catalog has enabled. One that is named here starts afresh.
func apply_catalog(restarted_id := "") -> void:
	if _towbar_host:
		_towbar_host.apply(restarted_id)
		_towbar_report()
		mods_changed.emit()


## How each mod is doing, by its id.
func get_states() -> Dictionary:
	return _towbar_host.get_states() if _towbar_host else {}


## The latest lines of the log, each safe to show.
func get_log() -> PackedStringArray:
	return _towbar_log.lines


## The text for a bug report: the mods, their problems and the log.
func get_report() -> String:
	return get_catalog().get_report(_towbar_id, get_log()) if get_catalog() else ""


## Whether the [code]towbar[/code] command drives the game. Skip the title screen then, and write
## none of the player's files.
func is_driven() -> bool:
	return TowbarHost.get_tools_seed() != null


## The [code]"level"[/code] or the [code]"avatar"[/code] that such a command asks for, if any.
func get_tools_choice(what: String) -> String:
	return TowbarHost.get_tools_choice(what)


## On a server: what its remote clients must get after each tick, for [method apply_notices].
func take_notices() -> PackedByteArray:
	return _towbar_host.take_notices() if _towbar_host else PackedByteArray()


## On a remote client: stops what has stopped on the server. Returns why it could not.
func apply_notices(notices: PackedByteArray) -> String:
	return _towbar_host.apply_notices(notices) if _towbar_host else ""


func _towbar_open() -> void:
	if _towbar_host:
		return
	var description := TowbarDescription.open(ResourceUID.ensure_path(game_json))
	var script: Script = get_script()
	var binder := TowbarBinder.new(description, script, self)
	var problems := binder.get_problems()
	var host := TowbarHost.new()
	if problems.is_empty():
		var failure := host.open(_towbar_setup(description, binder))
		if not failure.is_empty():
			problems.append(failure)
	for problem in problems:
		push_error("Towbar: " + problem)
	if not problems.is_empty():
		return
	_towbar_host = host
	_towbar_id = description.get_id()
	_towbar_errors = TowbarScriptErrors.new(host)
	OS.add_logger(_towbar_errors)
	if is_driven():
		var chosen: int = TowbarHost.get_tools_seed()
		seed(chosen)
	if server_node:
		server_node._towbar_client = self
		_towbar_files = server_node._towbar_files
	else:
		_towbar_files.follow(host)


func _towbar_setup(description: TowbarDescription, binder: TowbarBinder) -> Dictionary:
	var folder := OS.get_executable_path().get_base_dir()
	if OS.has_feature("editor"):
		folder = ProjectSettings.globalize_path(ResourceUID.ensure_path(game_json)).get_base_dir()
	return {
		"description": description,
		"api": self,
		"driven": TowbarToolsLink.new(self),
		"methods": binder.methods,
		"classes": binder.classes,
		"files": TowbarFiles.list_game_files(),
		"folder": folder,
		"tick_rate": Engine.physics_ticks_per_second,
		"seed": world_seed if world_seed else RandomNumberGenerator.new().randi(),
		"limits": limits,
		"is_client": is_client,
		"server": server_node._towbar_host if server_node else null,
	}


func _towbar_begin() -> void:
	if is_client:
		_towbar_open()
	if not _towbar_host:
		if is_driven():
			get_tree().quit(1)
		return
	set_physics_process(true)
	# These two go on in a pause.
	get_tree().physics_frame.connect(_towbar_before_tick)
	get_tree().process_frame.connect(_towbar_each_frame)
	if show_toasts and not is_driven() and not server_node:
		add_child(TowbarToasts.new(self), false, INTERNAL_MODE_BACK)
	if auto_start and get_tree().root.is_node_ready():
		start.call_deferred()
	elif auto_start:
		get_tree().root.ready.connect(start, CONNECT_ONE_SHOT)


func _towbar_before_tick() -> void:
	if not _towbar_host:
		return
	if server_node and server_node._towbar_host:
		_towbar_host.follow(server_node._towbar_host)
	elif not _towbar_host.next_turn(_towbar_client._towbar_host if _towbar_client else null):
		set_physics_process(false)
		get_tree().physics_frame.disconnect(_towbar_before_tick)
		get_tree().quit()


func _towbar_each_frame() -> void:
	if _towbar_host:
		_towbar_host.update(get_process_delta_time())
		_towbar_report()


func _towbar_report() -> void:
	if not server_node:
		var changed := _towbar_files.take_changes()
		if not changed.is_empty():
			files_changed.emit(changed)
	_towbar_log.take(_towbar_host, self)


func _towbar_close() -> void:
	if not _towbar_host:
		return
	_towbar_host.stop()
	_towbar_log.take(_towbar_host, self)
	_towbar_host.close()
	_towbar_host = null
	OS.remove_logger(_towbar_errors)
	if not server_node:
		_towbar_files.give_back()
