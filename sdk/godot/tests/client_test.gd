extends AmbitTest
## Against engines-world, with either axis up. Its calls take and give numbers in its own space.


func test_entities_stream_in_and_out() -> void:
	var client := await join_world()
	var added := record(client.entity_added)
	var removed := record(client.entity_removed)
	var crate := await spawn_in_world(client, "crate", Vector3(5, 0, 0))
	check(crate.is_a("crate") and [crate] in added and crate in client.get_entities())
	var last_seen := []
	client.entity_removed.connect(
		func(entity: AmbitEntity, _reason: int) -> void: last_seen.append(entity.position.x),
		CONNECT_ONE_SHOT
	)
	await ask(client, "set", [crate, "pos", [500, 0, 0]])
	await until_seen(removed, [crate, Ambit.LEFT_RANGE])
	near(last_seen, [5.0])
	check(not crate.exists())
	var other := await spawn_in_world(client, "crate")
	await ask(client, "destroy", [other])
	await until_seen(removed, [other, Ambit.LEFT_DESTROYED])


func test_reads_every_type_of_field() -> void:
	var client := await join_world()
	var entity := await spawn_in_world(client, "crate", Vector3(1, 2, 3))
	var changes := record(client.field_changed)
	var values := {
		"yaw": PI / 2,
		"open": true,
		"offset": -7,
		"count": 900,
		"state": 2,
		"weight": 12.5,
		"size": [1, 2, 3],
		"tilt": [0.1, 0.2, 0.4, sqrt(0.79)],
		"seal": PackedByteArray([0, 255]),
		"finder": client.player,
		"label": "Größe 体力",
	}
	for field: String in values:
		await ask(client, "set", [entity, field, values[field]])
	for field: String in values:
		await until_seen(changes, [entity, field])
	var crate := TestWorld.CrateFields.new(entity)
	var z_up := client.session.space.z_up
	equal(z_up, client.get_info().up_axis == Ambit.UP_Z)
	near(crate.pos, Vector3(1, 3, -2) if z_up else Vector3(1, 2, 3))
	var tilt := Quaternion(0.1, 0.4, -0.2, 0.889) if z_up else Quaternion(0.1, 0.2, 0.4, 0.889)
	near(crate.tilt, tilt)
	near(crate.size, Vector3(1, 2, 3))
	near(crate.weight, 12.5)
	near(entity.rotation * Vector3.RIGHT, Vector3.FORWARD)
	equal([crate.open, crate.offset, crate.count], [true, -7, 900])
	equal(crate.state, TestWorld.CrateFields.StateEnum.BROKEN)
	equal([crate.label, crate.seal, crate.finder], [values.label, values.seal, client.player])
	equal(crate.lock, {"shut": false, "code": 0})
	equal(crate.contents.ids(), PackedInt64Array())
	await ask(client, "destroy", [entity])


func test_reads_transforms_in_bulk() -> void:
	var client := await join_world()
	var z_up := client.session.space.z_up
	var walker := await spawn_in_world(client, "walker", Vector3(1, 2, 3))
	var crate := await spawn_in_world(client, "crate", Vector3(4, 5, 6))
	# The server's x goes to its y, y to z, and z to x.
	await ask(client, "set", [walker, "rot", [0.5, 0.5, 0.5, 0.5]])
	await ask(client, "set", [crate, "yaw", PI / 2])
	# A late frame carries the turn on past its end for a moment.
	await until(
		func() -> bool: return absf(crate.get_field("yaw", Ambit.INTERPOLATED) - PI / 2) < 1e-5
	)
	var rows := [0, 1, 0, 1, 0, 0, -1, 3, -1, 0, 0, -2]
	var walkers := client.get_transforms("walker")
	equal(walkers.ids, PackedInt64Array([walker.id]))
	near(walkers.buffer, rows if z_up else [0, 0, 1, 1, 1, 0, 0, 2, 0, 1, 0, 3])
	near(walker.get_transform() * Vector3.RIGHT, Vector3(1, 3, -3) if z_up else Vector3(1, 3, 3))
	var all := client.get_transforms()
	var at: int = all.ids.find(crate.id) * 12
	near(
		all.buffer.slice(at, at + 12),
		[0, 0, 1, 4, 0, 1, 0, 6 if z_up else 5, -1, 0, 0, -5 if z_up else 6]
	)
	equal(all.ids.size(), client.get_entities().size())
	await ask(client, "destroy", [walker])
	await ask(client, "destroy", [crate])


func test_owns_and_moves_a_car() -> void:
	var client := await join_world()
	var z_up := client.session.space.z_up
	var owners := record(client.owner_changed)
	var car := await spawn_in_world(client, "car")
	await fails(Ambit.NOT_OWNER, "", car.set_field.bind("driver", "early"))
	await ask(client, "own", [car])
	await until_seen(owners, [car, client.player, null])
	check(client.owns(car))
	car.position = Vector3(1, 2, 3)
	car.rotation = Quaternion(Vector3.UP, PI / 2)
	TestWorld.CarFields.new(car).driver = "Godot"
	await until(func() -> bool: return await ask(client, "get", [car, "driver"]) == "Godot")
	near(await ask(client, "get", [car, "pos"]), [1, -3, 2] if z_up else [1, 2, 3])
	near(
		await ask(client, "get", [car, "rot"]),
		[0, 0, 0.707, 0.707] if z_up else [0, 0.707, 0, 0.707]
	)
	await ask(client, "destroy", [car])


func test_predicts_the_player() -> void:
	var client := await join_world()
	var kinds := {}
	client.stepped.connect(
		func(step: AmbitStep) -> void:
			kinds[step.kind] = true
			var wish := TestWorld.PlayerInput.new(step.input).move
			TestWorld.PlayerFields.new(step).pos += wish * (5 * step.seconds)
	)
	await until(func() -> bool: return Ambit.STEP_FRESH in kinds)
	var input := TestWorld.PlayerInput.new()
	input.move = Vector3(0.6, 0, -0.8)
	ok(client.set_input(input.members))
	await until(func() -> bool: return client.player.position.x > 0)
	var confirmed: Vector3 = client.player.get_field("pos", Ambit.CONFIRMED)
	check(confirmed.x < client.player.position.x, "the client is ahead of the server")
	# A stall of the machine makes inputs late, so it waits for a stretch without one.
	var since := {"corrections": -1, "x": 0.0}
	await until(
		func() -> bool:
			var x: float = client.player.get_field("pos", Ambit.CONFIRMED).x
			if client.get_info().corrections != since.corrections:
				since.merge({"corrections": client.get_info().corrections, "x": x}, true)
			return x > since.x + 3
	)
	var place: Array = await ask(client, "get", [client.player, "pos"])
	check(place[1] > 3 if client.session.space.z_up else place[2] < -3)


func test_events_and_calls_carry_every_value() -> void:
	var client := await join_world()
	var events := record(client.event_received)
	var args := [null, true, -(1 << 62), 0.1, "é", PackedByteArray([1]), client.player]
	args += [[[], {}], {"a": {"x": 1}}, Vector3(1, 2, 3), Quaternion(0.5, 0.5, -0.5, 0.5)]
	ok(client.send("hello", args))
	ok(client.send("empty"))
	await until_seen(events, ["hello", args])
	await until_seen(events, ["empty", []])
	equal(await ask(client, "echo", args), args)
	equal(await ask(client, "echo", [&"name", PackedInt32Array([4])]), ["name", [4]])
	var turned := Vector3(1, 3, -2) if client.session.space.z_up else Vector3(1, 2, 3)
	equal(await ask(client, "echo", [{"x": 1, "y": 2, "z": 3}]), [turned])
	var refused := await client.call_server("nonsense")
	equal([refused.status, refused.message], [Ambit.REJECTED, "there is no such call"])


func test_a_kick_is_final() -> void:
	var client := await join_world()
	var ends := record(client.disconnected)
	var player := client.player
	equal((await client.call_server("kick")).status, Ambit.CLOSED)
	await until_seen(ends, [Ambit.KICKED, "as asked"])
	check(not client.is_open() and client.player == null and not player.exists())
	ok(client.connect_to_server())
	await until(func() -> bool: return client.player != null)
	await fails(Ambit.BAD_ARGUMENT, "", player.get_field.bind("pos"))
