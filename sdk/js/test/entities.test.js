// Entities and their fields, against a server that the test scripts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "@ambit/client";
import { play } from "./support/scripted-server.js";
import { next, record, until } from "./support/waiting.js";

const near = new Vector3(200, 0, 0);
const far = new Vector3(5000, 0, 0);
const names = (seen) => seen.map(([name]) => name);
const arrival = [
  "baseObjectCreate",
  "entityStreamIn",
  "worldObjectStreamIn",
  "virtualEntityStreamIn",
  "gameEntityCreate",
];
const departure = [
  "gameEntityDestroy",
  "removeEntity",
  "virtualEntityStreamOut",
  "worldObjectStreamOut",
  "entityStreamOut",
  "baseObjectRemove",
];

test("an entity comes and goes in order, and can be read to the end", async (t) => {
  const { script, ambit } = await play(t);
  const seen = record(ambit, ...arrival, ...departure);
  ambit.on("entityStreamIn", ({ entityId }) => ambit.Entity.getByID(entityId).attachHandle(7));
  const readings = [];
  for (const name of ["gameEntityDestroy", "baseObjectRemove"]) {
    ambit.once(name, (car) => {
      const meta = [car.getSyncedMeta("a"), car.getStreamSyncedMeta("b")];
      readings.push([car.valid, car.pos, car.fuel, car.cargo.values(), car.dimension, ...meta]);
    });
  }
  const real = script.create("car", { pos: near, fuel: 9, model: 3 });
  real.cargo.add(4);
  real.setSyncedMeta("a", 1);
  real.setStreamSyncedMeta("b", 2);
  const [car] = await next(ambit, "gameEntityCreate");
  assert.throws(() => car.attachHandle(8), { code: "not_allowed" });
  await until(() => car.hasSyncedMeta("a"));
  real.destroy();
  await until(() => !car.valid);

  assert.deepEqual(
    names(seen),
    [...arrival, ...departure].filter((name) => !name.startsWith("virtual")),
  );
  const told = { entityId: car.id, entityType: 1, generation: 1, model: 3 };
  assert.deepEqual(seen[1][1], { ...told, scriptId: 0 });
  assert.deepEqual(seen.at(-2).slice(1), [{ ...told, scriptId: 7 }, "destroyed"]);
  assert.deepEqual(readings, Array(2).fill([true, near, 9, [4], 0, 1, 2]));
  assert.deepEqual([car.scriptID, ambit.Vehicle.all], [0, []]);
});

test("the stream's record has the model of a class with no such field", async (t) => {
  const { script, ambit } = await play(t);
  const group = await script.createVirtualEntityGroup();
  const arrived = next(ambit, "entityStreamIn");
  const real = script.create("marker", { group, pos: near, model: "flag" });
  assert.equal((await arrived)[0].model, "flag");
  real.destroy();
  assert.equal((await next(ambit, "entityStreamOut"))[0].model, "flag");
});

test("synced metadata makes an entity known at any distance", async (t) => {
  const { script, ambit } = await play(t);
  const real = script.create("car", { pos: far });
  real.setSyncedMeta("plate", "AMB 1");
  const [car, ...change] = await next(ambit, "syncedMetaChange");
  assert.deepEqual(change, ["plate", "AMB 1", undefined]);
  assert.deepEqual(
    [ambit.Vehicle.all, ambit.Vehicle.streamedIn, car.isStreamedIn],
    [[car], [], false],
  );
  assert.throws(() => car.pos, { code: "unknown_entity" });
  real.pos = near;
  assert.equal((await next(ambit, "worldObjectStreamIn"))[0], car);
  real.pos = far;
  assert.deepEqual(await next(ambit, "worldObjectStreamOut"), [car, "outOfRange"]);
  assert.deepEqual([car.valid, car.pos, car.getSyncedMetaKeys()], [true, near, ["plate"]]);
});

test("each type of field reaches the server as it was written", async (t) => {
  const { me, player } = await play(t);
  const values = {
    stance: "prone",
    title: "\ufeffé".repeat(30),
    ready: true,
    debt: -8_999_999_999,
    gun: { zoomed: true, ammo: 30 },
  };
  Object.assign(me, values, { target: me, key: Uint8Array.of(0, 255) });
  await until(() => me.confirmed("title") && me.confirmed("ready"));
  for (const [name, value] of Object.entries(values)) {
    assert.deepEqual([me[name], me.confirmed(name), player[name]], [value, value, value]);
  }
  assert.deepEqual([me.target, player.target.id, [...player.key]], [me, me.id, [0, 255]]);

  assert.throws(() => (me.stance = "flying"), { code: "out_of_range" });
  assert.throws(() => (me.debt = -0.5), { code: "out_of_range" });
  assert.throws(() => (me.gun = { zoomed: true, ammo: 31 }), { code: "out_of_range" });
  assert.throws(() => (me.gun = { zoomed: true }), { code: "wrong_type" });
  assert.throws(() => (me.title = "x".repeat(100_000)), { code: "out_of_range" });
  assert.throws(() => (me.pos = { x: 1234567.5, y: 0, z: 0 }), /1234567\.5.*100000/);
  assert.throws(() => me.getField("wings"), { code: "unknown_field" });
});

test("a collection's edits show once the server has made them", async (t) => {
  const { ambit, me } = await play(t);
  const seen = record(ambit, "itemAdd", "itemChange", "itemRemove");
  const id = me.bag.add(1);
  assert.equal(me.bag.size, 0);
  await until(() => me.bag.has(id));
  me.bag.set(id, 2);
  await until(() => me.bag.get(id) === 2);
  assert.deepEqual([...me.bag], [[id, 2]]);
  assert.deepEqual([me.bag.delete(id + 1), me.bag.delete(id)], [false, true]);
  await until(() => me.bag.size === 0);
  assert.deepEqual(
    seen,
    ["itemAdd", "itemChange", "itemRemove"].map((name) => [name, me, "bag", id]),
  );
});

test("change callbacks hear of their own fields, after a reconnect too", async (t) => {
  const { script, ambit } = await play(t);
  const heard = [];
  ambit.onChange("car", "fuel", (_, fuel) => heard.push(fuel));
  const stop = ambit.onChange("car", (_, field, value) => heard.push(`${field}=${value}`));
  assert.throws(() => ambit.onChange("boat", () => {}), { code: "unknown_class" });
  assert.throws(() => ambit.onChange("car", "sails", () => {}), { code: "unknown_field" });
  const real = script.create("car", { pos: near, fuel: 9 });
  const car = await until(() => ambit.Vehicle.streamedIn[0]);
  real.fuel = 8;
  real.setField("type", "van");
  await until(() => car.getField("type") === "van");
  assert.equal(car.type, ambit.BaseObjectType.Vehicle);
  stop();
  await ambit.reconnect();
  await until(() => ambit.Vehicle.streamedIn[0]);
  real.fuel = 7;
  await until(() => heard.includes(7));
  assert.deepEqual(heard, [8, "fuel=8", "type=van", 7]);
});

test("ownership, seats and dimensions raise their events", async (t) => {
  const { script, ambit, me, player } = await play(t);
  const real = script.create("car", { pos: new Vector3(1, 0, 0) });
  const [car, ...owners] = await next(ambit, "netOwnerChange");
  assert.deepEqual([owners, car.setPos({ x: 1.1, y: 0, z: 0 })], [[me, null], true]);
  player.setIntoVehicle(real, 1);
  assert.deepEqual(await next(ambit, "enteredVehicle"), [car, 1]);
  player.setIntoVehicle(real, 2);
  assert.deepEqual(await next(ambit, "changedVehicleSeat"), [car, 1, 2]);
  real.destroy();
  assert.deepEqual(await next(ambit, "leftVehicle"), [car, 2]);

  const seen = record(ambit, "localDimension", "playerDimensionChange");
  player.dimension = -3;
  await until(() => me.dimension === -3);
  assert.deepEqual(seen, [
    ["localDimension", -3, 0],
    ["playerDimensionChange", me, 0, -3],
  ]);
});

test("a virtual entity has its group, and is remembered when hidden", async (t) => {
  const { script, ambit } = await play(t);
  const { VirtualEntity, VirtualEntityGroup } = ambit;
  const seen = record(ambit, ...arrival, ...departure);
  const real = await script.createVirtualEntity(
    await script.createVirtualEntityGroup(5, 250),
    near,
    220,
    { kind: "shop" },
  );
  const [marker] = await next(ambit, "virtualEntityStreamIn");
  const { group } = marker;
  assert.ok(marker instanceof VirtualEntity && group instanceof VirtualEntityGroup);
  assert.deepEqual(
    [
      VirtualEntity.get(real.id),
      marker.type,
      marker.streamingDistance,
      marker.getStreamSyncedMeta("kind"),
    ],
    [marker, 20, 220, "shop"],
  );
  assert.deepEqual(
    [
      VirtualEntityGroup.all,
      group.streamedIn,
      group.maxEntitiesInStream,
      group.maxStreamingDistance,
    ],
    [[group], [marker], 5, 250],
  );
  assert.deepEqual(
    [VirtualEntityGroup.cellKey(-1, 250), VirtualEntityGroup.get(99)],
    ["-1:2", null],
  );
  assert.throws(() => marker.attachHandle(1), { code: "not_allowed" });

  real.pos = near.add({ x: 1, y: 0, z: 0 });
  assert.deepEqual(await next(ambit, "virtualEntityPositionChange"), [marker, near]);
  real.visible = false;
  assert.deepEqual(await next(ambit, "virtualEntityStreamOut"), [marker, "hidden"]);
  assert.deepEqual([marker.visible, VirtualEntity.all, group.streamedIn], [false, [marker], []]);
  assert.deepEqual(names(seen), [...arrival.slice(0, 4), ...departure.slice(2, 5)]);
});

test("a list that is first read late is complete, and then follows the events", async (t) => {
  const { script, ambit } = await play(t);
  const real = script.create("car", { pos: near });
  const [first] = await next(ambit, "worldObjectStreamIn");
  script.create("car", { pos: near });
  const [second] = await next(ambit, "worldObjectStreamIn");
  const ids = (list) => list.map(({ id }) => id);
  assert.deepEqual(ids(ambit.Vehicle.all), [first.id, second.id]);
  real.destroy();
  await until(() => !first.valid);
  assert.deepEqual([ambit.Vehicle.all, ambit.Vehicle.streamedIn].map(ids), [
    [second.id],
    [second.id],
  ]);
});
