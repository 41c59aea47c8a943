// Where each tick's time goes: a chart of the latest ticks, and each phase's mean and worst.

import { el, find, freshContext, part, show } from "./dom.js";
import { colours, decimal, duration, sum } from "./format.js";

/** @import { Phases } from "./api.js" */

const ticksShown = 150;

/** @type {Record<string, [colour: string, meaning: string]>} */
const looks = {
  receiving: ["#3f7fb8", "Taking in packets, and checking and applying clients' updates"],
  game: ["#62d9a2", "From the last poll to the tick: the game's own code"],
  sources: ["#a3d98a", "Time-outs, and finding changes in bound structs"],
  grid: ["#d4de6e", "Children follow their parents, and what has moved updates the grid"],
  migration: ["#f2b866", "Deciding owners"],
  colshapes: ["#ff9d73", "Checking trigger volumes"],
  commit: ["#ff8fb3", "Conditions, stamps and history"],
  interest: ["#b79cff", "Deciding who sees what"],
  encoding: ["#7c8cf8", "Applying acknowledgements, and writing frames and messages"],
  output: ["#8fb0d9", "Gathering the tick's messages and events"],
  sending: ["#5cc8ff", "Encrypting and sending"],
  inspector: ["#465266", "Measuring, and answering this page"],
};

/** @param {string | undefined} name */
const colourOf = (name) => looks[name ?? ""]?.[0] ?? colours.faint;

/** @param {Phases} phases */
function drawTimeline({ names, ticks }) {
  const canvas = find("timeline", HTMLCanvasElement);
  const pen = freshContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  // One stall would flatten all the others, so the slowest few may run off the top. So may the
  // inspector's own time, which is the last.
  const totals = ticks.map((tick) => sum(tick.slice(0, -1))).sort((a, b) => a - b);
  const usual = Math.max(100, totals[Math.floor(totals.length * 0.95)] ?? 0);
  const ceiling = 1000 * 2 ** Math.ceil(Math.log2(usual / 1000));
  const step = width / ticksShown;
  for (const [index, tick] of ticks.entries()) {
    const x = width - (ticks.length - index) * step;
    let y = height;
    for (const [phase, time] of tick.entries()) {
      const tall = (time / ceiling) * height;
      y -= tall;
      pen.fillStyle = colourOf(names[phase]);
      pen.fillRect(x, y, step * 0.72, tall);
    }
  }
  pen.fillStyle = "#ffffff12";
  for (const y of [0, Math.round(height / 2)]) pen.fillRect(0, y, width, 1);
  const text = `${String(ceiling / 1000)} ms`;
  pen.clearRect(0, 1, pen.measureText(text).width + 5, 15);
  pen.fillStyle = colours.faint;
  pen.fillText(text, 0, 12);
}

/**
 * @param {Phases} phases
 * @param {number} tickRate
 */
export function showPhases(phases, tickRate) {
  const { names, ticks } = phases;
  const count = Math.max(1, ticks.length);
  const rows = names.map((name, phase) => {
    const times = ticks.map((tick) => tick[phase] ?? 0);
    return el(
      "tr",
      { "data-phase": name, title: looks[name]?.[1] ?? "" },
      el("td.left", {}, el("span.swatch", { "--colour": colourOf(name) }), name),
      el("td", {}, decimal(sum(times) / count / 1000, 2)),
      el("td.faint", {}, decimal(Math.max(0, ...times) / 1000, 2)),
    );
  });
  /** @type {(some: HTMLElement[]) => HTMLElement} */
  const table = (some) =>
    el(
      "table",
      {},
      el("tr", {}, el("th.left", {}, "ms"), el("th", {}, "mean"), el("th", {}, "max")),
      ...some,
    );
  const half = Math.ceil(rows.length / 2);
  show(part("phases"), table(rows.slice(0, half)), table(rows.slice(half)));
  const mean = sum(ticks.map(sum)) / count;
  show(
    part("phases-note"),
    ticks.length > 0 ? `${duration(mean)} of ${duration(1e6 / tickRate)}` : "measuring",
  );
  drawTimeline(phases);
}
