extends AmbitTest
## Two Godot servers on a real NATS.


func test_a_player_moves_to_another_server_with_what_it_carries() -> void:
	var listen := {"cluster": {"url": OS.get_environment("AMBIT_NATS")}}
	var here := serve({}, listen)
	var there := serve({}, listen)
	var far := record(there.match_started)
	var arrivals := record(there.player_arrived)
	var client := await join(here)
	await until(func() -> bool: return here.create_match() != 0 and not far.is_empty())

	var player: AmbitServerEntity = here.get_players()[0]
	var car := here.spawn("car")
	ok(car.set_field("plate", "carried"))
	ok(car.attach(player))
	ok(player.join_match(here.create_match(far[0][1])))
	await until(func() -> bool: return not arrivals.is_empty())
	var copy := await copy_of(arrivals[0][0].get_children()[0], client)
	equal(copy.get_field("plate"), "carried")
	await until(func() -> bool: return here.get_entities().is_empty())


func test_the_cluster_takes_godots_paths() -> void:
	var server := AmbitServer.new()
	server.schema_file = "res://tests/town.toml"
	var cluster := {"url": OS.get_environment("AMBIT_NATS"), "token_file": "user://absent"}
	server.listen_config = {"port": 0, "inspector": false, "cluster": cluster}
	add_child(server)
	await fails(Ambit.BAD_CONFIG, ProjectSettings.globalize_path("user://absent"), server.start)
