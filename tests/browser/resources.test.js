// Client resources, as a script author meets them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { program, serve, temporaryDir } from "../../sdk/node/test/support/serve.js";
import { openPage } from "./support.js";
import { becomes, joinFromPage, serveWorld } from "./world.js";

const greeter = {
  "resources/greeter/resource.toml": `client-main = "client/index.js"\nclient-files = ["client/**"]`,
  "resources/greeter/client/word.js": 'export const word = "hello";',
  "resources/greeter/client/index.js": `
    import { word } from "./word.js";
    export default function (ambit) {
      const said = (globalThis.said ??= []);
      said.push(word + " starts");
      ambit.on("resourceStop", () => said.push(word + " stops"));
      ambit.onServer("greet", (name) => said.push(word + ", " + name));
    }`,
};

test("--watch restarts a resource in the page, and the player stays", async (t) => {
  const server = await serveWorld(t, { resources: ["greeter"], files: greeter, args: ["--watch"] });
  const player = await joinFromPage(t, server);
  const said = () => player.page.evaluate(() => globalThis.said);
  const greet = (name) => server.onServer((name) => ambit.emitAllClients("greet", name), name);
  const expected = [];
  const hears = (...lines) => (expected.push(...lines), becomes(said, expected));

  await greet("Ada");
  await hears("hello starts", "hello, Ada");

  await server.write({ "resources/greeter/client/word.js": 'export const word = "goodbye";' });
  await hears("hello stops", "goodbye starts");
  await greet("Bob");
  await hears("goodbye, Bob");

  assert.deepEqual(await server.history(), [["joined", player.id]]);
  assert.equal((await player.view()).closed, null);
});

/** A resource that lends its `ambit` to the test, since the game's page keeps its own private. */
const onlooker = {
  "resources/onlooker/resource.toml": 'client-main = "index.js"',
  "resources/onlooker/index.js": "export default (ambit) => void (globalThis.ambit = ambit);",
};

test("two tabs of a new game see each other walk", async (t) => {
  const from = join(temporaryDir(t), "game");
  execFileSync(program, ["new", from]);
  const settings = readFileSync(join(from, "server.toml"), "utf8");
  const files = {
    ...onlooker,
    "server.toml": settings.replace('["game"]', '["game", "onlooker"]'),
  };
  const server = await serve(t, { from, files });

  const viewport = { width: 480, height: 360 };
  const tabs = [];
  for (const key of ["ArrowRight", "KeyW"]) {
    const page = await openPage(t, server.url, { viewport });
    await page.getByText("Connected by").waitFor();
    tabs.push({ page, key, id: await page.evaluate(() => ambit.Player.local.id) });
  }

  for (const [walker, watcher, axis] of [
    [tabs[0], tabs[1], "x"],
    [tabs[1], tabs[0], "y"],
  ]) {
    const start = await walker.page.evaluate((axis) => ambit.Player.local.pos[axis], axis);
    await walker.page.keyboard.down(walker.key);
    await watcher.page.waitForFunction(
      ([id, axis, goal]) => ambit.Player.getByID(id)?.interpolated("pos")[axis] > goal,
      [walker.id, axis, start + 3],
    );
    await walker.page.keyboard.up(walker.key);
  }
  assert.doesNotMatch(server.log, / error /);
});
