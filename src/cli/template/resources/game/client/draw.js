import { arenaRadius, gemRadius, playerRadius } from "../shared/arena.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {import("@ambit/client").Ambit} ambit */
export function draw(ambit) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const zoom = Math.min(canvas.width, canvas.height) / (2 * arenaRadius + 6);
  pen.setTransform(zoom, 0, 0, zoom, canvas.width / 2, canvas.height / 2);

  drawArena();
  for (const gem of ambit.classes.gem.streamedIn) drawGem(gem.pos);
  for (const player of ambit.Player.streamedIn) {
    // Updates come 30 times a second, and `interpolated` fills the frames between them.
    const pos = player.interpolated("pos");
    const isMe = player === ambit.Player.local;
    drawPlayer(pos, player.hue, isMe ? `you · ${player.score}` : `${player.score}`);
  }
}

function drawArena() {
  pen.fillStyle = "#151b2e";
  pen.fill(circle({ x: 0, y: 0 }, arenaRadius));
  pen.lineWidth = 0.08;
  for (const ring of [1, 2, 3, 4]) {
    pen.strokeStyle = ring === 4 ? "#5468b3" : "#222b49";
    pen.stroke(circle({ x: 0, y: 0 }, (arenaRadius * ring) / 4));
  }
}

/** @param {{x: number, y: number}} pos */
function drawGem({ x, y }) {
  pen.save();
  pen.translate(x, -y);
  pen.rotate(performance.now() / 900 + x);
  pen.fillStyle = pen.shadowColor = "#ffd166";
  pen.shadowBlur = 12;
  pen.fillRect(-gemRadius * 0.7, -gemRadius * 0.7, gemRadius * 1.4, gemRadius * 1.4);
  pen.restore();
}

/**
 * @param {{x: number, y: number}} pos
 * @param {number} hue
 * @param {string} label
 */
function drawPlayer(pos, hue, label) {
  pen.fillStyle = `hsl(${hue} 90% 65% / 0.2)`;
  pen.fill(circle(pos, playerRadius * 1.6));
  pen.fillStyle = `hsl(${hue} 90% 65%)`;
  pen.fill(circle(pos, playerRadius));
  pen.font = "600 0.9px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.fillText(label, pos.x, -pos.y - playerRadius * 2.2);
}

/**
 * The world's y points up, and the canvas's down.
 * @param {{x: number, y: number}} centre
 * @param {number} radius
 */
function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, -y, radius, 0, 2 * Math.PI);
  return path;
}
