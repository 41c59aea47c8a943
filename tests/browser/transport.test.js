// Which transport a page takes when it is left to choose.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { until } from "../../sdk/node/test/support/serve.js";
import { openPage } from "./support.js";
import { allSee, placed, playIn, serveWorld } from "./world.js";

test("a page at the printed URL takes WebTransport", async (t) => {
  const server = await serveWorld(t);
  assert.equal(new URL(server.url).hostname, "localhost");
  const page = await openPage(t, server.url);

  // With the page's timers held, a busy machine cannot use up WebTransport's head start.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  const release = async () => {
    await until(async () => (await server.playerIds()).length > 0);
    await page.clock.resume();
  };
  const [player] = await Promise.all([playIn(page), release()]);

  assert.equal(player.transport, "webtransport");
  assert.equal(await server.transportOf(player.id), "webtransport");
});

test("a page whose UDP is silently dropped joins once, by WebSocket", async (t) => {
  const server = await serveWorld(t);
  const silent = createSocket("udp4");
  t.after(() => silent.close());
  let dropped = 0;
  silent.on("message", () => dropped++);
  await once(silent.bind(0, "127.0.0.1"), "listening");

  const page = await openPage(t, server.url);
  await page.route("**/ambit/server.json", async (route) => {
    const json = await (await route.fetch()).json();
    json.webTransport.port = silent.address().port;
    await route.fulfill({ json });
  });
  const player = await playIn(page);
  t.diagnostic(`connect took ${Math.round(player.milliseconds)} ms`);

  await until(() => dropped > 0);
  assert.equal(player.transport, "websocket");
  assert.equal(await server.transportOf(player.id), "websocket");
  await player.move(player.id, 3, 4);
  await until(() => server.onServer((id) => ambit.Player.getByID(id).pos.x === 3, player.id));
  await allSee([player], { [player.id]: placed(3, 4, player.id) });
  assert.deepEqual(await server.history(), [["joined", player.id]]);
});
