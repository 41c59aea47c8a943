extends AmbitTest
## What a Godot server can do with its world. Whatever has a place is tried with either axis up.

const AXES := [Ambit.UP_Z, Ambit.UP_Y]


func test_space_turns_rotations_with_vectors() -> void:
	var space := AmbitSpace.new()
	var turn := Quaternion(Vector3(1, 2, 3).normalized(), 0.7)
	var point := Vector3(4, 5, 6)
	equal(space.to_godot(point), Vector3(4, 6, -5))
	near(space.to_godot(turn) * space.to_godot(point), space.to_godot(turn * point), 1e-5)
	equal([turn, point].map(space.to_ambit).map(space.to_godot), [turn, point])


func test_fields_are_kept_in_the_servers_space() -> void:
	for up: int in AXES:
		var server := serve({"up_axis": up})
		var car := server.spawn("car")
		var door := server.spawn("door")
		ok(car.teleport(Vector3(1, 2, 3)))
		car.rotation = Quaternion(Vector3.UP, PI / 2)
		door.rotation = Quaternion(Vector3.UP, 2)
		near(car.save().fields.pos, [1, -3, 2] if up == Ambit.UP_Z else [1, 2, 3])
		near(
			car.save().fields.rot,
			[0, 0, 0.707, 0.707] if up == Ambit.UP_Z else [0, 0.707, 0, 0.707]
		)
		near(door.save().fields.yaw, 2)
		# The server turns an offset by itself, so this shows that both mean the same by a turn.
		for parent: AmbitServerEntity in [car, door]:
			var child := server.spawn("car")
			ok(child.attach(parent, Vector3(1, 2, 4)))
			await until(func() -> bool: return child.position != Vector3.ZERO)
			near(child.position, parent.get_transform() * Vector3(1, 2, 4), 0.03)
			equal([child.get_parent(), parent.get_children()[0]], [parent, child])


func test_queries_and_colshapes() -> void:
	for up: int in AXES:
		var server := serve({"up_axis": up})
		var car := server.spawn("car")
		var door := server.spawn("door")
		car.position = Vector3(10, 50, 20)
		door.position = Vector3(10, 0, 23)
		equal(server.entities_in_range(Vector3(10, 0, 20), 1), [car])
		equal(server.closest_entities(Vector3(10, 0, 30), 0, 2), [door, car])
		equal(server.entities_in_dimension({"types": 1 << Ambit.VEHICLE}), [car])
		var entries := record(server.colshape_entered)
		var shapes := server.colshapes
		for shape: int in [
			shapes.create_sphere(Vector3(10, 50, 21), 2),
			shapes.create_cylinder(Vector3(10, 45, 21), 2, 10),
			shapes.create_circle(Vector2(10, 19), 2),
			shapes.create_rectangle(Rect2(9, 19, 2, 2)),
			shapes.create_cuboid(AABB(Vector3(9, 49, 19), Vector3(2, 2, 2))),
			shapes.create_polygon(49, 51, [Vector2(8, 19), Vector2(12, 19), Vector2(10, 22)]),
		]:
			await until_seen(entries, [shape, car])
			check(shapes.has_entity(shape, car) and shapes.has_point(shape, car.position))
			check(not shapes.has_point(shape, door.position))
			ok(shapes.destroy(shape))


func test_steps_and_lag_compensation() -> void:
	for up: int in AXES:
		var server := serve({"up_axis": up})
		var client := await join(server)
		var player: AmbitServerEntity = server.get_players()[0]
		var car := server.spawn("car")
		car.position = Vector3(0, 0, -50)
		await copy_of(car, client)
		var views := []
		server.stepped.connect(
			func(step: AmbitStep) -> void:
				if step.input.move == Vector3.FORWARD:
					ok(
						step.set_field(
							"pos", step.get_field("pos") + step.input.move * step.seconds
						)
					)
					views.append(step.view_time)
		)
		ok(client.set_input({"move": Vector3.FORWARD}))
		await until(func() -> bool: return client.player.position.z < -0.2)
		var hits := player.raycast(views[-1], Vector3(0, 0, -10), Vector3.FORWARD, 100)
		equal(hits[0].entity, car)
		near(hits[0].point, Vector3(0, 0, -49))
		near(player.seen(views[-1], car, "pos"), car.position)
		equal(player.seen_in_range(views[-1], Vector3(0, 0, -48), 2), [car])


func test_seats_dimensions_and_matches() -> void:
	var server := serve()
	var client := await join(server)
	var player: AmbitServerEntity = server.get_players()[0]
	var car := server.spawn("car")
	var copy := await copy_of(car, client)
	var own := [client.entered_vehicle, client.changed_seat, client.left_vehicle].map(record)
	var all := [server.entered_vehicle, server.changed_seat, server.left_vehicle].map(record)
	ok(player.set_into_vehicle(car))
	await until_seen(own[0], [copy, 1])
	equal([copy.get_occupant(), client.player.get_seat()], [client.player, 1])
	ok(player.set_into_vehicle(car, 2))
	await until_seen(own[1], [copy, 2, 1])
	ok(player.detach())
	await until_seen(own[2], [copy, 2])
	equal(all, [[[player, car, 1]], [[player, car, 2, 1]], [[player, car, 2]]])

	var moves := [client.dimension_changed, server.streamed_out, server.match_changed].map(record)
	ok(player.set_dimension(-4))
	await until_seen(moves[0], [-4, 0])
	await until_seen(moves[1], [player, car])
	var starts := record(server.match_started)
	var news := record(server.cluster_event_received)
	var arena := server.create_match("duel", 5)
	ok(server.send_cluster("news", [1]))
	await until_seen(starts, [arena, "duel", 5, OK, ""])
	await until_seen(news, ["", "news", [1]])
	var door := server.spawn("door", arena)
	ok(player.join_match(arena))
	await until_seen(moves[2], [player, arena])
	equal([player.get_match(), player.get_dimension()], [arena, -4])
	var removed := record(server.entity_removed)
	ok(server.destroy_match(arena))
	equal(removed, [[door, Ambit.LEFT_DESTROYED]])


func test_who_sees_what() -> void:
	var server := serve()
	var client := await join(server)
	var player: AmbitServerEntity = server.get_players()[0]
	var far := server.spawn("car")
	far.position = Vector3(0, 0, 5000)
	ok(player.set_viewpoints([Vector3(0, 0, 4990), player]))
	var copy := await copy_of(far, client)
	check(player.is_streaming(far) and far in player.get_streamed_entities())
	ok(far.set_streamed(false))
	await until(func() -> bool: return not copy.exists())
	ok(player.set_field("secret", 7))
	ok(player.set_visible_to("secret", player, Ambit.SHOWN))
	await until(func() -> bool: return client.player.get_field("secret") == 7)


func test_virtual_entities() -> void:
	var server := serve()
	var client := await join(server)
	var group := server.create_group(4, 50)
	var options := {"class": "marker", "streaming_distance": 20, "data": {"icon": "shop"}}
	var marker := server.create_virtual_entity(group, Vector3(1, 2, 3), options)
	var copy := await copy_of(marker, client)
	equal(copy.get_virtual_info(), {"group": group, "streaming_distance": 20.0, "visible": true})
	equal(copy.metadata(Ambit.META_STREAM_SYNCED).get_value("icon"), "shop")
	var moves := record(client.virtual_entity_moved)
	marker.position = Vector3.ZERO
	await until_seen(moves, [copy, Vector3(1, 2, 3)])
	ok(server.destroy_group(group))
	check(marker not in server.get_entities())
