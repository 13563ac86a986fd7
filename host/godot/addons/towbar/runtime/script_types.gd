extends RefCounted
## The types that a script has declared, set against those that the IDL calls for.

const ScriptClass := preload("script_class.gd")


## That of a name such as [code]Vector2[/code]. Any other is a class.
static func type_named(name: String) -> Variant.Type:
	for type in TYPE_MAX:
		if type_string(type) == name:
			return type as Variant.Type
	return TYPE_NIL if name in ["Variant", "void"] else TYPE_OBJECT


## Whether Godot converts between the two.
static func fits(declared: Variant.Type, wanted: String) -> bool:
	var type := type_named(wanted)
	return declared == TYPE_NIL or type == TYPE_NIL or _family(declared) == _family(type)


## An empty array or dictionary of the type of a parameter, if that says what it holds. Godot gives
## such a parameter no other.
static func container_for(parameter: Dictionary) -> Variant:
	var hint: String = parameter.hint_string
	if parameter.hint == PROPERTY_HINT_ARRAY_TYPE:
		var item := _element(hint)
		return Array([], item.type, item.native, item.class_script)
	if parameter.hint == PROPERTY_HINT_DICTIONARY_TYPE:
		var key := _element(hint.get_slice(";", 0))
		var held := _element(hint.get_slice(";", 1))
		return Dictionary(
			{}, key.type, key.native, key.class_script, held.type, held.native, held.class_script
		)
	return null


static func _family(type: Variant.Type) -> Variant.Type:
	match type:
		TYPE_FLOAT:
			return TYPE_INT
		TYPE_STRING_NAME, TYPE_NODE_PATH:
			return TYPE_STRING
		TYPE_VECTOR2I, TYPE_VECTOR3I, TYPE_VECTOR4I:
			return type - 1 as Variant.Type
	return mini(type, TYPE_ARRAY) as Variant.Type


static func _element(name: String) -> Element:
	var element := Element.new()
	element.class_script = ScriptClass.script_named(name)
	element.type = type_named(name)
	if element.class_script:
		element.native = element.class_script.get_instance_base_type()
	elif ClassDB.class_exists(name):
		element.native = name
	elif element.type == TYPE_OBJECT:
		# What is left is an enum.
		element.type = TYPE_INT
	return element


class Element:
	var type: Variant.Type
	var native: StringName
	var class_script: Script
