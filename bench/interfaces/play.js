// node play.js FOLDER SIZE...
//
// As play.cpp in memory. The server is a resource's `ambit` object, and the clients are the
// JavaScript client's.
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { connect } from "@ambit/client";
import { createServer } from "@ambit/server";

/**
 * @typedef {import("@ambit/client").Ambit} Client
 * @typedef {object} Seat
 * @property {number} connection
 * @property {Client} [client] Once it has joined.
 * @property {(channel: number, bytes: Uint8Array) => void} [receive]
 * @property {[channel: number, bytes: Uint8Array][]} sent
 * @typedef {"server" | "client"} End
 */

const [framesMax, settlingFrames, entitiesPerGuest, tickRate] = [5000, 3, 100, 120];
const outOfRangeCentimetres = 100_000;
const [folder, ...sizes] = process.argv.slice(2);

const server = createServer({
  schema: join(folder, "schema.toml"),
  config: {
    tickRate,
    maxStreamedEntities: 16384,
    clientBytesPerSecond: 16 << 20,
    clientEventsPerSecond: 100_000,
    maxPendingCalls: 65536,
  },
});
const ambit = server.createAmbit();
const chest = ambit.create("chest");
/** @type {Seat[]} */
const seats = [];
/** @type {number[]} */
const left = [];
let [now, size, heard, total] = [0, 0, 0, 0];
/** The first client's copy of the chest's items, which is new after each change of match. */
let items;
let clocks = { server: 0, client: 0 };

/** @param {number} centimetres */
const place = (centimetres) => ({ x: centimetres / 100, y: 0, z: 0 });

/** @param {number} value */
function hear(value) {
  heard++;
  total += value;
}

/** @param {{x: number}} position */
const hearPlace = ({ x }) => hear(Math.round(x * 100));

/**
 * The promises that the work settles count as part of it.
 * @param {End} end @param {() => void} work
 */
async function timed(end, work) {
  const start = performance.now();
  await work();
  clocks[end] += performance.now() - start;
}

async function enter() {
  /** @type {Seat} */
  const seat = { connection: server.connect(now), sent: [] };
  seats.push(seat);
  seat.client = await connect(undefined, {
    schema: server.descriptor,
    now: () => now,
    transport(receiver) {
      seat.receive = receiver.receive;
      return {
        name: "memory",
        send: (channel, bytes) => seat.sent.push([channel, bytes.slice()]),
        close: () => left.push(seat.connection),
      };
    },
  });
}

async function runFrame() {
  now += 1000 / tickRate;
  await timed("client", () => seats.forEach(({ client }) => client?.update()));
  await timed("server", () => {
    for (const connection of left.splice(0)) server.disconnect(connection);
    for (const { connection, sent } of seats)
      for (const [channel, bytes] of sent.splice(0))
        server.receive(connection, channel, bytes, now);
    server.tick(now);
  });
  // Under `ambit serve` the frames never reach JavaScript, so copying them is not timed.
  const { messages } = server.output();
  const receivers = new Map(seats.map(({ connection, receive }) => [connection, receive]));
  await timed("client", () => {
    for (const { connection, channel, bytes } of messages)
      receivers.get(connection)?.(channel, bytes);
  });
}

/**
 * Gives the times until then.
 * @param {number} count
 */
async function runUntil(count) {
  for (let frame = 0; heard < count && frame < framesMax; frame++) await runFrame();
  const taken = { ...clocks };
  for (let frame = 0; frame < settlingFrames; frame++) {
    await setImmediate();
    await runFrame();
  }
  return taken;
}

/** @param {string} name @param {End} end @param {number} count @param {number} sum @param {() => void} work */
async function step(name, end, count, sum, work) {
  [heard, total, clocks] = [0, 0, { server: 0, client: 0 }];
  await timed(end, work);
  const taken = await runUntil(count);
  if (heard !== count || total !== sum)
    throw new Error(`${name}: heard ${heard} that add up to ${total}`);
  console.log([name, size, count, taken.server * 1e6, taken.client * 1e6].join(" "));
}

/** @param {string} name @param {End} end @param {number} sum @param {(i: number) => unknown} call */
const each = (name, end, sum, call, count = size) =>
  step(name, end, count, sum, () => {
    for (let i = 0; i < count; i++) call(i);
  });

/** @param {Client} client */
function listen(client) {
  /** @param {{className: string}} entity */
  const isProp = (entity) => entity.className === "prop";
  client.on("worldObjectStreamIn", (entity) => isProp(entity) && hearPlace(entity.pos));
  client.on("worldObjectStreamOut", (entity) => isProp(entity) && hear(0));
  client.onChange("prop", "pos", (_, pos) => hearPlace(pos));
  client.on("netOwnerChange", () => hear(0));
  client.on("itemAdd", (_, _field, id) => hear(items.get(id)));
  client.on("itemChange", (_, _field, id) => hear(items.get(id)));
  client.on("itemRemove", () => hear(0));
  client.on("streamSyncedMetaChange", (_, _key, value) => hear(value));
  client.onServer("hit", (value) => hear(value));
}

/** @param {Client} client */
async function play(client) {
  const sum = (size * (size - 1)) / 2;
  const player = ambit.Player.getByID(client.Player.local.id);
  const [props, ids] = [[], []];
  await each("spawn", "server", sum, (i) => props.push(ambit.create("prop", { pos: place(i) })));

  items = client.Entity.getByID(chest.id).items;
  await each("item-add", "server", sum, (i) => ids.push(chest.items.add(i)));
  await each("item-change", "server", sum + size, (i) => chest.items.set(ids[i], i + 1));
  await each("item-remove", "server", 0, (i) => chest.items.delete(ids[i]));
  await each("metadata", "server", sum, (i) => props[i].setStreamSyncedMeta("score", i));
  await each("event-down", "server", sum, (i) => player.emit("hit", i, "head"));
  await each("event-up", "client", sum, (i) => client.emitServer("hit", i, "head"));
  await each("call", "client", sum, (i) => client.callServer("ask", i).then(hear));

  const copies = props.map(({ id }) => client.Entity.getByID(id));
  await each("read", "server", sum, (i) => hearPlace(props[i].pos));
  await each("read", "client", sum, (i) => hearPlace(copies[i].pos));
  await step("draw", "client", size, sum, () => {
    const { count, entities, positions } = client.transforms();
    for (let i = 0; i < count; i++)
      if (entities[i].className === "prop") hear(Math.round(positions[3 * i] * 100));
  });

  await each("move", "server", sum + size, (i) => (props[i].pos = place(i + 1)));
  const view = player.viewAt(0);
  await each("rewind", "server", sum, (i) => hearPlace(view.seen(props[i], "pos")));
  await each("teleport-out", "server", 0, (i) =>
    props[i].teleport(place(outOfRangeCentimetres + i)),
  );
  await each("teleport-in", "server", sum + 2 * size, (i) => props[i].teleport(place(i + 2)));
  let match;
  await step("match-out", "server", size, 0, () => player.joinMatch((match = ambit.createMatch())));
  await step("match-in", "server", size, sum + 2 * size, () => {
    player.leaveMatch();
    match.destroy();
  });
  await each("dimension-out", "server", 0, (i) => (props[i].dimension = i + 1));
  await each("dimension-in", "server", sum + 2 * size, (i) => (props[i].dimension = 0));
  await each("hand-over", "server", 0, (i) => props[i].setNetOwner(player));
  await each("destroy", "server", 0, (i) => props[i].destroy());

  const guests = size / entitiesPerGuest;
  await each("handshake", "client", 0, enter, guests);
  await each("leave", "client", 0, () => seats.pop().client.disconnect(), guests);
}

ambit.on("playerConnect", () => hear(0));
ambit.on("playerDisconnect", () => hear(0));
ambit.onClient("hit", (_, value) => hear(value));
ambit.onRpc("ask", (_, value) => value);
void enter();
await runUntil(1);
const [{ client }] = seats;
listen(client);
for (size of sizes.map(Number)) await play(client);
client.disconnect();
server.close();
