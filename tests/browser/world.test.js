// Two pages and a native client in one world. Each step goes on from where the last one ended.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  allSee,
  becomes,
  joinFromPage,
  joinNatively,
  placed,
  serveWorld,
  transports,
} from "./world.js";

async function meet({ server, players, ada, bob, native, transport }) {
  assert.deepEqual([ada.transport, bob.transport], [transport, transport]);
  for (const player of players) {
    assert.equal(await server.transportOf(player.id), player === native ? "quic" : transport);
  }
  await allSee(players, Object.fromEntries(players.map(({ id }) => [id, placed(0, 0, id)])));
}

async function move({ players, ada, bob, entities }) {
  for (const [index, player] of players.entries()) {
    await player.move(player.id, 10 * (index + 1), -2.5);
    entities[player.id] = placed(10 * (index + 1), -2.5, player.id);
  }
  await allSee(players, entities);
  await assert.rejects(ada.move(bob.id, 0, 0), /may not move/);

  const drawn = (id) => ambit.Player.getByID(id).interpolated("pos").x;
  await becomes(() => ada.page.evaluate(drawn, bob.id), 20);
}

async function handOver({ server, players, ada, bob, native, entities }) {
  const car = await server.onServer(() => ambit.create("car", { pos: { x: 31, y: 0, z: 0 } }).id);
  entities[car] = placed(31, 0, native.id);
  await allSee(players, entities);
  await ada.page.evaluate(() => {
    const events = (globalThis.events = []);
    ambit.on("netOwnerChange", (car) => events.push(car.isOwned ? "gained" : "lost"));
    ambit.on("enteredVehicle", (_car, seat) => events.push(`entered seat ${seat}`));
    ambit.on("leftVehicle", (_car, seat) => events.push(`left seat ${seat}`));
  });

  let driver;
  for (const next of [ada, bob, native]) {
    await server.onServer(
      ([carId, playerId]) => {
        const car = ambit.Vehicle.getByID(carId);
        car.driver?.removeFromVehicle();
        ambit.Player.getByID(playerId).setIntoVehicle(car, 1);
      },
      [car, next.id],
    );
    if (driver) entities[driver.id].parent = 0;
    driver = next;
    entities[car].owner = driver.id;
    entities[driver.id] = { ...entities[car], parent: car };
    await allSee(players, entities);

    entities[driver.id].y = entities[car].y += 5;
    await driver.move(car, entities[car].x, entities[car].y);
    await allSee(players, entities);
  }
  await assert.rejects(ada.move(car, 0, 0), /may not move/);
  assert.deepEqual((await ada.page.evaluate(() => globalThis.events)).sort(), [
    "entered seat 1",
    "gained",
    "left seat 1",
    "lost",
  ]);

  await server.onServer((id) => void ambit.Vehicle.getByID(id).destroy(), car);
  Reflect.deleteProperty(entities, car);
  entities[native.id].parent = 0;
  await allSee(players, entities);
}

async function changeDimension({ server, players, ada, bob, native, entities }) {
  const send = ({ id }, dimension) =>
    server.onServer(
      ([id, dimension]) => (ambit.Player.getByID(id).dimension = dimension),
      [id, dimension],
    );
  const only = (present, dimension) =>
    Object.fromEntries(present.map(({ id }) => [id, { ...entities[id], dimension }]));
  await ada.page.evaluate(() => {
    globalThis.changes = [];
    ambit.on("localDimension", (to, from) => globalThis.changes.push({ from, to }));
  });

  await send(ada, 7);
  await allSee([ada], only([ada], 7));
  await allSee([bob, native], only([bob, native], 0));

  await send(native, 7);
  await allSee([ada, native], only([ada, native], 7));
  await allSee([bob], only([bob], 0));

  await send(ada, 0);
  await send(native, 0);
  await allSee(players, entities);
  assert.deepEqual(await ada.page.evaluate(() => globalThis.changes), [
    { from: 0, to: 7 },
    { from: 7, to: 0 },
  ]);
}

async function call({ server, players, native }) {
  await server.onServer(() => {
    ambit.onRpc("greet", (player, name) => `${name} is player ${player.id}`);
    ambit.onRpc("buy", (_player, item) => new Error(`no ${item} today`));
  });
  for (const player of players) {
    await player.call("greet", "Zoë");
    await player.call("buy", "bread");
    await becomes(
      async () => (await player.view()).answers,
      [`Zoë is player ${player.id}`, { code: "rejected", message: "no bread today" }],
    );
    assert.deepEqual(
      await server.onServer((id) => ambit.Player.getByID(id).emitRpc("echo", "héllo"), player.id),
      [player === native ? "native" : "page", "héllo"],
    );
  }
}

async function kick({ server, ada, bob, native, entities }) {
  const message = "parked on the café's terrace";
  for (const player of [ada, native]) {
    await server.onServer(([id, why]) => ambit.Player.getByID(id).kick(why), [player.id, message]);
    await becomes(async () => (await player.view()).closed, { code: "kicked", message });
    Reflect.deleteProperty(entities, player.id);
  }
  await allSee([ada, native], {});
  await allSee([bob], entities);
}

async function reconnect({ server, players, bob, entities, transport }) {
  // The other two were kicked; this one leaves a session that is running.
  Reflect.deleteProperty(entities, bob.id);
  for (const [index, player] of players.entries()) {
    const oldId = player.id;
    await player.reconnect();
    assert.notEqual(player.id, oldId);
    await player.move(player.id, -4, index);
    entities[player.id] = placed(-4, index, player.id);
  }
  await allSee(players, entities);
  assert.equal((await server.playerIds()).length, 3);
  assert.equal(await server.transportOf(bob.id), transport);
}

const steps = {
  "each sees the others join": meet,
  "each sees the others move": move,
  "a car passes from driver to driver": handOver,
  "a change of dimension parts them and unites them": changeDimension,
  "calls are answered both ways": call,
  "a kick arrives with its reason": kick,
  "each reconnects as a new player": reconnect,
};

for (const transport of transports) {
  test(`two pages on ${transport} and a native client`, async (t) => {
    const server = await serveWorld(t);
    const ada = await joinFromPage(t, server, { transport });
    const bob = await joinFromPage(t, server, { transport });
    const native = await joinNatively(t, server);
    const players = [ada, bob, native];
    const scene = { server, transport, players, ada, bob, native, entities: {} };

    let failed = false;
    for (const [name, step] of Object.entries(steps)) {
      await t.test(name, { skip: failed && "an earlier step failed" }, async () => {
        failed = true;
        await step(scene);
        failed = false;
      });
    }
  });
}
