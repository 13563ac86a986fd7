extends RefCounted
## The mods' files as resources, and their overrides of the game's.
##
## Only the game's own files ever go to [code]load()[/code]. A scene or a resource file can carry a
## script, so a mod's is never used.

const Media := preload("media.gd")

## Godot's own kinds of file, and those that say what mods may do.
const CLOSED: PackedStringArray = [
	"binary",
	"cfg",
	"cs",
	"dll",
	"dylib",
	"escn",
	"gd",
	"gdc",
	"gdextension",
	"gdshader",
	"gdshaderinc",
	"godot",
	"idl",
	"import",
	"material",
	"pck",
	"remap",
	"res",
	"scn",
	"so",
	"tres",
	"tscn",
	"uid",
]
## Towbar decodes none of these. A mod's [code]icon.svg.png[/code] replaces [code]icon.svg[/code].
const OTHER_PICTURES: PackedStringArray = ["bmp", "svg", "tga", "webp"]

var _host: TowbarHost
var _decoder: TowbarDecoder
## The game's files that mods may override. This and the rest are by path in lower case.
var _game_paths: Dictionary[String, String] = {}
var _mod_paths: Dictionary[String, String] = {}
## The game's resources that have a mod's content. They are held, so that the cache keeps them.
var _overridden: Dictionary[String, Resource] = {}
var _loaded: Dictionary[String, Resource] = {}


## The names by which mods override the game's files.
static func list_game_files(folder := "") -> PackedStringArray:
	var found: Dictionary[String, bool] = {}
	var directory := DirAccess.open("res://" + folder)
	if not directory or directory.file_exists(".gdignore") or folder == "addons/towbar/":
		return PackedStringArray()
	for file in directory.get_files():
		# An exported game has only the note of where the imported file is.
		var path := folder + file.trim_suffix(".import")
		var extension := path.get_extension().to_lower()
		if extension in OTHER_PICTURES:
			found[path + ".png"] = true
		elif extension not in CLOSED and path != "game.json" and not file.begins_with("."):
			found[path] = true
	var paths := PackedStringArray(found.keys())
	for inner in directory.get_directories():
		if not inner.begins_with("."):
			paths += list_game_files(folder + inner + "/")
	return paths


func follow(host: TowbarHost) -> void:
	_host = host
	_decoder = host.make_decoder()
	for path in list_game_files():
		_game_paths[path.to_lower()] = path
	_decoder.take_changed()
	_update(PackedStringArray(_decoder.get_owners().keys()))


## Follows a change of mods. Returns the paths that it has touched.
func take_changes() -> PackedStringArray:
	var changed := _decoder.take_changed()
	if not changed.is_empty():
		_update(changed)
	return changed


func give_back() -> void:
	for key in _overridden:
		Media.restore(_overridden[key])
	_overridden.clear()
	_mod_paths.clear()
	_loaded.clear()


func load_file(path: String) -> Resource:
	var key := path.trim_prefix("res://").to_lower()
	if key.get_extension() in OTHER_PICTURES:
		key += ".png"
	var kind := Media.kind_of(key)
	if kind == Media.Kind.NONE or not (key in _mod_paths or key in _game_paths):
		return null
	if key in _game_paths and kind != Media.Kind.TEXT:
		return _load_game_file(key)
	if key not in _loaded:
		_loaded[key] = Media.decode(_decoder, key) if key in _mod_paths else null
		if not _loaded[key] and key in _game_paths:
			_loaded[key] = Media.text(FileAccess.get_file_as_string("res://" + _game_paths[key]))
	return _loaded[key]


func read_file(path: String) -> PackedByteArray:
	var key := path.trim_prefix("res://").to_lower()
	if key.get_extension() in CLOSED:
		return PackedByteArray()
	var bytes: Variant = _decoder.read_bytes(key) if key in _mod_paths else null
	if bytes == null and key in _game_paths:
		return FileAccess.get_file_as_bytes("res://" + _game_paths[key])
	return PackedByteArray() if bytes == null else bytes


func list_files(prefix: String) -> PackedStringArray:
	var found := PackedStringArray()
	for key in _mod_paths:
		if key.begins_with(prefix.to_lower()):
			found.append(_mod_paths[key])
	found.sort()
	return found


func _load_game_file(key: String) -> Resource:
	var path := "res://" + _game_paths[key]
	if not ResourceLoader.exists(path):
		path = path.trim_suffix(".png")
	return load(path) if ResourceLoader.exists(path) else null


func _update(changed: PackedStringArray) -> void:
	var owners := _decoder.get_owners()
	_mod_paths.clear()
	for path: String in owners:
		_mod_paths[path.to_lower()] = path
	for path in changed:
		var key := path.to_lower()
		_loaded.erase(key)
		if key in _overridden:
			Media.restore(_overridden[key])
			_overridden.erase(key)
		if key not in _mod_paths:
			continue
		var owner: String = owners[_mod_paths[key]]
		if key.get_extension() in CLOSED:
			var why := "`%s` is not used: a mod cannot bring Godot's own kinds of file" % path
			_host.write_log(Towbar.Level.WARN, owner, why)
		elif key in _game_paths and Media.kind_of(key) not in [Media.Kind.NONE, Media.Kind.TEXT]:
			_override(key, owner)


func _override(key: String, owner: String) -> void:
	var own := _load_game_file(key)
	var theirs := Media.decode(_decoder, key) if own else null
	if theirs and Media.fill(own, theirs):
		_overridden[key] = own
	elif theirs:
		var why := "`%s` is not used: the game has it as a %s" % [key, own.get_class()]
		_host.write_log(Towbar.Level.WARN, owner, why)
