// A client resource that is edited while a page runs it.
import assert from "node:assert/strict";
import { test } from "node:test";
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
