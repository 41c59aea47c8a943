// The clients of server.js. It is told when all have joined, and then how many bytes they got in
// the measured ticks. Each must get every patch; those that are not checked do not decode them,
// which the server cannot tell, because one core could not keep up.
import { setImmediate } from "node:timers/promises";
import { Client } from "@colyseus/sdk";
import { readReplay } from "../../js/replay.js";
import { replicaCheck, scriptOf, tickMs } from "./harness.js";

const patienceMs = 60_000;

const [file, port, roomId] = process.argv.slice(2);
const replay = readReplay(file);
const script = scriptOf(replay);
const sdk = new Client(`http://127.0.0.1:${port}`);
let [bytes, unfinished] = [0, replay.players];

/** @param {number} player */
async function join(player) {
  const room = await sdk.joinById(roomId);
  await new Promise((resolve) => room.onStateChange.once(resolve));
  room.reconnection.enabled = false;
  room.onLeave((code) => {
    if (unfinished > 0) throw new Error(`client ${player} was dropped with code ${code}`);
  });
  const check = replay.checked.includes(player) ? replicaCheck(replay, player) : undefined;
  const { events } = room.connection;
  const decode = events.onmessage;
  let tick = 0;
  /** @param {MessageEvent<ArrayBuffer>} patch */
  events.onmessage = (patch) => {
    if (check) {
      decode?.(patch);
      check(room.state.actors.values());
    }
    if (script[tick].measuring) bytes += patch.data.byteLength;
    if (++tick === script.length) unfinished--;
  };
}

process.on("disconnect", () => process.exit());
for (let player = 0; player < replay.players; player++) await join(player);
process.send?.("joined");

// Like Ambit's clients they look once a tick, so that the server does not pay for waking them.
const never = new Int32Array(new SharedArrayBuffer(4));
const deadline = performance.now() + patienceMs;
while (unfinished > 0) {
  if (performance.now() > deadline) throw new Error(`${unfinished} clients lack some patches`);
  Atomics.wait(never, 0, 0, tickMs - (performance.now() % tickMs));
  await setImmediate();
}
process.send?.(bytes);
