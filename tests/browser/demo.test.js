// Plays examples/city with the keyboard, as a visitor would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { door, spacing, streetWidth } from "../../examples/city/resources/city/shared/map.js";
import { program, repository, serve } from "../../sdk/node/test/support/serve.js";
import { openPage } from "./support.js";

const from = join(repository, "examples/city");

/** A small window, since the canvas is drawn without a GPU. */
async function visit(t, server) {
  const page = await openPage(t, server.url, { viewport: { width: 400, height: 300 } });
  await page.waitForFunction(() => window.ambit?.Player.local.visitor);
  page.playerId = await page.evaluate(() => ambit.Player.local.id);
  return page;
}

/** Holds a key until something is true in the page. */
async function hold(page, key, condition, argument) {
  await page.keyboard.down(key);
  await page.waitForFunction(condition, argument);
  await page.keyboard.up(key);
}

const shows = (page, id, text) =>
  page.locator(`#${id}`, { hasText: text }).waitFor({ state: "attached" });
const sees = (page, other, expected) =>
  page.waitForFunction(
    ([id, expected]) => Boolean(ambit.Player.getByID(id)?.isStreamedIn) === expected,
    [other.playerId, expected],
  );

test("two visitors in the city", async (t) => {
  const server = await serve(t, { from });
  const first = await visit(t, server);
  const second = await visit(t, server);

  await t.test("see each other at once", async () => {
    await sees(first, second, true);
    await sees(second, first, true);
    await shows(first, "transport", "WebTransport");
    await shows(first, "down", /^[1-9][\d,]* B\/s$/);
  });

  await t.test("cannot ask for what is far away or makes no sense", async () => {
    const refusals = await first.evaluate(() => {
      const far = (all) => all.find((entity) => entity.pos.distanceTo(ambit.Player.local.pos) > 10);
      const [car, pickup] = [far(ambit.Vehicle.streamedIn), far(ambit.classes.pickup.streamedIn)];
      const own = ambit.classes.roadster.all.find(({ pos }) => pos.x === ambit.Player.local.pos.x);
      const calls = [
        ["vehicle:enter", car, 1],
        ["vehicle:enter", pickup, 1],
        ["vehicle:enter", car, "1"],
        ["vehicle:enter", own, 3],
        ["vehicle:leave"],
        ["pickup:take", pickup],
        ["pickup:take", ambit.Player.local],
      ];
      return Promise.all(
        calls.map((call) => ambit.callServer(...call).catch((error) => error.message)),
      );
    });
    assert.deepEqual(refusals, [
      "That is too far away",
      "Expected a car and a seat",
      "Expected a car and a seat",
      "That seat is not free",
      "You are not in a car",
      "That is too far away",
      "There is no such pickup",
    ]);
  });

  await t.test("one walks over a pickup, and only its page learns the inventory", async () => {
    await hold(first, "KeyW", () => ambit.Player.local.inventory.size > 0);
    await shows(first, "inventory", /(Coins|Gems|Keys) 1/);
    await hold(first, "KeyW", () => ambit.Player.local.pos.y > 32);
    await second.waitForFunction((id) => ambit.Player.getByID(id).pos.y > 32, first.playerId);
    assert.equal(
      await second.evaluate((id) => ambit.Player.getByID(id).inventory.size, first.playerId),
      0,
    );
  });

  await t.test("one goes through the door and comes back", async () => {
    await hold(first, "KeyW", () => ambit.Player.local.dimension === 1);
    await shows(first, "dimension", "club");
    await sees(second, first, false);
    await first.waitForFunction(() => ambit.Vehicle.streamedIn.length === 0);
    await hold(first, "KeyS", () => ambit.Player.local.dimension === 0);
    await sees(second, first, true);
    assert.ok(await first.evaluate((y) => ambit.Player.local.pos.y < y, door.y));
  });

  await t.test("the other drives off, and gets out", async () => {
    await shows(second, "action", "Get in");
    await second.keyboard.press("KeyE");
    await second.waitForFunction(() => ambit.Player.local.vehicle?.isOwned);
    await shows(second, "cars-you", /^[1-9]/);
    await hold(second, "KeyW", () => ambit.Player.local.vehicle.pos.y < 10);
    await first.waitForFunction((id) => {
      const car = ambit.Player.getByID(id)?.vehicle;
      return car?.pos.y < 10 && car.netOwnerId === id;
    }, second.playerId);
    await second.keyboard.press("KeyE");
    await second.waitForFunction(() => !ambit.Player.local.vehicle);
  });

  await t.test("the sliders spoil the link", async () => {
    await first.getByLabel("Added delay").fill("500");
    await first.getByLabel("Packet loss").fill("20");
    assert.deepEqual(await first.evaluate(() => [ambit.link.delay, ambit.link.loss]), [500, 0.2]);
    await shows(first, "round-trip", /^([4-9]\d\d|\d{4,}) ms$/);
  });

  // A busy machine can stall a script, which is logged as an error too.
  assert.doesNotMatch(server.log, /Error: (?!the server stood still)/);
});

/** A second resource, which tells of each bot that is in a building or has driven past a block. */
const watcher = `
  import { isClear } from "../../city/shared/map.js";
  const starts = new Map();
  ambit.on("playerEnteredVehicle", (bot, car, seat) => seat === 1 && starts.set(bot, car.pos));
  ambit.everyTick(() => {
    for (const bot of ambit.Player.all) {
      if (!isClear(bot.pos, 0, 0)) ambit.log("a bot is in a building at", bot.pos);
      if (bot.vehicle && starts.get(bot)?.distanceTo(bot.pos) > ${spacing / 2}) {
        ambit.log("a bot drove far");
        starts.delete(bot);
      }
    }
  });`;

test("bots get into cars, and keep to the streets", async (t) => {
  const settings = fs.readFileSync(join(from, "server.toml"), "utf8");
  const files = {
    "server.toml": settings.replace('["city"]', '["city", "watcher"]'),
    "resources/watcher/server/index.js": watcher,
  };
  const server = await serve(t, { from, files });
  const args = ["--count", "24", "--streets", `${spacing},${streetWidth}`, "--json"];
  const bots = spawn(program, ["bots", server.dir, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => bots.kill("SIGKILL"));
  const output = bots.stdout.toArray();

  await server.logs(/(a bot drove far[^]*){3}/);
  bots.kill("SIGINT");
  assert.deepEqual(await once(bots, "close"), [0, null]);
  assert.ok(JSON.parse((await output).join("")).drives >= 3);
  assert.doesNotMatch(server.log, /in a building/);
});
