import assert from "node:assert/strict";
import { test } from "node:test";
import { at, openTown, record, same, seen, steppedTown, unseen, until } from "./support/town.js";

test("entities are made by model or by class, and listed", async (t) => {
  const { ambit } = steppedTown(t);
  const car = await ambit.createVehicle(7, at(1));
  const bike = await ambit.createVehicle("bike", at(2), 0, { dimension: 3 });
  const [ped, object] = [await ambit.createPed(1, at(3)), await ambit.createObject(2, at(4))];
  same([car.className, car.model, bike.className, bike.dimension], ["vehicle", 7, "bike", 3]);
  same([car.type, ped.type, object.type, object.className], [1, 2, 3, "object"]);
  same([ambit.Vehicle.all, ambit.classes.bike.all, ambit.Entity.count], [[car, bike], [bike], 4]);
  same([ambit.Vehicle.getByID(car.id), ambit.Ped.getByID(car.id)], [car, null]);
  assert.ok(bike instanceof ambit.Vehicle && !(ped instanceof ambit.Vehicle));
  same([car.seats, bike.seats], [4, 1]);
  assert.ok(ambit.create("player") instanceof ambit.Ped);

  await assert.rejects(ambit.createVehicle("tank", at(0)), { code: "wrong_type" });
  await assert.rejects(ambit.createPed(1, at(1e6)), { code: "out_of_range" });
  assert.throws(() => ambit.create("dragon"), { code: "unknown_class" });
  assert.throws(() => ambit.create("crate", { colour: 1 }), { code: "unknown_field" });
  assert.equal(ambit.Entity.count, 5);
});

test("a full world rejects", async (t) => {
  const { ambit } = steppedTown(t, { maxEntities: 1 });
  await ambit.createObject(1, at(0));
  await assert.rejects(ambit.createObject(1, at(0)), { code: "full" });
});

test("a removed entity is read in its events, and then never touches another", (t) => {
  const { ambit, server } = steppedTown(t);
  const crate = ambit.create("crate", { pos: at(5), label: "old", dimension: 2 });
  crate.setMeta("a", 1);
  const events = [];
  for (const name of ["baseObjectRemove", "removeEntity"]) {
    ambit.on(name, (it) => events.push([name, it.valid, it.pos.x, it.label, it.getMeta("a")]));
  }
  crate.destroy();
  assert.deepEqual(events, [
    ["removeEntity", true, 5, "old", 1],
    ["baseObjectRemove", true, 5, "old", 1],
  ]);

  server.tick(0);
  const heir = ambit.create("crate", { count: 1 });
  for (const touch of [
    () => (crate.count = 2),
    () => crate.count,
    () => crate.pos,
    () => crate.streamed,
    () => (crate.dimension = 1),
    () => crate.setMeta("a", 2),
    () => heir.attachTo(crate),
  ]) {
    assert.throws(touch, { code: "unknown_entity" }, String(touch));
  }
  crate.destroy();
  same(
    [crate.valid, heir.valid, heir.count, ambit.Entity.getByID(crate.id)],
    [false, true, 1, null],
  );
});

test("events come in order, and a handler's own come after it", (t) => {
  const { ambit } = steppedTown(t);
  const order = [];
  ambit.on("globalMetaChange", (key) => {
    order.push(`begin ${key}`);
    if (key === "a") ambit.setMeta("c", 1);
    order.push(`end ${key}`);
  });
  ambit.setMeta({ a: 1, b: 1 });
  assert.deepEqual(order, ["begin a", "end a", "begin b", "end b", "begin c", "end c"]);
});

test("handlers that feed one another forever do not stop the tick", (t) => {
  const { ambit, server, errors } = steppedTown(t);
  const stop = ambit.on("globalMetaChange", (key, value) => ambit.setMeta(key, value + 1));
  ambit.setMeta("n", 0);
  server.tick(0);
  stop();
  assert.ok(ambit.getMeta("n") >= 2000);
  assert.match(errors.splice(0).join("\n"), /^handlers have caused events for 1000 rounds[^\n]*$/);
});

test("what a resource made goes with its scope", async (t) => {
  const { ambit, server } = steppedTown(t);
  const scope = server.createScope("shop");
  const shop = server.createAmbit(scope);
  const kept = ambit.create("crate");
  const group = await shop.createVirtualEntityGroup(4);
  const made = [shop.create("crate"), group, await shop.createVirtualEntity(group, at(0))];
  made.push(new shop.ColshapeCircle(0, 0, 1));
  const match = shop.createMatch();
  shop.everyTick(() => assert.fail("it ticked"));
  shop.onRpc("buy", () => {});
  const [own, others] = [record(shop, "baseObjectRemove"), record(ambit, "baseObjectRemove")];

  scope.dispose();
  server.tick(0);
  same([own, others.length, [...made, match].filter(({ valid }) => valid)], [[], 4, []]);
  same(ambit.Entity.all, [kept]);
  same([ambit.Colshape.count, ambit.VirtualEntityGroup.count, ambit.Match.count], [0, 0, 1]);
  ambit.onRpc("buy", () => {});
  assert.throws(() => shop.create("crate"), { code: "AMBIT_RESOURCE_STOPPED" });
});

test("metadata of each kind is set, read, deleted and announced", async (t) => {
  const { ambit, join } = openTown(t);
  const [client, player] = await join();
  const shape = new ambit.ColshapeCircle(900, 900, 1);
  const families = [
    [ambit, "", "globalMetaChange"],
    [ambit, "Synced", "globalSyncedMetaChange", () => client.getSyncedMeta("k")],
    [shape, "", "metaChange"],
    [player, "", "metaChange"],
    [player, "Synced", "syncedMetaChange", () => client.Player.local.getSyncedMeta("k")],
    [
      player,
      "StreamSynced",
      "streamSyncedMetaChange",
      () => client.Player.local.getStreamSyncedMeta("k"),
    ],
    [player, "Local", "localMetaChange", () => client.getLocalMeta("k")],
  ];
  for (const [holder, family, name, onClient] of families) {
    const events = record(ambit, name);
    const head = holder === ambit ? [name] : [name, holder];
    holder[`set${family}Meta`]("k", [1]);
    holder[`set${family}Meta`]({ k: [1], j: player });
    if (onClient) await until(() => onClient()?.[0] === 1);
    same([holder[`get${family}MetaKeys`](), holder[`get${family}Meta`]("j")], [["j", "k"], player]);
    same([holder[`delete${family}Meta`]("k"), holder[`delete${family}Meta`]("k")], [true, false]);
    assert.equal(holder[`has${family}Meta`]("k"), false);
    same(events, [
      [...head, "k", [1], undefined],
      [...head, "j", player, undefined],
      [...head, "k", undefined, [1]],
    ]);
  }
  assert.throws(() => player.setSyncedMeta("", 1), { code: "out_of_range" });
  assert.throws(() => player.setSyncedMeta("k", shape), { code: "wrong_type" });
});

test("streaming follows range, dimensions, switches and viewpoints", async (t) => {
  const { ambit, join } = openTown(t);
  const [client, player] = await join();
  const events = record(ambit, "entityStreamIn", "entityStreamOut", "playerDimensionChange");
  const car = ambit.create("vehicle", { pos: at(200) });
  await seen(client, car);
  assert.ok(player.isEntityInStreamRange(car));
  same(events.slice(-1), [["entityStreamIn", player.id, car.id, 1]]);

  const mark = events.length;
  player.dimension = 4;
  same(events.slice(mark), [
    ["playerDimensionChange", player, 0, 4],
    ["entityStreamOut", player.id, car.id, 1],
  ]);
  await unseen(client, car);
  for (const [show, hide] of [
    [() => (car.dimension = ambit.globalDimension), () => (car.streamed = false)],
    [() => (car.streamed = true), () => (car.visible = false)],
    [() => (car.visible = true), () => ambit.setStreamingDistance(100)],
    [() => (car.streamingDistance = 250), () => (car.streamingDistance = 0)],
    [() => (car.alwaysRelevant = true), () => (car.alwaysRelevant = false)],
    [() => player.setViewpoints([at(150)]), () => player.setViewpoints([])],
    [() => player.setViewpoints([car]), () => ambit.setMaxStreamingVehicles(0)],
  ]) {
    show();
    await seen(client, car);
    hide();
    await unseen(client, car);
  }
  ambit.setMaxStreamingVehicles(null);
  same([ambit.getMaxStreamingVehicles(), car.streamingDistance], [null, 100]);
  assert.throws(() => ambit.setMigrationDistance(0), { code: "bad_config" });
});

test("virtual entities keep to their group", async (t) => {
  const { ambit, join } = openTown(t);
  const [client] = await join();
  const group = await ambit.createVirtualEntityGroup(1, 50);
  const near = await ambit.createVirtualEntity(group, at(1), 900, { tag: "near" });
  const far = ambit.create("pickup", { group, pos: at(9), worth: 3 });
  same(
    [near.streamingDistance, near.group, near.type, group.entities],
    [50, group, 20, [near, far]],
  );
  assert.equal((await seen(client, near)).getStreamSyncedMeta("tag"), "near");
  assert.equal(client.VirtualEntity.streamedIn.length, 1);
  near.visible = false;
  assert.equal((await seen(client, far)).worth, 3);

  const events = record(ambit, "baseObjectRemove");
  group.destroy();
  same(
    events.map((event) => event[1]),
    [near, far, group],
  );
  await assert.rejects(ambit.createVirtualEntity(group, at(0)), { code: "unknown_id" });
  await assert.rejects(ambit.createVirtualEntityGroup(513), { code: "out_of_range" });
});

test("a match is a world apart, and gives its players back", async (t) => {
  const { ambit, join } = openTown(t);
  const [client, player] = await join();
  const match = ambit.createMatch();
  const [prop, hat] = [ambit.create("crate", { match }), ambit.create("object")];
  const shape = Object.assign(new ambit.ColshapeCircle(500, 0, 1), { match });
  hat.attachTo(player);
  const events = record(ambit, "playerMatchChange", "removeEntity");
  player.joinMatch(match);
  await seen(client, prop);
  same([match.players, hat.match, ambit.getEntitiesInDimension(0)], [[player], match, []]);
  same(ambit.getEntitiesInRange(at(0), 0, 0, 1, match), [player]);

  match.destroy();
  same(events, [
    ["playerMatchChange", player, match],
    ["playerMatchChange", player, ambit.defaultMatch],
    ["removeEntity", prop],
  ]);
  same([prop.valid, shape.valid, hat.valid, match.valid], [false, false, true, false]);
  assert.throws(() => player.joinMatch(match), { code: "unknown_match" });
  assert.throws(() => ambit.defaultMatch.destroy(), { code: "not_allowed" });
});

test("queries see writes that no tick has ended", (t) => {
  const { ambit } = steppedTown(t);
  const [car, ped, other] = ["vehicle", "ped", "ped"].map((name) => ambit.create(name));
  [car.pos, ped.pos, other.dimension] = [at(9), at(5), 1];
  same(ambit.getEntitiesInRange(at(0), 6, 0), [ped]);
  same(ambit.getClosestEntities(at(0), 0, 0, -1), [ped, car]);
  same(ambit.getClosestEntities(at(0), 0, 0, 1, 2), [car]);
  same(ambit.getEntitiesInDimension(ambit.globalDimension, 4), [ped, other]);
});

test("each colshape has its volume, and raises enter and leave", (t) => {
  const { ambit, server } = steppedTown(t);
  for (const [shape, outside] of [
    [new ambit.ColshapeSphere(0, 0, 0, 2), at(1, 1, 2)],
    [new ambit.ColshapeCylinder(0, 0, 0, 2, 3), at(1, 1, -1)],
    [new ambit.ColshapeCircle(0, 0, 2), at(2, 1)],
    [new ambit.ColshapeRectangle(0, 0, 2, 3), at(3, 1)],
    [new ambit.ColshapeCuboid(0, 0, 0, 2, 2, 2), at(1, 1, 3)],
    [new ambit.ColshapePolygon(0, 2, [at(0, 0), at(3, 0), at(0, 3)]), at(2, 2, 1)],
  ]) {
    same([shape.isPointIn(at(1, 1, 1)), shape.isPointIn(outside)], [true, false]);
    shape.destroy();
  }
  assert.throws(() => new ambit.ColshapeSphere(0, 0, 0), { name: "AmbitError" });

  const shape = new ambit.ColshapeCircle(0, 0, 2);
  const ped = ambit.create("ped", { dimension: 1 });
  const events = record(ambit, "entityEnterColshape", "entityLeaveColshape", "baseObjectRemove");
  const enter = ["entityEnterColshape", shape, ped];
  const leave = ["entityLeaveColshape", shape, ped];
  let now = 0;
  for (const [step, expected] of [
    [() => {}, []],
    [() => (shape.dimension = 1), [enter]],
    [() => (ped.pos = at(5)), [leave]],
    [() => (ped.pos = at(1)), [enter]],
    [() => (shape.playersOnly = true), [leave]],
    [() => (shape.playersOnly = false), [enter]],
    [() => shape.destroy(), [leave, ["baseObjectRemove", shape]]],
  ]) {
    step();
    server.tick((now += 200));
    same(events.splice(0), expected);
  }
  assert.throws(() => shape.isEntityIn(ped), { code: "unknown_id" });
  assert.equal(ambit.Colshape.count, 0);
});
