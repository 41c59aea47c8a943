// The live map: it glides each entity from one answer to the next, and finds what is clicked.

import { Camera } from "./camera.js";
import { freshContext } from "./dom.js";
import { label } from "./format.js";
import { Painter } from "./paint.js";

/** @import { Entity, MapData, Overview, Point, Why } from "./api.js" */
/** @import { Mark } from "./paint.js" */

/**
 * @typedef {{class: number, from: Point, to: Point, relation: number}} Track
 * @typedef {{overview: Overview | null, client: number, entity: Entity | null, why: Why | null}} Focus
 */

const pickPixelsMax = 14;
/** A longer step is drawn as a jump. */
const glidePixelsMax = 80;
const glideMsMax = 1000;

/** @type {(from: Point, to: Point, share: number) => Point} */
const between = (from, to, share) => [
  from[0] + (to[0] - from[0]) * share,
  from[1] + (to[1] - from[1]) * share,
];

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class LiveMap {
  camera;
  #canvas;
  /** @type {Map<number, Track>} */
  #tracks = new Map();
  /** @type {MapData | null} */
  #data = null;
  /** @type {Mark[]} */
  #marks = [];
  #arrivedAt = 0;
  #glideMs = glideMsMax;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(entity: number) => void} onPick It is given 0 for a click on nothing.
   */
  constructor(canvas, onPick) {
    this.#canvas = canvas;
    this.camera = new Camera(canvas, (pixel) => {
      onPick(this.#nearest(pixel));
    });
    canvas.addEventListener("pointermove", (event) => {
      canvas.style.cursor = this.#nearest([event.offsetX, event.offsetY]) ? "pointer" : "";
    });
  }

  /** @param {MapData} data */
  take(data) {
    const now = performance.now();
    const share = this.#share(now);
    /** @type {Map<number, Track>} */
    const tracks = new Map();
    for (let i = 0; i < data.dots.length; i += 5) {
      const [id = 0, index = 0, x = 0, y = 0, relation = 0] = data.dots.slice(i, i + 5);
      /** @type {Point} */
      const to = [x, y];
      const old = this.#tracks.get(id);
      const glides = old && distance(old.to, to) * this.camera.scale <= glidePixelsMax;
      tracks.set(id, {
        class: index,
        from: glides ? between(old.from, old.to, share) : to,
        to,
        relation,
      });
    }
    this.#glideMs = Math.min(glideMsMax, Math.max(1, now - this.#arrivedAt));
    this.#arrivedAt = now;
    this.#tracks = tracks;
    this.#data = data;
  }

  /** @param {Focus} focus */
  draw({ overview, client, entity, why }) {
    if (!overview || !this.#data) return;
    const { toPixel } = this.camera;
    const share = this.#share(performance.now());
    const followed = this.camera.following && this.#tracks.get(client);
    if (followed) [this.camera.x, this.camera.y] = between(followed.from, followed.to, share);
    this.#marks = Array.from(this.#tracks, ([id, track]) => ({
      id,
      class: track.class,
      type: overview.classes[track.class]?.type ?? "object",
      pixel: toPixel(between(track.from, track.to, share)),
      tail: toPixel(between(track.from, track.to, share - 1500 / Math.max(200, this.#glideMs))),
      streamed: track.relation > 0,
      owned: track.relation > 1,
    }));
    /** @type {(id: number) => Point | undefined} */
    const pixelOf = (id) => this.#marks.find((mark) => mark.id === id)?.pixel;
    const eyes = this.#data.eyes.map(
      (eye, i) => (i === 0 ? pixelOf(client) : null) ?? toPixel(eye),
    );
    new Painter(freshContext(this.#canvas), this.camera).paint({
      marks: this.#marks,
      bins: this.#data.bins,
      eyes,
      hasViewer: client !== 0,
      radius: overview.streamingDistance,
      margin: overview.streamingMargin,
      selected: entity?.at
        ? {
            id: entity.id,
            pixel: pixelOf(entity.id) ?? toPixel(entity.at),
            label: label(overview.classes, entity),
            reach: entity.reach,
          }
        : null,
      why,
    });
  }

  /** @param {number} now */
  #share(now) {
    return Math.min(1, (now - this.#arrivedAt) / this.#glideMs);
  }

  /** @param {Point} pixel */
  #nearest(pixel) {
    let best = { id: 0, pixels: pickPixelsMax };
    for (const mark of this.#marks) {
      const pixels = distance(mark.pixel, pixel);
      if (pixels < best.pixels) best = { id: mark.id, pixels };
    }
    return best.id;
  }
}
