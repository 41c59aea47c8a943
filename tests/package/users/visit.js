// usage: node visit.js URL
// Fetches what a page of the template's game would, and then plays it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@ambit/client";

const url = process.argv[2];
setTimeout(() => assert.fail("no gem was streamed"), 30_000).unref();

const [game] = await (await fetch(new URL("/ambit/resources.json", url))).json();
for (const path of ["/", "/ambit/ambit.js", "/ambit/ambit.wasm", game.main]) {
  const response = await fetch(new URL(path, url));
  assert.equal(response.status, 200, path);
  assert.ok((await response.arrayBuffer()).byteLength > 0, path);
}

const ambit = await connect(url);
while (!ambit.Entity.streamedIn.some((entity) => entity.is("gem"))) await sleep(10);
console.log("sees gems");
ambit.disconnect();
