// `ambit serve --watch`, with a player connected throughout.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { join } from "./support/join.js";
import { serve, until, writeFiles } from "./support/serve.js";

const word = "resources/bank/server/word.js";
const says = (text) => `export const word = "${text}";`;
const files = {
  "common/mark.mjs": 'export const mark = ".";',
  [word]: says("one"),
  "resources/bank/resource.toml": 'client-files = ["art/*"]',
  "resources/bank/client/index.js": 'import "./part.js";',
  "resources/bank/client/part.js": "",
  "resources/bank/server/index.js": `
    import { writeFileSync } from "node:fs";
    import { mark } from "../../../common/mark.mjs";
    import { word } from "./word.js";
    writeFileSync(new URL("state.json", import.meta.url), String(Math.random()));
    ambit.onRpc("word", () => word + mark + (ambit.getResourceConfig().end ?? ""));`,
  "resources/shop/resource.toml": 'deps = ["bank"]',
  "resources/other/resource.toml": "",
};

async function watched(t) {
  const server = await serve(t, { files, args: ["--watch"] });
  const client = await join(t, server);
  const answers = (expected) =>
    until(
      async () => (await client.callServer("word").catch(() => {})) === expected,
      () => `"${expected}" from this server:\n${server.log}`,
    );
  return { server, client, answers };
}

test("any file that a resource has loaded restarts it and its dependants", async (t) => {
  const { server, client, answers } = await watched(t);
  const { id } = client.Player.local;
  await server.write({ [word]: says("two") }, "started shop");
  await answers("two.");
  await server.write({ "common/mark.mjs": 'export const mark = "!";' }, "started shop");
  await answers("two!");
  await server.write({ "resources/bank/client/part.js": "console.log(1);" }, "started shop");
  await server.write({ "resources/bank/resource.toml": 'config.end = "?"' }, "started shop");
  await answers("two!?");

  // Some editors rename a new file over the old, and others first move the old one away.
  const path = `${server.dir}/${word}`;
  for (const text of ["three", "four"]) {
    fs.writeFileSync(`${path}.tmp`, says(text));
    fs.renameSync(`${path}.tmp`, path);
    await answers(`${text}!?`);
    fs.renameSync(path, `${path}~`);
    fs.writeFileSync(path, says(`${text} again`));
    await answers(`${text} again!?`);
  }
  assert.doesNotMatch(server.log, /stopped other|state.json/);
  assert.equal(client.Player.local.id, id);
});

test("a resource that fails comes back at the next save", async (t) => {
  const { server, answers } = await watched(t);
  await server.write({ [word]: "\nexport const = 1;" }, /word.js:2:[^]*cannot start bank/);
  await server.write({ [word]: says("mended") }, "started shop");
  await answers("mended.");

  await server.write({ [word]: 'export * from "./new.js";' }, "cannot start bank");
  await server.write({ "resources/bank/server/new.js": says("new") }, "started shop");
  await answers("new.");

  await server.write({ "resources/bank/client/part.js": "\n\n(" }, "part.js:3: ");
  await server.write({ "resources/bank/client/part.js": "" }, "started shop");

  await server.write(
    { [word]: `${says("")} ambit.log("stuck"); await new Promise(() => {});` },
    "stuck",
  );
  await server.write({ [word]: says("free") }, "started shop");
  await answers("free.");
});

test("a new client file is served without a restart", async (t) => {
  const { server } = await watched(t);
  writeFiles(server.dir, { "resources/bank/art/logo.svg": "<svg/>" });
  await until(async () => (await fetch(`${server.url}resources/bank/art/logo.svg`)).ok);
  assert.doesNotMatch(server.log, /stopped/);
});
