// What pages get of a resource, and what they never get.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { join } from "./support/join.js";
import { makeGame, repository, serve, until } from "./support/serve.js";

const get = (server, path) => fetch(new URL(path, server.url));
const text = async (server, path) => (await get(server, path)).text();
const listOf = async (server) => JSON.parse(await text(server, "/ambit/resources.json"));

test("the client is served with resources and without", async (t) => {
  for (const files of [{ "resources/game/resource.toml": "" }, {}]) {
    const server = await serve(t, { files });
    for (const name of ["ambit.js", "ambit.wasm"]) {
      const served = Buffer.from(await (await get(server, `/ambit/${name}`)).arrayBuffer());
      assert.ok(served.equals(fs.readFileSync(`${repository}/sdk/js/dist/${name}`)), name);
    }
    assert.deepEqual(await listOf(server), []);
  }
});

test("a server with resources says where its gateway is", async (t) => {
  const settings = 'resources = ["game"]\ntransport.network_peer.enabled = true';
  const files = { "server.toml": settings, "resources/game/resource.toml": "" };
  const server = await serve(t, { files });
  assert.ok(server.log.includes(`gateway on ws://127.0.0.1:${new URL(server.url).port}/`));
});

test("only client-files, the bundle and the chosen config are served", async (t) => {
  const server = await serve(t, {
    files: {
      "resources/a b#/resource.toml": `
        deps = ["z"]
        client-files = ["art/**", "!art/*.psd", "*.toml"]
        client-config = ["title"]
        config = { title = "Gems", password = "SECRET" }`,
      "resources/a b#/client/index.js": 'import "./built.js"; export default () => {};',
      "resources/a b#/client/built.js": "console.log(1);\n//# sourceMappingURL=built.js.map",
      "resources/a b#/client/built.js.map":
        '{ "version": 3, "sources": ["../server/index.js"], "mappings": "AAAA" }',
      "resources/a b#/server/index.js": "// SECRET",
      "resources/a b#/art/deep/logo.svg": "<svg/>",
      "resources/a b#/art/logo.psd": "",
      "resources/a b#/art/.env": "",
      "resources/z/resource.toml": 'config.password = "SECRET"',
      "resources/z/client/index.js": "",
    },
  });
  const list = await listOf(server);
  assert.deepEqual(
    list.map(({ name, config }) => [name, config]),
    [
      ["z", undefined],
      ["a b#", { title: "Gems" }],
    ],
  );
  const { main } = list[1];
  assert.match((await get(server, main)).headers.get("content-type"), /javascript/);
  const map = await text(server, main.replace(/\?.*/, ".map"));
  assert.ok(JSON.parse(map).sources.includes("client/index.js"));
  assert.doesNotMatch(map + (await text(server, main)), /SECRET/);

  const folder = "/resources/a%20b%23/";
  assert.equal(await text(server, `${folder}art/deep/logo.svg`), "<svg/>");
  const hidden = [
    "resource.toml",
    "server/index.js",
    "client/index.js",
    "art/logo.psd",
    "art/.env",
  ];
  for (const path of [...hidden.map((path) => folder + path), "/server.toml"]) {
    assert.equal((await get(server, path)).status, 404, path);
  }
  await server.command("stop a b#", "stopped a b#");
  assert.equal((await get(server, `${folder}art/deep/logo.svg`)).status, 404);
  assert.deepEqual(await listOf(server), [list[0]]);
});

test("a resource that would give away another file does not start", async (t) => {
  const dir = makeGame(t, {
    files: {
      "keys.json": "{}",
      "resources/import/client/index.js": '\nimport "../server/keys.js";',
      "resources/import/server/keys.js": "",
      "resources/beside/resource.toml": 'main = "rules.js"\nclient-main = "page.js"',
      "resources/beside/page.js": 'import "./rules.js";',
      "resources/beside/rules.js": "",
      "resources/linked/client/index.js": 'import "./keys.json";',
      "resources/all/resource.toml": 'client-files = ["**"]',
      "resources/all/server/index.js": "",
      "resources/listed/resource.toml": 'client-files = ["*.json"]',
    },
  });
  fs.symlinkSync(`${dir}/keys.json`, `${dir}/resources/linked/client/keys.json`);
  fs.symlinkSync(`${dir}/keys.json`, `${dir}/resources/listed/keys.json`);
  const server = await serve(t, { dir });
  assert.match(server.log, /client\/index.js:2: server\/keys.js would be sent to every player/);
  assert.match(server.log, /page.js:1: rules.js would be sent/);
  assert.match(server.log, /index.js:1: \.\.\/\.\.\/keys.json would be sent/);
  assert.match(server.log, /cannot start all: .*client-files matches server\/index.js/);
  assert.match(server.log, /client-files: keys.json leads out of the folder/);
  assert.doesNotMatch(server.log, /info started/);
});

test("a bundle has its own ambit and timers in every file", async (t) => {
  const server = await serve(t, {
    files: {
      "node_modules/double/index.js": "module.exports = (x) => 2 * x;",
      "resources/game/resource.toml": 'client-files = ["shared"]',
      "resources/game/shared/three.ts": "export const three: number = await 3;",
      "resources/game/client/part.js": `
        import imported from "ambit";
        setInterval((word) => imported.emit("seen", word), 1, "tick");`,
      "resources/game/client/index.js": `
        import double from "double";
        import { three } from "../shared/three.js";
        import "./part.js";
        clearTimeout(setTimeout(() => ambit.emit("seen", "cleared")));
        export default async (given) => ambit.emit("seen", given === ambit && double(three));`,
    },
  });
  const [{ main }] = await listOf(server);
  const bundle = await import(
    `data:text/javascript,${encodeURIComponent(await text(server, main))}`
  );
  const client = await join(t, server);
  const seen = [];
  client.on("seen", (value) => seen.push(value));
  const timers = [];
  const setInterval = (...args) => timers.push(client.setInterval(...args));
  await bundle.default(Object.create(client, { setInterval: { value: setInterval } }));
  await until(() => seen.includes("tick"));
  client.clearInterval(timers[0]);
  assert.deepEqual(new Set(seen.splice(0)), new Set([6, "tick"]));
  await sleep(20);
  assert.deepEqual(seen, []);

  await server.write({ "resources/game/shared/three.ts": "export const three = 4;" });
  await server.command("restart game", "started game");
  assert.notEqual((await listOf(server))[0].main.split("?")[0], main.split("?")[0]);
});
