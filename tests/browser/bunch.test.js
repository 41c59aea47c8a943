// The bunch helpers and the gateway client, in a page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NetworkPeerAuthor } from "@ambit/client";
import { openPage } from "./support.js";
import { allSee, becomes, joinNatively, placed, serveWorld } from "./world.js";

test("a page authors and applies bunches as Node does", async (t) => {
  const page = await openPage(t, (await serveWorld(t)).url);
  const schema = {
    hash: new Uint8Array(16).fill(7),
    layoutVersion: 1,
    fields: [{ type: "bool" }, { type: "int", min: 0, max: 100 }],
  };

  const outcome = await page.evaluate(async (schema) => {
    const { NetworkPeerAuthor, NetworkPeerSession } = await import("/ambit/ambit.js");
    const author = new NetworkPeerAuthor(schema);
    const session = new NetworkPeerSession(schema);
    const full = author.full(42, 1n, { 0: true, 1: 73 });
    const delta = author.delta(42, 2n, 1n, { 1: 74 });
    const results = [delta, full, delta, full].map((body) => session.apply(body));
    return {
      full,
      results: results.map(({ status, bunch }) => (bunch ? [...bunch.changes.values()] : status)),
    };
  }, schema);

  assert.deepEqual(outcome, {
    full: new NetworkPeerAuthor(schema).full(42, 1n, { 0: true, 1: 73 }),
    results: ["needs_full", [true, 73], [74], "stale"],
  });
});

test("a page at the gateway and a native client see each other move", async (t) => {
  const server = await serveWorld(t, { settings: "transport.network_peer.enabled = true" });
  const native = await joinNatively(t, server);
  const page = await openPage(t, server.url);

  await page.evaluate(async () => {
    const sdk = await import("/ambit/ambit.js");
    const descriptor = new Uint8Array(await (await fetch("/ambit/schema")).arrayBuffer());
    const schema = sdk.networkPeerSchemas(descriptor).find(({ name }) => name === "player");
    const session = new sdk.NetworkPeerSession(schema);
    const gateway = new sdk.GatewayClient(location.origin);
    globalThis.others = new Map();
    gateway.on(sdk.KIND_REP_DELTA, (body) => {
      const { objectId, changes } = session.apply(body).bunch;
      if (objectId !== gateway.ownObjectId) globalThis.others.set(objectId, changes.get(0));
    });
    await gateway.connect();
    const move = new sdk.NetworkPeerAuthor(schema).full(gateway.ownObjectId, 1n, { 0: [5, 6, 0] });
    gateway.send(sdk.KIND_REP_DELTA, move);
  });
  const others = () => page.evaluate(() => [...globalThis.others.values()]);
  await becomes(others, [[0, 0, 0]]);
  await native.move(native.id, -1, 2);
  await becomes(others, [[-1, 2, 0]]);

  const id = (await server.playerIds()).find((id) => id !== native.id);
  assert.equal(await server.transportOf(id), "gateway");
  await allSee([native], { [id]: placed(5, 6, id), [native.id]: placed(-1, 2, native.id) });
});
