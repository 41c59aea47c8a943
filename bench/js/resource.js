// What it costs to drive a scenario from a script instead of from C++.
import { fileURLToPath } from "node:url";
import { createServer } from "@ambit/server";
import * as at from "./replay.js";

const { BODY, X, Y, Z, YAW, HEALTH, STATE, MODEL, ROW, radiansPerCode, median } = at;
const states = Array.from({ length: 16 }, (_, index) => `state_${index}`);

/**
 * @typedef {object} Actor
 * @property {{x: number, y: number, z: number}} pos
 * @property {number} yaw
 * @property {number} health
 * @property {string} state
 */

/** @param {Int32Array} rows @param {number} i */
const positionAt = (rows, i) => ({
  x: rows[i + X] / 100,
  y: rows[i + Y] / 100,
  z: rows[i + Z] / 100,
});

/** @param {Int32Array} rows @param {number} i */
const fieldsAt = (rows, i) => ({
  pos: positionAt(rows, i),
  yaw: rows[i + YAW] * radiansPerCode,
  health: rows[i + HEALTH],
  state: states[rows[i + STATE]],
  model: rows[i + MODEL],
  name: at.nameOf(rows[i + BODY]),
});

/** @param {Actor[]} actors @param {Int32Array} rows @param {Uint8Array} masks */
function write(actors, rows, masks) {
  for (let row = 0, i = 0; row < masks.length; row++, i += ROW) {
    const actor = actors[rows[i + BODY]];
    const mask = masks[row];
    if (mask & (1 << Z)) actor.pos = positionAt(rows, i);
    if (mask & (1 << YAW)) actor.yaw = rows[i + YAW] * radiansPerCode;
    if (mask & (1 << HEALTH)) actor.health = rows[i + HEALTH];
    if (mask & (1 << STATE)) actor.state = states[rows[i + STATE]];
  }
}

/**
 * The median tick in milliseconds. Taking in the clients' datagrams is left out on both sides: under
 * `ambit serve` it is the same native code, and only this replay passes them through JavaScript.
 * @param {at.Replay} replay
 */
function timeScript(replay) {
  const server = createServer({
    schema: fileURLToPath(new URL("schema.toml", import.meta.url)),
    config: { playerClass: "actor", clientBytesPerSecond: 16 << 20 },
  });
  const ambit = server.createAmbit();
  const known = replay.bodies.slice();
  /** @type {Actor[]} */
  const actors = [];
  /** @param {object} entity */
  const enrol = (entity) =>
    actors.push(Object.assign(entity, fieldsAt(known, actors.length * ROW)));
  ambit.on("playerConnect", enrol);

  let play = () => {};
  ambit.everyTick(() => play());
  /** @type {number[][]} */
  const [connections, times] = [[], []];
  for (const tick of replay.ticks) {
    const now = tick.time / 1000;
    const masks = at.takeChanges(tick.changes, known);
    play = () => {
      while (tick.playing && actors.length < known.length / ROW) enrol(ambit.create("actor"));
      write(actors, tick.changes, masks);
    };
    const sentBefore = ambit.getTraffic().bytesSent;
    for (const [client, channel, bytes] of tick.uplink)
      server.receive(connections[client], channel, bytes, now);
    const start = performance.now();
    server.tick(now);
    if (tick.measuring) times.push(performance.now() - start);
    while (connections.length < replay.players) connections.push(server.connect(now));
    if (ambit.getTraffic().bytesSent - sentBefore !== tick.bytesSent)
      throw new Error(`at ${now} ms the script's server did not send what the C++ one did`);
  }
  server.close();
  return median(times);
}

/** @param {string} scenario @param {number} rounds */
export function compareResource(scenario, rounds) {
  const replay = at.record(scenario);
  // They take turns, so that the machine's drift falls on both.
  const runs = Array.from({ length: rounds }, () => ({
    native: at.runNative(scenario),
    script: timeScript(replay),
  }));
  const nativeMs = median(
    runs.map(({ native }) => native.tick_ms_median - native.receive_ms_median),
  );
  const scriptMs = median(runs.map((run) => run.script));
  const yardstickMs = median(runs.map((run) => run.native.yardstick_ms));
  return {
    "C++ ms": nativeMs,
    "script ms": scriptMs,
    "yardstick ms": yardstickMs,
    "added ÷ yardstick": (scriptMs - nativeMs) / yardstickMs,
  };
}
