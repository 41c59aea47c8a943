// The inside of the club.
import { bar, club, door, stage } from "../../shared/map.js";
import { box, camera, disc, glow, label, rect, ring, view } from "./pen.js";

export function drawClub() {
  box("#0b0a16", view(), 1);
  box("#4a3a6b", club, 0.7, 0.5);
  box("#231c38", club);
  for (let y = -10; y <= 10; y++) rect("#1e1831", club.x, club.y + y, club.width, 0.07);
  drawDanceFloor();
  drawStage();
  drawBar();
  for (const y of [-6.5, 0, 6.5]) drawBooth(club.x + 13, club.y + y);

  rect("#9c3558", door.x, door.y + 2, 3, 4);
  rect("#fff3d1", door.x, door.y - 0.35, 3, 0.7);
  glow("#ffb95e", door.x, door.y, 4.5, 0.5);
  label("#fff3d1", "EXIT", { x: door.x, y: door.y - 1.5 });
}

function drawDanceFloor() {
  const { time } = camera;
  rect("#120e20", club.x, club.y, 14.4, 10.4, 0.3);
  for (let x = -6; x <= 6; x += 2) {
    for (let y = -4; y <= 4; y += 2) {
      const beat = Math.sin(time * 2.5 - Math.hypot(x, y) * 0.7);
      const hue = 265 + 60 * Math.sin(time / 2 + x / 5 + y / 7);
      rect(`hsl(${hue} 65% ${30 + 12 * beat}%)`, club.x + x, club.y + y, 1.85, 1.85, 0.15);
    }
  }
  ["#ff4fb8", "#59c8ff", "#9d7bff"].forEach((color, i) => {
    glow(
      color,
      club.x + 7 * Math.sin(time * 0.7 + i * 2),
      club.y + 4 * Math.cos(time + i * 2.4),
      6,
      0.35,
    );
  });
}

function drawStage() {
  box("#3b2f5c", stage, 0, 0.3);
  rect("#7fe7ff", stage.x, stage.y - stage.depth / 2, stage.width, 0.12);
  rect("#120e20", stage.x, stage.y - 0.4, 4.4, 1.7, 0.2);
  for (const side of [-1, 1]) {
    disc("#5b5380", stage.x + side * 1.2, stage.y - 0.4, 0.65);
    disc("#ff8fd4", stage.x + side * 1.2, stage.y - 0.4, 0.18);
    rect("#120e20", stage.x + side * 4.2, stage.y, 1.9, 2.6, 0.2);
    ring("#5b5380", stage.x + side * 4.2, stage.y, 0.6 + 0.05 * Math.sin(camera.time * 14), 0.16);
  }
}

function drawBar() {
  box("#a9744f", bar, 0, 0.4);
  box("#c48d62", bar, -0.2, 0.3);
  for (let y = -5; y <= 5; y += 2) {
    disc("#9c3558", bar.x + 1.7, bar.y + y, 0.45);
    glow("#ffb95e", bar.x, bar.y + y, 2.8, 0.16);
  }
  for (let i = 0; i < 18; i++)
    disc(`hsl(${i * 67} 60% 62%)`, bar.x - 2.4, bar.y - 6 + i * 0.7, 0.17);
}

/** @type {(x: number, y: number) => void} */
function drawBooth(x, y) {
  rect("#7a2c4d", x + 0.5, y, 4.2, 5, 1.2);
  rect("#231c38", x - 0.3, y, 3.6, 2.8, 0.6);
  disc("#c48d62", x - 0.2, y, 0.95);
  disc("#fff3d1", x - 0.2, y, 0.14);
  glow("#ffb95e", x - 0.2, y, 3, 0.3);
}
