// Runs the functions that a test types at the console; see `onServer` in world.js.
const history = [];
ambit.on("playerConnect", (player) => history.push(["joined", player.id]));
ambit.on("playerDisconnect", (player) => history.push(["left", player.id]));

ambit.on("consoleCommand", async (command, id, encoded) => {
  if (command !== "run") return;
  const outcome = {};
  try {
    const source = decodeURIComponent(encoded);
    outcome.value = await new Function("ambit", "history", `return ${source}`)(ambit, history);
  } catch (error) {
    outcome.error = error.stack;
  }
  ambit.log(`outcome ${id} ${encodeURIComponent(JSON.stringify(outcome))}`);
});
