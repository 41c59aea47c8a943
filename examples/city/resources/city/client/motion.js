// Moves what this client owns. Its writes show at once here, and the server checks and relays them.
import { isClear } from "../shared/map.js";

/** @import {Ambit, Entity, EntityOfType, Vector3} from "@ambit/client" */
/** @import {Stick} from "./keys.js" */

// In metres, seconds and radians.
const walkingSpeed = 7;
const [engine, brakes, drag, turningRadius] = [15, 30, 0.55, 5];

/**
 * Takes a step, or the part of it that runs along a wall. Gives the share of it that was taken.
 * @param {Entity} entity
 * @param {Vector3} step
 * @param {number} radius
 */
function slide(entity, step, radius) {
  const { pos, dimension } = entity;
  const parts = [step, { ...step, y: 0 }, { ...step, x: 0 }];
  const next = parts.map((part) => pos.add(part)).find((to) => isClear(to, radius, dimension));
  if (!next || step.length === 0) return 0;
  entity.setPos(next);
  return next.distanceTo(pos) / step.length;
}

/**
 * @param {Ambit} ambit
 * @param {Stick} stick
 * @param {number} seconds
 */
export function walk(ambit, stick, seconds) {
  if (stick.x === 0 && stick.y === 0) return;
  const me = ambit.Player.local;
  const step = new ambit.Vector3(stick.x, stick.y).normalize().mul(walkingSpeed * seconds);
  slide(me, step, 0.5);
  me.setRot(ambit.Quaternion.fromYaw(Math.atan2(stick.y, stick.x)));
}

/**
 * The fields round a car's speed and heading, so its owner keeps the exact ones.
 * @type {WeakMap<object, {speed: number, heading: number}>}
 */
const motions = new WeakMap();

/** Makes the next step start from what the server has. */
export function forgetMotion(/** @type {object} */ car) {
  motions.delete(car);
}

/**
 * @param {Ambit} ambit
 * @param {EntityOfType<"vehicle">} car
 * @param {Stick | null} stick Null if nobody is at the wheel, and the car rolls to a stop.
 * @param {number} seconds
 */
export function drive(ambit, car, stick, seconds) {
  let { speed, heading } = motions.get(car) ?? {
    speed: car.velocity.dot(car.rot.rotate({ x: 1, y: 0, z: 0 })),
    heading: car.rot.yaw,
  };
  if (speed === 0 && !stick?.y) return;

  if (stick && stick.y !== 0 && stick.y * speed >= 0) {
    speed += (engine * (stick.y > 0 ? 1 : -0.4) - drag * speed) * seconds;
  } else {
    const slowing = stick?.y === 0 ? brakes / 4 : brakes;
    speed = Math.sign(speed) * Math.max(0, Math.abs(speed) - slowing * seconds);
  }
  heading -= ((stick?.x ?? 0) * speed * seconds) / (turningRadius + Math.abs(speed) / 4);

  const rot = ambit.Quaternion.fromYaw(heading);
  const velocity = rot.rotate({ x: speed, y: 0, z: 0 });
  const progress = slide(car, velocity.mul(seconds), 1.6);
  speed *= Math.exp(-20 * (1 - progress) * seconds); // Scraping along a wall slows it.
  car.setRot(rot);
  car.velocity = velocity.mul(progress);
  motions.set(car, { speed, heading });
}
