// Players ask for an arena by its map, and are taken there, whichever server runs it.
const maps = ["docks", "forest", "ruins"];

ambit.onRpc("enter", (player, map) => {
  if (typeof map !== "string" || !maps.includes(map))
    throw new Error(`the maps are ${maps.join(", ")}`);
  player.joinMatch(ambit.createMatch({ name: map, settings: { map } }));
});

// Only the server that runs a match hears this, and only that one can fill it.
ambit.on("matchStart", (match, isRestart) => {
  ambit.log(`${match.name} ${isRestart ? "starts again" : "starts"} here`);
  const { map } = /** @type {{map: string}} */ (match.settings);
  ambit.create("flag", { match, map });
});

ambit.on("playerMatchChange", (player, match) => {
  if (match === ambit.defaultMatch) return;
  player.setField("visits", Number(player.getField("visits")) + 1);
  ambit.emitCluster("entered", match.name);
});

ambit.on("playerMoveFailed", (player, match, reason) => {
  player.emit("news", `you cannot enter ${match.name}: ${reason.message}`);
});

ambit.onCluster("entered", (_server, name) =>
  ambit.emitAllClients("news", `someone is in ${name}`),
);
