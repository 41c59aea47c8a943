// The rules. Clients send only their input, so every move, hit and point is decided here.
import { bodyRadius, freeSpot, point, reach, travel } from "../shared/map.js";
import { advance, limit } from "../shared/step.js";

/** @import {Vector3} from "@ambit/client/shared" */
/** @import {Entity, EntityOf, ServerStep} from "@ambit/server" */
/** @typedef {EntityOf<"player">} Player */

const damage = 25;
/** In units a second. It is also the top speed, so that no tick carries a player through a wall. */
const knockBack = 16;
const droneSpeed = 4;
/** In milliseconds. */
const respawnTime = 2000;

ambit.onStep((step) => {
  const { player, input } = step;
  const shot = advance(step);
  // A missing input is the server's guess. It keeps the player moving, but should harm nobody.
  if (step.missing || player.health === 0) return;
  player.facing = Math.atan2(input.aim.y - player.pos.y, input.aim.x - player.pos.x);
  if (shot) shoot(step, shot);

  // Drones go off at a touch. This too is judged by where the player saw them.
  for (const drone of step.seenInRange(player.pos, bodyRadius)) {
    if (!drone.is("drone")) continue;
    hurt(player, player.pos.sub(step.seen(drone, "pos")).normalize(), null);
    destroyDrone(drone);
  }
});

/**
 * @param {ServerStep} step
 * @param {Vector3} direction
 */
function shoot(step, direction) {
  const { player } = step;
  const range = reach(player.pos, direction);
  // The ray meets the others where this player's page was drawing them, some ticks ago.
  const hit = step
    .raycast(player.pos, direction, range)
    .find(({ entity }) => !entity.is("player") || entity.health > 0);
  const end = hit?.point ?? player.pos.add(direction.mul(range));
  ambit.emitAllClientsUnreliable("shot", player, end);

  if (hit?.entity instanceof ambit.Player) {
    hurt(hit.entity, direction, player);
    if (hit.entity.health === 0) player.score += 5;
  } else if (hit) {
    destroyDrone(hit.entity);
    player.score += 1;
  }
}

/**
 * @param {Player} victim
 * @param {Vector3} direction
 * @param {Player | null} attacker
 */
function hurt(victim, direction, attacker) {
  // The victim's page could not predict this, so it is corrected, and smooths the difference away.
  victim.velocity = limit(victim.velocity.add(direction.mul(knockBack)), knockBack);
  victim.damage(damage, attacker);
}

// ---- Joining and respawning ----

/** @param {Player} player */
function respawn(player) {
  player.velocity = point(0, 0);
  player.spawn(freeSpot()); // A teleport, so no page draws it gliding there.
}

let joined = ambit.Player.count;
ambit.on("playerConnect", (player) => {
  player.hue = (190 + 137 * joined) % 360;
  player.name = `Player ${++joined}`;
  respawn(player);
});

ambit.on("playerDeath", (player) => {
  ambit.setTimeout(() => player.valid && respawn(player), respawnTime);
});

// Stopping the resource cancels that timer, so a restart takes over.
for (const player of ambit.Player.all) if (player.health === 0) respawn(player);

// ---- Drones ----

function createDrone() {
  ambit.create("drone", { pos: freeSpot(), heading: Math.random() * 2 * Math.PI });
}

/** @param {Entity} drone */
function destroyDrone(drone) {
  drone.destroy();
  ambit.setTimeout(createDrone, respawnTime);
}

for (let left = Number(ambit.getResourceConfig().drones); left > 0; left--) createDrone();

const tickSeconds = 1 / ambit.getServerConfig().tickRate;
ambit.everyTick(() => {
  for (const drone of ambit.classes.drone.all) {
    const ahead = point(Math.cos(drone.heading), Math.sin(drone.heading)).mul(droneSpeed);
    const { pos, velocity } = travel(drone.pos, ahead, tickSeconds, 1);
    drone.pos = pos;
    drone.heading = Math.atan2(velocity.y, velocity.x);
  }
});
