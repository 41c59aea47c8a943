// The results as bars. Each group's bars start at zero and are linear, on a scale of their own.
import { ambitBeside, caveats, formatFigure } from "./table.js";

/** @typedef {import("./table.js").Result} Result */

const [width, margin, rowHeight, barHeight, barLengthMax] = [880, 20, 20, 13, 180];
const [engineX, noteHeight] = [90, 16];
const columns = /** @type {const} */ ([
  { x: 300, measure: "ms", unit: "ms", title: "Server CPU per tick" },
  { x: 590, measure: "bytes", unit: "B", title: "Bytes per client per tick" },
]);
const sections = [
  { sockets: false, title: "Replication alone" },
  { sockets: true, title: "With sockets, on loopback" },
];
const notes = [
  "Shorter is better. Bars are linear from zero, and each group has its own scale. × is the multiple of the group's first row.",
  ...caveats,
];

// It has its own background, so that it can be read even where the page's theme is not the browser's.
const style = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d1d9e0; --ours: #0969da; --theirs: #9aa4af }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --rule: #3d444d; --ours: #4493f8; --theirs: #656c76 }
  }
  text { font: 12px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: var(--ink) }
  line { stroke: var(--rule) }
  .paper { fill: var(--paper) } .ours { fill: var(--ours) } .theirs { fill: var(--theirs) }
  .faint { fill: var(--faint) } .bold { font-weight: 600 } .note { fill: var(--faint); font-size: 11px }`;

/** @param {number} x @param {number} y @param {string} content */
const text = (x, y, content, kind = "") =>
  `<text x="${x}" y="${y}" class="${kind}">${content}</text>`;

/** @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 */
const line = (x1, y1, x2, y2) => `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}"/>`;

/** @param {Result[]} group @param {Result} result @param {number} y */
function drawRow(group, result, y) {
  const ours = result.engine.startsWith("Ambit");
  const bars = columns.flatMap(({ x, measure, unit }) => {
    /** @param {Result} of */
    const figure = (of) => of[measure] ?? 0;
    const length = +((barLengthMax * figure(result)) / Math.max(...group.map(figure))).toFixed(1);
    const ratio = figure(result) / figure(ambitBeside(group, result));
    const times = ratio.toLocaleString("en", { maximumSignificantDigits: 2 });
    const beside = ours ? "" : `<tspan class="faint" dx="6">${times}×</tspan>`;
    return [
      `<rect x="${x}" y="${y - barHeight + 2}" width="${length}" height="${barHeight}" class="${ours ? "ours" : "theirs"}"/>`,
      text(
        x + length + 5,
        y,
        `${formatFigure(figure(result))} ${unit}${beside}`,
        ours ? "bold" : "",
      ),
    ];
  });
  return [text(engineX, y, result.engine, ours ? "bold" : ""), ...bars];
}

/** @param {Result[]} group @param {number} y The first row's baseline. */
function drawGroup(group, y) {
  const [top, bottom] = [y - barHeight - 1, y + (group.length - 1) * rowHeight + 5];
  return [
    text(margin, y, group[0].scenario),
    ...columns.map(({ x }) => line(x, top, x, bottom)),
    ...group.flatMap((result, i) => drawRow(group, result, y + i * rowHeight)),
  ];
}

/** @param {Result[]} results @param {string} setting The versions and the machine. */
export function drawChart(results, setting) {
  const parts = [];
  let y = margin + 10;
  for (const { sockets, title } of sections) {
    const shown = results.filter((result) => result.sockets === sockets && result.bytes);
    if (shown.length === 0) continue;
    parts.push(
      text(margin, y, title, "bold"),
      ...columns.map((column) => text(column.x, y, column.title, "bold")),
      line(margin, y + 8, width - margin, y + 8),
    );
    y += 30;
    for (const scenario of new Set(shown.map((result) => result.scenario))) {
      const group = shown.filter((result) => result.scenario === scenario);
      parts.push(...drawGroup(group, y));
      y += group.length * rowHeight + 12;
    }
    y += 8;
  }
  const footer = [...notes, setting].map((note, i) =>
    text(margin, y + i * noteHeight, note, "note"),
  );
  const height = y + notes.length * noteHeight + margin;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    "<title>The server's CPU time and bytes for Ambit, Colyseus and bevy_replicon</title>",
    `<style>${style}\n</style>`,
    `<rect width="${width}" height="${height}" rx="6" class="paper"/>`,
    ...parts,
    ...footer,
    "</svg>\n",
  ].join("\n");
}
