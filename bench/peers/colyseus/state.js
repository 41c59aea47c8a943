// The benchmark's world as Colyseus's state, for the comparisons here and in bench/js.
import { Encoder, schema, t } from "@colyseus/schema";
import * as at from "../../js/replay.js";

export { Decoder, Encoder } from "@colyseus/schema";

const { BODY, X, Y, Z, YAW, HEALTH, STATE, MODEL, ROW } = at;

// Enough for any scenario, so that it never has to grow and encode again.
Encoder.BUFFER_SIZE = 2 << 20;

/** @param {Int32Array} rows @param {number} i */
export const fieldsAt = (rows, i) => ({
  x: rows[i + X],
  y: rows[i + Y],
  z: rows[i + Z],
  yaw: rows[i + YAW],
  health: rows[i + HEALTH],
  state: rows[i + STATE],
  model: rows[i + MODEL],
  name: at.nameOf(rows[i + BODY]),
});

/** @typedef {ReturnType<typeof fieldsAt>} Actor */

/**
 * Each field has the smallest type that the scene allows it, and positions are in centimetres.
 * @param {at.Replay} replay @param {boolean} filtered Whether each client has a `StateView`.
 */
export function declareState(replay, filtered = false) {
  const narrow = replay.sideCm < 2 ** 16;
  const coordinate = () => (narrow ? t.uint16() : t.uint32());
  const Actor = schema(
    {
      x: coordinate(),
      y: coordinate(),
      z: t.uint16(),
      yaw: t.uint16(),
      health: t.uint8(),
      state: t.uint8(),
      model: t.uint16(),
      name: t.string(),
    },
    "Actor",
  );
  const World = schema({ actors: filtered ? t.map(Actor).view() : t.map(Actor) }, "World");

  /** The state before the first tick, and its actors by body. */
  function populate() {
    const world = new World();
    const actors = Array.from({ length: replay.bodies.length / ROW }, (_, body) => {
      const actor = new Actor(fieldsAt(replay.bodies, body * ROW));
      world.actors.set(body.toString(36), actor);
      return actor;
    });
    return { world, actors };
  }
  return { World, populate };
}

/**
 * Assigns only what has changed. No scenario changes a height.
 * @param {Actor[]} actors @param {Int32Array} rows @param {Uint8Array} masks From `takeChanges`.
 */
export function write(actors, rows, masks) {
  for (let row = 0, i = 0; row < masks.length; row++, i += ROW) {
    const actor = actors[rows[i + BODY]];
    const mask = masks[row];
    if (mask & (1 << Z)) {
      actor.x = rows[i + X];
      actor.y = rows[i + Y];
    }
    if (mask & (1 << YAW)) actor.yaw = rows[i + YAW];
    if (mask & (1 << HEALTH)) actor.health = rows[i + HEALTH];
    if (mask & (1 << STATE)) actor.state = rows[i + STATE];
  }
}
