// node report.js [INTERFACE...]
//
// Has each interface play the rounds of play.cpp, and prints what a unit of each step costs at
// each size, beside C++ on the same link. Run by scripts/bench.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const bin = join(process.env.AMBIT_BUILD ?? "build/release", "bin");

/** The largest comes first, so that its first round warms a JIT compiler up for all. */
const roundsOfSize = new Map([
  [10_000, 3],
  [1000, 7],
  [100, 5],
]);

/** @type {Record<string, {command: string[], beside?: string}>} */
const interfaces = {
  cpp: { command: [join(bin, "ambit-play"), "memory"] },
  c: { command: [join(bin, "ambit-play-c")], beside: "cpp" },
  rust: { command: ["scripts/sdk/rust", "play"], beside: "cpp" },
  js: { command: ["node", "bench/interfaces/play.js"], beside: "cpp" },
  "cpp-quic": { command: [join(bin, "ambit-play"), "quic"] },
  csharp: { command: ["scripts/sdk/csharp", "play"], beside: "cpp-quic" },
  godot: { command: ["scripts/sdk/godot", "play"], beside: "cpp-quic" },
};

/**
 * For each end's part in each step, by size, its nanoseconds for a unit in the quickest round. Not
 * every language has a clock of CPU time, and that round is the one least disturbed.
 * @param {string} name
 * @returns {Map<string, Record<number, number>>}
 */
function play(name) {
  // A server keeps its key beside its settings.
  const folder = mkdtempSync(join(tmpdir(), "ambit-play-"));
  const [program, ...options] = interfaces[name].command;
  const sizes = [...roundsOfSize].flatMap(([size, rounds]) => Array(rounds).fill(`${size}`));
  let printed;
  try {
    for (const file of ["server.toml", "schema.toml"])
      cpSync(join("bench/interfaces", file), join(folder, file));
    const stdio = ["ignore", "pipe", "inherit"];
    printed = execFileSync(program, [...options, folder, ...sizes], { encoding: "utf8", stdio });
  } finally {
    rmSync(folder, { recursive: true });
  }
  const rows = new Map();
  for (const line of printed.trim().split("\n")) {
    const [step, size, units, ...times] = line.split(" ");
    ["server", "client"].forEach((end, i) => {
      if (Number(times[i]) === 0) return;
      const row = `${end} ${step}`;
      if (!rows.has(row)) rows.set(row, {});
      const costs = rows.get(row);
      costs[size] = Math.min(costs[size] ?? Infinity, Number(times[i]) / Number(units));
    });
  }
  return rows;
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(interfaces);
const unknown = asked.find((name) => !Object.hasOwn(interfaces, name));
if (unknown) throw new Error(`no interface "${unknown}"; there are: ${Object.keys(interfaces)}`);
const names = Object.keys(interfaces).filter(
  (name) => asked.includes(name) || asked.some((other) => interfaces[other].beside === name),
);
const results = Object.fromEntries(names.map((name) => [name, play(name)]));
const sizes = [...roundsOfSize.keys()].reverse();

/** @param {string} name @param {string} row */
function cell(name, row) {
  const costs = results[name].get(row);
  if (!costs) return "";
  const figures = sizes.map((size) => (costs[size] ?? 0).toFixed(0)).join(" / ");
  const { beside } = interfaces[name];
  if (!beside) return figures;
  const ratio = costs[sizes[1]] / results[beside].get(row)[sizes[1]];
  return `${figures} (${ratio.toFixed(1)}×)`;
}

console.log(`Nanoseconds for a unit at ${sizes.join(" / ")}, and at ${sizes[1]} the ratio to C++`);
for (const end of ["server", "client"]) {
  const rows = [...results[names[0]].keys()].filter((row) => row.startsWith(end));
  const cells = (/** @type {string} */ row) => names.map((name) => [name, cell(name, row)]);
  console.table(Object.fromEntries(rows.map((row) => [row, Object.fromEntries(cells(row))])));
}
