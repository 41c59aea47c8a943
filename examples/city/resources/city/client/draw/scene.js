// Draws what the server sends. Updates come 30 times a second, and `interpolated` fills the frames
// between them.
import { club, dimensions } from "../../shared/map.js";
import { ownerOf } from "../hud.js";
import { drawBuildings, drawShadows } from "./buildings.js";
import { drawClub } from "./club.js";
import { drawGround, drawLampsAndTrees } from "./ground.js";
import { drawMinimap } from "./minimap.js";
import {
  at,
  beginFrame,
  camera,
  canvas,
  label,
  pen,
  ring,
  stroke,
  trace,
  turn,
  view,
} from "./pen.js";
import { drawCar, drawPerson, drawPickup } from "./sprites.js";

/** @import {Ambit, EntityOf, EntityOfType} from "@ambit/client" */
/** @import {Point} from "../../shared/map.js" */

const ownerColors = { you: "#5df2a6", other: "#ffa552", nobody: "#aab1cb" };

/**
 * Gives the function that draws a frame, that many seconds after the last.
 * @param {Ambit} ambit
 * @param {AbortSignal} signal
 */
export function createScene(ambit, signal) {
  let wheel = 1;
  canvas.addEventListener(
    "wheel",
    ({ deltaY }) => (wheel = Math.min(Math.max(wheel * 0.999 ** deltaY, 0.2), 2.5)),
    { signal, passive: true },
  );

  /**
   * Marks where something has just entered or left the stream.
   * @type {(Point & {time: number})[]}
   */
  let ripples = [];
  for (const event of /** @type {const} */ (["worldObjectStreamIn", "worldObjectStreamOut"])) {
    ambit.on(event, (/** @type {{pos: Point}} */ { pos }) => {
      ripples = [...ripples.slice(-30), { x: pos.x, y: pos.y, time: camera.time }];
    });
  }

  return (/** @type {number} */ seconds) => {
    const me = ambit.Player.local;
    const centre = (me.vehicle ?? me).interpolated("pos");
    const radius = Number(ambit.getSyncedMeta("streamingDistance"));
    const isInside = me.dimension === dimensions.club;
    const metresAcross = isInside ? 44 : 104;
    follow(
      isInside ? club : centre,
      (wheel * Math.sqrt(innerWidth * innerHeight)) / metresAcross,
      seconds,
    );

    beginFrame();
    if (isInside) {
      drawClub();
      drawEntities(ambit);
    } else {
      drawGround();
      drawShadows();
      drawEntities(ambit);
      drawLampsAndTrees();
      drawBuildings();
      drawRadius(centre, radius);
    }
    for (const { x, y, time } of ripples) {
      const age = (camera.time - time) / 0.6;
      if (age < 1) ring(`rgb(127 231 255 / ${0.7 * (1 - age)})`, x, y, 1 + 3 * age, 0.2);
    }
    for (const player of ambit.Player.streamedIn) {
      if (player.visitor) drawName(player, player === me ? "you" : "visitor");
    }
    const dots = ambit.Vehicle.streamedIn.map((car) => ({
      ...car.pos,
      color: ownerColors[ownerOf(car)],
    }));
    drawMinimap(centre, radius, dots);
  };
}

/** @type {(target: Point, zoom: number, seconds: number) => void} */
function follow(target, zoom, seconds) {
  const hasJumped = Math.hypot(target.x - camera.x, target.y - camera.y) > 20;
  const share = hasJumped ? 1 : 1 - Math.exp(-8 * seconds);
  camera.x += (target.x - camera.x) * share;
  camera.y += (target.y - camera.y) * share;
  camera.zoom += (zoom - camera.zoom) * share;
  camera.time += seconds;
}

/** @param {Ambit} ambit */
function drawEntities(ambit) {
  for (const pickup of ambit.classes.pickup.streamedIn) at(pickup.pos, 0, () => drawPickup(pickup));
  for (const car of ambit.Vehicle.streamedIn) {
    drawOwnership(car);
    at(car.interpolated("pos"), car.interpolated("rot").yaw, () => drawCar(car));
  }
  for (const player of ambit.Player.streamedIn) {
    if (player.vehicle) continue;
    const pos = player.interpolated("pos");
    const stride = strideOf(player, pos);
    at(pos, player.interpolated("rot").yaw, () => drawPerson(player, stride));
  }
}

/**
 * An outline in the owner's colour, and a line to the owner.
 * @param {EntityOfType<"vehicle">} car
 */
function drawOwnership(car) {
  const owner = ownerOf(car);
  const pos = car.interpolated("pos");
  if (car.netOwner?.isStreamedIn && !car.driver) {
    const to = (car.netOwner.vehicle ?? car.netOwner).interpolated("pos");
    trace(pos.x, pos.y, to.x, to.y);
    stroke(`${ownerColors[owner]}70`, 0.12, [0.3, 0.4]);
  }
  at(pos, car.interpolated("rot").yaw, () => {
    pen.beginPath();
    pen.roundRect(-2.8, -1.55, 5.6, 3.1, 1.1);
    stroke(ownerColors[owner], 0.14, owner === "nobody" ? [0.35, 0.45] : []);
  });
}

/** @type {WeakMap<object, Point & {walked: number}>} */
const walkers = new WeakMap();

/**
 * Legs swing with the distance walked.
 * @type {(player: object, pos: Point) => number}
 */
function strideOf(player, { x, y }) {
  const last = walkers.get(player) ?? { x, y, walked: 0 };
  const step = Math.hypot(x - last.x, y - last.y);
  const walked = step > 0 ? last.walked + step : 0;
  walkers.set(player, { x, y, walked });
  return Math.sin(walked * 2.5);
}

/** @type {(player: EntityOf<"player">, name: string) => void} */
function drawName(player, name) {
  const { x, y } = (player.vehicle ?? player).interpolated("pos");
  label(`hsl(${player.hue} 85% 75%)`, name, {
    x,
    y: y + (player.vehicle ? 2.8 : 1) + 14 / camera.zoom,
  });
}

/**
 * Dims what lies beyond the streaming radius.
 * @type {(centre: Point, radius: number) => void}
 */
function drawRadius({ x, y }, radius) {
  const { width, depth } = view();
  pen.beginPath();
  pen.rect(camera.x - width, camera.y - depth, 2 * width, 2 * depth);
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, turn);
  pen.fillStyle = "#090c1a8c";
  pen.fill("evenodd");
  ring("#7fe7ff22", x, y, radius, 8 / camera.zoom);
  ring("#7fe7ff", x, y, radius, 1.5 / camera.zoom);
  label("#7fe7ff", `streaming radius ${radius} m`, { x: x - radius + 90 / camera.zoom, y });
}
