class_name AmbitServer
extends AmbitPeer
## The true world, on the network. It runs after other nodes on each physics frame, and ticks on as
## many of those as its tick rate asks for.
##
## Its entities are all [AmbitServerEntity]. A scope is a Dictionary with any of "match",
## "dimension" and "types", in which type n is bit n.

## After the steps of each tick, and before the tick is sent.
signal ticking
## With [code]connection_queue[/code] on, each connection waits for [method accept] or
## [method decline].
signal connection_requested(connection: int, payload: PackedByteArray)
signal connection_denied(connection: int, status: int, message: String)
signal player_connected(player: AmbitServerEntity)
## In place of that, for a player that has come with its state from another server of a cluster.
signal player_arrived(player: AmbitServerEntity)
## Its last moment, in which it can be read and saved, but nothing on the server can be changed.
signal player_leaving(player: AmbitServerEntity)
signal player_disconnected(player: AmbitServerEntity, status: int, message: String)
## It has lost its connection, and is kept for a time.
signal player_away(player: AmbitServerEntity, status: int, message: String)
signal player_resumed(player: AmbitServerEntity)
signal undelivered(player: AmbitServerEntity, event: String, args: Array)
## Anything that a client sends may be forged.
signal event_received(player: AmbitServerEntity, event: String, args: Array)
signal match_changed(player: AmbitServerEntity, match_id: int)
signal move_failed(player: AmbitServerEntity, match_id: int, status: int, message: String)
## This server now runs it. With a status other than OK, another has lost it.
signal match_started(match_id: int, match_name: String, settings: Variant, status: int, why: String)
signal match_stopped(match_id: int, status: int, message: String)
signal cluster_event_received(server_name: String, event: String, args: Array)
signal dimension_changed(player: AmbitServerEntity, dimension: int, old_dimension: int)
signal streamed_in(player: AmbitServerEntity, entity: AmbitServerEntity)
signal streamed_out(player: AmbitServerEntity, entity: AmbitServerEntity)
signal owner_changed(
	entity: AmbitServerEntity, new_owner: AmbitServerEntity, old_owner: AmbitServerEntity
)
signal entered_vehicle(occupant: AmbitServerEntity, vehicle: AmbitServerEntity, seat: int)
signal left_vehicle(occupant: AmbitServerEntity, vehicle: AmbitServerEntity, seat: int)
signal changed_seat(
	occupant: AmbitServerEntity, vehicle: AmbitServerEntity, seat: int, old_seat: int
)
signal colshape_entered(colshape: int, entity: AmbitServerEntity)
signal colshape_left(colshape: int, entity: AmbitServerEntity)
signal update_refused(
	player: AmbitServerEntity, entity: AmbitServerEntity, status: int, message: String
)
signal message_refused(player: AmbitServerEntity, event: String, status: int, message: String)

const _SIGNALS := {
	Ambit.SERVER_EVENT_CONNECTION_REQUEST: ["connection_requested", "connection", "value"],
	Ambit.SERVER_EVENT_CONNECT_DENIED: ["connection_denied", "connection", "reason"],
	Ambit.SERVER_EVENT_PLAYER_AWAY: ["player_away", "player", "reason"],
	Ambit.SERVER_EVENT_PLAYER_RESUME: ["player_resumed", "player"],
	Ambit.SERVER_EVENT_UNDELIVERED: ["undelivered", "player", "name", "args"],
	Ambit.SERVER_EVENT_REMOTE_EVENT: ["event_received", "player", "name", "args"],
	Ambit.SERVER_EVENT_MATCH_CHANGE: ["match_changed", "player", "match"],
	Ambit.SERVER_EVENT_MOVE_FAILED: ["move_failed", "player", "match", "reason"],
	Ambit.SERVER_EVENT_MATCH_START: ["match_started", "match", "name", "value", "reason"],
	Ambit.SERVER_EVENT_MATCH_STOP: ["match_stopped", "match", "reason"],
	Ambit.SERVER_EVENT_CLUSTER_EVENT: ["cluster_event_received", "value", "name", "args"],
	Ambit.SERVER_EVENT_DIMENSION_CHANGE:
	["dimension_changed", "player", "dimension", "old_dimension"],
	Ambit.SERVER_EVENT_STREAM_IN: ["streamed_in", "player", "entity"],
	Ambit.SERVER_EVENT_STREAM_OUT: ["streamed_out", "player", "entity"],
	Ambit.SERVER_EVENT_OWNER_CHANGE: ["owner_changed", "entity", "player", "old_owner"],
	Ambit.SERVER_EVENT_ENTERED_VEHICLE: ["entered_vehicle", "player", "entity", "seat"],
	Ambit.SERVER_EVENT_LEFT_VEHICLE: ["left_vehicle", "player", "entity", "seat"],
	Ambit.SERVER_EVENT_CHANGED_SEAT: ["changed_seat", "player", "entity", "seat", "old_seat"],
	Ambit.SERVER_EVENT_COLSHAPE_ENTER: ["colshape_entered", "colshape", "entity"],
	Ambit.SERVER_EVENT_COLSHAPE_LEAVE: ["colshape_left", "colshape", "entity"],
	Ambit.SERVER_EVENT_UPDATE_REFUSED: ["update_refused", "player", "entity", "reason"],
	Ambit.SERVER_EVENT_MESSAGE_REFUSED: ["message_refused", "player", "name", "reason"],
	Ambit.SERVER_EVENT_META_CHANGE:
	["metadata_changed", "entity", "meta", "name", "value", "old_value"],
}
const _COSTLY := [Ambit.SERVER_EVENT_STREAM_IN, Ambit.SERVER_EVENT_STREAM_OUT]

## Whether it starts as soon as it is ready.
@export var autostart := false
## A folder on disk with a server.toml, which also names the schema. [member config] and
## [member listen_config] overrule it.
@export_dir var settings_dir := ""
## Members of [code]ambit_listen_config[/code], by name. Without [member settings_dir], the server
## keeps its key and writes its pin in user://ambit.
@export var listen_config := {}

## If set, it is asked about each field that a client changes, and anything but true refuses that:
## [code]func(player, entity, field: String, value: Variant) -> bool[/code].
var veto_hook := Callable():
	set(value):
		veto_hook = value
		if is_open():
			Ambit.server_set_veto_hook(session.handle, not value.is_null(), get_instance_id())
var colshapes: AmbitColshapes:
	get:
		return AmbitColshapes.new(session)

var _tick_rate := 0
## In ticks, times the number of physics frames in a second.
var _ticks_due := 0
## What a cluster has taken away since the last events.
var _taken := PackedInt64Array()


func _init() -> void:
	super(true)
	process_physics_priority = 100


func _ready() -> void:
	if autostart:
		start()


func _exit_tree() -> void:
	stop()


func _physics_process(_delta: float) -> void:
	if not is_open():
		return
	Ambit.server_host_poll(session.handle)
	_dispatch(_SIGNALS, _COSTLY)
	_ticks_due += _tick_rate
	while _ticks_due >= Engine.physics_ticks_per_second and is_open():
		_ticks_due -= Engine.physics_ticks_per_second
		_run_steps()
		for phase: Signal in [ticking, syncing]:
			if is_open():
				phase.emit()
		if is_open():
			Ambit.server_host_tick(session.handle)
			_dispatch(_SIGNALS, _COSTLY)


func start() -> int:
	var settings := Ambit.settings_load(_on_disk(settings_dir)) if settings_dir else 0
	if settings_dir and settings == 0:
		return Ambit.last_status()
	var base := {"server": {}, "listen": {"state_dir": "user://ambit"}, "schema": 0}
	if settings != 0:
		base = Ambit.settings_get_info(settings)
	var status := _open(_listen.bind(base), base.schema)
	Ambit.settings_destroy(settings)
	if status == OK:
		var used := Ambit.server_get_config(session.handle)
		session.space.z_up = used.up_axis == Ambit.UP_Z
		session.space.is_known = true
		_tick_rate = used.tick_rate
		veto_hook = veto_hook
		Ambit.server_set_leave_hook(session.handle, true, get_instance_id())
		Ambit.server_set_removal_hook(session.handle, true, get_instance_id())
	return status


## Clients try to come back. Each player's last signals come before this returns.
func stop(reason := "") -> void:
	var stopping := session
	if is_open() and Ambit.server_host_stop(session.handle, reason) == OK:
		_dispatch(_SIGNALS, _COSTLY)
		_close(stopping)


## Its port, pin and addresses, as in [code]ambit_host_info[/code].
func get_info() -> Dictionary:
	return Ambit.server_host_info(session.handle)


## Changes distances, caps and intervals, named as in [member config].
func reconfigure(changes: Dictionary) -> int:
	return Ambit.server_reconfigure(session.handle, changes.merged(session.invoke("get_config")))


## Fails with null.
func spawn(of_class: String, match_id := 0) -> AmbitServerEntity:
	var found := session.find_class(of_class)
	var entity := (
		session.entity(Ambit.server_spawn(session.handle, found.id, match_id)) if found else null
	)
	if entity != null:
		entity.schema_class = found
	return _add_entity(entity)


## From what [method AmbitServerEntity.save] gave. Fails with null.
func spawn_saved(data: Dictionary, match_id := 0, saving := AmbitSaving.new()) -> AmbitServerEntity:
	return _add_id(saving.spawn(session, data, match_id))


## Not for a player, which is kicked.
func destroy(entity: AmbitEntity) -> int:
	var status := Ambit.server_destroy_entity(session.handle, entity.id)
	if status == OK:
		_remove_entity(entity, Ambit.LEFT_DESTROYED)
	return status


## Fails with 0. A name means the same on every server of a cluster, and gives the match that has
## it, if one does. The settings are for the server that runs it.
func create_match(match_name := "", settings: Variant = null) -> int:
	var bytes := AmbitData.pack(settings, session)
	return Ambit.server_open_match(session.handle, match_name, bytes) if bytes else 0


func destroy_match(match_id: int) -> int:
	var inside: PackedInt64Array = session.invoke_quietly("match_entities", [match_id])
	return _remove_destroyed(Ambit.server_destroy_match(session.handle, match_id), inside)


## A group of virtual entities. Fails with 0.
func create_group(max_entities_in_stream: int, max_streaming_distance: float) -> int:
	var info := {
		"max_entities_in_stream": max_entities_in_stream,
		"max_streaming_distance": max_streaming_distance,
	}
	return Ambit.server_create_group(session.handle, info)


func destroy_group(group: int) -> int:
	return _remove_destroyed(Ambit.server_destroy_group(session.handle, group), _entities.keys())


## [param options] may have "class", "streaming_distance", "dimension", "match", and "data" for its
## first stream-synced metadata. Fails with null.
func create_virtual_entity(group: int, at: Vector3, options := {}) -> AmbitServerEntity:
	var given := options.duplicate()
	given["data"] = AmbitData.pack(options.get("data", {}), session)
	if given.erase("class"):
		var found := session.find_class(options["class"])
		if found == null:
			return null
		given.merge({"has_class": true, "class_id": found.id})
	if given.data.is_empty():
		return null
	var point: Vector3 = session.space.to_ambit(at)
	return _add_id(Ambit.server_create_virtual_entity(session.handle, group, point, given))


## Range is on the ground plane, and 0 is unbounded.
func entities_in_range(centre: Vector3, radius: float, scope := {}) -> Array[AmbitEntity]:
	return _query("entities_in_range", [session.space.to_ambit(centre), radius, scope])


## Nearest first.
func closest_entities(
	centre: Vector3, radius: float, limit: int, scope := {}
) -> Array[AmbitEntity]:
	return _query("closest_entities", [session.space.to_ambit(centre), radius, limit, scope])


func entities_in_dimension(scope := {}) -> Array[AmbitEntity]:
	return _query("entities_in_dimension", [scope])


func get_players() -> Array[AmbitEntity]:
	return _query("players", [])


## Gives the new player, or fails with null.
func accept(connection: int) -> AmbitServerEntity:
	return _add_id(Ambit.server_accept(session.handle, connection))


func decline(connection: int, reason: String) -> int:
	return Ambit.server_decline(session.handle, connection, reason)


## The claims of a waiting connection's token, or null for a guest.
func get_request_claims(connection: int) -> Variant:
	return AmbitData.unpack(Ambit.server_request_claims(session.handle, connection), session, false)


func send(player: AmbitEntity, event: String, args := [], delivery: int = Ambit.RELIABLE) -> int:
	return _send("emit", [player.id], event, args, delivery)


func send_to(players: Array, event: String, args := [], delivery: int = Ambit.RELIABLE) -> int:
	return _send("emit_to", [players.map(AmbitEntity.id_of)], event, args, delivery)


func send_all(event: String, args := [], delivery: int = Ambit.RELIABLE) -> int:
	return _send("emit_all", [], event, args, delivery)


## To every server of the cluster, this one included, and to no client.
func send_cluster(event: String, args := []) -> int:
	var bytes := AmbitData.pack(args, session)
	return session.invoke("emit_cluster", [event, bytes]) if bytes else Ambit.last_status()


## To the players that stream the entity.
func send_streaming(
	entity: AmbitEntity, event: String, args := [], delivery: int = Ambit.RELIABLE
) -> int:
	return _send("emit_streaming", [entity.id], event, args, delivery)


## Await it. [param timeout] is in seconds, and 0 is the usual 10.
func call_client(player: AmbitEntity, function: String, args := [], timeout := 0.0) -> AmbitResult:
	return await _call([player.id], function, args, timeout)


func _listen(schema: int, base: Dictionary) -> int:
	var settings := config.merged(base.server)
	if config.has("spawn"):
		var space := AmbitSpace.new()
		space.z_up = not is_same(settings.get("up_axis"), Ambit.UP_Y)
		settings["spawn"] = space.to_ambit(config.spawn)
	return Ambit.server_listen(schema, settings, _completed(listen_config, base.listen))


## Takes from [param base] what [param given] lacks, and gives each path as it is on disk.
func _completed(given: Dictionary, base: Dictionary) -> Dictionary:
	var whole := given.merged(base)
	for key: String in whole:
		if whole[key] is Dictionary:
			whole[key] = _completed(whole[key], base.get(key, {}))
		elif whole[key] is String and (key.ends_with("_dir") or key.ends_with("_file")):
			whole[key] = _on_disk(whole[key])
	return whole


func _handle(kind: int, event: Dictionary, _entity: AmbitEntity) -> void:
	match kind:
		Ambit.SERVER_EVENT_PLAYER_CONNECT:
			if _member(event, "reason").status == Ambit.MOVED:
				player_arrived.emit(_add_family(_add_id(event.player)))
			else:
				player_connected.emit(_add_id(event.player))
		Ambit.SERVER_EVENT_MATCH_STOP:
			_remove_taken()
		Ambit.SERVER_EVENT_PLAYER_DISCONNECT:
			var player := session.entity(event.player)
			_remove_entity(player, Ambit.LEFT_DISCONNECTED)
			var reason: Dictionary = _member(event, "reason")
			player_disconnected.emit(player, reason.status, reason.message)
			_remove_taken()
		Ambit.SERVER_EVENT_CALL:
			_receive_call(event)
		Ambit.SERVER_EVENT_CALL_RESULT:
			_finish_call(event, _member(event, "reason"))


func _add_id(id: int) -> AmbitServerEntity:
	var entity := session.entity(id)
	# Asks for its class now, so that it has one when it is gone.
	if entity != null and entity.exists() and entity.schema_class != null:
		_add_entity(entity)
	return entity


func _add_family(top: AmbitServerEntity) -> AmbitServerEntity:
	if top.exists():
		for child in top.get_children():
			_add_family(_add_id(child.id))
	return top


func _remove_destroyed(status: int, ids: PackedInt64Array) -> int:
	for id in ids:
		var entity := get_entity(id)
		if entity != null and not entity.exists():
			_remove_entity(entity, Ambit.LEFT_DESTROYED)
	return status


func _remove_taken() -> void:
	var ids := _taken
	_taken = PackedInt64Array()
	_remove_destroyed(OK, ids)


func _query(function: String, arguments: Array) -> Array[AmbitEntity]:
	return session.entities(session.invoke(function, arguments))


func _veto_hook(player: int, entity: int, field_id: int, parts: Array) -> bool:
	var field := session.field(field_id)
	var value: Variant = field.from_parts(parts, session)
	var arguments := [session.entity(player), session.entity(entity), field.name, value]
	return is_same(veto_hook.callv(arguments), true)


## It is the removal hook too.
func _leave_hook(id: int) -> void:
	if session.invoke_quietly("claims", [id]):
		player_leaving.emit(session.entity(id))
	else:
		_taken.append(id)
