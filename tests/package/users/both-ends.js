// usage: node both-ends.js FOLDER
// A program of the user's own with both packages: its server moves a vehicle, and its client sees it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@ambit/client";
import { openServer } from "@ambit/server";

setTimeout(() => assert.fail("the vehicle did not arrive"), 30_000).unref();

const server = openServer(process.argv[2]);
const vehicle = server.createAmbit().create("vehicle");
server.start();

const client = await connect(server.addresses.url);
vehicle.pos = { x: 7, y: 0, z: 0 };
while (client.Vehicle.getByID(vehicle.id)?.pos.x !== 7) await sleep(10);
console.log("the vehicle is at 7");
client.disconnect();
server.close();
