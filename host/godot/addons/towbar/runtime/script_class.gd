extends RefCounted
## A class of the game's, as Godot describes it: a script, or one of the engine's own.

## Null for one of the engine's.
var class_script: Script
var native: StringName


func _init(script: Script, native_name: StringName = &"") -> void:
	class_script = script
	native = script.get_instance_base_type() if script else native_name


## The script that has this [code]class_name[/code], or null.
static func script_named(name: String) -> Script:
	for entry in ProjectSettings.get_global_class_list():
		if entry["class"] == name:
			var path: String = entry.path
			return load(path)
	return null


func includes(object: Object) -> bool:
	return is_instance_of(object, class_script) if class_script else object.is_class(native)


## As [method Object.get_method_list] has it, or an empty dictionary.
func find_method(name: String) -> Dictionary:
	var own: Array[Dictionary] = []
	if class_script:
		own = class_script.get_script_method_list()
	return _named(own + ClassDB.class_get_method_list(native), name)


func find_property(name: String) -> Dictionary:
	var own: Array[Dictionary] = []
	if class_script:
		own = class_script.get_script_property_list()
	var all := (own + ClassDB.class_get_property_list(native)).filter(is_variable)
	return _named(all, name)


## A list of properties has its headings too.
static func is_variable(property: Dictionary) -> bool:
	var headings := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP
	return property.usage & headings == 0


static func _named(members: Array, name: String) -> Dictionary:
	for member: Dictionary in members:
		if member.name == name:
			return member
	return {}
