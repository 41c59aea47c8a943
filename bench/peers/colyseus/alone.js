// usage: node alone.js REPLAY_FILE views|unfiltered
// Times the serializer that a Colyseus room uses, with clients that have no socket. Prints JSON.
import { ClientState, SchemaSerializer } from "@colyseus/core";
import { Decoder, StateView } from "@colyseus/schema";
import { median, readReplay } from "../../js/replay.js";
import { cpuMs, replicaCheck, scriptOf, warmMs } from "./harness.js";
import { trackViews } from "./interest.js";
import { declareState, write } from "./state.js";

const replay = readReplay(process.argv[2]);
const filtered = process.argv[3] === "views";
const script = scriptOf(replay);
const { World, populate } = declareState(replay, filtered);

/** As much of a client as the serializer uses. */
class Client {
  state = ClientState.JOINED;
  view = filtered ? new StateView() : undefined;
  /** @type {Uint8Array} */
  patch = new Uint8Array();

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    this.patch = bytes;
  }
}

function run() {
  const { world, actors } = populate();
  const serializer = new SchemaSerializer();
  serializer.reset(world);
  const clients = /** @type {(Client & import("@colyseus/core").Client)[]} */ (
    Array.from({ length: replay.players }, () => new Client())
  );
  const views = clients.flatMap((client) => client.view ?? []);
  const refreshViews = filtered ? trackViews(replay, actors, views) : () => {};
  // The room has ended a tick before anyone joins.
  serializer.applyPatches([]);
  const streams = replay.checked.map((i) => [Buffer.from(serializer.getFullState(clients[i]))]);
  const times = [];
  let bytes = 0;
  for (const { changes, masks, measuring } of script) {
    const start = cpuMs();
    write(actors, changes, masks);
    refreshViews();
    serializer.applyPatches(clients);
    const time = cpuMs() - start;
    replay.checked.forEach((player, i) => streams[i].push(Buffer.from(clients[player].patch)));
    if (!measuring) continue;
    times.push(time);
    for (const client of clients) bytes += client.patch.length;
  }
  return { streams, times, bytes };
}

const start = cpuMs();
let last = run();
while (cpuMs() - start < warmMs) last = run();

last.streams.forEach(([joining, ...patches], i) => {
  const decoder = new Decoder(new World());
  const check = replicaCheck(replay, replay.checked[i]);
  // The first byte is the kind of message.
  decoder.decode(joining, { offset: 1 });
  for (const patch of patches) {
    decoder.decode(patch, { offset: 1 });
    check(decoder.state.actors.values());
  }
});
console.log(
  JSON.stringify({
    tick_ms_median: median(last.times),
    bytes_per_client_tick: last.bytes / last.times.length / replay.players,
  }),
);
