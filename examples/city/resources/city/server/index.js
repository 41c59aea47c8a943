// The rules. A client may send anything, so each call checks what it is given, and
// refuses by returning an error.
import * as map from "../shared/map.js";

/** @import {Entity, Player} from "@ambit/server" */
/** @import {Point} from "../shared/map.js" */

const { dimensions, door } = map;
const config = ambit.getResourceConfig();
const onGround = (/** @type {Point} */ { x, y }) => ({ x, y, z: 0 });
const below = (/** @type {number} */ limit) => Math.floor(Math.random() * limit);

/** @type {<T>(items: T[], count: number) => T[]} */
function sample(items, count) {
  const left = [...items];
  return items.slice(0, count).flatMap(() => left.splice(below(left.length), 1));
}

/** @type {(player: Player, thing: Entity, reach: number) => boolean} */
function canReach(player, thing, reach) {
  // The server hears of a player's moves a little late.
  const leeway = 3;
  return player.isEntityInStreamRange(thing) && thing.pos.distanceTo(player.pos) <= reach + leeway;
}

ambit.setSyncedMeta("streamingDistance", ambit.getStreamingDistance());

// ---- Players. Everyone starts on a pavement, and a page then asks to be a visitor. ----

ambit.on("playerConnect", (player) => {
  player.pos = onGround(map.pavements[below(map.pavements.length)]);
  player.hue = below(360);
});

/** @type {Map<Player, Entity>} */
const roadsters = new Map();

ambit.onRpc("city:visit", (player) => {
  if (roadsters.has(player)) return;
  const bays = map.bays.map(onGround);
  const pos = bays.find((bay) => ambit.getEntitiesInRange(bay, 3).length === 0) ?? bays[0];
  const rot = ambit.Quaternion.fromYaw(-Math.PI / 2);
  player.hue = (345 + 215 * roadsters.size) % 360;
  roadsters.set(player, ambit.create("roadster", { pos, rot, hue: player.hue }));
  player.visitor = true;
  player.dimension = dimensions.street;
  player.pos = { ...pos, y: pos.y + 4.5 };
});

ambit.on("playerDisconnect", (player) => {
  roadsters.get(player)?.destroy();
  roadsters.delete(player);
});

// ---- Cars. The server seats people, and Ambit gives each car to a client to simulate. ----

for (const space of sample(map.parkingSpaces, Number(config.cars))) {
  const rot = ambit.Quaternion.fromYaw(space.heading);
  ambit.create("car", { pos: onGround(space), rot, model: below(24) });
}

ambit.onRpc("vehicle:enter", (player, car, seat) => {
  if (!(car instanceof ambit.Vehicle) || typeof seat !== "number") {
    return new Error("Expected a car and a seat");
  }
  if (!canReach(player, car, map.carReach)) return new Error("That is too far away");
  if (!map.freeSeats(car).includes(seat)) return new Error("That seat is not free");
  player.setIntoVehicle(car, seat);
  return seat;
});

ambit.onRpc("vehicle:leave", (player) => {
  const car = player.vehicle;
  if (!car) return new Error("You are not in a car");
  const kerbside = car.pos.add(car.rot.rotate({ x: 0, y: -2.4, z: 0 }));
  player.removeFromVehicle();
  if (map.isClear(kerbside, 0.6, player.dimension)) player.pos = onGround(kerbside);
});

// ---- Pickups are virtual entities: data at a position, with no owner. ----

/** As in schema.toml. */
const inventoryMax = 1000;
const group = await ambit.createVirtualEntityGroup(64, ambit.getStreamingDistance());

/** @type {(places: Point[], dimension: number) => void} */
function addPickups(places, dimension) {
  const kinds = /** @type {const} */ (["coin", "gem", "coin", "key"]);
  for (const [index, place] of places.entries()) {
    ambit.create("pickup", { group, pos: onGround(place), dimension, kind: kinds[index % 4] });
  }
}
addPickups(map.plazaPickups, dimensions.street);
addPickups(sample(map.pavements, Number(config.pickups)), dimensions.street);
addPickups(map.clubPickups, dimensions.club);

ambit.onRpc("pickup:take", (player, pickup) => {
  if (!(pickup instanceof ambit.classes.pickup) || !pickup.streamed) {
    return new Error("There is no such pickup");
  }
  if (!canReach(player, pickup, map.pickupReach)) return new Error("That is too far away");
  if (player.inventory.size === inventoryMax) return new Error("Your inventory is full");
  player.inventory.add(pickup.kind);
  pickup.streamed = false;
  ambit.setTimeout(() => (pickup.streamed = true), 20_000);
});

// ---- The door is a trigger in both dimensions, which sends a walker to the other. ----

const doorway = new ambit.ColshapeCircle(door.x, door.y, 1.6);
doorway.dimension = ambit.globalDimension;

ambit.on("entityEnterColshape", (shape, player) => {
  if (shape !== doorway || !(player instanceof ambit.Player) || player.vehicle) return;
  const isLeaving = player.dimension === dimensions.club;
  player.dimension = isLeaving ? dimensions.street : dimensions.club;
  player.pos = { x: door.x, y: door.y + (isLeaving ? -3 : 3), z: 0 };
});
