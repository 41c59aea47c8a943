// usage: node server.js REPLAY_FILE
// Times a whole Colyseus server, which sends its unfiltered patch to the clients of clients.js
// through its default transport. Prints JSON.
import { fork } from "node:child_process";
import { once } from "node:events";
import { ClientState, Room, Server, matchMaker } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { median, readReplay } from "../../js/replay.js";
import { cpuMs, scriptOf, tickMs, warmMs } from "./harness.js";
import { declareState, write } from "./state.js";

const file = process.argv[2];
const replay = readReplay(file);
const script = scriptOf(replay);
const { populate } = declareState(replay);

class Scene extends Room {
  #scene = populate();
  state = this.#scene.world;
  /** Each tick sends its own patch, so that two timers cannot drift apart. */
  patchRate = null;
  autoDispose = false;

  /** @param {(typeof script)[number]} tick */
  step({ changes, masks }) {
    write(this.#scene.actors, changes, masks);
    this.broadcastPatch();
  }

  /**
   * A tick's time runs until the next one starts, and so has all that the process did for it.
   * @returns {Promise<number[]>}
   */
  play() {
    /** @type {number[]} */
    const times = [];
    let [tick, start] = [0, 0];
    return new Promise((resolve) => {
      this.setTimestep(() => {
        const now = cpuMs();
        if (script[tick - 1]?.measuring) times.push(now - start);
        start = now;
        if (tick === script.length) {
          this.setTimestep();
          return resolve(times);
        }
        this.step(script[tick++]);
      }, tickMs);
    });
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("scene", Scene);
await server.listen(0, "127.0.0.1");
const address = transport.server?.address();
const { port } = /** @type {import("node:net").AddressInfo} */ (address);

async function openRoom() {
  const { roomId } = await matchMaker.createRoom("scene", {});
  return /** @type {Scene} */ (matchMaker.getLocalRoomById(roomId));
}

// A room encodes only for a client, so this one has a stand-in with no socket.
const rehearsal = await openRoom();
rehearsal.clients.push(/** @type {any} */ ({ state: ClientState.JOINED, raw() {} }));
for (const end = cpuMs() + warmMs; cpuMs() < end;) for (const tick of script) rehearsal.step(tick);

const room = await openRoom();
// The room has ended a tick before anyone joins.
room.broadcastPatch();

const clients = fork(new URL("clients.js", import.meta.url), [file, String(port), room.roomId]);
clients.on("exit", () => process.exit(1));
await once(clients, "message");
const [times, [bytes]] = await Promise.all([room.play(), once(clients, "message")]);
const figures = {
  tick_ms_median: median(times),
  bytes_per_client_tick: bytes / times.length / replay.players,
};
process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));
