@tool
extends RefCounted
## Writes the methods that the game's script lacks. Each refuses its call until it is filled in.

const Binder := preload("../runtime/binder.gd")
const ScriptTypes := preload("../runtime/script_types.gd")

const KEYWORDS := (
	"and as assert await break breakpoint class class_name const continue elif else enum extends "
	+ "false for func if in is match namespace not null or pass preload return self signal static "
	+ "super trait true var void when while yield"
)
const BLANKS: Dictionary[String, String] = {
	"bool": "false",
	"int": "0",
	"float": "0.0",
	"String": '""',
	"Array": "[]",
	"Dictionary": "{}",
}


static func text_for(binder: Binder) -> String:
	var text := ""
	for function in binder.missing:
		text += "\n\n" + _stub(binder, function)
	return text


## Adds text to a script. One that is open gets it in the editor, where its unsaved changes are.
static func append(script: Script, text: String) -> void:
	var editor := EditorInterface.get_script_editor()
	if script in editor.get_open_scripts():
		EditorInterface.edit_script(script)
		var code := editor.get_current_editor().get_base_editor() as CodeEdit
		var last := code.get_line_count() - 1
		code.insert_text(text, last, code.get_line(last).length())
		script.source_code = code.text
	else:
		script.source_code = FileAccess.get_file_as_string(script.resource_path) + text
	ResourceSaver.save(script)
	script.reload(true)


static func _stub(binder: Binder, function: Dictionary) -> String:
	var lines := PackedStringArray()
	for line: String in function.docs:
		lines.append(("## " + line).strip_edges())
	var given: Array = function.params
	if function.receiver:
		given = [{"name": function.receiver, "type": function.receiver}] + given
	var names := KEYWORDS.split(" ")
	var params := PackedStringArray()
	for param: Dictionary in given:
		var name := str(param.name).to_snake_case()
		while name in names or ClassDB.class_has_method("Node", "get_" + name):
			name += "_"
		names.append(name)
		params.append("%s: %s" % [name, _type(binder, str(param.type))])
	var result := _type(binder, str(function.result))
	if params:
		lines.append('@warning_ignore("unused_parameter")')
	lines.append("func %s(%s) -> %s:" % [function.method, ", ".join(params), result])
	lines.append('\trefuse("the game cannot do this yet", Refusal.FAILED)')
	if result != "void":
		var is_nullable := ScriptTypes.type_named(result) in [TYPE_NIL, TYPE_OBJECT]
		lines.append("\treturn %s" % BLANKS.get(result, "null" if is_nullable else result + "()"))
	return "\n".join(lines) + "\n"


static func _type(binder: Binder, name: String) -> String:
	var is_unknown := ScriptTypes.type_named(name) == TYPE_OBJECT and not binder.find_class(name)
	return "Object" if is_unknown else name
