// A server with the classes of town.toml, and real clients of it.
import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect } from "@ambit/client";
import { createServer, openServer } from "@ambit/server";

export const schema = fileURLToPath(new URL("town.toml", import.meta.url));

export const at = (x, y = 0, z = 0) => ({ x, y, z });

/** Waits for `check` to give something true, and gives that. */
export async function until(check) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(2)) {
    const result = check();
    if (result) return result;
  }
  assert.fail(`this never came true: ${check}`);
}

/** The events of these names, each as `[name, ...args]`, as they come. */
export function record(ambit, ...names) {
  const events = [];
  for (const name of names) ambit.on(name, (...args) => events.push([name, ...args]));
  return events;
}

/** `deepEqual` would take any two entities of a class for equal, so objects compare by name. */
export function same(actual, expected) {
  const plain = (value) => {
    if (Array.isArray(value)) return value.map(plain);
    return value?.valid === undefined ? value : `${value.constructor.name} ${value.id}`;
  };
  assert.deepEqual(plain(actual), plain(expected));
}

/** A test fails if it leaves errors in the log, so one that expects some takes them out. */
function logFor(t, close) {
  const lines = [];
  const errors = [];
  t.after(() => {
    close();
    assert.deepEqual(errors, []);
  });
  const log = (level, source, line) => (level === "error" ? errors : lines).push(line);
  return { log, lines, errors };
}

/** With no network. */
export function steppedTown(t, config = {}) {
  const { log, lines, errors } = logFor(t, () => server.close());
  const server = createServer({ schema, config, log });
  return { server, ambit: server.createAmbit(), lines, errors };
}

/** On free ports. `join` gives a client, over WebSocket, and the server's object for its player. */
export function openTown(t, settings = "") {
  const dir = mkdtempSync(join(tmpdir(), "ambit-town-"));
  copyFileSync(schema, join(dir, "schema.toml"));
  const rate = settings.includes("tickRate") ? "" : "tickRate = 100";
  writeFileSync(join(dir, "server.toml"), `port = 0\n${rate}\n${settings}\n`);
  const clients = [];
  const { log, lines, errors } = logFor(t, () => {
    for (const client of clients) client.disconnect();
    server.close();
    rmSync(dir, { recursive: true });
  });
  const server = openServer(dir, { log });
  const ambit = server.createAmbit();
  server.start();
  async function enter(options) {
    const client = await connect(`http://${server.addresses.httpAddress}`, options);
    clients.push(client);
    return [client, ambit.Player.getByID(client.Player.local.id)];
  }
  return { server, ambit, join: enter, lines, errors };
}

/** Waits until the client streams the server's entity, and gives the client's object for it. */
export function seen(client, entity) {
  return until(() => client.Entity.streamedIn.find(({ id }) => id === entity.id));
}

export function unseen(client, entity) {
  return until(() => !client.Entity.streamedIn.some(({ id }) => id === entity.id));
}
