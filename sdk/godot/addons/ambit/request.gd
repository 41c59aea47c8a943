class_name AmbitRequest
extends RefCounted
## A call from the other end. It can be kept and answered later; one that is dropped is rejected.

var name: String
## Anything that a client sends may be forged.
var args: Array
## The caller, on a server.
var player: AmbitServerEntity

var _session: AmbitSession
var _id: int


func _init(session: AmbitSession, event: Dictionary, arguments: Array) -> void:
	_session = session
	_id = event.call
	name = event.get("name", "")
	args = arguments
	player = session.entity(event.get("player", 0))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _id != 0:
		_session.invoke_quietly("reject", [_id, "nothing answered the call"])


## These two give [code]Ambit.UNKNOWN_ID[/code], and print nothing, if the caller no longer waits.
func answer(value: Variant = null) -> int:
	var bytes := AmbitData.pack(value, _session)
	return _end("answer", bytes) if bytes else Ambit.last_status()


func reject(message: String) -> int:
	return _end("reject", message)


func _end(function: String, content: Variant) -> int:
	var status: int = _session.invoke_quietly(function, [_id, content])
	if status != OK and status != Ambit.UNKNOWN_ID:
		return Ambit.fail(status, Ambit.last_error())
	_id = 0
	return status
