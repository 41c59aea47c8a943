// What the programs here share: the replay as a game plays it, the check of a replica, and a clock.
import * as at from "../../js/replay.js";
import { fieldsAt } from "./state.js";

const { BODY, X, Y, ROW } = at;

/** The CPU time after which V8 has finished optimising. */
export const warmMs = 1500;
export const tickMs = 1000 / 30;

/**
 * The ticks in which the world moves, each with the fields that it changes.
 * @param {at.Replay} replay
 */
export function scriptOf(replay) {
  const known = replay.bodies.slice();
  return replay.ticks
    .filter((tick) => tick.playing)
    .map((tick) => ({ ...tick, masks: at.takeChanges(tick.changes, known) }));
}

/**
 * Call the result after each tick's patch. It throws unless the replica is just the player's view.
 * @param {at.Replay} replay @param {number} player
 * @returns {(actors: Iterable<import("./state.js").Actor>) => void}
 */
export function replicaCheck(replay, player) {
  const ticks = replay.ticks.filter((tick) => tick.playing);
  const truth = replay.bodies.slice();
  /** @param {number} i */
  const inRange = (i) =>
    (truth[i + X] - truth[player * ROW + X]) ** 2 + (truth[i + Y] - truth[player * ROW + Y]) ** 2 <=
    replay.rangeCm ** 2;
  let tick = 0;
  return (actors) => {
    const { changes } = ticks[tick];
    for (let i = 0; i < changes.length; i += ROW)
      for (let column = X; column < ROW; column++)
        truth[changes[i + BODY] * ROW + column] = changes[i + column];
    const held = [...actors];
    const byName = new Map(held.map((actor) => [actor.name, actor]));
    let visible = 0;
    for (let i = 0; i < truth.length; i += ROW) {
      if (!inRange(i)) continue;
      visible++;
      const expected = fieldsAt(truth, i);
      const actor = byName.get(expected.name);
      if (!actor || !isSame(actor, expected))
        throw new Error(`tick ${tick}: client ${player} has ${expected.name} wrong, or lacks it`);
    }
    if (held.length !== visible)
      throw new Error(`tick ${tick}: client ${player} holds ${held.length}, and sees ${visible}`);
    tick++;
  };
}

/** @param {Record<string, unknown>} actor @param {Record<string, unknown>} expected */
function isSame(actor, expected) {
  for (const field in expected) if (actor[field] !== expected[field]) return false;
  return true;
}

/** This process's user and system time. */
export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
