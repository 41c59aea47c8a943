// How numbers, classes and entities look, wherever they appear.

import { el } from "./dom.js";

/** @import { ClassInfo, Mention } from "./api.js" */

export const colours = {
  ground: "#0a0e14",
  text: "#dbe3ee",
  faint: "#66738a",
  accent: "#5cc8ff",
  good: "#62d9a2",
  warn: "#f2b866",
};

const nameLettersMax = 20;

const palette = [
  "#5cc8ff",
  "#b79cff",
  "#f2b866",
  "#62d9a2",
  "#ff8fb3",
  "#d4de6e",
  "#ff9d73",
  "#8aa2ff",
];

/** @param {number} index */
export const classColour = (index) => palette[index % palette.length] ?? colours.text;

/** @type {Intl.NumberFormat[]} */
const formats = [];

/** @param {number} value */
export function decimal(value, digits = 0) {
  formats[digits] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  // Adding 0 turns -0 into 0.
  return formats[digits].format(value + 0);
}

/**
 * To the hundredth, so that "just out of range" never reads as 0.
 * @param {number} units
 */
export const length = (units) => decimal(units, 2).replace(/\.00$/, "");

/** @param {number} share */
export const percent = (share) => `${decimal(share * 100, 1)}%`;

/** @param {number} microseconds */
export const duration = (microseconds) => `${decimal(microseconds / 1000, 2)} ms`;

/** @param {number} bytes */
export function byteRate(bytes) {
  if (bytes < 1e3) return `${decimal(bytes)} B/s`;
  return bytes < 1e6 ? `${decimal(bytes / 1e3, 1)} kB/s` : `${decimal(bytes / 1e6, 2)} MB/s`;
}

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {ClassInfo[]} classes
 * @param {number} index
 */
export const swatch = (classes, index) =>
  el(`span.swatch.${classes[index]?.type ?? "object"}`, { "--colour": classColour(index) });

/**
 * @param {ClassInfo[]} classes
 * @param {Mention} entity
 */
export function label(classes, entity) {
  const name = entity.name ?? classes[entity.class]?.name ?? "entity";
  // A player's choice of name must not push the id out of sight, or reverse its digits.
  const letters = Array.from(name.replace(/\p{Bidi_Control}/gu, ""));
  const cut = letters.length > nameLettersMax ? "…" : "";
  return `${letters.slice(0, nameLettersMax).join("")}${cut} #${String(entity.id)}`;
}

/**
 * A link that selects the entity.
 * @param {ClassInfo[]} classes
 * @param {Mention} entity
 */
export const mention = (classes, entity) =>
  el("button.mention", { "data-entity": entity.id }, el("bdi", {}, label(classes, entity)));
