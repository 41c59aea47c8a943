// Ambit beside its peers, on one input. Run by scripts/bench, which builds and installs them.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build, withReplayFile } from "../js/replay.js";
import { drawChart } from "./chart.js";
import { caveats, formatTable } from "./table.js";

/** @typedef {import("../js/replay.js").Figures & {period_ms_median?: number}} Figures */

const usage = "usage: scripts/bench [peers] [--shrink 1..4] [arena|crowd|city]...";
const allScenarios = ["arena", "crowd", "city"];
/** In these everybody sees everything, so that one buffer can serve all. */
const openScenarios = ["arena", "crowd"];
/** A tick lasts 33 ms, unless the machine is too slow for a host and all its clients. */
const periodMsMax = 36;

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function readOptions() {
  try {
    const { values, positionals } = parseArgs({
      options: { shrink: { type: "string", default: "1" } },
      allowPositionals: true,
    });
    if (/^[1-4]$/.test(values.shrink) && positionals.every((name) => allScenarios.includes(name))) {
      const chosen = allScenarios.filter((name) => positionals.includes(name));
      return { shrink: values.shrink, scenarios: chosen.length > 0 ? chosen : allScenarios };
    }
  } catch {
    // The usage says enough.
  }
  console.error(usage);
  process.exit(2);
}

/**
 * Each engine has a process to itself, which fails if a replica is wrong.
 * @param {string} program @param {string[]} options
 * @returns {Figures}
 */
function run(program, ...options) {
  const env = { ...process.env, NODE_ENV: "production" };
  const stdio = /** @type {const} */ (["ignore", "pipe", "inherit"]);
  return JSON.parse(execFileSync(program, options, { env, stdio: [...stdio], encoding: "utf8" }));
}

/**
 * @param {string} scenario @param {string} shrink
 * @returns {import("./table.js").Result[]}
 */
function compare(scenario, shrink) {
  return withReplayFile([scenario, "--shrink", shrink], (file, ambit) => {
    /** @param {string} script @param {string[]} options */
    const colyseus = (script, ...options) =>
      run(process.execPath, here(`colyseus/${script}`), file, ...options);
    const replicon = () =>
      run(join(process.env.CARGO_TARGET_DIR ?? "", "release/replicon-bench"), file);
    /** @param {string} transport */
    const host = (transport) =>
      run(join(build, "bin/ambit-bench-sockets"), scenario, transport, shrink);

    /** @type {import("./table.js").Result[]} */
    const results = [];
    /** @param {string} engine @param {boolean} sockets @param {() => Partial<Figures>} measure */
    function add(engine, sockets, measure) {
      console.error(`${scenario}: ${engine}`);
      const {
        tick_ms_median: ms = NaN,
        bytes_per_client_tick: bytes,
        period_ms_median: period = 0,
      } = measure();
      const slowed = period > periodMsMax ? ` (at ${Math.round(1000 / period)} Hz)` : "";
      results.push({ scenario, sockets, engine: engine + slowed, ms, bytes });
    }
    add("Ambit", false, () => ambit);
    if (ambit.yardstick_ms)
      add("The yardstick", false, () => ({ tick_ms_median: ambit.yardstick_ms }));
    add("bevy_replicon", false, replicon);
    add("Colyseus, a view per client", false, () => colyseus("alone.js", "views"));
    if (openScenarios.includes(scenario)) {
      add("Colyseus, one buffer for all", false, () => colyseus("alone.js", "unfiltered"));
      add("Ambit, WebSocket", true, () => host("websocket"));
      add("Ambit, QUIC", true, () => host("quic"));
      add("Colyseus, one buffer, ws", true, () => colyseus("server.js"));
    }
    return results;
  });
}

/** @param {string} shrink */
function describeRun(shrink) {
  const { dependencies } = JSON.parse(readFileSync(here("package.json"), "utf8"));
  const replicon = readFileSync(here("replicon/Cargo.toml"), "utf8").match(
    /^bevy_replicon.*?"=(.+?)"/m,
  );
  return [
    `Colyseus ${dependencies["@colyseus/core"]} with schema ${dependencies["@colyseus/schema"]}` +
      ` on Node ${process.versions.node}`,
    `bevy_replicon ${replicon?.[1]}`,
    cpus()[0].model.trim(),
    ...(shrink === "1" ? [] : [`shrunk by ${shrink}`]),
  ].join("; ");
}

const { shrink, scenarios } = readOptions();
const results = scenarios.flatMap((scenario) => compare(scenario, shrink));
const setting = describeRun(shrink);
console.log([formatTable(results), "", ...caveats, setting].join("\n"));

// A partial run leaves the README's chart alone.
const whole = shrink === "1" && scenarios.length === allScenarios.length;
const chart = here(whole ? "../../docs/images/peers.svg" : "../../build/peers.svg");
writeFileSync(chart, drawChart(results, setting));
console.error(`Drew ${chart}`);
