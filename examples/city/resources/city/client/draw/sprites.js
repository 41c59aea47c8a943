// Cars, people and pickups, each drawn around the origin and facing along x.
import { camera, disc, glow, pen, polygon, rect, ring, stroke, trace } from "./pen.js";

/** @import {EntityOf, EntityOfType} from "@ambit/client" */

const paints = [
  "#dfe3ee",
  "#c8564f",
  "#5585c7",
  "#8f9ab5",
  "#5aa392",
  "#e2b748",
  "#58608a",
  "#b98bb0",
];
const skins = ["#f1c9a5", "#c98f65", "#8a5a3c"];
const hairs = ["#2b2027", "#6b4226", "#d9b25f", "#1a1a24", "#a5482d"];
const glass = "#18213a";

/** @param {EntityOfType<"vehicle">} car */
export function drawCar(car) {
  const paint = car.is("roadster") ? `hsl(${car.hue} 85% 60%)` : paints[car.model % paints.length];
  if (car.driver) drawHeadlights();
  rect("#0a0d1c60", 0, 0, 4.9, 2.5, 0.9);
  for (const axle of [-1.35, 1.35]) rect("#0d101c", axle, 0, 0.85, 2.25, 0.15);
  rect(paint, 0.65, 0, 0.25, 2.55, 0.1);
  rect(paint, 0, 0, 4.5, 2.05, 0.65);
  for (const side of [-0.65, 0.65]) {
    rect(car.driver ? "#fffbe6" : "#c3cadd", 2.1, side, 0.24, 0.45, 0.1);
    rect(car.driver ? "#ff5a5a" : "#8f3040", -2.15, side, 0.18, 0.5);
  }
  if (car.is("roadster")) return drawCockpit(car);

  const isEstate = car.model % 3 === 0;
  const [middle, length] = isEstate ? [-0.45, 3.1] : [-0.25, 2.7];
  rect(glass, middle, 0, length, 1.75, 0.5);
  rect(paint, middle - 0.15, 0, length - 1.15, 1.45, 0.25);
  rect("#ffffff26", middle - 0.15, 0, length - 1.15, 1.45, 0.25);
}

/** @param {EntityOfType<"vehicle">} car */
function drawCockpit(car) {
  for (const side of [-0.2, 0.2]) rect("#ffffffd0", 0, side, 4.4, 0.2);
  rect(glass, -0.25, 0, 1.9, 1.65, 0.4);
  rect("#a8d8f0", 0.6, 0, 0.3, 1.6, 0.15);
  [0.4, -0.4].forEach((side, index) => {
    rect("#8a5a3c", -0.5, side, 0.9, 0.62, 0.2);
    const sitter = car.passengers[index + 1];
    if (sitter) drawHead(sitter.id, -0.35, side);
  });
}

function drawHeadlights() {
  const beam = pen.createLinearGradient(2, 0, 12, 0);
  beam.addColorStop(0, "#fff0c060");
  beam.addColorStop(1, "#fff0c000");
  for (const side of [-1, 1])
    polygon(beam, 2.1, side * 0.85, 12, side * 3, 12, -side, 2.1, side * 0.4);
  glow("#ff3040", -2.4, 0, 1.8, 0.35);
}

/**
 * @param {EntityOf<"player">} player
 * @param {number} stride From -1 to 1, and 0 at rest.
 */
export function drawPerson(player, stride) {
  // Larger than life, to be seen from this high.
  pen.scale(1.45, 1.45);
  disc("#0a0d1c50", 0, 0, 0.72);
  for (const side of [-1, 1]) {
    rect("#161a2b", side * stride * 0.4, side * 0.2, 0.55, 0.26, 0.13);
    disc(skins[player.id % skins.length], 0.1 - side * stride * 0.4, side * 0.56, 0.15);
  }
  rect(`hsl(${player.hue} ${player.visitor ? 85 : 55}% 66%)`, 0, 0, 0.62, 1.25, 0.3);
  drawHead(player.id, 0.04, 0);
}

/** @type {(id: number, x: number, y: number) => void} */
function drawHead(id, x, y) {
  disc(skins[id % skins.length], x + 0.07, y, 0.27);
  disc(hairs[id % hairs.length], x - 0.04, y, 0.28);
}

const pickupColors = { coin: "#ffcf5c", gem: "#ff8fd4", key: "#7fe7ff" };

/** @param {EntityOf<"pickup">} pickup */
export function drawPickup({ kind, pos }) {
  const color = pickupColors[kind];
  glow(color, 0, 0, 2.2, 0.4);
  const size = 1 + 0.1 * Math.sin(camera.time * 4 + pos.x);
  pen.scale(size, size);
  if (kind === "coin") {
    disc(color, 0, 0, 0.62);
    ring("#c98a1e", 0, 0, 0.38, 0.1);
  } else if (kind === "gem") {
    polygon(color, -0.72, 0.2, -0.4, 0.6, 0.4, 0.6, 0.72, 0.2, 0, -0.7);
    polygon("#ffffff80", -0.72, 0.2, -0.4, 0.6, 0.4, 0.6, 0.72, 0.2);
  } else {
    ring(color, -0.45, 0, 0.32, 0.2);
    trace(-0.15, 0, 0.75, 0, 0.75, -0.42);
    stroke(color, 0.2);
    rect(color, 0.38, -0.17, 0.16, 0.34);
  }
}
