// Pages that follow their players to another server of a cluster.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveArenas, startNats } from "../../sdk/node/test/support/nats.js";
import { program, run, until } from "../../sdk/node/test/support/serve.js";
import { openPage } from "./support.js";

const files = {
  "public/index.html": '<!doctype html><link rel="icon" href="data:,">',
  "resources/arenas/resource.toml": 'main = "server/index.js"\nclient-main = "client/index.js"',
  "resources/arenas/client/index.js": "globalThis.starts = (globalThis.starts ?? 0) + 1;",
};

for (const transport of ["webtransport", "websocket"]) {
  test(`a page on ${transport} moves to another server`, async (t) => {
    const section = `url = "nats://127.0.0.1:${await startNats(t)}"`;
    const lobby = await serveArenas(t, "lobby", section, files);
    const other = await serveArenas(t, "other", section, files);
    await until(() => run(program, ["cluster", "drain", "lobby", lobby.dir]).catch(() => false));
    const page = await openPage(t, lobby.url);
    await page.evaluate(async (transport) => {
      const { connect } = await import("/ambit/ambit.js");
      globalThis.ambit = await connect(undefined, { transport });
      ambit.on("connectionComplete", () => (globalThis.hasArrived = ambit.stats.reconnects > 0));
      await ambit.callServer("enter", "docks");
    }, transport);
    await other.logs("docks starts here");
    await page.waitForFunction(() => ambit.connected && ambit.Player.local?.visits === 1);
    const seen = await page.evaluate(() => [ambit.stats.transport, ambit.stats.reconnects]);
    assert.deepEqual(seen, [transport, 1]);
    await page.waitForFunction(() => globalThis.hasArrived);
    assert.equal(await page.evaluate(() => globalThis.starts), 1);

    await lobby.exit("SIGTERM");
    await other.command("restart arenas", "docks starts again here");
    await page.waitForFunction(() => globalThis.starts === 2);
  });
}
