class_name Thing
extends Object
## It serves its own property.

var name := ""
