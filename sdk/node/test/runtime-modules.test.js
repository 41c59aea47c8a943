// A resource's server code is what people write for stock Node.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { WebSocket } from "ws";
import { join } from "./support/join.js";
import { makeGame, program, serve, until } from "./support/serve.js";

const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const packages = inFolder("node_modules", {
  "modern/package.json": '{ "type": "module", "exports": { "import": "./main.js" } }',
  "modern/main.js": "export const mode = process.env.MODE; export default await 7;",
  "classic/index.js": "exports.double = (x) => 2 * x;",
  "native/index.js": 'module.exports = require("./addon.node");',
});

test("ES modules have imports in order, cycles, packages and import.meta", async (t) => {
  const dir = makeGame(t, {
    files: {
      ...packages,
      "common/count.mjs": "export let count = 0; export const add = () => count++;",
      ...inFolder("resources/my game/server", {
        "index.js": `#!/usr/bin/env node
          import "./env.js";
          import seven, { mode } from "modern";
          import { double } from "classic";
          import native from "native";
          import imported from "ambit";
          import { readdirSync } from "node:fs";
          import { createRequire } from "node:module";
          import { setTimeout } from "node:timers/promises";
          import { add, count } from "../../../common/count.mjs";
          import { isEven } from "./even.js";
          import { name } from "./old.cjs";
          import { Colour } from "./typed.js";
          import data from "./data.json" with { type: "json" };

          add();
          const folder = new URL("commands/", import.meta.url);
          const commands = await Promise.all(
            readdirSync(folder).map((file) => import(new URL(file, folder))));
          const found = {
            packages: [seven, mode, double(4), Object.keys(native).length > 0],
            same: [imported === ambit, createRequire(import.meta.url)("./data.json") === data],
            own: [count, isEven(10), name, Colour.green, data.a, await setTimeout(1, "slept")],
            commands: commands.map((command) => command.default),
            url: import.meta.url,
          };
          ambit.onRpc("found", () => found);`,
        "env.js": '\uFEFFprocess.env.MODE = "set first"; export {};',
        "even.js":
          'import { isOdd } from "./odd.js"; export const isEven = (n) => !n || isOdd(n - 1);',
        "odd.js":
          'import { isEven } from "./even.js"; export const isOdd = (n) => !!n && isEven(n - 1);',
        "old.cjs": "exports.name = ambit.resourceName;",
        "typed.ts": "export enum Colour { red, green }",
        "data.json": '{ "a": 5 }',
        "commands/a.js":
          'import ambit from "ambit"; import "./b.js"; export default ambit.resourceName;',
        "commands/b.js": 'import "./a.js"; export default ambit.resourceName.length;',
      }),
    },
  });
  fs.copyFileSync(
    new URL("../lib/ambit.node", pathToFileURL(program)),
    `${dir}/node_modules/native/addon.node`,
  );
  const server = await serve(t, { dir });
  await server.logs("started my game");
  const client = await join(t, server);
  assert.deepEqual(await client.callServer("found"), {
    packages: [7, "set first", 8, true],
    same: [true, true],
    own: [1, true, "my game", 1, 5, "slept"],
    commands: ["my game", 7],
    url: pathToFileURL(`${dir}/resources/my game/server/index.js`).href,
  });
  assert.doesNotMatch(server.log, /ExperimentalWarning/);
});

test("CommonJS has require, its file's name, sloppy mode and import()", async (t) => {
  const server = await serve(t, {
    files: {
      ...packages,
      ...inFolder("resources/game/server", {
        "index.js": `
          const ambit = require("ambit");
          exports.early = 1;
          undeclared = require(require("path").join(__dirname, "part"));
          ambit.onRpc("found", async () => [
            undeclared, require("classic").double(2), __filename,
            (await import("modern")).default, (await import("./late.mjs")).default,
          ]);`,
        "part/index.js": 'module.exports = [require("..").early, ambit.resourceName];',
        "late.mjs": "export default ambit.resourceName;",
      }),
    },
  });
  const client = await join(t, server);
  const file = `${server.dir}/resources/game/server/index.js`;
  assert.deepEqual(await client.callServer("found"), [[1, "game"], 4, file, 7, "game"]);
});

test("Node's own timers end with their resource", async (t) => {
  const server = await serve(t, {
    files: {
      "resources/game/server/index.js": `
        import timers from "node:timers";
        import { setInterval as every, setTimeout as sleep } from "node:timers/promises";
        const count = (name) => (globalThis.counts[name] = (globalThis.counts[name] ?? 0) + 1);
        globalThis.counts = {};
        setInterval(count, 1, "interval").unref();
        timers.setInterval(count, 1, "module");
        const again = setTimeout(() => count("refreshed") && again.refresh(), 1);
        clearTimeout(setTimeout(count, 1, "cleared"));
        (function soon() { count("immediate"); setImmediate(soon); })();
        (async () => { for (;;) count(await sleep(1, "sleep")); })();
        (async () => { for await (const name of every(1, "every")) count(name); })();`,
      "resources/meter/server/index.js": `
        ambit.onRpc("counts", () => new Promise((resolve) => setTimeout(resolve, 30, counts)));`,
    },
  });
  const client = await join(t, server);
  await until(async () => Object.keys(await client.callServer("counts")).length === 6);
  await server.command("stop game", "stopped game");
  const atStop = await client.callServer("counts");
  assert.equal(atStop.cleared, undefined);
  assert.deepEqual(await client.callServer("counts"), atStop);
  assert.doesNotMatch(server.log, /STOPPED|has stopped/);
});

test("a hundred restarts leave memory flat", async (t) => {
  const megabyte = "new Array(131072).fill(0.5)";
  const server = await serve(t, {
    files: {
      ...inFolder("resources/game", {
        "client/index.js": "export default () => {};",
        "server/a.js": `export const a = ${megabyte};`,
        "server/b.cjs": `exports.b = ${megabyte}; exports.later = () => import("./a.js");`,
        "server/index.js": `
          import { a } from "./a.js";
          import { b, later } from "./b.cjs";
          import { setTimeout as sleep } from "node:timers/promises";
          await later();
          const use = () => a.length + b.length;
          ambit.create("vehicle").use = use;
          ambit.on("playerConnect", use);
          ambit.onRpc("use", use);
          ambit.everyTick(use);
          setInterval(use, 1e6);
          sleep(1e6).then(use);`,
      }),
      "resources/meter/server/index.js": `
        import v8 from "node:v8";
        import vm from "node:vm";
        v8.setFlagsFromString("--expose-gc");
        const collect = vm.runInNewContext("gc");
        ambit.onRpc("heap", async () => {
          for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 1, collect()));
          return process.memoryUsage().heapUsed;
        });`,
    },
  });
  const client = await join(t, server);
  async function heapAfter(restarts) {
    for (let i = 0; i < restarts; i++) await server.command("restart game", "started game");
    return client.callServer("heap");
  }
  const before = await heapAfter(10);
  const growth = (await heapAfter(100)) - before;
  t.diagnostic(`the heap grew by ${Math.round(growth / 1000)} kB`);
  assert.ok(growth < 1_500_000, "less than one run holds");
  assert.equal(await client.callServer("use"), 2 * 131072);
});

test("a debugger stops at a line of the author's file, also after a restart", async (t) => {
  const server = await serve(t, {
    args: ["--inspect=0"],
    files: inFolder("resources/game/server", {
      "index.js": 'import { twice } from "./sums.js";\nambit.onRpc("twice", (_, n) => twice(n));',
      "sums.js": "export function twice(n) {\n  const sum = n + n;\n  return sum;\n}",
    }),
  });
  const client = await join(t, server);
  const socket = new WebSocket((await server.logs(/Debugger listening on (\S+)/))[1]);
  t.after(() => socket.terminate());
  await once(socket, "open");
  const inbox = [];
  socket.on("message", (text) => inbox.push(JSON.parse(text)));
  let lastId = 0;
  async function post(method, params) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    return (await until(() => inbox.find((message) => message.id === id))).result;
  }

  await post("Debugger.enable");
  const url = pathToFileURL(`${server.dir}/resources/game/server/sums.js`).href;
  await post("Debugger.setBreakpointByUrl", { url, lineNumber: 2 });
  for (const n of [21, 4]) {
    inbox.length = 0;
    const answer = client.callServer("twice", n);
    const paused = await until(() => inbox.find(({ method }) => method === "Debugger.paused"));
    const [{ callFrameId, location }] = paused.params.callFrames;
    assert.equal(location.lineNumber, 2);
    const sum = await post("Debugger.evaluateOnCallFrame", { callFrameId, expression: "sum" });
    assert.equal(sum.result.value, 2 * n);
    await post("Debugger.resume");
    assert.equal(await answer, 2 * n);
    await server.command("restart game", "started game");
  }
});
