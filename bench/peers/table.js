// The results as a Markdown table.

/**
 * Among the results for one scenario, with or without sockets, the first is Ambit's.
 * @typedef {object} Result
 * @property {string} scenario
 * @property {boolean} sockets
 * @property {string} engine
 * @property {number} ms The server's CPU time for the median tick.
 * @property {number} [bytes] For each client and tick. The yardstick has none, since it sends nothing.
 */

export const caveats = [
  "One buffer for all cannot filter by distance, and so cannot run city. Acks are 100 ms late, but prompt on loopback, which saves Ambit bytes.",
  "With sockets Colyseus has its default transport, ws. Its docs advise uWebSockets.js for production, which was not measured.",
];

export const formatFigure = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
}).format;

/** @param {Result[]} results @param {Result} result */
export const ambitBeside = (results, { scenario, sockets }) =>
  results.filter((other) => other.scenario === scenario && other.sockets === sockets)[0];

/** @param {Result[]} results */
export function formatTable(results) {
  /** @param {Result} result @param {"ms" | "bytes"} measure */
  function cells(result, measure) {
    const [value, ours = NaN] = [result[measure], ambitBeside(results, result)[measure]];
    return value === undefined ? ["", ""] : [value, value / ours].map(formatFigure);
  }
  const head = ["Scenario", "Sockets", "Engine"];
  const rows = [
    [...head, "CPU ms a tick", "÷ Ambit", "Bytes per client per tick", "÷ Ambit"],
    ...results.map((result) => [
      result.scenario,
      result.sockets ? "yes" : "no",
      result.engine,
      ...cells(result, "ms"),
      ...cells(result, "bytes"),
    ]),
  ];
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  /** @param {string} cell @param {number} i */
  const pad = (cell, i) => (i < head.length ? cell.padEnd(widths[i]) : cell.padStart(widths[i]));
  const rule = widths.map((width, i) => (i < head.length ? "-" : ":").padStart(width, "-"));
  return [rows[0], rule, ...rows.slice(1)]
    .map((row) => `| ${row.map(pad).join(" | ")} |`)
    .join("\n");
}
