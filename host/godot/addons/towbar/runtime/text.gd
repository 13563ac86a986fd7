class_name TowbarText
extends Resource
## A text file, as [method Towbar.load_file] gives it.

var text := ""
