// Resources in a cluster of real `ambit serve` processes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { join } from "./support/join.js";
import { serveArenas, startNats } from "./support/nats.js";
import { program, repository, run, serve, temporaryDir, until } from "./support/serve.js";

async function formCluster(t, names, files, section) {
  section ??= `url = "nats://127.0.0.1:${await startNats(t)}"`;
  const servers = await Promise.all(names.map((name) => serveArenas(t, name, section, files)));
  const ask = async (...words) =>
    (await run(program, ["cluster", ...words, servers[0].dir])).stdout;
  const status = async () => JSON.parse(await ask("status", "--json"));
  await until(async () => (await status()).servers.length === names.length);
  return { servers, ask, status };
}

async function enter(client, map) {
  await client.callServer("enter", map);
  await until(() => client.connected && client.classes.flag.streamedIn[0]?.map === map);
}

test("a client follows its player round three servers, and outlives one of them", async (t) => {
  const { servers, ask, status } = await formCluster(t, ["a", "b", "c"]);
  await ask("drain", "a");
  const client = await join(t, servers[0]);
  const onlooker = await join(t, servers[0]);
  const news = [];
  onlooker.onServer("news", (text) => news.push(text));
  const losses = [];
  client.on("connectionLost", ({ code }) => losses.push(code));
  const maps = ["docks", "forest", "ruins", "docks"];
  for (const map of maps) await enter(client, map);
  await until(() => client.Player.local.visits === 4 && news.length === 4);
  assert.deepEqual(
    news,
    maps.map((map) => `someone is in ${map}`),
  );
  assert.deepEqual(new Set(losses), new Set(["moved"]));

  const { matches, players } = await status();
  assert.equal(players.length, 2);
  const doomed = servers["abc".indexOf(matches.find(({ name }) => name === "docks").server)];
  assert.notEqual(doomed, servers[0]);
  await doomed.exit("SIGKILL");
  await until(() => !client.connected);
  await until(() => servers.some(({ log }) => log.includes("docks starts again here")));
  await until(() => client.connected);
  await enter(client, "docks");
  for (const { log } of servers) assert.doesNotMatch(log, / error /);
});

const probe = `
  const say = (...values) => ambit.log(JSON.stringify(values));
  ambit.on("playerConnect", (player, hasMoved) => {
    if (hasMoved) return say("arrived", player.health, player.match.name, player.getMeta("flag").map);
    player.health = 50;
    const flag = ambit.create("flag", { map: "carried" });
    flag.attachTo(player);
    player.setMeta("flag", flag);
    player.joinMatch(ambit.createMatch({ name: "duel" }));
  });
  ambit.on("playerDisconnect", (player, _, code) => say("left", player.health, code));
  ambit.on("removeEntity", (entity) => say("removed", entity.map));
  ambit.on("matchStart", (match) => {
    ambit.create("flag", { match, map: "planted" });
    new ambit.ColshapeCircle(0, 0, 5).match = match;
  });
  ambit.on("matchStop", (match, _, code) => ambit.setTimeout(() => {
    say("stopped", match.name, match.valid, code, ambit.classes.flag.count, ambit.Colshape.count);
  }, 0));
  ambit.on("consoleCommand", () => {
    const duel = ambit.Match.getByName("duel");
    say("listed", ambit.Match.all.map(({ isHere }) => isHere));
    duel.destroy();
  });
`;

test("scripts see players, what they carry and matches come and go", async (t) => {
  const files = { "resources/arenas/server/index.js": probe };
  const { servers, ask } = await formCluster(t, ["a", "b"], files);
  const [a, b] = servers;
  await ask("drain", "a");
  await join(t, a);
  await b.logs('["arrived",50,"duel","carried"]');
  await a.logs('["left",50,"moved"]');
  await a.logs('["removed","carried"]');
  await a.command("end", '["listed",[true,false]]');
  await b.logs('["removed","planted"]');
  await b.logs('["stopped","duel",false,"closed",1,0]');
  for (const { log } of servers) assert.doesNotMatch(log, / error /);
});

test("a resource that restarts fills the cluster's matches again", async (t) => {
  const [server] = (await formCluster(t, ["a"])).servers;
  const client = await join(t, server);
  await enter(client, "docks");
  const [old] = client.classes.flag.streamedIn;
  await server.command("restart arenas", "docks starts again here");
  await until(() => !old.valid && client.classes.flag.count === 1);
});

test("the same script runs on a server that is alone", async (t) => {
  const files = { "server.toml": 'resources = ["arenas"]' };
  const client = await join(t, await serve(t, { from: `${repository}/examples/cluster`, files }));
  const news = new Promise((resolve) => client.onServer("news", resolve));
  await enter(client, "forest");
  assert.equal(await news, "someone is in forest");
});

// Node has an OpenSSL of its own, which takes the place of the NATS client's.
test("a server in Node reaches NATS over TLS", async (t) => {
  const dir = temporaryDir(t);
  const [certificate, key] = [`${dir}/nats.pem`, `${dir}/nats.key`];
  await run("openssl", [
    ...["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"],
    ...["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate],
  ]);
  const port = await startNats(t, `--tlscert=${certificate}`, `--tlskey=${key}`);
  const section = `url = "tls://localhost:${port}"\ncaFile = "${certificate}"`;
  const { servers } = await formCluster(t, ["a"], {}, section);
  await enter(await join(t, servers[0]), "docks");
  assert.equal(await servers[0].exit("SIGTERM"), 0);
});
