import { buildings, club, door, seeded } from "../../shared/map.js";
import {
  box,
  camera,
  disc,
  glow,
  isInView,
  nearness,
  pen,
  polygon,
  raised,
  rect,
  ring,
  stroke,
  trace,
  write,
} from "./pen.js";

/** @import {Building, Point} from "../../shared/map.js" */

/** Hue and saturation. */
const materials = ["12 32%", "222 22%", "32 24%", "190 20%", "262 14%", "228 16%", "350 20%"];

/** @type {(building: Building, lightness: number) => string} */
const shade = ({ seed }, lightness) => `hsl(${materials[seed % materials.length]} ${lightness}%)`;

/** The low ones come first, so that the tall ones lean over them. */
const byHeight = [...buildings].sort((a, b) => a.height - b.height);
const visibleBuildings = () => byHeight.filter((building) => isInView(building, 26));

export function drawShadows() {
  for (const { x, y, width, depth, height } of visibleBuildings()) {
    const [left, right, top, bottom] = [x - width / 2, x + width / 2, y + depth / 2, y - depth / 2];
    const cast = height * 0.3;
    polygon(
      "#0a0d1c50",
      left,
      bottom,
      right,
      top,
      right + cast,
      top - cast,
      right + cast,
      bottom - cast,
      left + cast,
      bottom - cast,
    );
  }
}

export function drawBuildings() {
  const visible = visibleBuildings();
  const distance = (/** @type {Point} */ { x, y }) => Math.hypot(x - camera.x, y - camera.y);
  for (const building of [...visible].sort((a, b) => distance(b) - distance(a)))
    drawWalls(building);
  for (const building of visible) {
    raised(building.height, () => (building === club ? drawClubRoof() : drawRoof(building)));
  }
  drawDoorway();
}

/** @param {Building} building */
function drawWalls(building) {
  const { x, y, width, depth } = building;
  const [left, right, top, bottom] = [x - width / 2, x + width / 2, y + depth / 2, y - depth / 2];
  if (camera.y < bottom) drawWall(building, { x: left, y: bottom }, { x: right, y: bottom }, 21);
  if (camera.y > top) drawWall(building, { x: left, y: top }, { x: right, y: top }, 29);
  if (camera.x < left) drawWall(building, { x: left, y: bottom }, { x: left, y: top }, 26);
  if (camera.x > right) drawWall(building, { x: right, y: bottom }, { x: right, y: top }, 18);
}

/** @type {(building: Building, from: Point, to: Point, lightness: number) => void} */
function drawWall(building, from, to, lightness) {
  /**
   * A point on the wall, by its share of the length and of the height.
   * @type {(along: number, up: number) => number[]}
   */
  const on = (along, up) => [
    camera.x + (from.x + (to.x - from.x) * along - camera.x) * nearness(building.height * up),
    camera.y + (from.y + (to.y - from.y) * along - camera.y) * nearness(building.height * up),
  ];
  /** @type {(color: string, start: number, end: number, low: number, high: number) => void} */
  const panel = (color, start, end, low, high) =>
    polygon(color, ...on(start, low), ...on(end, low), ...on(end, high), ...on(start, high));

  panel(shade(building, lightness), 0, 1, 0, 1);
  if (camera.zoom < 6) return;
  const random = seeded(building.seed + lightness);
  const columns = Math.round(Math.hypot(to.x - from.x, to.y - from.y) / 2.8);
  const floors = Math.round(building.height / 4.5);
  for (let column = 0; column < columns; column++) {
    for (let floor = 0; floor < floors; floor++) {
      const color = random() < 0.45 ? "#f5cd82" : "#1a2036";
      panel(
        color,
        (column + 0.28) / columns,
        (column + 0.72) / columns,
        (floor + 0.3) / floors,
        (floor + 0.72) / floors,
      );
    }
  }
}

/** @param {Building} building */
function drawRoof(building) {
  const { x, y, width, depth, height, seed } = building;
  const lightness = 33 + height * 0.6;
  if (height < 11) return drawPitchedRoof(building, lightness + 3);
  box(shade(building, lightness + 12), building);
  box(shade(building, lightness - 9), building, -0.55);
  rect(shade(building, lightness), x + 0.25, y - 0.25, width - 1.6, depth - 1.6);

  const random = seeded(seed);
  for (const [east, north] of [
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ]) {
    const draw = fittings[Math.floor(random() * fittings.length * 1.25)];
    draw?.(
      x + east * width * (0.17 + random() * 0.06),
      y + north * depth * (0.17 + random() * 0.06),
      shade(building, lightness + 14),
    );
  }
}

/** @type {(building: Building, lightness: number) => void} */
function drawPitchedRoof(building, lightness) {
  const { x, y, width, depth } = building;
  const [left, right, top, bottom] = [x - width / 2, x + width / 2, y + depth / 2, y - depth / 2];
  const slope = Math.min(width, depth) / 2;
  const [west, east, north, south] = [left + slope, right - slope, top - slope, bottom + slope];
  box(shade(building, lightness + 7), building);
  polygon(shade(building, lightness + 2), left, top, west, north, west, south, left, bottom);
  polygon(shade(building, lightness - 5), left, bottom, west, south, east, south, right, bottom);
  polygon(shade(building, lightness - 9), right, top, east, north, east, south, right, bottom);
  pen.beginPath();
  for (let inset = 1; inset < slope; inset += 1.1)
    pen.rect(left + inset, bottom + inset, width - 2 * inset, depth - 2 * inset);
  stroke("#0a0d1c1c", 0.12);
  drawCrate(x + width / 5, y + depth / 6, 1.3, 1.3, shade(building, lightness + 16));
  rect("#1a2036", x + width / 5, y + depth / 6, 0.7, 0.7);
}

/** @type {(x: number, y: number, width: number, depth: number, color: string) => void} */
function drawCrate(x, y, width, depth, color) {
  rect("#0a0d1c40", x + 0.4, y - 0.4, width, depth);
  rect(color, x, y, width, depth);
}

/**
 * What stands on flat roofs.
 * @type {((x: number, y: number, color: string) => void)[]}
 */
const fittings = [
  function fans(x, y) {
    drawCrate(x, y, 3.8, 2, "#a3abc2");
    for (const side of [-0.9, 0.9]) {
      disc("#4a526e", x + side, y, 0.7);
      disc("#a3abc2", x + side, y, 0.2);
    }
  },
  function skylight(x, y) {
    drawCrate(x, y, 4.2, 2.6, "#2a3048");
    for (const pane of [-1.3, 0, 1.3]) rect("#f0c987", x + pane, y, 1.1, 2.1);
    glow("#ffb95e", x, y, 4.5, 0.18);
  },
  function solarPanels(x, y) {
    for (const row of [-1.1, 1.1]) {
      drawCrate(x, y + row, 4.6, 1.7, "#8e9bbd");
      for (const cell of [-1.5, 0, 1.5]) rect("#27406f", x + cell, y + row, 1.35, 1.45);
    }
  },
  function waterTank(x, y, color) {
    disc("#0a0d1c40", x + 0.7, y - 0.7, 1.6);
    disc(color, x, y, 1.6);
    ring("#0a0d1c30", x, y, 1.05, 0.14);
    disc("#0a0d1c40", x, y, 0.3);
  },
  function stairwell(x, y, color) {
    drawCrate(x, y, 3.2, 3.8, color);
    rect("#0a0d1c20", x, y, 2.5, 3.1);
  },
];

function drawClubRoof() {
  box("#4a3a6b", club);
  box("#251d3d", club, -0.6);
  pen.beginPath();
  pen.roundRect(club.x - 14, club.y - 9, 28, 18, 1.5);
  stroke("#ff6ec730", 1);
  stroke("#ff8fd4", 0.2);
  glow("#ff4fb8", club.x, club.y - 4, 12, 0.4 + 0.05 * Math.sin(camera.time * 3));
  write("#ffe3f5", "C L U B", { x: club.x, y: club.y - 3.2 }, 4.4);
  write("#7fe7ff", "DIMENSION 1", { x: club.x, y: club.y - 6.6 }, 1.5);
  for (const x of [-8, 0, 8]) fittings[0](club.x + x, club.y + 4.5, "");
}

function drawDoorway() {
  glow("#ffb95e", door.x, door.y - 1, 8, 0.55);
  rect("#fff3d1", door.x, door.y + 0.2, 3, 0.9, 0.2);
  const y = door.y - 2.6 + 0.3 * Math.sin(camera.time * 4);
  trace(door.x - 0.7, y, door.x, y + 0.7, door.x + 0.7, y);
  stroke("#fff3d1", 0.28);
}
