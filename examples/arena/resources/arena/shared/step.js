// One tick of one player. The server runs it for real, and the player's page runs it ahead of the
// server. They agree as long as it reads nothing but the step and the map: no clock, no randomness.
import { point, travel } from "./map.js";

/** @import {Vector3} from "@ambit/client/shared" */

/** In units a second, and units a second squared. */
const speed = 9;
const acceleration = 60;
const ticksBetweenShots = 7;

/** @type {(vector: Vector3, length: number) => Vector3} */
export const limit = (vector, length) =>
  vector.length > length ? vector.mul(length / vector.length) : vector;

/**
 * @param {import("@ambit/client").Step} step
 * @returns {Vector3 | null} The direction of the shot, if the player fires.
 */
export function advance({ input, state, seconds }) {
  if (state.health === 0) return null;

  // A client may send any input that the schema allows, so it is flattened and limited here.
  const wanted = limit(point(input.move.x, input.move.y), 1).mul(speed);
  const change = limit(wanted.sub(state.velocity), acceleration * seconds);
  const moved = travel(state.pos, state.velocity.add(change), seconds);
  state.pos = moved.pos;
  state.velocity = moved.velocity;

  if (state.cooldown > 0) state.cooldown -= 1;
  const towards = point(input.aim.x, input.aim.y).sub(state.pos);
  if (!input.fire || state.cooldown > 0 || towards.length === 0) return null;
  state.cooldown = ticksBetweenShots;
  return towards.normalize();
}
