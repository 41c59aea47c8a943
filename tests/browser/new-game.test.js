// The game that `ambit new` writes, played in two pages.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { program, run, serve, temporaryDir } from "../../sdk/node/test/support/serve.js";
import { openPage } from "./support.js";

/** A second resource, through which the test sees what a page's scripts see. */
const spy = (version) => ({
  "resources/spy/server/index.js": `ambit.emitAllClients("hello", ${version});`,
  "resources/spy/client/index.js": `
    window.game = ambit;
    window.heard ??= [];
    ambit.onServer("hello", (from) => heard.push([from, ${version}]));
    setInterval(() => (window.intervals ??= []).push(${version}), 10);
    (function frame() { (window.drawn ??= []).push(${version}); requestAnimationFrame(frame); })();`,
});

test("two pages see each other move, and a saved script restarts in both", async (t) => {
  const from = temporaryDir(t);
  await run(program, ["new", from]);
  fs.appendFileSync(`${from}/server.toml`, 'gamemode = "spy"\n');
  const server = await serve(t, { from, files: spy(1), args: ["--watch"] });
  const viewport = { width: 320, height: 240 };
  const pages = [
    await openPage(t, server.url, { viewport }),
    await openPage(t, server.url, { viewport }),
  ];
  for (const page of pages) await page.waitForFunction("window.game?.Player.count === 2");

  for (const [walker, watcher] of [pages, pages.toReversed()]) {
    const [id, y] = await walker.evaluate("[game.Player.local.id, game.Player.local.pos.y]");
    await walker.keyboard.down("ArrowUp");
    await watcher.waitForFunction(`game.Player.getByID(${id}).pos.y > ${y + 2}`);
    await walker.keyboard.up("ArrowUp");
  }

  await server.write(spy(2), "started spy");
  for (const page of pages) {
    // The new server code's first event has reached the new client code, and the old is silent.
    await page.waitForFunction("heard.length > 0");
    assert.deepEqual(await page.evaluate("intervals = []; drawn = []; heard[0]"), [2, 2]);
    await page.waitForFunction("intervals.length > 3 && drawn.length > 3");
    assert.deepEqual(await page.evaluate("[...new Set([...intervals, ...drawn])]"), [2]);
  }
});
