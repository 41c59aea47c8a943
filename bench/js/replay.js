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
 *
 * @typedef {object} Replay
 * @property {Uint8Array} descriptor
 * @property {number} players
 * @property {number} sideCm
 * @property {number} rangeCm
 * @property {number[]} checked
 * @property {Int32Array} bodies
 * @property {Tick[]} ticks
 *
 * @typedef {{tick_ms_median: number, bytes_per_client_tick: number}} Figures
 * @typedef {Figures & {receive_ms_median: number, yardstick_ms: number}} NativeFigures
 */

/** The places in a row of `bodies` or `changes`. */
export const [BODY, X, Y, Z, YAW, HEALTH, STATE, MODEL, ROW] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const radiansPerCode = (2 * Math.PI) / 1024;

export const build =
  process.env.AMBIT_BUILD ?? fileURLToPath(new URL("../../build/release", import.meta.url));

/**
 * @param {string[]} options
 * @returns {NativeFigures}
 */
export function runNative(...options) {
  const program = join(build, "bin/ambit-bench");
  return JSON.parse(execFileSync(program, [...options, "--json"], { encoding: "utf8" }));
}

/**
 * Runs ambit-bench, and lends `use` the file that it wrote.
 * @template T
 * @param {string[]} options @param {(file: string, figures: NativeFigures) => T} use
 */
export function withReplayFile(options, use) {
  const folder = mkdtempSync(join(tmpdir(), "ambit-bench-"));
  try {
    const file = join(folder, "replay");
    return use(file, runNative(...options, "--replay-file", file));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @param {string} file */
export function readReplay(file) {
  const replay = /** @type {Replay} */ (decode(readFileSync(file)));
  /** @param {ArrayLike<number>} bytes */
  const rows = (bytes) => new Int32Array(new Uint8Array(bytes).buffer);
  replay.bodies = rows(replay.bodies);
  for (const tick of replay.ticks) tick.changes = rows(tick.changes);
  return replay;
}

/** @param {string} scenario */
export const record = (scenario) => withReplayFile([scenario], readReplay);

/**
 * Which fields of each row changed. C++ also works this out before its clock starts.
 * @param {Int32Array} rows @param {Int32Array} known
 */
export function takeChanges(rows, known) {
  const masks = new Uint8Array(rows.length / ROW);
  for (let i = 0; i < rows.length; i += ROW) {
    const old = rows[i + BODY] * ROW;
    for (let column = X; column < ROW; column++) {
      if (rows[i + column] !== known[old + column]) masks[i / ROW] |= 1 << Math.max(column, Z);
      known[old + column] = rows[i + column];
    }
  }
  return masks;
}

/** @param {number} body */
export const nameOf = (body) => `ent_${String(body).padStart(8, "0")}`;

/** @param {number[]} samples */
export const median = (samples) => [...samples].sort((a, b) => a - b)[samples.length >> 1];
