// All the drawing. Both canvases are in the world's units, with y pointing down.
import { bodyRadius, halfHeight, halfWidth, point, walls } from "../shared/map.js";

/** @import {Ambit, EntityOf} from "@ambit/client" */
/** @import {Vector3, Vector3Like} from "@ambit/client/shared" */

const [floorCanvas, canvas] = document.querySelectorAll("canvas");
const floor = /** @type {CanvasRenderingContext2D} */ (floorCanvas.getContext("2d"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
export { canvas };

const droneHue = 38;
const turn = 2 * Math.PI;
const colour = (/** @type {number} */ hue, alpha = 1, light = 64) =>
  `hsl(${hue} 95% ${light}% / ${alpha})`;

/**
 * Tracers and sparks. `paint` gets the share of its life that is left.
 * @type {{born: number, life: number, paint: (left: number) => void}[]}
 */
let effects = [];

/**
 * @param {Ambit} ambit
 * @param {Vector3} aim
 * @param {boolean} withGhost
 */
export function draw(ambit, aim, withGhost) {
  fitCanvases();
  pen.save();
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.restore();

  const now = performance.now();
  effects = effects.filter(({ born, life }) => now < born + life);
  for (const { born, life, paint } of effects) paint(1 - (now - born) / life);

  const me = ambit.Player.local;
  if (withGhost && me.health > 0) drawGhost(me.confirmed("pos"), me.hue);
  for (const drone of ambit.classes.drone.streamedIn) drawDrone(drone.interpolated("pos"), now);
  for (const player of ambit.Player.streamedIn) {
    if (player.health === 0) continue;
    // For this page's player that is the prediction, and for the others the recent past.
    const pos = player.interpolated("pos");
    const facing =
      player === me ? Math.atan2(aim.y - pos.y, aim.x - pos.x) : player.interpolated("facing");
    drawPlayer(player, pos, facing, player === me ? "You" : player.name);
  }
}

/** The point under the mouse, kept within the range that the input allows. */
export function toWorld(/** @type {MouseEvent} */ { clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  const pixel = { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
  const { x, y } = pen.getTransform().inverse().transformPoint(pixel);
  return point(x, y).mul(39 / Math.max(39, Math.abs(x), Math.abs(y)));
}

/** @type {(life: number, paint: (left: number) => void) => void} */
function addEffect(life, paint) {
  // A hidden tab draws no frames, so nothing would take them away.
  if (!document.hidden) effects.push({ born: performance.now(), life, paint });
}

/** @type {(shooter: EntityOf<"player">, end: Vector3Like) => void} */
export function addTracer(shooter, end) {
  const { hue, pos } = shooter;
  /** @type {Vector3 | undefined} */
  let from;
  addEffect(260, (left) => {
    from ??= shooter.isStreamedIn ? shooter.interpolated("pos") : pos;
    const path = line(from.lerp(end, (1 - left) ** 3), end);
    stroke(pen, path, colour(hue, 0.25 * left), 0.45);
    stroke(pen, path, colour(hue, left, 82), 0.12);
  });
  addBurst(end, hue, 0.9);
}

/** @type {(at: Vector3Like, hue: number | null, size: number) => void} */
export function addBurst(at, hue, size) {
  const sparks = Array.from({ length: 7 * size }, () => {
    const angle = Math.random() * turn;
    return point(Math.cos(angle), Math.sin(angle)).mul(size * (0.4 + 0.6 * Math.random()));
  });
  addEffect(250 + 100 * size, (left) => {
    const spread = 1 - left ** 2;
    stroke(pen, circle(at, 0.6 * size * spread), colour(hue ?? droneHue, 0.5 * left), 0.2 * left);
    for (const spark of sparks) {
      const path = line(spark.mul(0.75 * spread).add(at), spark.mul(spread).add(at));
      stroke(pen, path, colour(hue ?? droneHue, left, 75), 0.08);
    }
  });
}

/** @type {(player: EntityOf<"player">, pos: Vector3, facing: number, label: string) => void} */
function drawPlayer({ hue, health }, pos, facing, label) {
  glow(pos, hue);
  const muzzle = pos.add(point(Math.cos(facing), Math.sin(facing)).mul(1.05));
  fill(pen, circle(pos, bodyRadius), colour(hue));
  stroke(pen, line(pos, muzzle), "#0b1020", 0.42);
  fill(pen, circle(pos, 0.4), "#0b1020");
  stroke(pen, line(pos, muzzle), colour(hue, 1, 90), 0.2);
  fill(pen, circle(pos, 0.24), colour(hue, 1, 90));

  const [left, right] = [pos.add(point(-0.7, -1.35)), pos.add(point(0.7, -1.35))];
  stroke(pen, line(left, right), "#ffffff24", 0.14);
  stroke(pen, line(left, left.lerp(right, health / 100)), colour(hue), 0.14);

  // Browsers lay out text badly at a font size of less than a pixel.
  pen.save();
  pen.translate(pos.x, pos.y - 1.65);
  pen.scale(0.04, 0.04);
  pen.font = "600 12px Inter, system-ui, sans-serif";
  pen.textAlign = "center";
  pen.fillStyle = "#dfe6ff";
  pen.fillText(label, 0, 0);
  pen.restore();
}

/** @type {(pos: Vector3, hue: number) => void} */
function drawGhost(pos, hue) {
  pen.setLineDash([0.16, 0.24]);
  stroke(pen, circle(pos, bodyRadius - 0.04), colour(hue, 0.8, 78), 0.07);
  pen.setLineDash([]);
}

/** @type {(pos: Vector3, now: number) => void} */
function drawDrone(pos, now) {
  glow(pos, droneHue);
  fill(pen, circle(pos, 0.26), colour(droneHue, 1, 72));
  for (const third of [0, 1, 2]) {
    const start = now / 300 + (third * turn) / 3;
    stroke(pen, circle(pos, bodyRadius - 0.1, start, start + 1.3), colour(droneHue), 0.17);
  }
}

/** @type {(pos: Vector3, hue: number) => void} */
function glow(pos, hue) {
  const light = pen.createRadialGradient(pos.x, pos.y, 0, pos.x, pos.y, 2.2);
  light.addColorStop(0, colour(hue, 0.3));
  light.addColorStop(1, colour(hue, 0));
  fill(pen, circle(pos, 2.2), light);
}

/** The floor and the walls are drawn only when the window's size has changed. */
function fitCanvases() {
  const width = Math.ceil(canvas.clientWidth * devicePixelRatio);
  const height = Math.ceil(canvas.clientHeight * devicePixelRatio);
  if (canvas.width === width && canvas.height === height) return;
  const zoom = Math.min(width / (halfWidth + 1), height / (halfHeight + 1)) / 2;
  for (const layer of [floor, pen]) {
    Object.assign(layer.canvas, { width, height });
    layer.setTransform(zoom, 0, 0, zoom, width / 2, height / 2);
    layer.lineCap = "round";
  }

  const light = floor.createRadialGradient(0, 0, 0, 0, 0, 1.2 * halfWidth);
  light.addColorStop(0, "#182246");
  light.addColorStop(1, "#0c1124");
  floor.fillStyle = light;
  floor.fillRect(-halfWidth, -halfHeight, 2 * halfWidth, 2 * halfHeight);
  const marks = circle(point(0, 0), 4.5);
  for (let x = -halfWidth; x < halfWidth; x += 2) {
    marks.addPath(line(point(x, -halfHeight), point(x, halfHeight)));
  }
  for (let y = -halfHeight; y < halfHeight; y += 2) {
    marks.addPath(line(point(-halfWidth, y), point(halfWidth, y)));
  }
  stroke(floor, marks, "#7d9bff17", 0.05);

  // All the rims come first, so that walls which touch look like one.
  for (const isRim of [true, false]) {
    Object.assign(floor, { shadowColor: "#4d6bff50", shadowBlur: isRim ? 0.8 * zoom : 0 });
    for (const { from, to, radius } of walls) {
      const path = line(from, to.add(point(0.001, 0))); // A line with no length is not drawn.
      stroke(floor, path, isRim ? "#6480ee" : "#1b2550", 2 * radius - (isRim ? 0 : 0.16));
    }
  }
}

/** @type {(from: Vector3Like, to: Vector3Like) => Path2D} */
function line(from, to) {
  const path = new Path2D();
  path.moveTo(from.x, from.y);
  path.lineTo(to.x, to.y);
  return path;
}

/** @type {(centre: Vector3Like, radius: number, start?: number, end?: number) => Path2D} */
function circle({ x, y }, radius, start = 0, end = turn) {
  const path = new Path2D();
  path.arc(x, y, radius, start, end);
  return path;
}

/** @type {(layer: typeof pen, path: Path2D, style: string, width: number) => void} */
function stroke(layer, path, style, width) {
  layer.strokeStyle = style;
  layer.lineWidth = width;
  layer.stroke(path);
}

/** @type {(layer: typeof pen, path: Path2D, style: string | CanvasGradient) => void} */
function fill(layer, path, style) {
  layer.fillStyle = style;
  layer.fill(path);
}
