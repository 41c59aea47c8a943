// Runs ambit-bench, and reads back its figures and its input; see bench/replay_file.hpp.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { decode } from "@msgpack/msgpack";

/**
 * @typedef {object} Tick
 * @property {number} time In microseconds.
 * @property {boolean} playing
 * @property {boolean} measuring
 * @property {Int32Array} changes
 * @property {[number, number, Uint8Array][]} uplink
 * @property {[number, Uint8Array][]} downlink
 * @property {number} bytesSent
 * @typedef {{descriptor: Uint8Array, players: number, bodies: Int32Array, ticks: Tick[]}} Replay
 */

/** The places in a row of `bodies` or `changes`. */
export const [BODY, X, Y, Z, YAW, HEALTH, STATE, MODEL, ROW] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const radiansPerCode = (2 * Math.PI) / 1024;

const build =
  process.env.AMBIT_BUILD ?? fileURLToPath(new URL("../../build/release", import.meta.url));

/**
 * @param {string[]} options
 * @returns {{tick_ms_median: number, receive_ms_median: number, yardstick_ms: number}}
 */
export function runNative(...options) {
  const program = join(build, "bin/ambit-bench");
  return JSON.parse(execFileSync(program, [...options, "--json"], { encoding: "utf8" }));
}

/** @param {string} scenario */
export function record(scenario) {
  const folder = mkdtempSync(join(tmpdir(), "ambit-bench-"));
  try {
    runNative(scenario, "--replay-file", join(folder, "replay"));
    const replay = /** @type {Replay} */ (decode(readFileSync(join(folder, "replay"))));
    /** @param {ArrayLike<number>} bytes */
    const rows = (bytes) => new Int32Array(new Uint8Array(bytes).buffer);
    replay.bodies = rows(replay.bodies);
    for (const tick of replay.ticks) tick.changes = rows(tick.changes);
    return replay;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @param {number} body */
export const nameOf = (body) => `ent_${String(body).padStart(8, "0")}`;

/** @param {number[]} samples */
export const median = (samples) => [...samples].sort((a, b) => a - b)[samples.length >> 1];
