// The JavaScript interfaces, each beside what it is measured against. Run by scripts/bench.
import { compareDecoding } from "./decode.js";
import { compareResource } from "./resource.js";

const rounds = 5;

/**
 * @param {string} title
 * @param {string[]} scenarios
 * @param {(scenario: string, rounds: number) => object | Promise<object>} compare
 */
async function report(title, scenarios, compare) {
  /** @type {Record<string, object>} */
  const rows = {};
  for (const scenario of scenarios) {
    const figures = Object.entries(await compare(scenario, rounds));
    rows[scenario] = Object.fromEntries(figures.map(([name, x]) => [name, +x.toPrecision(3)]));
  }
  console.log(title);
  console.table(rows);
}

await report("A client's frame", ["arena", "crowd"], compareDecoding);
await report("A server's tick", ["arena", "city"], compareResource);
