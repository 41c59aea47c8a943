// The canvas, the camera and some shapes. Everything is drawn in metres, with y up.

/** @import {Box, Point} from "../../shared/map.js" */

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("scene"));
export const pen = /** @type {CanvasRenderingContext2D} */ (
  canvas.getContext("2d", { alpha: false })
);
export const turn = 2 * Math.PI;

/** `zoom` is in CSS pixels a metre, and `time` in seconds. */
export const camera = { x: 0, y: 0, zoom: 12, time: 0 };

export function beginFrame() {
  const [width, height] = [innerWidth, innerHeight].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const scale = camera.zoom * devicePixelRatio;
  pen.setTransform(
    scale,
    0,
    0,
    -scale,
    width / 2 - camera.x * scale,
    height / 2 + camera.y * scale,
  );
}

/** The part of the world that is on the screen. */
export function view() {
  return {
    x: camera.x,
    y: camera.y,
    width: innerWidth / camera.zoom,
    depth: innerHeight / camera.zoom,
  };
}

/** @type {(point: Point, margin: number) => boolean} */
export function isInView({ x, y }, margin) {
  const { width, depth } = view();
  return Math.abs(x - camera.x) < width / 2 + margin && Math.abs(y - camera.y) < depth / 2 + margin;
}

/**
 * Draws with the origin at a point, and x along a heading.
 * @type {(point: Point, heading: number, draw: () => void) => void}
 */
export function at({ x, y }, heading, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(heading);
  draw();
  pen.restore();
}

/** How much larger something looks for being this far above the ground. */
export function nearness(/** @type {number} */ height) {
  return 1 + (height * Math.min(camera.zoom, 14)) / 2200;
}

/**
 * Draws above the ground, so that it leans away from the camera.
 * @type {(height: number, draw: () => void) => void}
 */
export function raised(height, draw) {
  at(camera, 0, () => {
    pen.scale(nearness(height), nearness(height));
    pen.translate(-camera.x, -camera.y);
    draw();
  });
}

/**
 * A rectangle around a centre.
 * @type {(color: string, x: number, y: number, width: number, depth: number,
 *   corner?: number) => void}
 */
export function rect(color, x, y, width, depth, corner = 0) {
  pen.fillStyle = color;
  if (corner === 0) return pen.fillRect(x - width / 2, y - depth / 2, width, depth);
  pen.beginPath();
  pen.roundRect(x - width / 2, y - depth / 2, width, depth, corner);
  pen.fill();
}

/** @type {(color: string, box: Box, grow?: number, corner?: number) => void} */
export function box(color, { x, y, width, depth }, grow = 0, corner = 0) {
  rect(color, x, y, width + 2 * grow, depth + 2 * grow, corner);
}

/** @type {(color: string, x: number, y: number, radius: number) => void} */
export function disc(color, x, y, radius) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, turn);
  pen.fill();
}

/** @type {(color: string, x: number, y: number, radius: number, thickness: number) => void} */
export function ring(color, x, y, radius, thickness) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, turn);
  stroke(color, thickness);
}

/**
 * Outlines the present path.
 * @type {(color: string, thickness: number, dashes?: number[]) => void}
 */
export function stroke(color, thickness, dashes = []) {
  pen.strokeStyle = color;
  pen.lineWidth = thickness;
  pen.setLineDash(dashes);
  pen.stroke();
}

/** Starts a path through x, y, x, y and so on. */
export function trace(/** @type {number[]} */ ...numbers) {
  pen.beginPath();
  for (let i = 0; i < numbers.length; i += 2) pen.lineTo(numbers[i], numbers[i + 1]);
}

/** @type {(color: string | CanvasGradient, ...numbers: number[]) => void} */
export function polygon(color, ...numbers) {
  trace(...numbers);
  pen.fillStyle = color;
  pen.fill();
}

/** @type {Map<string, OffscreenCanvas>} */
const glows = new Map();

/**
 * A pool of light. `color` is #rrggbb.
 * @type {(color: string, x: number, y: number, radius: number, strength: number) => void}
 */
export function glow(color, x, y, radius, strength) {
  if (!glows.has(color)) glows.set(color, paintGlow(color));
  pen.globalAlpha = strength;
  pen.globalCompositeOperation = "lighter";
  pen.drawImage(
    /** @type {OffscreenCanvas} */ (glows.get(color)),
    x - radius,
    y - radius,
    2 * radius,
    2 * radius,
  );
  pen.globalCompositeOperation = "source-over";
  pen.globalAlpha = 1;
}

/** @param {string} color */
function paintGlow(color) {
  const image = new OffscreenCanvas(128, 128);
  const brush = /** @type {OffscreenCanvasRenderingContext2D} */ (image.getContext("2d"));
  const fade = brush.createRadialGradient(64, 64, 0, 64, 64, 64);
  ["ff", "b0", "50", "18", "00"].forEach((alpha, i) => fade.addColorStop(i / 4, color + alpha));
  brush.fillStyle = fade;
  brush.fillRect(0, 0, 128, 128);
  return image;
}

/**
 * Centred text, `size` metres high.
 * @type {(color: string, words: string, point: Point, size: number) => void}
 */
export function write(color, words, point, size) {
  at(point, 0, () => {
    pen.scale(size / 20, -size / 20);
    pen.font = "700 20px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillStyle = color;
    pen.fillText(words, 0, 0);
  });
}

/**
 * A tag that is the same size at any zoom.
 * @type {(color: string, words: string, point: Point) => void}
 */
export function label(color, words, point) {
  const pixel = 1 / camera.zoom;
  rect("#0d1120d9", point.x, point.y, (14 + 6.8 * words.length) * pixel, 19 * pixel, 9.5 * pixel);
  write(color, words, point, 11 * pixel);
}
