// The whole city, and the little of it that this client is sent.
import { blocks, blockSize, cityEdge, club } from "../../shared/map.js";

/** @import {Point} from "../../shared/map.js" */

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("minimap"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const blockColors = { built: "#3a415d", park: "#2f6353", plaza: "#6a6480" };

/**
 * @param {Point} centre
 * @param {number} radius
 * @param {(Point & {color: string})[]} dots
 */
export function drawMinimap(centre, radius, dots) {
  const scale = canvas.width / (2 * cityEdge);
  pen.reset();
  pen.setTransform(scale, 0, 0, -scale, canvas.width / 2, canvas.height / 2);
  for (const { x, y, kind } of blocks) square(blockColors[kind], x, y, blockSize);
  square("#b0579a", club.x, club.y, club.depth);

  pen.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
  pen.fillStyle = "#0d112090";
  pen.fill();
  pen.strokeStyle = "#7fe7ff";
  pen.lineWidth = 2.5;
  pen.stroke();
  for (const { x, y, color } of dots) square(color, x, y, 5);
  square("#ffffff", centre.x, centre.y, 9);
}

/** @type {(color: string, x: number, y: number, size: number) => void} */
function square(color, x, y, size) {
  pen.fillStyle = color;
  pen.fillRect(x - size / 2, y - size / 2, size, size);
}
