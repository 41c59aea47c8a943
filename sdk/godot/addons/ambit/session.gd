class_name AmbitSession
extends RefCounted
## One client or one run of a server: its handle, its classes and its entities. An entity belongs to
## its session, so one that is kept too long fails and never stands for another.

## For the calls of [Ambit]; 0 once it is closed.
var handle := 0
var is_server: bool
var space := AmbitSpace.new()
## In the order of their ids.
var classes: Array[AmbitClass] = []

## The instance id of each entity that something still refers to.
var _entities: Dictionary[int, int] = {}
## The whole name of each call that has been invoked, since making it costs more than the call.
var _names: Dictionary[String, StringName] = {}
var _native: Object = Ambit


func _init(of_server: bool) -> void:
	is_server = of_server


func _notification(what: int) -> void:
	# By now its own methods cannot be called.
	if what == NOTIFICATION_PREDELETE and is_server:
		Ambit.server_destroy(handle)
	elif what == NOTIFICATION_PREDELETE:
		Ambit.client_destroy(handle)


func read_classes(schema: int, raw_vectors: PackedStringArray) -> int:
	var raw_paths := Array(raw_vectors)
	for info: Dictionary in Ambit.schema_classes(schema):
		classes.append(AmbitClass.new(info, classes.size(), raw_paths))
	if raw_paths:
		return Ambit.fail(Ambit.UNKNOWN_FIELD, "raw_vectors: %s is no vector3" % raw_paths[0])
	return OK


func close() -> void:
	if handle != 0 and invoke("destroy") == OK:
		handle = 0


## Makes a call that both ends have, as "items" for [code]Ambit.server_items[/code].
func invoke(function: String, arguments := []) -> Variant:
	var name: StringName = _names.get(function, &"")
	if not name:
		name = ("server_" if is_server else "client_") + function
		_names[function] = name
	return _native.callv(name, [handle] + arguments)


## The same, for a call that may fail through no fault of the game's.
func invoke_quietly(function: String, arguments := []) -> Variant:
	var was_quiet := Ambit.set_quiet(true)
	var result: Variant = invoke(function, arguments)
	Ambit.set_quiet(was_quiet)
	return result


## Fails with null.
func find_class(name: String) -> AmbitClass:
	for found in classes:
		if found.name == name:
			return found
	Ambit.fail(Ambit.UNKNOWN_CLASS, 'there is no class "%s"' % name)
	return null


## By its [code]ambit_field[/code].
func field(id: int) -> AmbitField:
	return classes[id >> 16].field_list[id & 0xFFFF]


## The one object for an id, or null for 0.
func entity(id: int) -> AmbitEntity:
	if id == 0:
		return null
	var instance: int = _entities.get(id, 0)
	if instance != 0:
		return instance_from_id(instance)
	var made := AmbitServerEntity.new(self, id) if is_server else AmbitEntity.new(self, id)
	_entities[id] = made.get_instance_id()
	return made


func entities(ids: PackedInt64Array) -> Array[AmbitEntity]:
	var list: Array[AmbitEntity] = []
	for id in ids:
		list.append(entity(id))
	return list


func forget(id: int) -> void:
	_entities.erase(id)


## For a client that joins anew, perhaps a server that gives out the same ids again.
func retire_entities() -> void:
	for id in _entities:
		entity(id).id = -1
	_entities.clear()
