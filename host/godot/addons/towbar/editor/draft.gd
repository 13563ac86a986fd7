@tool
extends RefCounted
## Drafts IDL for chosen classes and scripts: their own public methods and properties, and none that
## they inherit. The objects themselves then serve it, so it needs no methods in the game's script.

const ScriptClass := preload("../runtime/script_class.gd")
const ScriptTypes := preload("../runtime/script_types.gd")

const TYPES: Dictionary[String, String] = {
	"bool": "bool",
	"int": "i64",
	"float": "f64",
	"String": "string",
	"StringName": "string",
	"Vector2": "Vec2",
	"Vector3": "Vec3",
	"Vector4": "Vec4",
	"Quaternion": "Quat",
	"Projection": "Mat4",
	"Variant": "any",
	"Array": "list<any>",
	"Dictionary": "map<any, any>",
	"PackedByteArray": "bytes",
	"PackedInt32Array": "list<i32>",
	"PackedInt64Array": "list<i64>",
	"PackedFloat32Array": "list<f32>",
	"PackedFloat64Array": "list<f64>",
	"PackedStringArray": "list<string>",
	"PackedVector2Array": "list<Vec2>",
	"PackedVector3Array": "list<Vec3>",
}
## The fields of the records that stand for Godot's own types.
const RECORDS: Dictionary[String, String] = {
	"Color": "r: f32, g: f32, b: f32, a: f32",
	"Vector2i": "x: i32, y: i32",
	"Vector3i": "x: i32, y: i32, z: i32",
	"Rect2": "position: Vec2, size: Vec2",
	"AABB": "position: Vec3, size: Vec3",
	"Basis": "x: Vec3, y: Vec3, z: Vec3",
	"Transform2D": "x: Vec2, y: Vec2, origin: Vec2",
	"Transform3D": "basis: Basis, origin: Vec3",
}
## Through their own members a mod could call or load anything.
const TOO_OPEN: PackedStringArray = ["Object", "Node", "Resource", "Script", "SceneTree", "OS"]

var _idl: String
var _chosen: PackedStringArray
var _records: Dictionary[String, bool] = {}


## The IDL so far, whose types may be used and are not declared again.
func _init(idl: String, chosen: PackedStringArray) -> void:
	_idl = idl
	_chosen = chosen


func get_text() -> String:
	var parts := PackedStringArray()
	for name in _chosen:
		var script := ScriptClass.script_named(name)
		if not script and not ClassDB.class_exists(name):
			parts.append("// Godot has no class `%s`." % name)
		elif _is_declared(name):
			parts.append("// The IDL has `%s` already." % name)
		else:
			parts.append(_class(name, script))
	if "Transform3D" in _records:
		_records["Basis"] = true
	for name in _records:
		if not _is_declared(name):
			parts.append("record %s { %s }" % [name, RECORDS[name]])
	var text := "\n\n".join(parts) + "\n"
	var needs_core := _matches(text, "\\b(Vec[234]|Quat|Mat4)\\b")
	var has_core := _matches(_idl, "(?m)^[^/\\n]*\\buse\\s+core\\b")
	return "use core;\n\n" + text if needs_core and not has_core else text


func _matches(text: String, pattern: String) -> bool:
	return RegEx.create_from_string(pattern).search(text) != null


func _is_declared(name: String) -> bool:
	var declaration := "(?m)^[^/\\n]*\\b(class|resource|record|enum|variant|flags)\\s+%s\\b"
	return name.is_valid_ascii_identifier() and _matches(_idl, declaration % name)


func _class(name: String, script: Script) -> String:
	var lines := PackedStringArray(["class %s%s {" % [name, _base(name, script)]])
	if name in TOO_OPEN:
		return lines[0] + "\n    // None of its own members is safe to offer as it is.\n}"
	var properties: Array = [] if script else Array(ClassDB.class_get_property_list(name, true))
	var methods: Array = [] if script else Array(ClassDB.class_get_method_list(name, true))
	if script:
		var base := script.get_base_script()
		properties = _own(script.get_script_property_list(), base, "get_script_property_list")
		methods = _own(script.get_script_method_list(), base, "get_script_method_list")
	var accessors := PackedStringArray()
	for property: Dictionary in properties.filter(ScriptClass.is_variable).filter(_is_public):
		var type := _type(property)
		lines.append(_line("property %s: %s;" % [property.name, type], str(property.name), [type]))
		for verb: String in ["get_", "set_", "is_"]:
			accessors.append(verb + str(property.name))
	for method: Dictionary in methods.filter(_is_public):
		if method.name not in accessors:
			lines.append(_method(method))
	return "\n".join(lines) + "\n}"


## The nearest class above it that the IDL has, or will have.
func _base(name: String, script: Script) -> String:
	var above := PackedStringArray()
	var native := str(script.get_instance_base_type() if script else ClassDB.get_parent_class(name))
	while script and script.get_base_script():
		script = script.get_base_script()
		above.append(script.get_global_name())
	while native:
		above.append(native)
		native = ClassDB.get_parent_class(native)
	for base in above:
		if base and _is_offered(base):
			return ": " + base
	return ""


func _is_offered(name: String) -> bool:
	return name in _chosen or _is_declared(name)


func _own(members: Array[Dictionary], base: Script, lister: String) -> Array:
	var inherited: Array = base.call(lister) if base else []
	var names := inherited.map(func(member: Dictionary) -> String: return member.name)
	return members.filter(func(member: Dictionary) -> bool: return member.name not in names)


func _is_public(member: Dictionary) -> bool:
	var name: String = member.name
	return name.is_valid_ascii_identifier() and not name.begins_with("_")


func _method(method: Dictionary) -> String:
	var types := []
	var params := PackedStringArray()
	for param: Dictionary in method.args:
		types.append(_type(param))
		params.append("%s: %s" % [param.name, types.back()])
	var returned: Dictionary = method["return"]
	var result := ""
	if returned.type != TYPE_NIL or returned.usage & PROPERTY_USAGE_NIL_IS_VARIANT:
		types.append(_type(returned))
		result = " -> %s" % types.back()
	var text := "fn %s(%s)%s;" % [method.name, ", ".join(params), result]
	var is_static: bool = method.flags & METHOD_FLAG_STATIC != 0
	return _line("static " + text if is_static else text, str(method.name), types)


func _line(text: String, name: String, types: Array) -> String:
	return "    " + ("// `%s` has a type that the IDL lacks." % name if "" in types else text)


## It is empty for one that the IDL cannot have.
func _type(member: Dictionary) -> String:
	var type: Variant.Type = member.type
	if type == TYPE_OBJECT:
		return _named(str(member["class_name"]), "option<%s>")
	if member.hint == PROPERTY_HINT_ARRAY_TYPE:
		var item := _named(str(member.hint_string), "%s")
		return "list<%s>" % item if item else ""
	return _named("Variant" if type == TYPE_NIL else type_string(type), "%s")


func _named(name: String, as_object: String) -> String:
	if name in RECORDS:
		_records[name] = true
		return name
	if ScriptTypes.type_named(name) == TYPE_OBJECT:
		return as_object % name if name and _is_offered(name) else ""
	return TYPES.get(name, "")
