import assert from "node:assert/strict";
import { test } from "node:test";
import { at, openTown, record, same, seen, steppedTown, until } from "./support/town.js";

const plain = (vector) => ({ ...vector });

test("every type of field reaches a client", async (t) => {
  const { ambit, join } = openTown(t);
  const [client, player] = await join();
  const crate = ambit.create("crate", { pos: at(1, 2, 3), rot: 1.5, type: "steel" });
  Object.assign(crate, { weight: 2.5, count: -4_999_999_999, open: true, label: "näh" });
  Object.assign(crate, { seal: Uint8Array.of(1, 2), holder: player });
  player.gun = { zoomed: true, ammo: 7 };
  const item = player.bag.add(42);

  const copy = await seen(client, crate);
  assert.deepEqual(plain(copy.pos), at(1, 2, 3));
  assert.ok(Math.abs(copy.yaw - 1.5) < 0.01);
  assert.deepEqual([copy.weight, copy.count, copy.open], [2.5, -4_999_999_999, true]);
  assert.deepEqual([copy.label, [...copy.seal], copy.getField("type")], ["näh", [1, 2], "steel"]);
  assert.equal(copy.holder, client.Player.local);
  assert.equal(copy.getField("visible"), true);
  await until(() => client.Player.local.bag.get(item) === 42);
  assert.deepEqual(client.Player.local.gun, { zoomed: true, ammo: 7 });
});

test("a bad value throws at the assignment and changes nothing", (t) => {
  const { ambit, server } = steppedTown(t);
  const crate = ambit.create("crate", { pos: at(1), weight: 1, count: 1 });
  const car = ambit.create("vehicle");
  const before = [crate.save(), car.save()];
  for (const [entity, name, value, code] of [
    [crate, "pos", at(1001), "out_of_range"],
    [crate, "pos", at(0, NaN), "out_of_range"],
    [crate, "pos", { x: 1, y: 2 }, "wrong_type"],
    [crate, "pos", { x: "1", y: 2, z: 3 }, "wrong_type"],
    [crate, "pos", null, "wrong_type"],
    [crate, "yaw", Infinity, "out_of_range"],
    [crate, "yaw", 1e39, "out_of_range"],
    [crate, "weight", 10.01, "out_of_range"],
    [crate, "weight", "1", "wrong_type"],
    [crate, "count", 1.5, "out_of_range"],
    [crate, "count", 5_000_000_001, "out_of_range"],
    [crate, "count", true, "wrong_type"],
    [crate, "open", 1, "wrong_type"],
    [crate, "label", "far too long", "out_of_range"],
    [crate, "holder", { id: car.id }, "wrong_type"],
    [crate, "dimension", 0.5, "out_of_range"],
    [crate, "dimension", "1", "wrong_type"],
    [car, "rot", { x: 0, y: 0, z: 0, w: 0 }, "out_of_range"],
  ]) {
    assert.throws(() => (entity[name] = value), { name: "AmbitError", code }, `${name} = ${value}`);
  }
  assert.throws(() => crate.setField("type", "glass"), /it has: wood, steel/);
  assert.throws(() => crate.getField("colour"), { code: "unknown_field" });
  server.tick(0);
  assert.deepEqual([crate.save(), car.save()], before);
});

test("reads agree with the core through writes, removals and attachments", (t) => {
  const { ambit, server } = steppedTown(t);
  let seed = 7;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const make = () => ambit.create(below(2) ? "crate" : "ped");
  const entities = Array.from({ length: 300 }, make);
  const check = (entity) => {
    const { x, y, z } = entity.pos;
    const { count, model, weight } = entity;
    const { fields } = entity.save();
    assert.deepEqual([x, y, z], fields.place ?? fields.pos);
    assert.deepEqual([count, model, weight], [fields.count, fields.model ?? 0, fields.weight]);
  };
  for (let tick = 0; tick < 20; ++tick) {
    // More writes than are staged at a time, with no other call between them.
    for (const entity of entities.filter(({ parent }) => !parent)) {
      entity.pos = entity.pos.add(at(below(100) / 70, 0.1));
      if (entity.className === "crate")
        [entity.count, entity.weight] = [-below(1e9), below(70) / 7];
      else entity.model = below(2 ** 30) * 4;
    }
    const [first, second] = [entities[below(100)], entities[100 + below(100)]];
    first.attachTo(second, at(1));
    entities[below(100)].detach();
    entities[below(300)].teleport(at(below(50)));
    entities.splice(below(300), 1, make())[0].destroy();
    if (tick % 2) entities.forEach(check);
    server.tick(tick * 33);
    if (tick % 3) entities.forEach(check);
  }
});

test("a client's writes are read, whether one entity is asked for or all", async (t) => {
  const { ambit, join } = openTown(t);
  const [client, player] = await join();
  const peds = Array.from({ length: 40 }, (_, i) => ambit.create("ped", { pos: at(i) }));
  const copies = await Promise.all(peds.map((ped) => seen(client, ped)));
  await until(() => copies.every((copy) => copy.isOwned));
  assert.equal(player.mood, "calm");
  client.Player.local.mood = "cross";
  for (const copy of copies) copy.setPos(copy.pos.add(at(0, 0.25)));
  await until(() => player.mood === "cross" && peds.every((ped) => ped.pos.y === 0.25));
  assert.deepEqual(
    peds.map((ped) => ped.pos.x),
    peds.map((_, i) => i),
  );
});

test("a child's position follows its parent, and cannot be written", (t) => {
  const { ambit, server } = steppedTown(t);
  const [car, crate] = [ambit.create("vehicle"), ambit.create("crate", { pos: at(9) })];
  crate.attachTo(car, at(0, 0, 2));
  assert.throws(() => (crate.pos = at(1)), { code: "not_allowed" });
  car.pos = at(50);
  server.tick(0);
  assert.deepEqual(plain(crate.pos), at(50, 0, 2));
  same([crate.parent, car.children], [car, [crate]]);
  car.destroy();
  assert.deepEqual(plain(crate.pos), at(50, 0, 2));
  crate.pos = at(1);
  assert.deepEqual(plain(crate.pos), at(1));
});

test("a collection is edited like a map", async (t) => {
  const [, player] = await openTown(t).join();
  const [first, second] = [player.bag.add(1), player.bag.add(2)];
  assert.throws(() => player.bag.add(3), { code: "full" });
  assert.throws(() => player.bag.set(first, 100), { code: "out_of_range" });
  assert.throws(() => (player.bag = []), { code: "wrong_type" });
  player.bag.set(second, 5);
  assert.deepEqual([player.bag.delete(first), player.bag.delete(first)], [true, false]);
  assert.deepEqual([player.bag.entries(), player.bag.get(first)], [[[second, 5]], undefined]);
});

test("a built-in member wins over a field, and the log says so", (t) => {
  const { ambit, lines } = steppedTown(t);
  const crate = ambit.create("crate", { type: "steel" });
  assert.deepEqual([crate.type, crate.getField("type")], [ambit.BaseObjectType.Object, "steel"]);
  assert.equal(lines.length, 1);
  assert.match(lines[0], /class crate, field "type"/);
});

test("rot takes a quaternion, a heading or three angles", async (t) => {
  const { ambit } = steppedTown(t);
  const turned = (rot) => ambit.create("vehicle", { rot }).rot.rotate(at(1));
  for (const rot of [Math.PI / 2, at(0, 0, Math.PI / 2), ambit.Quaternion.fromYaw(Math.PI / 2)]) {
    assert.ok(turned(rot).distanceTo(at(0, 1)) < 1e-6);
  }
  assert.ok(turned(at(0, Math.PI / 2, 1)).distanceTo(at(0, 0, -1)) < 1e-6);
  assert.equal(ambit.create("crate", { rot: at(0, 0, 0.5) }).yaw, 0.5);
});

test("a custom field is shown to everyone, or to one player", async (t) => {
  const { ambit, join } = openTown(t);
  const [[first, player], [second]] = [await join(), await join()];
  const crate = ambit.create("crate", { secret: 5 });
  const [one, other] = [await seen(first, crate), await seen(second, crate)];
  crate.setVisibleTo("secret", player, true);
  crate.count = 1;
  await until(() => one.secret === 5 && other.count === 1);
  assert.equal(other.secret, 0);
  crate.setVisible("secret", true);
  await until(() => other.secret === 5);
  assert.throws(() => crate.setVisible("count", true), { code: "not_allowed" });
});

test("an autonomous entity's owner gets its autonomousOnly fields", async (t) => {
  const { ambit, join } = openTown(t);
  const [client, player] = await join();
  const bike = ambit.create("bike", { gear: 3 });
  player.setIntoVehicle(bike);
  const copy = await seen(client, bike);
  same([copy.isOwned, copy.gear, bike.autonomous], [true, 0, false]);
  bike.autonomous = true;
  await until(() => copy.gear === 3);
});

test("saved data is plain, and loads with the game's own keys", (t) => {
  const { ambit } = steppedTown(t);
  const [owner, heir] = [ambit.create("ped"), ambit.create("ped")];
  const crate = ambit.create("crate", { pos: at(4), count: 3, holder: owner, dimension: 2 });
  crate.setSyncedMeta("note", { by: owner, own: { $entity: 1 } });
  assert.equal(crate.save().fields.holder, null);

  const saved = crate.save({ keyOf: (entity) => (entity === owner ? "ann" : null) });
  assert.deepEqual(saved.fields.holder, { $entity: "ann" });
  const copy = ambit.load(saved, { entityOf: (key) => (key === "ann" ? heir : null) });
  same([copy.count, copy.pos.x, copy.dimension, copy.holder], [3, 4, 2, heir]);
  assert.equal(copy.getSyncedMeta("note").by, heir);
  assert.deepEqual(copy.getSyncedMeta("note").own, { $entity: 1 });

  crate.load({ class: "crate", fields: { count: 8 } });
  assert.equal(crate.count, 8);
  const events = record(ambit, "baseObjectCreate");
  const outdated = { class: "crate", fields: { count: 1, colour: 2 } };
  assert.throws(() => ambit.load(outdated), { code: "unknown_field" });
  assert.deepEqual([events, ambit.classes.crate.count], [[], 2]);
  assert.equal(ambit.load(outdated, { skipUnknownFields: true }).count, 1);
});
