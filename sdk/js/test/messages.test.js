// Events, calls, metadata and client resources, against a server that the test scripts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { play } from "./support/scripted-server.js";
import { next, record, until } from "./support/waiting.js";

test("events and calls go both ways, with entities", async (t) => {
  const { script, ambit, me, player } = await play(t);
  script.onClient("ping", (sender, ...args) => sender.emit("pong", ...args));
  const pong = new Promise((resolve) => ambit.onceServer("pong", (...args) => resolve(args)));
  ambit.emitServer("ping", { who: me }, new ambit.Vector3(1, 2, 3));
  assert.deepEqual(await pong, [{ who: me }, { x: 1, y: 2, z: 3 }]);
  assert.throws(() => ambit.emitServer("ping", "x".repeat(9000)), { code: "out_of_range" });

  const unreliable = new Promise((resolve) => ambit.onServerUnreliable("pong", resolve));
  player.emitUnreliable("pong", 5);
  assert.equal(await unreliable, 5);

  ambit.onRpc("double", async (n) => 2 * n);
  ambit.onRpc("refuse", () => new Error("not now"));
  script.onRpc("ask back", (sender, n) => sender.emitRpc("double", n));
  assert.equal(await ambit.emitRpc("ask back", 21), 42);
  await assert.rejects(player.emitRpc("refuse"), /not now/);
  ambit.offRpc("double");
  await assert.rejects(player.emitRpc("double", 1), /no handler/);
});

test("each kind of metadata is read, and raises its event", async (t) => {
  const { script, ambit, me, player } = await play(t, {
    settings: "clientStreamSyncedMeta = true",
  });
  script.setSyncedMeta("weather", { rain: 0.5 });
  assert.deepEqual(await next(ambit, "globalSyncedMetaChange"), [
    "weather",
    { rain: 0.5 },
    undefined,
  ]);
  player.setLocalMeta("secret", null);
  assert.deepEqual(await next(ambit, "localMetaChange"), ["secret", null, undefined]);
  assert.deepEqual(
    [ambit.getSyncedMeta("weather"), ambit.hasLocalMeta("secret"), ambit.hasLocalMeta("other")],
    [{ rain: 0.5 }, true, false],
  );

  assert.throws(() => me.setStreamSyncedMeta("mood", 1), { code: "not_allowed" });
  me.setStreamSyncedMeta("client:mood", 1);
  assert.equal(me.getStreamSyncedMeta("client:mood"), undefined);
  assert.deepEqual(await next(ambit, "streamSyncedMetaChange"), [me, "client:mood", 1, undefined]);

  const seen = record(ambit, "metaChange");
  me.setMeta({ mesh: Math });
  me.setMeta("mesh", Math);
  assert.deepEqual([me.deleteMeta("mesh"), me.deleteMeta("mesh")], [true, false]);
  assert.deepEqual(seen, [
    ["metaChange", me, "mesh", Math, undefined],
    ["metaChange", me, "mesh", undefined, Math],
  ]);
});

test("a record of replicated keys is set whole or not at all", async (t) => {
  const { script, me, player } = await play(t, { settings: "clientStreamSyncedMeta = true" });
  assert.throws(() => script.setSyncedMeta({ rain: 1, "": 2 }), { code: "out_of_range" });
  assert.deepEqual(script.getSyncedMetaKeys(), []);

  const refusals = record(script, "messageRefused");
  const long = "x".repeat(3000);
  assert.throws(() => me.setStreamSyncedMeta({ "client:a": 1, b: 2 }), { code: "not_allowed" });
  me.setStreamSyncedMeta({ "client:c": long, "client:d": 4 });
  // The client has yet to hear of those two, so only the server can refuse these.
  me.setStreamSyncedMeta({ "client:e": 5, "client:f": long });
  await until(() => refusals.length > 0);
  assert.deepEqual(player.getStreamSyncedMetaKeys(), ["client:c", "client:d"]);
});

test("the payload reaches the queue, and a refusal reaches connect", async (t) => {
  const prepare = (script) =>
    script.on("connectionQueueAdd", (info) => info.decline(`no ${Buffer.from(info.payload)}`));
  const declined = play(t, {
    settings: "connectionQueue = true",
    options: { payload: "ticket" },
    prepare,
  });
  await assert.rejects(declined, { code: "declined", message: /no ticket/ });
});

test("a handler's failure is reported once, even if reporting fails", async (t) => {
  const { ambit } = await play(t);
  const logged = t.mock.method(console, "error", () => {});
  const seen = record(ambit, "resourceError");
  const fault = new Error("broken");
  ambit.on("resourceError", () => assert.fail("also broken"));
  ambit.nextTick(() => Promise.reject(fault));
  await until(() => logged.mock.callCount() === 2);
  assert.deepEqual(
    seen.map((args) => args.slice(1, 3)),
    [[fault, import.meta.url]],
  );
});

test("resources start before the first event, and restart with no event lost", async (t) => {
  const log = (globalThis.resourceLog = []);
  const listing = (name, version) => ({
    name,
    config: { version },
    main: `data:text/javascript,${encodeURIComponent(`
      export default async (ambit) => {
        const note = (what) => resourceLog.push(ambit.resourceName + ambit.getResourceConfig().version + " " + what);
        if (await ambit.callServer("is broken?", ambit.resourceName, ${version})) throw new Error("broken");
        for (const name of ["resourceStart", "resourceStop", "connectionComplete"]) ambit.on(name, () => note(name));
        ambit.onServer("news", note);
      }`)}`,
  });
  const list = (server, ...listings) =>
    server.publish("/ambit/resources.json", JSON.stringify(listings));
  const { server, script, ambit } = await play(t, {
    options: { resources: true },
    prepare(script, server) {
      script.onRpc("is broken?", (_, name) => name === "bad");
      list(server, listing("a", 1), listing("b", 1), listing("c", 1));
    },
  });
  const each = (what) => ["a1", "b1", "c1"].map((name) => `${name} ${what}`);
  assert.deepEqual(log.splice(0), [...each("resourceStart"), ...each("connectionComplete")]);

  t.mock.method(console, "error", () => {});
  const errors = record(ambit, "resourceError");
  list(server, listing("a", 1), listing("bad", 1), listing("b", 2));
  script.emitAllClients("ambit:resources");
  script.emitAllClients("news", "news");
  await until(() => log.includes("a1 news"));
  assert.deepEqual(log, [
    "c1 resourceStop",
    "b1 resourceStop",
    "b2 resourceStart",
    "a1 news",
    "b2 news",
  ]);
  assert.deepEqual(
    errors.map(([, error]) => error.message),
    ["broken"],
  );
});
