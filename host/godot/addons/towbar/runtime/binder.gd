extends RefCounted
## Finds what serves each function of the IDL.
##
## That is the method of the Towbar node which has the function's name, such as
## [code]door_open[/code]. Failing that, it is the object's own method or property, if Godot has a
## class with the name of the IDL's. Nothing else can ever be called.

const ScriptClass := preload("script_class.gd")
const ScriptTypes := preload("script_types.gd")

## These two are for the host.
var methods: Array[Dictionary] = []
var classes: Array[Dictionary] = []
## The functions that nothing serves, as the description has them.
var missing: Array[Dictionary] = []
## What a method's declaration gets wrong.
var misfits := PackedStringArray()

var _description: TowbarDescription
var _script: Script
var _node: Node
var _declared: Dictionary[String, Dictionary] = {}
var _known_classes: Dictionary[String, ScriptClass] = {}


## The editor has no node.
func _init(description: TowbarDescription, script: Script, node: Node = null) -> void:
	_description = description
	_script = script
	_node = node
	var all := script.get_script_method_list()
	all.reverse()
	for method in all:
		_declared[method.name] = method
	var own: Script = Towbar
	for method in own.get_script_method_list():
		_declared.erase(method.name)
	for idl_class: Dictionary in description.get_classes():
		_bind_class(idl_class)
	for function: Dictionary in description.get_functions():
		_bind_function(function)


## All that keeps the mods from running, a line each.
func get_problems() -> PackedStringArray:
	var problems := PackedStringArray()
	for error: Dictionary in _description.get_errors():
		problems.append("{path}:{line}: {message}".format(error))
	for function in missing:
		problems.append(describe_missing(function))
	return problems + misfits


func describe_missing(function: Dictionary) -> String:
	var names := [_script.resource_path, function.method, function.name]
	return "%s has no method `%s`, for the IDL's %s" % names


## The class of Godot's that has the name of one of the IDL's, or null.
func find_class(name: String) -> ScriptClass:
	if name not in _known_classes:
		var inner: Variant = _script.get_script_constant_map().get(name)
		var script: Script = inner if inner is Script else ScriptClass.script_named(name)
		var is_known := script != null or ClassDB.class_exists(name)
		_known_classes[name] = ScriptClass.new(script, name) if is_known else null
	return _known_classes[name]


func _bind_class(idl_class: Dictionary) -> void:
	var name: String = idl_class.name
	var test: String = idl_class.test if idl_class.test else "is_" + name.to_snake_case()
	var release: String = idl_class.release
	var bound := {"index": idl_class.index}
	var found := find_class(name)
	if test in _declared:
		bound.test = Callable(_node, test)
	elif found:
		# A callable does not keep its object alive.
		bound.test = func(object: Object) -> bool: return found.includes(object)
	elif idl_class.test:
		var object := {"name": "object", "type": "Object"}
		var docs := ["Whether an object is a %s." % name]
		missing.append(
			{
				"name": name,
				"method": test,
				"receiver": "",
				"params": [object],
				"result": "bool",
				"docs": docs
			}
		)
	if release in _declared:
		bound.release = Callable(_node, release)
	classes.append(bound)


func _bind_function(function: Dictionary) -> void:
	var receiver: String = function.receiver
	var member: String = function.member
	var params: Array = function.params
	if function.method in _declared:
		var first := [{"type": receiver}] if receiver else []
		_bind(function, "OfApi", _declared[function.method], first + params)
		return
	var found := find_class(receiver) if receiver else null
	var own := {}
	if found:
		own = found.find_property(member) if function.is_property else found.find_method(member)
	if own.is_empty():
		missing.append(function)
	elif function.is_property:
		var accessor := {"name": member, "args": [own].slice(0, params.size()), "return": own}
		_bind(function, "Property", accessor, params)
	else:
		_bind(function, "OfObject", own, params)


func _bind(function: Dictionary, way: String, method: Dictionary, given: Array) -> void:
	var declared: Array = method.args
	var optional: Array = method.get("default_args", [])
	var takes_more: bool = method.get("flags", 0) & METHOD_FLAG_VARARG != 0
	var about := "`%s`, for the IDL's %s," % [method.name, function.name]
	if (
		given.size() < declared.size() - optional.size()
		or (given.size() > declared.size() and not takes_more)
	):
		misfits.append("%s takes %d arguments, not %d" % [about, declared.size(), given.size()])
	# The host counts the object itself among the arguments.
	var containers := [] if way == "OfApi" else [null]
	for at in mini(given.size(), declared.size()):
		var parameter: Dictionary = declared[at]
		_compare(parameter, str(given[at].type), "%s takes `%s` as" % [about, parameter.name])
		containers.append(ScriptTypes.container_for(parameter))
	var result: Dictionary = method["return"]
	_compare(result, str(function.result), about + " returns")
	while not containers.is_empty() and containers.back() == null:
		containers.pop_back()
	methods.append(
		{"index": function.index, "way": way, "name": str(method.name), "containers": containers}
	)


func _compare(declared: Dictionary, wanted: String, about: String) -> void:
	var type: Variant.Type = declared.type
	if not ScriptTypes.fits(type, wanted):
		misfits.append("%s %s, where the IDL has %s" % [about, type_string(type), wanted])
