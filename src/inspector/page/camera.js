// Which part of the ground a canvas shows, and the gestures that move it. North is up.

/** @import { Point } from "./api.js" */

const scaleMin = 1e-6;
const scaleMax = 200;
const centreMax = 2e9;
const clickPixelsMax = 4;

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export class Camera {
  x = 0;
  y = 0;
  /** Pixels for each unit. */
  scale = 1;
  width = 1;
  height = 1;
  /** It is to be kept on the chosen client, until something else moves it. */
  following = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(pixel: Point) => void} onClick
   */
  constructor(canvas, onClick) {
    new ResizeObserver(() => {
      this.width = Math.max(1, canvas.clientWidth);
      this.height = Math.max(1, canvas.clientHeight);
    }).observe(canvas);

    let dragged = 0;
    /** @type {Point} */
    let last = [0, 0];
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      dragged = 0;
      last = [event.offsetX, event.offsetY];
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId) || !event.isPrimary) return;
      dragged += Math.hypot(event.offsetX - last[0], event.offsetY - last[1]);
      if (dragged > clickPixelsMax) this.following = false;
      const held = this.toGround(last);
      last = [event.offsetX, event.offsetY];
      this.#pin(held, last);
    });
    canvas.addEventListener("click", (event) => {
      if (dragged <= clickPixelsMax) onClick([event.offsetX, event.offsetY]);
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY / 500), [event.offsetX, event.offsetY]);
      },
      { passive: false },
    );
  }

  /**
   * Moves so that a point of the ground is at this pixel.
   * @param {Point} ground
   * @param {Point} pixel
   */
  #pin(ground, pixel) {
    const [x, y] = this.toGround(pixel);
    this.x = clamp(this.x + ground[0] - x, -centreMax, centreMax);
    this.y = clamp(this.y + ground[1] - y, -centreMax, centreMax);
  }

  /**
   * @param {number} factor
   * @param {Point} pixel What is there stays there.
   */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const held = this.toGround(pixel);
    this.scale = clamp(this.scale * factor, scaleMin, scaleMax);
    this.#pin(held, pixel);
  }

  /** @type {(ground: Point) => Point} */
  toPixel = ([x, y]) => [
    this.width / 2 + (x - this.x) * this.scale,
    this.height / 2 - (y - this.y) * this.scale,
  ];

  /** @type {(pixel: Point) => Point} */
  toGround = ([x, y]) => [
    this.x + (x - this.width / 2) / this.scale,
    this.y - (y - this.height / 2) / this.scale,
  ];

  /** What it shows, and this many pixels more on each side. */
  viewport(border = 0) {
    const [left, top] = this.toGround([-border, -border]);
    const [right, bottom] = this.toGround([this.width + border, this.height + border]);
    return { left, right, bottom, top };
  }

  /**
   * Centres on the point unless it shows already.
   * @param {Point} point
   */
  reveal([x, y]) {
    const { left, right, bottom, top } = this.viewport();
    if (x < left || x > right || y < bottom || y > top)
      Object.assign(this, { x, y, following: false });
  }

  /**
   * @param {Point} centre
   * @param {number} width
   * @param {number} height
   */
  frame([x, y], width, height) {
    const scale = clamp(Math.min(this.width / width, this.height / height), scaleMin, scaleMax);
    Object.assign(this, { x, y, scale, following: false });
  }
}
