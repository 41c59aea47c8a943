class_name AmbitEntity
extends AmbitFields
## An entity on either end, in Godot's space. There is one object for each, so [code]==[/code]
## works.

## The same on both ends and in every language.
var id: int
## What an [AmbitSpawner] has made for it, if anything.
var node: Node
## It fails with null if the entity was gone before anything asked.
var schema_class: AmbitClass:
	get:
		if schema_class == null:
			schema_class = _find_class()
		return schema_class
## The newest position and rotation, whichever fields the class keeps them in. An angle is a turn
## about the y axis.
var position: Vector3:
	get:
		var value: Variant = read(_field_for("position"))
		return Vector3.ZERO if value == null else value
	set(value):
		write(_field_for("position"), value)
var rotation: Quaternion:
	get:
		return get_transform(Ambit.NEWEST).basis.get_rotation_quaternion()
	set(value):
		var field := _field_for("rotation")
		if field != null and field.type == Ambit.FIELD_ANGLE:
			write(field, value.get_euler().y)
		else:
			write(field, value)


func _init(of_session: AmbitSession, entity_id: int) -> void:
	session = of_session
	id = entity_id


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		session.forget(id)


func _to_string() -> String:
	return "<AmbitEntity %d>" % id


static func id_of(entity: AmbitEntity) -> int:
	return 0 if entity == null else entity.id


## On a client, whether it is streamed.
func exists() -> bool:
	if session.handle == 0 or id < 0:
		return false
	if session.is_server:
		return Ambit.server_exists(session.handle, id)
	return Ambit.client_contains(session.handle, id)


func is_a(name: String) -> bool:
	return schema_class != null and schema_class.name == name


## On a client, [param reading] may also be [code]Ambit.INTERPOLATED[/code], which is the value to
## draw, or [code]Ambit.CONFIRMED[/code].
func get_field(name: String, reading: int = Ambit.NEWEST) -> Variant:
	return read(find_field(name), reading)


func set_field(name: String, value: Variant) -> int:
	return write(find_field(name), value)


## Fails with null, for which [method read] and [method write] fail too.
func find_field(name: String) -> AmbitField:
	return schema_class.find_field(name) if schema_class else null


func read(field: AmbitField, reading: int = Ambit.NEWEST) -> Variant:
	if field == null:
		return null
	if field.type == Ambit.FIELD_COLLECTION:
		return AmbitCollection.new(self, field)
	var handle := session.handle
	if field.type == Ambit.FIELD_RECORD:
		var given := [id, field.id] if session.is_server else [id, field.id, reading]
		return field.from_parts(session.invoke("get_values", given), session)
	if session.is_server:
		return field.to_godot(Ambit.server_get(handle, id, field.id), session)
	return field.to_godot(Ambit.client_get(handle, id, field.id, reading), session)


func write(field: AmbitField, value: Variant) -> int:
	if field == null:
		return Ambit.last_status()
	if field.type == Ambit.FIELD_RECORD:
		var parts := field.to_parts(value, session)
		return session.invoke("set_values", [id, field.id, parts]) if parts else Ambit.last_status()
	if session.is_server:
		return Ambit.server_set(session.handle, id, field.id, field.to_ambit(value, session))
	return Ambit.client_set(session.handle, id, field.id, field.to_ambit(value, session))


## Where to draw it. What its class lacks is as in the identity.
func get_transform(reading: int = Ambit.INTERPOLATED) -> Transform3D:
	var transform := Transform3D()
	if schema_class != null:
		var at: Variant = read(schema_class.position, reading)
		var turn: Variant = read(schema_class.rotation, reading)
		if turn != null:
			transform.basis = Basis(Vector3.UP, turn) if turn is float else Basis(turn)
		if at != null:
			transform.origin = at
	return transform


## The player that may write its client-owned fields, or null.
func get_net_owner() -> AmbitEntity:
	return session.entity(_info("net_owner"))


## What it sits in or is attached to, or null.
func get_parent() -> AmbitEntity:
	return session.entity(_info("parent"))


## [code]Ambit.ON_FOOT[/code] if it has none.
func get_seat() -> int:
	return _info("seat")


## Null if the seat is free.
func get_occupant(seat: int = Ambit.DRIVER_SEAT) -> AmbitEntity:
	return session.entity(session.invoke("occupant", [id, seat]))


func get_dimension() -> int:
	return _info("dimension")


func get_match() -> int:
	return _info("match")


## Of a virtual entity: its group, streaming_distance and visible.
func get_virtual_info() -> Dictionary:
	return session.invoke("virtual_entity", [id])


## [param kind] is one of [code]Ambit.META_*[/code].
func metadata(kind: int) -> AmbitMetadata:
	return AmbitMetadata.new(session, self, kind)


func _info(key: String) -> int:
	return session.invoke("entity", [id]).get(key, 0)


func _find_class() -> AmbitClass:
	var index := -1
	if session.is_server or session.handle == 0:
		index = session.invoke("entity", [id]).get("class_id", -1)
	elif exists() or id in Ambit.client_known_entities(session.handle):
		index = Ambit.client_class_of(session.handle, id)
	else:
		Ambit.fail(Ambit.UNKNOWN_ENTITY, "there is no entity %d" % id)
	return session.classes[index] if index >= 0 else null


func _field_for(role: StringName) -> AmbitField:
	var of_class := schema_class
	if of_class != null and of_class[role] == null:
		Ambit.fail(Ambit.UNKNOWN_FIELD, "class %s has no %s" % [of_class.name, role])
	return of_class[role] if of_class else null
