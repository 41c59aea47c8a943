// The walls, and how bodies and shots meet them.

/** @import {Vector3} from "@ambit/client/shared" */
/** @typedef {{from: Vector3, to: Vector3, radius: number}} Wall A thick line with round ends. */

/** Of players and drones, as their hitboxes in schema.toml have it. */
export const bodyRadius = 0.7;
export const halfWidth = 18;
export const halfHeight = 12;

/** @type {(x: number, y: number) => Vector3} */
export const point = (x, y) => new ambit.Vector3(x, y, 0);

/** One quarter of the arena, as x and y of both ends and a radius. A pillar has no length. */
const quarter = [
  [0, halfHeight, halfWidth, halfHeight, 0.3],
  [halfWidth, 0, halfWidth, halfHeight, 0.3],
  [0, 0, 0, 0, 1.7],
  [0, 7, 2.5, 7, 0.45],
  [7.5, 0, 7.5, 2.5, 0.45],
  [10, 7.5, 13.5, 7.5, 0.45],
  [13.5, 7.5, 13.5, 5, 0.45],
  [13, 0, 13, 0, 1],
];

/** @type {Wall[]} */
export const walls = quarter.flatMap(([x1, y1, x2, y2, radius]) =>
  [1, -1].flatMap((x) =>
    [1, -1].map((y) => ({ from: point(x * x1, y * y1), to: point(x * x2, y * y2), radius })),
  ),
);

/**
 * The distance from `pos` to a wall's surface, and the direction away from it.
 * @param {Vector3} pos
 * @param {Wall} wall
 */
function measure(pos, { from, to, radius }) {
  const line = to.sub(from);
  const along = pos.sub(from).dot(line) / (line.dot(line) || 1);
  const away = pos.sub(from.lerp(to, Math.max(0, Math.min(1, along))));
  return { gap: away.length - radius, normal: away.normalize() };
}

/** @type {(pos: Vector3, among: Wall[]) => number} */
const clearance = (pos, among) => Math.min(...among.map((wall) => measure(pos, wall).gap));

/** @returns {Vector3} */
export function freeSpot() {
  const pos = point((2 * Math.random() - 1) * halfWidth, (2 * Math.random() - 1) * halfHeight);
  return clearance(pos, walls) > 2 * bodyRadius ? pos : freeSpot();
}

/**
 * Moves a body for `seconds`. With no `bounce` it slides along what it meets, and with 1 it rebounds.
 * @param {Vector3} pos
 * @param {Vector3} velocity
 * @param {number} seconds
 */
export function travel(pos, velocity, seconds, bounce = 0) {
  pos = pos.add(velocity.mul(seconds));
  for (const wall of walls) {
    const { gap, normal } = measure(pos, wall);
    if (gap >= bodyRadius) continue;
    pos = pos.add(normal.mul(bodyRadius - gap));
    velocity = velocity.sub(normal.mul((1 + bounce) * Math.min(0, velocity.dot(normal))));
  }
  return { pos, velocity };
}

/**
 * How far a shot flies. It advances by the clearance, which cannot carry it through anything.
 * @param {Vector3} from
 * @param {Vector3} direction Of length 1.
 */
export function reach(from, direction, among = walls) {
  let distance = 0;
  while (distance < 4 * halfWidth) {
    const gap = clearance(from.add(direction.mul(distance)), among);
    if (gap < 0.01) break;
    distance += gap;
  }
  return distance;
}
