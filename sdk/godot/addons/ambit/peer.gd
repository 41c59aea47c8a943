class_name AmbitPeer
extends Node
## What [AmbitClient] and [AmbitServer] share.
##
## A method that has no other result gives a status, which is [constant OK] or a constant of
## [Ambit]. Any failure is printed, and [code]Ambit.last_error()[/code] has its cause.

## It has streamed in, or on a server been made.
signal entity_added(entity: AmbitEntity)
## It has streamed out, for one of [code]Ambit.LEFT_*[/code], or on a server been destroyed. A
## client can still read its fields in this signal.
signal entity_removed(entity: AmbitEntity, reason: int)
## [param entity] is null for a global or local key, and a value is null if the key is absent.
signal metadata_changed(
	entity: AmbitEntity, kind: int, key: String, value: Variant, old_value: Variant
)
signal called(request: AmbitRequest)
## Connect the same function on both ends, and a client predicts its player.
signal stepped(step: AmbitStep)
## The time for [AmbitSync]: on each frame of a client, and before each tick of a server.
signal syncing

## What an event's members read when they are left out, unless that is 0.
const _UNSET := {
	"name": "",
	"old_position": Vector3.ZERO,
	"error": {"status": OK, "message": ""},
	"reason": {"status": OK, "message": ""},
}

## What [code]ambit schema gen --lang gdscript[/code] wrote.
@export var schema_script: Script
## Or else a schema.toml, which must be a file on disk and not in an exported pack.
@export_file("*.toml") var schema_file := ""
## Vector fields that are no direction, such as "crate.size", and so keep the order of their axes.
@export var raw_vectors: PackedStringArray = []
## Members of [code]ambit_client_config[/code] or [code]ambit_server_config[/code], by name.
@export var config := {}

## The present one, or else a closed one.
var session: AmbitSession

var _entities: Dictionary[int, AmbitEntity] = {}
var _calls: Dictionary[int, AmbitResult] = {}
## Events that are taken and not yet handled, with the oldest last.
var _events := []
var _is_stepping := false


func _init(is_server := false) -> void:
	session = AmbitSession.new(is_server)
	process_mode = PROCESS_MODE_ALWAYS


func is_open() -> bool:
	return session.handle != 0


## Those that have been added and not removed.
func get_entities() -> Array[AmbitEntity]:
	return _entities.values()


## Null if there is none with that id.
func get_entity(id: int) -> AmbitEntity:
	return _entities.get(id)


## The global keys of one of [code]Ambit.META_*[/code], or a client's local ones.
func metadata(kind: int) -> AmbitMetadata:
	return AmbitMetadata.new(session, null, kind)


## Starts a session. [param open] takes a schema's handle, and gives the session's or 0.
func _open(open: Callable, fallback_schema := 0) -> int:
	if is_open():
		return Ambit.fail(Ambit.NOT_ALLOWED, "%s has started already" % name)
	var schema := fallback_schema
	if schema_script != null:
		var constants := schema_script.get_script_constant_map()
		schema = Ambit.schema_from_descriptor(PackedByteArray(constants.get("DESCRIPTOR", [])))
	elif schema_file:
		schema = Ambit.schema_load(_on_disk(schema_file))
	elif schema == 0:
		return Ambit.fail(Ambit.BAD_CONFIG, "set schema_script or schema_file")
	var opened := AmbitSession.new(session.is_server)
	if schema != 0 and opened.read_classes(schema, raw_vectors) == OK:
		opened.handle = open.call(schema)
	if schema != fallback_schema:
		Ambit.schema_destroy(schema)
	if opened.handle == 0:
		return Ambit.last_status()
	session = opened
	return OK


## Ends a session, unless a handler of its last events has.
func _close(closing: AmbitSession) -> void:
	if closing != session or not is_open():
		return
	var calls := _calls.values()
	var entities := get_entities()
	_calls.clear()
	_entities.clear()
	closing.close()
	for entity in entities:
		entity_removed.emit(entity, Ambit.LEFT_DISCONNECTED)
	for result: AmbitResult in calls:
		result.finish({"status": Ambit.CLOSED, "message": "the session has ended"})


func _on_disk(path: String) -> String:
	if path.begins_with("uid://"):
		path = ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	return ProjectSettings.globalize_path(path)


func _add_entity(entity: AmbitEntity) -> AmbitEntity:
	if entity != null and not _entities.has(entity.id):
		_entities[entity.id] = entity
		entity_added.emit(entity)
	return entity


func _remove_entity(entity: AmbitEntity, reason: int) -> void:
	if _entities.erase(entity.id):
		entity_removed.emit(entity, reason)


## [param signals] gives each kind of event a signal's name, and then the members that it passes.
## Kinds in [param costly] are only taken while their signal is connected.
func _dispatch(signals: Dictionary, costly: Array) -> void:
	if not is_open():
		return
	var kinds: int = Ambit.ALL_EVENTS
	for kind: int in costly:
		if not signals.has(kind) or not has_connections(signals[kind][0]):
			kinds &= ~(1 << kind)
	var taken: Array = session.invoke("take_events", [kinds])
	taken.reverse()
	# A handler may close the session, which dispatches the rest from within.
	_events = taken + _events
	while _events:
		var event: Dictionary = _events.pop_back()
		var kind: int = event.get("kind", 0)
		# Held here, so that every handler has the same object.
		var entity := session.entity(event.get("entity", 0))
		_handle(kind, event, entity)
		if signals.has(kind) and has_connections(signals[kind][0]):
			callv(&"emit_signal", _arguments_for(signals[kind], event, entity))


## What an event means to the node itself.
func _handle(_kind: int, _event: Dictionary, _entity: AmbitEntity) -> void:
	pass


func _arguments_for(row: Array, event: Dictionary, entity: AmbitEntity) -> Array:
	var arguments := [row[0]]
	for i in range(1, row.size()):
		var key: String = row[i]
		match key:
			"entity":
				arguments.append(entity)
			"player", "owner", "old_owner":
				arguments.append(session.entity(event.get(key, 0)))
			"args":
				arguments.append(_unpack(event, key, []))
			"value", "old_value":
				arguments.append(_unpack(event, key))
			"old_position":
				arguments.append(session.space.to_godot(_member(event, key)))
			"error", "reason":
				arguments.append_array([_member(event, key).status, _member(event, key).message])
			_:
				arguments.append(_member(event, key))
	return arguments


func _member(event: Dictionary, key: String) -> Variant:
	return event[key] if event.has(key) else _UNSET.get(key, 0)


func _unpack(event: Dictionary, key: String, absent: Variant = null) -> Variant:
	return AmbitData.unpack(event[key], session) if event.has(key) else absent


func _receive_call(event: Dictionary) -> void:
	called.emit(AmbitRequest.new(session, event, _unpack(event, "args", [])))


func _finish_call(event: Dictionary, reason: Dictionary) -> void:
	var result: AmbitResult = _calls.get(event.call)
	if _calls.erase(event.call):
		result.finish(reason, _unpack(event, "value"))


## [param to] is what the C call takes before the name.
func _send(function: String, to: Array, event: String, args: Array, delivery: int) -> int:
	var bytes := AmbitData.pack(args, session)
	return session.invoke(function, to + [event, bytes, delivery]) if bytes else Ambit.last_status()


func _call(to: Array, function: String, args: Array, timeout: float) -> AmbitResult:
	var result := AmbitResult.new()
	var bytes := AmbitData.pack(args, session)
	var id: int = session.invoke("call", to + [function, bytes, int(timeout * 1e6)]) if bytes else 0
	if id == 0:
		result.finish({"status": Ambit.last_status(), "message": Ambit.last_error()})
	else:
		_calls[id] = result
		await result.finished
	return result


func _run_steps() -> void:
	if _is_stepping:
		return
	_is_stepping = true
	while is_open() and stepped.has_connections():
		var step: Dictionary = session.invoke("next_step")
		if step.get("player", 0) == 0:
			break
		stepped.emit(AmbitStep.new(session, step))
	_is_stepping = false
