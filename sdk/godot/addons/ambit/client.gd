class_name AmbitClient
extends AmbitPeer
## A live copy of what a server lets one player see. It runs before other nodes on each frame, and
## reconnects by itself.

## The player streams in soon after. If a lost connection cannot be resumed, this comes again, and
## every older [AmbitEntity] is then void.
signal connected
## For good, or until [method connect_to_server].
signal disconnected(status: int, message: String)
## Everything has streamed out, and it is trying to connect again.
signal connection_lost(status: int, message: String)
## It has the same player, and everything streams in afresh.
signal resumed
## The session ended before the server confirmed this reliable event.
signal undelivered(event: String, args: Array)
signal event_received(event: String, args: Array)
## A client also knows of entities that are not streamed: for their synced metadata, say.
signal entity_known(entity: AmbitEntity)
signal entity_forgotten(entity: AmbitEntity)
signal field_changed(entity: AmbitEntity, field: String)
signal item_added(entity: AmbitEntity, field: String, item: int)
signal item_changed(entity: AmbitEntity, field: String, item: int)
signal item_removed(entity: AmbitEntity, field: String, item: int)
signal virtual_entity_moved(entity: AmbitEntity, old_position: Vector3)
## This client gained or lost the entity.
signal owner_changed(entity: AmbitEntity, new_owner: AmbitEntity, old_owner: AmbitEntity)
## The server overruled this client's writes, or its prediction.
signal corrected(entity: AmbitEntity)
signal dimension_changed(dimension: int, old_dimension: int)
signal entered_vehicle(vehicle: AmbitEntity, seat: int)
signal left_vehicle(vehicle: AmbitEntity, seat: int)
signal changed_seat(vehicle: AmbitEntity, seat: int, old_seat: int)

const _SIGNALS := {
	Ambit.CLIENT_EVENT_CONNECTED: ["connected"],
	Ambit.CLIENT_EVENT_CONNECTION_LOST: ["connection_lost", "error"],
	Ambit.CLIENT_EVENT_RESUMED: ["resumed"],
	Ambit.CLIENT_EVENT_UNDELIVERED: ["undelivered", "name", "args"],
	Ambit.CLIENT_EVENT_REMOTE_EVENT: ["event_received", "name", "args"],
	Ambit.CLIENT_EVENT_BASE_OBJECT_CREATE: ["entity_known", "entity"],
	Ambit.CLIENT_EVENT_BASE_OBJECT_REMOVE: ["entity_forgotten", "entity"],
	Ambit.CLIENT_EVENT_VIRTUAL_POSITION_CHANGE: ["virtual_entity_moved", "entity", "old_position"],
	Ambit.CLIENT_EVENT_OWNER_CHANGE: ["owner_changed", "entity", "owner", "old_owner"],
	Ambit.CLIENT_EVENT_CORRECTED: ["corrected", "entity"],
	Ambit.CLIENT_EVENT_LOCAL_DIMENSION: ["dimension_changed", "dimension", "old_dimension"],
	Ambit.CLIENT_EVENT_ENTERED_VEHICLE: ["entered_vehicle", "entity", "seat"],
	Ambit.CLIENT_EVENT_LEFT_VEHICLE: ["left_vehicle", "entity", "seat"],
	Ambit.CLIENT_EVENT_CHANGED_SEAT: ["changed_seat", "entity", "seat", "old_seat"],
	Ambit.CLIENT_EVENT_META_CHANGE:
	["metadata_changed", "entity", "meta", "name", "value", "old_value"],
}
const _COSTLY := [
	Ambit.CLIENT_EVENT_BASE_OBJECT_CREATE,
	Ambit.CLIENT_EVENT_VIRTUAL_POSITION_CHANGE,
	Ambit.CLIENT_EVENT_WORLD_OBJECT_POSITION_CHANGE,
	Ambit.CLIENT_EVENT_WORLD_OBJECT_STREAM_IN,
	Ambit.CLIENT_EVENT_WORLD_OBJECT_STREAM_OUT,
]

## Whether it connects as soon as it is ready.
@export var autostart := false
@export var host := "127.0.0.1"
@export_range(1, 65535) var port := 7788
## How to know the server. Set at most one of these three; with none, the system's authorities
## decide.
@export var pin := ""
@export var pin_file := ""
@export var ca_file := ""

## A JSON Web Token. Replace it before it expires, in case the client has to join anew.
var token := "":
	set(value):
		if not is_open() or Ambit.client_set_token(session.handle, value) == OK:
			token = value
## For the server's [signal AmbitServer.connection_requested]: a ticket or a password, say.
var payload := PackedByteArray()
## Null unless it is streamed.
var player: AmbitEntity:
	get:
		return get_entity(_player_id)

var _player_id := 0


func _init() -> void:
	super(false)
	process_priority = -100


func _ready() -> void:
	if autostart:
		connect_to_server()


func _exit_tree() -> void:
	disconnect_from_server()


func _process(_delta: float) -> void:
	# What has streamed out can be read only until the tick.
	for function: String in ["host_poll", "host_tick"]:
		if is_open():
			session.invoke(function)
			_take_events()
	if player != null:
		_run_steps()
	if is_open():
		syncing.emit()


## Starts to connect. What goes wrong later comes as [signal disconnected].
func connect_to_server() -> int:
	var address := {
		"host": host,
		"port": port,
		"pin": pin,
		"pin_file": _on_disk(pin_file),
		"ca_file": _on_disk(ca_file),
	}
	var settings := config.merged({"token": token, "payload": payload, "keep_departed": true})
	return _open(func(schema: int) -> int: return Ambit.client_connect(schema, address, settings))


## Its last signals come before this returns.
func disconnect_from_server(reason := "") -> void:
	if is_open():
		Ambit.client_host_disconnect(session.handle, reason)
		_take_events()


## Its state, clock and counters, as in [code]ambit_client_info[/code].
func get_info() -> Dictionary:
	return Ambit.client_get_info(session.handle)


func owns(entity: AmbitEntity) -> bool:
	return player != null and entity.exists() and entity.get_net_owner() == player


## Every interpolated transform at once, of one class or of all: [code]ids[/code] is a
## PackedInt64Array, and [code]buffer[/code] has 12 floats for each, as [member MultiMesh.buffer]
## does.
func get_transforms(of_class := "") -> Dictionary:
	if of_class.is_empty():
		return Ambit.client_transform_buffer(session.handle, -1)
	var found := session.find_class(of_class)
	return Ambit.client_transform_buffer(session.handle, found.id) if found else {}


## Turns [signal field_changed] off for one field, or on again, until the client disconnects.
func report_changes(of_class: String, field: String, report: bool) -> int:
	var found := session.find_class(of_class)
	if found == null or found.find_field(field) == null:
		return Ambit.last_status()
	return Ambit.client_report_changes(session.handle, found.fields[field].id, report)


## Sets these members of the input, all or none, and runs the steps that follow from it.
func set_input(members: Dictionary) -> int:
	if player == null:
		return Ambit.fail(Ambit.NOT_ALLOWED, "there is no input until the player has streamed in")
	var values := []
	for key: String in members:
		var member: AmbitField = player.schema_class.inputs.get(key)
		if member == null:
			return Ambit.fail(Ambit.UNKNOWN_FIELD, 'the input has no member "%s"' % key)
		values.append({"member": member.id, "value": member.to_ambit(members[key], session)})
	var status := Ambit.client_set_input(session.handle, values)
	_run_steps()
	return status


func send(event: String, args := [], delivery: int = Ambit.RELIABLE) -> int:
	return _send("emit", [], event, args, delivery)


## Await it. [param timeout] is in seconds, and 0 is the usual 30.
func call_server(function: String, args := [], timeout := 0.0) -> AmbitResult:
	return await _call([], function, args, timeout)


func _take_events() -> void:
	var unheard := [] if field_changed.has_connections() else [Ambit.CLIENT_EVENT_FIELD_CHANGE]
	_dispatch(_SIGNALS, _COSTLY + unheard)


func _handle(kind: int, event: Dictionary, entity: AmbitEntity) -> void:
	match kind:
		# The commonest come first, and skip the cost of a row of _SIGNALS.
		Ambit.CLIENT_EVENT_FIELD_CHANGE:
			field_changed.emit(entity, _field_name(event))
		Ambit.CLIENT_EVENT_ITEM_ADD:
			item_added.emit(entity, _field_name(event), event.get("item", 0))
		Ambit.CLIENT_EVENT_ITEM_CHANGE:
			item_changed.emit(entity, _field_name(event), event.get("item", 0))
		Ambit.CLIENT_EVENT_ITEM_REMOVE:
			item_removed.emit(entity, _field_name(event), event.get("item", 0))
		Ambit.CLIENT_EVENT_CONNECTED:
			session.retire_entities()
			session.space.z_up = get_info().up_axis == Ambit.UP_Z
			session.space.is_known = true
			_player_id = event.entity
		Ambit.CLIENT_EVENT_DISCONNECTED:
			var reason: Dictionary = get_info().close_reason
			_close(session)
			disconnected.emit(reason.status, reason.message)
		Ambit.CLIENT_EVENT_BASE_OBJECT_CREATE, Ambit.CLIENT_EVENT_BASE_OBJECT_REMOVE:
			_of_class(entity, event)
		Ambit.CLIENT_EVENT_STREAM_IN:
			_add_entity(_of_class(entity, event))
		Ambit.CLIENT_EVENT_STREAM_OUT:
			_remove_entity(entity, event.get("reason", 0))
		Ambit.CLIENT_EVENT_CALL:
			_receive_call(event)
		Ambit.CLIENT_EVENT_CALL_RESULT:
			_finish_call(event, _member(event, "error"))


func _of_class(entity: AmbitEntity, event: Dictionary) -> AmbitEntity:
	entity.schema_class = session.classes[event.get("class_id", 0)]
	return entity


func _field_name(event: Dictionary) -> String:
	return session.field(event.get("field", 0)).name
