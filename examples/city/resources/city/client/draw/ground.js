// Streets, parks and the plaza.
import { bays, blocks, blockSize, cityEdge, door, seeded, spacing } from "../../shared/map.js";
import {
  at,
  box,
  camera,
  disc,
  glow,
  isInView,
  pen,
  raised,
  rect,
  ring,
  stroke,
  trace,
  turn,
  view,
} from "./pen.js";

/** @import {Block} from "../../shared/map.js" */

const half = spacing / 2;
/** From the middle of a block to its kerb. */
const kerb = half - 7;
const quarters = [0, 1, 2, 3].map((quarter) => (quarter * turn) / 4);
const visibleBlocks = () => blocks.filter((block) => isInView(block, half + 8));

export function drawGround() {
  box("#12233d", view(), 1);
  rect("#1a3252", 0, 0, 2 * cityEdge + 7, 2 * cityEdge + 7, 8);
  rect("#7a82a3", 0, 0, 2 * cityEdge + 1, 2 * cityEdge + 1, 3);
  rect("#505875", 0, 0, 2 * cityEdge, 2 * cityEdge, 3);
  rect("#272c40", 0, 0, 2 * cityEdge - 6, 2 * cityEdge - 6, 5);
  for (const block of visibleBlocks()) {
    at(block, 0, () => {
      rect("#737c9e", 0, 0, 2 * kerb, 2 * kerb, 3.5);
      rect("#505875", 0, 0, 2 * kerb - 0.6, 2 * kerb - 0.6, 3.2);
      if (block.kind === "built") rect("#353b54", 0, 0, blockSize, blockSize);
      if (block.kind === "park") drawPark();
    });
    for (const heading of quarters) at(block, heading, drawMarkings);
    if (block.kind === "plaza") drawPlaza(block);
  }
}

/** The half of a street that is beside a block. */
function drawMarkings() {
  trace(-kerb + 8, half, kerb - 8, half);
  stroke("#c9a95f", 0.22, [3.6, 2.8]);
  trace(-21, half - 4.1, 21, half - 4.1);
  for (let x = -21; x <= 21; x += 7) {
    pen.moveTo(x, half - 4.1);
    pen.lineTo(x, kerb);
  }
  stroke("#434a66", 0.14);
  rect("#8d95b3", kerb - 4.6, half - 2, 0.4, 3.7);
  for (const side of [-1, 1]) {
    trace(side * (kerb - 1.9), kerb + 0.35, side * (kerb - 1.9), half);
    stroke("#8d95b3", 2.6, [0.7, 0.7]);
  }
  trace(-blockSize / 2, kerb - 1.65, blockSize / 2, kerb - 1.65);
  stroke("#48506b", 2.7, [0.12, 2.48]);
}

function drawPark() {
  rect("#2b5a4c", 0, 0, blockSize, blockSize, 2);
  rect("#8b8577", 0, 0, blockSize, 2.6);
  rect("#8b8577", 0, 0, 2.6, blockSize);
  disc("#8b8577", 0, 0, 11);
  disc("#336a56", 0, 0, 8.4);
  for (let i = 0; i < 28; i++) {
    const angle = (i * turn) / 28;
    disc(i % 2 ? "#d98aa6" : "#e8c97c", 7 * Math.cos(angle), 7 * Math.sin(angle), 0.35);
  }
  drawFountain(0, 0, 4.8);
}

/** @type {(x: number, y: number, radius: number) => void} */
function drawFountain(x, y, radius) {
  disc("#0a0d1c50", x + 0.35, y - 0.35, radius);
  disc("#aab1cb", x, y, radius);
  disc("#2e7fa8", x, y, radius - 0.45);
  for (const wave of [0, 1, 2]) {
    const age = (camera.time / 3 + wave / 3) % 1;
    ring(`rgb(200 240 255 / ${0.6 * (1 - age)})`, x, y, age * (radius - 0.5), 0.14);
  }
  disc("#e2f6ff", x, y, 0.45);
  glow("#59c8ff", x, y, radius * 1.8, 0.25);
}

/** @param {Block} plaza */
function drawPlaza(plaza) {
  rect("#6a6480", plaza.x, plaza.y, blockSize, blockSize, 1);
  for (let line = -22; line <= 22; line += 4) {
    rect("#625c78", plaza.x + line, plaza.y, 0.14, blockSize);
    rect("#625c78", plaza.x, plaza.y + line, blockSize, 0.14);
  }
  rect("#343950", plaza.x, 13.25, 21, 12.5);
  for (const { x, y } of bays) {
    trace(x - 2, y - 3, x - 2, y + 3, x + 2, y + 3, x + 2, y - 3);
    stroke("#8d95b3", 0.14);
  }
  drawFountain(18.5, 29, 3.6);
  drawFountain(53.5, 29, 3.6);
  rect("#9c3558", door.x, door.y - 3.5, 3, 7, 0.2);
  for (const x of [door.x - 2.1, door.x + 2.1]) {
    rect("#d9a441", x, door.y - 4, 0.1, 5);
    for (const y of [1.5, 4, 6.5]) disc("#ffd98a", x, door.y - y, 0.24);
  }
}

/** Trees, as x, y and radius from the middle of a block. */
const trees = new Map(blocks.map((block) => [block, plant(block)]));

/** @param {Block} block */
function plant(block) {
  if (block.kind === "built") return [];
  if (block.kind === "plaza") {
    return [-21.5, 21.5].flatMap((x) => [-21, 4, 12.5, 21].map((y) => [x, y, 2.7]));
  }
  const random = seeded(block.x * 1000 + block.y);
  const rows = [-21, -13.5, -6, 6, 13.5, 21];
  return rows
    .flatMap((x) =>
      rows.map((y) => [x + random() * 3 - 1.5, y + random() * 3 - 1.5, 2.2 + random() * 1.4]),
    )
    .filter(([x, y]) => Math.hypot(x, y) > 14 && random() < 0.8);
}

/** What stands over people and cars. */
export function drawLampsAndTrees() {
  for (const block of visibleBlocks()) {
    for (const heading of quarters) at(block, heading, drawLamps);
    for (const [dx, dy, radius] of trees.get(block) ?? [])
      drawTree(block.x + dx, block.y + dy, radius);
  }
}

function drawLamps() {
  for (const x of [-14, 14]) {
    glow("#ffb95e", x, kerb + 1, 9, 0.24);
    rect("#161a2b", x, kerb + 0.2, 0.2, 1.6);
    rect("#ffedc2", x, kerb + 1, 0.45, 0.8, 0.2);
  }
}

/** @type {(x: number, y: number, radius: number) => void} */
function drawTree(x, y, radius) {
  disc("#0a0d1c48", x + 1.1, y - 1.1, radius);
  raised(5, () => {
    for (const [color, size, shift] of /** @type {const} */ ([
      ["#2c7358", 1, 0],
      ["#3f9168", 0.74, 0.14],
      ["#62ad77", 0.4, 0.3],
    ])) {
      pen.beginPath();
      for (let i = 0; i < 7; i++) {
        const angle = x + (i * turn) / 7;
        const [cx, cy] = [
          Math.cos(angle) * 0.55 * size - shift,
          Math.sin(angle) * 0.55 * size + shift,
        ];
        pen.arc(x + cx * radius, y + cy * radius, 0.48 * size * radius, angle - 1.4, angle + 1.4);
      }
      pen.fillStyle = color;
      pen.fill();
    }
  });
}
