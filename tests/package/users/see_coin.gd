extends SceneTree
## Runs the example, which has both ends, until its client is streamed the coin.


func _initialize() -> void:
	var main: Node = load("res://main.tscn").instantiate()
	main.get_node("Server").listen_config = {"port": 0}
	root.add_child(main)
	await process_frame
	while not main.client.get_entities().any(func(entity): return entity.is_a("coin")):
		await process_frame
	print("sees the coin")
	quit()
