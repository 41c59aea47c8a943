class_name AmbitData
extends RefCounted
## The values of events, calls and metadata, to and from MessagePack.
##
## They are null, bools, numbers, text, bytes, entities, arrays, and dictionaries with text keys. A
## Vector3 or a Quaternion travels in the server's space as a map of x, y, z and perhaps w, and a
## map of just those numbers arrives as one.

const DEPTH_MAX := 64


## Fails with no bytes.
static func pack(value: Variant, session: AmbitSession) -> PackedByteArray:
	var tokens := []
	if _add([value], tokens, session, 0) != OK:
		return PackedByteArray()
	return Ambit.data_pack(tokens)


## No bytes give null.
static func unpack(bytes: PackedByteArray, session: AmbitSession, makes_vectors := true) -> Variant:
	if bytes.is_empty():
		return null
	var tokens := Ambit.data_unpack(bytes)
	tokens.reverse()
	return _take(1, tokens, session, makes_vectors)[0] if tokens else null


static func _add(values: Array, tokens: Array, session: AmbitSession, depth: int) -> int:
	if depth > DEPTH_MAX:
		return Ambit.fail(Ambit.MALFORMED, "a value nests too deep, or holds itself")
	for value: Variant in values:
		if typeof(value) <= TYPE_STRING or value is StringName or value is PackedByteArray:
			tokens.append(value)
			continue
		if value is AmbitEntity:
			tokens.append(rid_from_int64(value.id))
			continue
		if value is Vector3 or value is Quaternion:
			if not session.space.is_known:
				return Ambit.fail(
					Ambit.NOT_ALLOWED, "the server's up axis is unknown until connected"
				)
			value = _map_of(session.space.to_ambit(value))
		var inner: Array
		if typeof(value) >= TYPE_ARRAY:
			tokens.append(Vector2i(Ambit.LIST, value.size()))
			inner = Array(value)
		elif value is Dictionary:
			tokens.append(Vector2i(Ambit.MAP, value.size()))
			inner = []
			for key: Variant in value:
				inner.append_array([key, value[key]])
		else:
			return Ambit.fail(Ambit.WRONG_TYPE, "no %s can be sent" % type_string(typeof(value)))
		if _add(inner, tokens, session, depth + 1) != OK:
			return Ambit.last_status()
	return OK


static func _map_of(vector: Variant) -> Dictionary:
	var map := {"x": vector.x, "y": vector.y, "z": vector.z}
	if vector is Quaternion:
		map["w"] = vector.w
	return map


## [param tokens] has the next one last.
static func _take(count: int, tokens: Array, session: AmbitSession, makes_vectors: bool) -> Array:
	var values := []
	for i in count:
		var token: Variant = tokens.pop_back()
		if token is RID:
			values.append(session.entity(token.get_id()))
		elif token is not Vector2i:
			values.append(token)
		elif token.x == Ambit.LIST:
			values.append(_take(token.y, tokens, session, makes_vectors))
		else:
			var parts := _take(2 * token.y, tokens, session, makes_vectors)
			var map := {}
			for at in range(0, parts.size(), 2):
				map[parts[at]] = parts[at + 1]
			values.append(_vector_or(map, session.space) if makes_vectors else map)
	return values


static func _vector_or(map: Dictionary, space: AmbitSpace) -> Variant:
	if map.size() != (4 if map.has("w") else 3) or not map.has_all(["x", "y", "z"]):
		return map
	if not map.values().all(func(part: Variant) -> bool: return part is float or part is int):
		return map
	if map.has("w"):
		return space.to_godot(Quaternion(map.x, map.y, map.z, map.w))
	return space.to_godot(Vector3(map.x, map.y, map.z))
