extends SceneTree
## As play.cpp over QUIC, through the Godot add-on. `scripts/sdk/godot play FOLDER SIZE...` runs it.
##
## The ends stay out of the tree, and are given their frames by hand so that each can be timed.

enum End { SERVER, CLIENT }

const FRAMES_MAX := 5000
const SETTLING_FRAMES := 3
const ENTITIES_PER_GUEST := 100
const TICK_RATE := 120
const OUT_OF_RANGE_CENTIMETRES := 100_000

var _server := AmbitServer.new()
var _clients: Array[AmbitClient] = []
var _chest: AmbitServerEntity
## The first client's copy of the chest's items, which is new after each change of match.
var _items_heard: AmbitCollection
var _match := 0
var _props: Array[AmbitServerEntity] = []
var _size := 0
var _heard := 0
var _total := 0
var _microseconds: Array[int] = [0, 0]


func _initialize() -> void:
	await process_frame
	var given := OS.get_cmdline_user_args()
	Engine.physics_ticks_per_second = TICK_RATE
	_server.settings_dir = given[0]
	_server.start()
	_server.player_connected.connect(_hear.bind(0).unbind(1))
	_server.player_disconnected.connect(_hear.bind(0).unbind(3))
	_server.event_received.connect(_hear_event)
	_server.called.connect(func(request: AmbitRequest) -> void: request.answer(request.args[0]))
	_chest = _server.spawn("chest")
	_join(0)
	_run_until(1)
	_listen(_clients[0])
	for size in given.slice(1):
		_size = int(size)
		_play(_size * (_size - 1) >> 1)
	_leave(0)
	_server.stop()
	_server.free()
	quit()


func _play(sum: int) -> void:
	_props.clear()
	_each("spawn", End.SERVER, sum, _spawn)
	_play_data(sum, _clients[0])
	_play_reads(sum, _clients[0])
	_play_places(sum)
	_each("destroy", End.SERVER, 0, func(i: int) -> void: _server.destroy(_props[i]))
	@warning_ignore("integer_division")
	var guests := _size / ENTITIES_PER_GUEST
	_each("handshake", End.CLIENT, 0, _join, guests)
	_each("leave", End.CLIENT, 0, _leave, guests)


func _play_data(sum: int, client: AmbitClient) -> void:
	var items: AmbitCollection = _chest.get_field("items")
	_items_heard = client.get_entity(_chest.id).get_field("items")
	var ids: Array[int] = []
	var player := _player()
	_each("item-add", End.SERVER, sum, func(i: int) -> void: ids.append(items.add(i)))
	_each(
		"item-change", End.SERVER, sum + _size, func(i: int) -> void: items.set_item(ids[i], i + 1)
	)
	_each("item-remove", End.SERVER, 0, func(i: int) -> void: items.remove(ids[i]))
	_each("metadata", End.SERVER, sum, _set_score)
	_each(
		"event-down",
		End.SERVER,
		sum,
		func(i: int) -> void: _server.send(player, "hit", [i, "head"])
	)
	_each("event-up", End.CLIENT, sum, func(i: int) -> void: client.send("hit", [i, "head"]))
	_each("call", End.CLIENT, sum, _ask)


func _play_reads(sum: int, client: AmbitClient) -> void:
	var copies := _props.map(
		func(prop: AmbitEntity) -> AmbitEntity: return client.get_entity(prop.id)
	)
	_each("read", End.SERVER, sum, func(i: int) -> void: _hear_place(_props[i].position))
	_each("read", End.CLIENT, sum, func(i: int) -> void: _hear_place(copies[i].position))
	_step("draw", End.CLIENT, _size, sum, _draw)


func _play_places(sum: int) -> void:
	var player := _player()
	_each("move", End.SERVER, sum + _size, func(i: int) -> void: _props[i].position = _place(i + 1))
	_each(
		"rewind",
		End.SERVER,
		sum,
		func(i: int) -> void: _hear_place(player.seen(0, _props[i], "pos"))
	)
	_each(
		"teleport-out",
		End.SERVER,
		0,
		func(i: int) -> void: _props[i].teleport(_place(OUT_OF_RANGE_CENTIMETRES + i))
	)
	_each(
		"teleport-in",
		End.SERVER,
		sum + 2 * _size,
		func(i: int) -> void: _props[i].teleport(_place(i + 2))
	)
	var scene := Node3D.new()
	root.add_child(scene)
	var bodies := _props.map(_embody.bind(scene))
	_each(
		"shadow",
		End.SERVER,
		sum + 3 * _size,
		func(i: int) -> void: bodies[i].position = _place(i + 3)
	)
	scene.free()
	_step("match-out", End.SERVER, _size, 0, _join_match.bind(player))
	_step("match-in", End.SERVER, _size, sum + 3 * _size, _leave_match.bind(player))
	_each("dimension-out", End.SERVER, 0, func(i: int) -> void: _props[i].set_dimension(i + 1))
	_each(
		"dimension-in",
		End.SERVER,
		sum + 3 * _size,
		func(i: int) -> void: _props[i].set_dimension(0)
	)
	_each("hand-over", End.SERVER, 0, func(i: int) -> void: _props[i].set_net_owner(player))


func _spawn(i: int) -> void:
	_props.append(_server.spawn("prop"))
	_props[i].position = _place(i)


func _join_match(player: AmbitServerEntity) -> void:
	_match = _server.create_match()
	player.join_match(_match)


func _leave_match(player: AmbitServerEntity) -> void:
	player.join_match(0)
	_server.destroy_match(_match)


func _set_score(i: int) -> void:
	_props[i].metadata(Ambit.META_STREAM_SYNCED).set_value("score", i)


func _ask(i: int) -> void:
	_hear((await _clients[0].call_server("ask", [i])).value)


func _draw() -> void:
	const FLOATS_EACH := 12
	const PLACE_OF_X := 3
	var buffer: PackedFloat32Array = _clients[0].get_transforms("prop").buffer
	for at in range(PLACE_OF_X, buffer.size(), FLOATS_EACH):
		_hear(roundi(buffer[at] * 100))


func _embody(prop: AmbitEntity, scene: Node3D) -> Node3D:
	var body := Node3D.new()
	var sync := AmbitSync.new()
	body.add_child(sync)
	scene.add_child(body)
	sync.follow(_server, prop)
	return body


func _listen(client: AmbitClient) -> void:
	var hear_item := func(_entity: AmbitEntity, _field: String, id: int) -> void:
		_hear(_items_heard.get_item(id))
	client.entity_added.connect(_hear_prop)
	client.field_changed.connect(_hear_prop.unbind(1))
	client.entity_removed.connect(_hear_removal)
	client.owner_changed.connect(_hear.bind(0).unbind(3))
	client.item_added.connect(hear_item)
	client.item_changed.connect(hear_item)
	client.item_removed.connect(_hear.bind(0).unbind(3))
	client.metadata_changed.connect(_hear_key)
	client.event_received.connect(func(_event: String, args: Array) -> void: _hear(args[0]))


func _hear(value: int) -> void:
	_heard += 1
	_total += value


func _hear_place(position: Vector3) -> void:
	_hear(roundi(position.x * 100))


func _hear_prop(entity: AmbitEntity) -> void:
	if entity.is_a("prop"):
		_hear_place(entity.position)


func _hear_removal(entity: AmbitEntity, _reason: int) -> void:
	if entity.is_a("prop"):
		_hear(0)


func _hear_key(
	_entity: AmbitEntity, _kind: int, _key: String, value: Variant, _old: Variant
) -> void:
	_hear(value)


func _hear_event(_from: AmbitEntity, _event: String, args: Array) -> void:
	_hear(args[0])


func _place(centimetres: int) -> Vector3:
	return Vector3(centimetres / 100.0, 0, 0)


func _player() -> AmbitServerEntity:
	return _server.get_entity(_clients[0].player.id)


func _join(_i: int) -> void:
	var client := AmbitClient.new()
	var host := _server.get_info()
	client.schema_file = _server.settings_dir.path_join("schema.toml")
	client.port = host.port
	client.pin = host.pin
	client.connect_to_server()
	_clients.append(client)


func _leave(_i: int) -> void:
	var client: AmbitClient = _clients.pop_back()
	client.disconnect_from_server()
	client.free()


func _timed(end: End, work: Callable) -> void:
	var start := Time.get_ticks_usec()
	work.call()
	_microseconds[end] += Time.get_ticks_usec() - start


func _run_frame() -> void:
	OS.delay_usec(roundi(1e6 / TICK_RATE))
	_timed(End.SERVER, _server.notification.bind(Node.NOTIFICATION_PHYSICS_PROCESS))
	for client in _clients:
		_timed(End.CLIENT, client.notification.bind(Node.NOTIFICATION_PROCESS))


## Gives the times until then.
func _run_until(count: int) -> Array[int]:
	for frame in FRAMES_MAX:
		if _heard >= count:
			break
		_run_frame()
	var taken: Array[int] = _microseconds.duplicate()
	for frame in SETTLING_FRAMES:
		_run_frame()
	return taken


func _step(name: String, end: End, count: int, sum: int, work: Callable) -> void:
	_heard = 0
	_total = 0
	_microseconds = [0, 0]
	_timed(end, work)
	var taken := _run_until(count)
	if _heard != count or _total != sum:
		push_error("%s: heard %d that add up to %d" % [name, _heard, _total])
	prints(name, _size, count, taken[End.SERVER] * 1000, taken[End.CLIENT] * 1000)


func _each(name: String, end: End, sum: int, one: Callable, count := _size) -> void:
	var work := func() -> void:
		for i in count:
			one.call(i)
	_step(name, end, count, sum, work)
