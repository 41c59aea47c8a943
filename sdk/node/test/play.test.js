// How server-simulated play feels from both JavaScript APIs, at 150 ms and 5% loss.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { test } from "node:test";
import { connect } from "@ambit/client";
import { openServer } from "@ambit/server";
import { Duel, frameInterval, schema, speed, walk } from "./support/duel.js";
import { temporaryDir, writeFiles } from "./support/serve.js";
import { at, record, until } from "./support/town.js";

const stride = (speed * frameInterval) / 1000;

function near(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

/** One player, whose client has learnt its lead. */
async function walker(t, options) {
  const duel = new Duel(t, options);
  duel.ambit.onStep(walk);
  const [client, player] = await duel.join(options?.client);
  client.onStep(walk);
  await duel.run(3000);
  return { duel, client, player, me: client.Player.local };
}

test("a key moves the player by the next frame, long before the server hears of it", async (t) => {
  const { duel, client, player, me } = await walker(t);
  for (let press = 0; press < 20; press++) {
    const start = me.interpolated("pos").x;
    client.setInput({ move: at(1) });
    await duel.run(frameInterval);
    const drawn = me.interpolated("pos").x;
    assert.ok(drawn - start > 0.01, `it moved by ${drawn - start}`);
    const { entities, positions } = client.transforms();
    assert.equal(positions[3 * entities.indexOf(me)], drawn);
    await duel.run(40);
    assert.ok(me.pos.x > player.pos.x);
    assert.ok(me.pos.x > me.confirmed("pos").x);
    client.setInput({ move: at(0) });
    await duel.run(700 + 50 * duel.random());
  }
});

for (const tickRate of [20, 64]) {
  test(`steady motion is drawn evenly at ${tickRate} ticks a second`, async (t) => {
    const { duel, client, player, me } = await walker(t, { loss: 0, config: { tickRate } });
    client.setInput({ move: at(1) });
    await duel.run(10_000);
    const { inputsMissing } = player.traffic;
    let last;
    await duel.frames(200, () => {
      const { x } = me.interpolated("pos");
      if (last) near(x - last, stride, 0.15 * stride);
      last = x;
    });
    assert.equal(player.traffic.inputsMissing, inputsMissing);
    assert.ok([1, 2].includes(client.stats.inputsBuffered), `${client.stats.inputsBuffered} wait`);
  });
}

test("nothing is corrected while both ends agree", async (t) => {
  const { duel, client, player, me } = await walker(t);
  const before = player.traffic;
  await duel.frames(1200, (frame) => {
    const stance = frame % 50 < 20 ? "crouching" : "standing";
    client.setInput({ move: at(Math.cos(frame / 17), Math.sin(frame / 29)), stance });
  });
  client.setInput({ move: at(0) });
  await duel.run(1000);
  assert.ok(player.traffic.datagramsLost > before.datagramsLost + 10);
  assert.ok(player.traffic.inputsTaken > before.inputsTaken + 400);
  assert.equal(client.stats.corrections, 0);
  assert.notDeepEqual({ ...me.pos }, at(0));
  assert.deepEqual([me.pos, me.stance], [player.pos, player.stance]);
});

for (const correctionTime of [undefined, 0]) {
  test(`a push is replayed, and shown ${correctionTime === 0 ? "at once" : "smoothly"}`, async (t) => {
    const { duel, client, player, me } = await walker(t, { client: { correctionTime } });
    const corrected = record(client, "corrected");
    const kinds = new Set();
    client.onStep(({ kind }) => kinds.add(kind));
    client.setInput({ move: at(1) });
    await duel.run(500);
    player.pos = player.pos.add(at(0, 2));
    let [last, jump] = [0, 0];
    await duel.frames(60, () => {
      const { y } = me.interpolated("pos");
      [last, jump] = [y, Math.max(jump, y - last)];
    });
    near(last, 2, 0.01);
    assert.ok(correctionTime === 0 ? jump > 1.99 : jump < 0.6, `it jumped by ${jump}`);
    assert.deepEqual([...kinds].sort(), ["fresh", "preview", "replay"]);
    assert.deepEqual([client.stats.corrections, corrected.length], [1, 1]);
    client.setInput({ move: at(0) });
    await duel.run(1000);
    assert.deepEqual(me.pos, player.pos);
  });
}

test("shots that were on target on the screen hit", async (t) => {
  const { duel, client, me } = await walker(t);
  const { ambit } = duel;
  const drone = ambit.create("drone", { pos: at(0, 20) });
  ambit.everyTick(() => (drone.pos = at(8 * Math.sin(duel.now / 1000), 20)));
  let [shots, hits, hitsWithoutRewinding] = [0, 0, 0];
  ambit.onStep((step) => {
    if (!step.input.fire || step.missing) return;
    const { pos } = step.state;
    const meets = (view) => view.raycast(pos, step.input.aim.sub(pos), 100)[0]?.entity === drone;
    if (meets(step)) hits++;
    if (meets(step.player.viewAt(Infinity))) hitsWithoutRewinding++;
  });
  await duel.run(1000);
  const target = client.Entity.getByID(drone.id);
  await duel.frames(3000, (frame) => {
    const fire = frame % 10 === 0;
    if (fire) shots++;
    const aim = target.interpolated("pos").add(at(0.3 * duel.random() - 0.15));
    client.setInput({ move: at(Math.sin(frame / 40)), aim, fire });
    me.interpolated("pos");
  });
  await duel.run(1000);
  t.diagnostic(`${hits} of ${shots} hit, and ${hitsWithoutRewinding} would without rewinding`);
  assert.ok(hits >= 0.99 * shots && hits <= shots);
  assert.ok(hitsWithoutRewinding < 0.2 * shots);
});

test("one step function serves both ends over a WebSocket", async (t) => {
  const dir = temporaryDir(t);
  copyFileSync(schema, `${dir}/schema.toml`);
  writeFiles(dir, { "server.toml": "port = 0\nspawnSpread = 0\n" });
  const server = openServer(dir);
  t.after(() => server.close());
  const ambit = server.createAmbit();
  ambit.onStep(walk);
  server.start();
  const client = await connect(`http://${server.addresses.httpAddress}`);
  t.after(() => client.disconnect());
  const me = client.Player.local;
  const player = ambit.Player.getByID(me.id);
  client.onStep(walk);

  client.setInput({ move: at(1) });
  await until(() => player.pos.x > 1 && me.pos.x > me.confirmed("pos").x);
  client.setInput({ move: at(0), stance: "crouching" });
  await until(() => player.stance === "crouching" && me.pos.x === player.pos.x);
  assert.equal(client.stats.transport, "websocket");
});
