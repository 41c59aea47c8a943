// The gateway client against a real `ambit serve`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { WebSocketServer } from "ws";
import * as ambit from "../dist/index.js";
import { makeFolder } from "./support/folder.js";

const { GatewayClient, KIND_REP_DELTA } = ambit;
const same = assert.deepStrictEqual;
const options = { timeout: 60_000 };
const checkout = fileURLToPath(new URL("../../..", import.meta.url));
const build = resolve(checkout, process.env.AMBIT_BUILD ?? "build/release");

const schemaToml = `
[class.player.fields]
pos = { type = "position", authority = "clientOwned", maxSpeed = 1000 }
mood = { type = "uint", max = 9, authority = "clientOwned" }
health = { type = "uint", max = 100 }
notes = { type = "collection", maxItems = 4, item = "bool", authority = "clientOwned" }

[class.door.fields]
open = { type = "scalar", min = 0, max = 1, valuesPerUnit = 100 }
`;

async function serve(t, settings = "") {
  const [dir, remove] = makeFolder(
    schemaToml,
    `transport.network_peer.enabled = true\n${settings}`,
  );
  const server = spawn(join(build, "bin/ambit"), ["serve", dir], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const stop = () => (server.kill(), exited);
  t.after(() => stop().then(remove));
  for await (const line of createInterface(server.stdout)) if (line.includes("ws://")) break;
  server.stdout.resume();
  const url = `http://127.0.0.1:${Number(readFileSync(join(dir, ".ambit/http.port")))}`;
  return { url, stop };
}

/** A client that keeps every change of every player, and can wait for one. */
async function play(url, schema) {
  const gateway = new GatewayClient(url);
  const session = new ambit.NetworkPeerSession(schema);
  const players = new Map();
  gateway.on(KIND_REP_DELTA, (body) => {
    const { objectId, changes } = session.apply(body).bunch;
    players.set(objectId, { ...players.get(objectId), ...Object.fromEntries(changes) });
  });
  const until = (isDone) =>
    new Promise((resolve) => {
      const look = () => isDone() && resolve();
      gateway.onAny(look);
      look();
    });
  await gateway.connect();
  return { gateway, session, players, until };
}

test("two clients see each other's writes, and a refused one is corrected", options, async (t) => {
  const { url, stop } = await serve(t);
  const descriptor = await (await fetch(`${url}/ambit/schema`)).arrayBuffer();
  const schemas = ambit.networkPeerSchemas(new Uint8Array(descriptor));
  same(schemas[1].name, "door");
  same(schemas[1].fields, [{ name: "open", type: "scalar", min: 0, max: 1, valuesPerUnit: 100 }]);
  const [writer, watcher] = [await play(url, schemas[0]), await play(url, schemas[0])];
  same(
    writer.gateway.schemaTable,
    schemas.map(({ hash, layoutVersion }, classId) => ({ classId, hash, layoutVersion })),
  );
  const id = writer.gateway.ownObjectId;
  assert.notEqual(id, watcher.gateway.ownObjectId);

  const author = new ambit.NetworkPeerAuthor(schemas[0]);
  const note = { id: { index: 0, generation: 1 }, key: 1n, value: true };
  writer.gateway.send(
    KIND_REP_DELTA,
    author.full(id, 1n, { 0: [1, 2, 0], 1: 7, 3: { added: [note] } }),
  );
  await watcher.until(() => watcher.players.get(id)?.[1] === 7);
  same(watcher.players.get(id)[0], [1, 2, 0]);
  same(watcher.players.get(id)[3].added[0].value, note.value);
  watcher.gateway.send(ambit.KIND_REP_ACK, watcher.session.ackBody());

  await writer.until(() => writer.players.has(id));
  writer.players.get(id)[2] = 50;
  writer.gateway.send(KIND_REP_DELTA, author.delta(id, 2n, 1n, { 2: 50 }));
  await writer.until(() => writer.players.get(id)[2] === 0);

  writer.gateway.close();
  same((await writer.gateway.closed).code, "closed");
  assert.throws(() => writer.gateway.send(99), { code: "closed" });
  await assert.rejects(writer.gateway.connect(), { code: "not_allowed" });
  await stop();
  assert.match((await watcher.gateway.closed).message, /shut/);
});

test("a token is refused unless the server has a connection queue", options, async (t) => {
  const [plain, queued] = await Promise.all([serve(t), serve(t, "connectionQueue = true")]);
  const token = "open sesame";
  await assert.rejects(new GatewayClient(plain.url).connect({ token }), {
    code: "declined",
    message: /bad token/,
  });

  const gateway = new GatewayClient(queued.url);
  const kinds = [];
  const logged = t.mock.method(console, "error", () => {});
  gateway.on(ambit.KIND_AUTH_RESULT, () => assert.fail("a handler's own fault"));
  gateway.onAny(({ kind }) => kinds.push(kind));
  assert.throws(() => gateway.send(KIND_REP_DELTA), { code: "closed", message: /not open yet/ });
  await gateway.connect({ token });
  same(kinds.slice(0, 3), [6, 0xa001, 15]);
  same(logged.mock.callCount(), 1);
});

test("a server that is silent, garbled or gone is named", options, async (t) => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => server.close());
  await once(server, "listening");
  const url = `ws://127.0.0.1:${server.address().port}`;
  const connect = (given) => new GatewayClient(url).connect(given);

  await assert.rejects(connect({ signal: AbortSignal.timeout(20) }), { code: "timed_out" });
  await assert.rejects(connect({ signal: AbortSignal.abort() }), { code: "closed" });
  for (const [answer, message] of [
    ["00000001", /^length/],
    ["0000000500", /^truncated/],
    ["00000003000f01", /^truncated/],
    ["00000003a00101", /object id has 4 bytes/],
  ]) {
    server.removeAllListeners("connection");
    server.on("connection", (socket) => socket.send(Buffer.from(answer, "hex")));
    await assert.rejects(connect(), { code: "malformed", message });
  }
  await new Promise((resolve) => server.close(resolve));
  await assert.rejects(connect(), { code: "network", message: /ECONNREFUSED/ });
  await assert.rejects(new GatewayClient("no address").connect(), { code: "network" });
});
