// Draws the map.

import { classColour, colours, decimal, length } from "./format.js";

/** @import { Bins, Point } from "./api.js" */
/** @import { Camera } from "./camera.js" */

/**
 * @typedef {object} Mark An entity as it is drawn now.
 * @property {number} id
 * @property {number} class
 * @property {string} type
 * @property {Point} pixel
 * @property {Point} tail The pixel where it was about a second ago.
 * @property {boolean} streamed
 * @property {boolean} owned
 */

/**
 * @typedef {object} Scene
 * @property {Mark[]} marks
 * @property {Bins | null} bins
 * @property {Point[]} eyes The pixels that the chosen client sees from, its player's first.
 * @property {boolean} hasViewer
 * @property {number} radius
 * @property {number} margin
 * @property {{id: number, pixel: Point, label: string, reach: number | null} | null} selected
 * @property {{allowed: boolean, distance: number | null} | null} why
 */

export class Painter {
  #pen;
  #camera;

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   */
  constructor(pen, camera) {
    this.#pen = pen;
    this.#camera = camera;
  }

  /** @param {Scene} scene */
  paint(scene) {
    if (scene.bins) this.#bins(scene.bins);
    this.#grid();
    for (const eye of scene.eyes) this.#range(eye, scene.radius, scene.margin);
    const size = Math.min(5, Math.max(2, 2.4 + Math.log2(1 + 3 * this.#camera.scale) * 0.7));
    for (const mark of scene.marks) {
      const dimmed = scene.hasViewer && mark.id !== scene.selected?.id;
      if (!mark.streamed) this.#mark(mark, size, dimmed ? 0.3 : 0.85);
    }
    const [player] = scene.eyes;
    for (const mark of scene.marks) {
      if (mark.owned && player) this.#line(player, mark.pixel, `${colours.accent}48`);
      if (mark.owned) this.#ring(mark.pixel, size + 3.5, `${colours.accent}b0`);
      if (mark.streamed) this.#mark(mark, size, 1);
    }
    this.#selection(scene);
  }

  #grid() {
    const { width, height, scale, toPixel } = this.#camera;
    const { left, right, bottom, top } = this.#camera.viewport();
    const decade = 10 ** Math.floor(Math.log10(90 / scale));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade * scale >= 90) ?? 10);
    const digits = step < 1 ? 1 : 0;
    const pen = this.#pen;
    pen.fillStyle = colours.faint;
    for (let i = Math.ceil(left / step); i * step <= right; i++) {
      const x = Math.round(toPixel([i * step, 0])[0]) + 0.5;
      this.#line([x, 0], [x, height], i === 0 ? "#ffffff1a" : "#ffffff0b");
      pen.fillText(decimal(i * step, digits), x + 4, height - 4);
    }
    pen.textAlign = "right";
    for (let i = Math.ceil(bottom / step); i * step <= top; i++) {
      const y = Math.round(toPixel([0, i * step])[1]) + 0.5;
      this.#line([0, y], [width, y], i === 0 ? "#ffffff1a" : "#ffffff0b");
      if (y < height - 16) pen.fillText(decimal(i * step, digits), width - 5, y - 4);
    }
  }

  /** @param {Bins} bins */
  #bins({ origin, size, columns, counts }) {
    const pen = this.#pen;
    const fullest = Math.max(1, ...counts);
    const side = size * this.#camera.scale;
    const [left, bottom] = this.#camera.toPixel(origin);
    pen.fillStyle = "#6f8fd8";
    for (const [index, count] of counts.entries()) {
      if (count === 0) continue;
      pen.globalAlpha = 0.06 + 0.5 * (count / fullest) ** 0.7;
      const row = Math.floor(index / columns);
      pen.fillRect(left + (index % columns) * side, bottom - (row + 1) * side, side - 1, side - 1);
    }
    pen.globalAlpha = 1;
  }

  /**
   * @param {Point} eye
   * @param {number} radius
   * @param {number} margin
   */
  #range(eye, radius, margin) {
    const pen = this.#pen;
    const pixels = radius * this.#camera.scale;
    const glow = pen.createRadialGradient(...eye, 0, ...eye, pixels);
    glow.addColorStop(0, `${colours.accent}05`);
    glow.addColorStop(0.75, `${colours.accent}0c`);
    glow.addColorStop(1, `${colours.accent}20`);
    this.#ring(eye, pixels, `${colours.accent}a0`);
    pen.fillStyle = glow;
    pen.fill();
    if (margin > 0)
      this.#ring(eye, (radius + margin) * this.#camera.scale, `${colours.accent}50`, [3, 5]);
  }

  /**
   * @param {Mark} mark
   * @param {number} size
   * @param {number} opacity
   */
  #mark(mark, size, opacity) {
    const pen = this.#pen;
    const [x, y] = mark.pixel;
    const colour = classColour(mark.class);
    pen.globalAlpha = opacity;
    if (Math.hypot(x - mark.tail[0], y - mark.tail[1]) > size)
      this.#line(mark.tail, mark.pixel, `${colour}58`, 2);
    pen.fillStyle = colour;
    pen.beginPath();
    if (mark.type === "player" || mark.type === "ped") {
      pen.arc(x, y, mark.type === "ped" ? size * 0.7 : size, 0, 2 * Math.PI);
    } else if (mark.type === "virtualEntity") {
      pen.moveTo(x - size, y);
      pen.lineTo(x, y - size);
      pen.lineTo(x + size, y);
      pen.lineTo(x, y + size);
    } else {
      const half = size * (mark.type === "vehicle" ? 0.85 : 0.65);
      pen.roundRect(x - half, y - half, 2 * half, 2 * half, 1);
    }
    pen.fill();
    pen.globalAlpha = 1;
  }

  /** @param {Scene} scene */
  #selection({ selected, why, eyes, radius }) {
    if (!selected) return;
    const [x, y] = selected.pixel;
    if (selected.reach !== null && (eyes.length === 0 || selected.reach !== radius))
      this.#ring(selected.pixel, selected.reach * this.#camera.scale, "#ffffff38", [2, 4]);
    /** @type {(eye: Point) => number} */
    const pixelsTo = (eye) => Math.hypot(eye[0] - x, eye[1] - y);
    const [eye] = [...eyes].sort((a, b) => pixelsTo(a) - pixelsTo(b));
    if (eye && why && why.distance !== null) {
      const colour = why.allowed ? colours.good : colours.warn;
      this.#line(eye, selected.pixel, colour, 1.25, why.allowed ? [] : [5, 4]);
      if (pixelsTo(eye) > 70)
        this.#caption(length(why.distance), [(eye[0] + x) / 2, (eye[1] + y) / 2], colour);
    }
    this.#ring(selected.pixel, 10, "#ffffff");
    this.#caption(selected.label, [x, y - 24], colours.text);
  }

  /**
   * @param {string} text
   * @param {Point} centre
   * @param {string} colour
   */
  #caption(text, [x, y], colour) {
    const pen = this.#pen;
    pen.font = "500 11px Inter, system-ui, sans-serif";
    const width = pen.measureText(text).width + 14;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 9.5, width, 19, 5);
    pen.fillStyle = "#19202bf0";
    pen.fill();
    pen.fillStyle = colour;
    pen.textAlign = "center";
    pen.fillText(text, x, y + 4);
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} colour
   * @param {number[]} dashes
   */
  #ring(centre, radius, colour, dashes = []) {
    this.#pen.beginPath();
    this.#pen.arc(...centre, radius, 0, 2 * Math.PI);
    this.#stroke(colour, 1, dashes);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {string} colour
   * @param {number[]} dashes
   */
  #line(from, to, colour, width = 1, dashes = []) {
    this.#pen.beginPath();
    this.#pen.moveTo(...from);
    this.#pen.lineTo(...to);
    this.#stroke(colour, width, dashes);
  }

  /**
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  #stroke(colour, width, dashes) {
    this.#pen.strokeStyle = colour;
    this.#pen.lineWidth = width;
    this.#pen.setLineDash(dashes);
    this.#pen.stroke();
  }
}
