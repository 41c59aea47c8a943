class_name AmbitClass
extends RefCounted
## One class of a schema.

var name: String
var id: int
## All that the schema says of it, as in [code]ambit_class_info[/code].
var info: Dictionary
var fields: Dictionary[String, AmbitField] = {}
## The same, by their places.
var field_list: Array[AmbitField] = []
## In order.
var inputs: Dictionary[String, AmbitField] = {}
## These two are null if it has none.
var position: AmbitField
var rotation: AmbitField


func _init(class_info: Dictionary, class_id: int, raw_paths: Array) -> void:
	info = class_info
	name = info.name
	id = class_id
	for field: Dictionary in info.fields:
		var path := "%s.%s" % [name, field.name]
		fields[field.name] = AmbitField.new(field, id << 16 | fields.size(), path, raw_paths)
	field_list.assign(fields.values())
	for member: Dictionary in info.inputs:
		var path := "%s.input.%s" % [name, member.name]
		inputs[member.name] = AmbitField.new(member, inputs.size(), path, raw_paths)
	if info.position >= 0:
		position = field_list[info.position]
	if info.rotation >= 0:
		rotation = field_list[info.rotation]


## Fails with null.
func find_field(field_name: String) -> AmbitField:
	if not fields.has(field_name):
		Ambit.fail(Ambit.UNKNOWN_FIELD, 'class %s has no field "%s"' % [name, field_name])
	return fields.get(field_name)
