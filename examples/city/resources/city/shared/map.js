// The city's plan, in metres, with x to the east and y to the north. Both ends work it out from
// the same seed, so none of it is sent.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, depth: number}} Box Its position is its centre. */
/** @typedef {Box & {height: number, seed: number}} Building */
/** @typedef {Point & {kind: "built" | "park" | "plaza", buildings: Building[]}} Block */

/** A street runs along each multiple of `spacing`. `ambit bots --streets 72,20` keeps to them. */
export const spacing = 72;
export const streetWidth = 20;
export const blockSize = spacing - streetWidth;
export const cityEdge = 3 * spacing + streetWidth / 2;

/** How near a player must be to get into a car, and to take a pickup. */
export const carReach = 5;
export const pickupReach = 1.8;

/**
 * The driver's comes first.
 * @param {{className: string, passengers: Record<number, unknown>}} car
 */
export function freeSeats({ className, passengers }) {
  return (className === "roadster" ? [1, 2] : [1, 2, 3, 4]).filter((seat) => !passengers[seat]);
}

/** The inside of the club is in the same place as its building, but in another dimension. */
export const dimensions = { street: 0, club: 1 };
export const club = { x: 36, y: 51, width: 32, depth: 22, height: 9, seed: 1 };
export const door = { x: 36, y: 40 };
export const bar = { x: 22.9, y: 52, width: 1.6, depth: 13 };
export const stage = { x: 36, y: 60, width: 11, depth: 4 };

/** Where visitors' cars wait on the plaza, nearest the middle first. */
export const bays = [36, 40, 32, 44, 28].map((x) => ({ x, y: 16 }));

export const plazaPickups = [-9, -6, -3, 0, 3, 6, 9].map((x) => ({
  x: 36 + x,
  y: 27 + x ** 2 / 24,
}));
export const clubPickups = [-6, -3, 0, 3, 6].map((x) => ({ x: club.x + x, y: club.y }));

/** Numbers from 0 to 1, the same for each seed. */
export function seeded(/** @type {number} */ seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return (state >>> 0) / 2 ** 32;
  };
}

const random = seeded(7);
const parks = ["-36,36", "108,-36", "-108,-108", "36,180", "-180,108", "180,-180"];
const middles = [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5].map((index) => index * spacing);

/** @type {Block[]} */
export const blocks = middles.flatMap((x) =>
  middles.map((y) => {
    if (x === 36 && y === 36) return { x, y, kind: "plaza", buildings: [club] };
    if (parks.includes(`${x},${y}`)) return { x, y, kind: "park", buildings: [] };
    return { x, y, kind: "built", buildings: build({ x, y, width: blockSize, depth: blockSize }) };
  }),
);

export const buildings = blocks.flatMap((block) => block.buildings);

/**
 * Splits a plot until each part suits one building.
 * @param {Box} plot
 * @returns {Building[]}
 */
function build({ x, y, width, depth }) {
  if (Math.max(width, depth) < 22 + random() * 12) {
    const seed = Math.floor(random() * 1e6);
    return [{ x, y, width: width - 1, depth: depth - 1, height: 7 + random() * 13, seed }];
  }
  const share = 0.38 + random() * 0.24;
  return [-share, 1 - share].flatMap((part) => {
    const [size, shift] = [Math.abs(part), (Math.sign(part) - part) / 2];
    return width > depth
      ? build({ x: x + shift * width, y, width: size * width, depth })
      : build({ x, y: y + shift * depth, width, depth: size * depth });
  });
}

/**
 * A place beside each side of each block, with the heading of the traffic there.
 * @param {number} offset From the middle of the street.
 * @param {number[]} steps Along the side, from its middle.
 */
function aroundBlocks(offset, steps) {
  const out = spacing / 2 - offset;
  return blocks.flatMap(({ x, y }) =>
    steps.flatMap((along) => [
      { x: x + along, y: y + out, heading: 0 },
      { x: x + out, y: y + along, heading: -Math.PI / 2 },
      { x: x + along, y: y - out, heading: Math.PI },
      { x: x - out, y: y + along, heading: Math.PI / 2 },
    ]),
  );
}

/** There are none in front of the bays. */
export const parkingSpaces = aroundBlocks(5.5, [-17.5, -10.5, -3.5, 3.5, 10.5, 17.5]).filter(
  ({ x, y }) => Math.hypot(x - bays[0].x, y - bays[0].y) > 16,
);
export const pavements = aroundBlocks(8.5, [-20, -10, 0, 10, 20]);

/**
 * Whether something of this radius can be there.
 * @param {Point} point
 * @param {number} radius
 * @param {number} dimension
 */
export function isClear({ x, y }, radius, dimension) {
  /** How far the point is outside a box. It is negative inside. */
  const gap = (/** @type {Box} */ box) =>
    Math.max(Math.abs(x - box.x) - box.width / 2, Math.abs(y - box.y) - box.depth / 2);
  const [floor, obstacles] =
    dimension === dimensions.club
      ? [club, [bar, stage]]
      : [{ x: 0, y: 0, width: 2 * cityEdge, depth: 2 * cityEdge }, buildings];
  return gap(floor) < -radius && obstacles.every((box) => gap(box) > radius);
}
