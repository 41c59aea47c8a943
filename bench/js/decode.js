// One client's decoding of a scenario in which it sees everything: Ambit's beside Colyseus's.
import { setImmediate } from "node:timers/promises";
import { connect } from "@ambit/client";
import { Decoder, Encoder, declareState, fieldsAt } from "../peers/colyseus/state.js";
import * as at from "./replay.js";

const { BODY, ROW, median } = at;

/**
 * What Colyseus's server would send, and how the world ends.
 * @param {at.Replay} replay
 */
function encodeForColyseus(replay) {
  const { World, populate } = declareState(replay);
  const { world, actors } = populate();
  const encoder = new Encoder(world);
  const joining = Buffer.from(encoder.encodeAll());
  encoder.discardChanges();
  const patches = replay.ticks.map(({ changes }) => {
    for (let i = 0; i < changes.length; i += ROW)
      Object.assign(actors[changes[i + BODY]], fieldsAt(changes, i));
    const patch = Buffer.from(encoder.encode());
    encoder.discardChanges();
    return patch;
  });
  return { World, joining, patches, truth: actors.map(summary).sort().join() };
}

/** @param {{name: string, x: number, y: number, yaw: number, health: number}} actor */
function summary({ name, x, y, yaw, health }) {
  return [name, x, y, yaw, health].join();
}

/**
 * The median frame in microseconds.
 * @param {at.Replay} replay @param {(tick: at.Tick, index: number) => void} decodeFrame
 */
function timeFrames(replay, decodeFrame, from = 0) {
  const samples = replay.ticks.slice(from).map((tick, index) => {
    const start = performance.now();
    decodeFrame(tick, from + index);
    return tick.measuring ? performance.now() - start : NaN;
  });
  return median(samples.filter(Number.isFinite)) * 1000;
}

/** @param {at.Replay} replay @param {ReturnType<typeof encodeForColyseus>} encoded */
function timeColyseus(replay, { World, joining, patches, truth }) {
  const decoder = new Decoder(new World());
  decoder.decode(joining);
  const time = timeFrames(replay, (_, index) => decoder.decode(patches[index]));
  if ([...decoder.state.actors.values()].map(summary).sort().join() !== truth)
    throw new Error("Colyseus's replica is wrong");
  return time;
}

/** @param {at.Replay} replay @param {string} truth */
async function timeAmbit(replay, truth) {
  let now = 0;
  /** @type {(channel: number, bytes: Uint8Array) => void} */
  let receive;
  const connecting = connect(undefined, {
    schema: replay.descriptor,
    now: () => now,
    transport(receiver) {
      receive = (channel, bytes) => receiver.receive(channel, bytes);
      return { name: "replay", send() {}, close() {} };
    },
  });
  /** @param {at.Tick} tick */
  const decodeFrame = (tick) => {
    now = tick.time / 1000;
    for (const [channel, bytes] of tick.downlink) receive(channel, bytes);
  };
  const joined = replay.ticks.findIndex((tick) => tick.playing);
  for (const tick of replay.ticks.slice(0, joined)) {
    await setImmediate();
    decodeFrame(tick);
  }
  const ambit = await connecting;
  ambit.update();
  const time = timeFrames(replay, decodeFrame, joined);
  const replica = ambit.Entity.streamedIn.map((entity) =>
    summary({
      name: String(entity.getField("name")),
      x: Math.round(entity.pos.x * 100),
      y: Math.round(entity.pos.y * 100),
      yaw: Math.round(Number(entity.rot) / at.radiansPerCode),
      health: Number(entity.getField("health")),
    }),
  );
  ambit.disconnect();
  if (replica.sort().join() !== truth) throw new Error("Ambit's replica is wrong");
  return time;
}

/** @param {string} scenario @param {number} rounds */
export async function compareDecoding(scenario, rounds) {
  const replay = at.record(scenario);
  const encoded = encodeForColyseus(replay);
  const [ambit, colyseus] = [[0], [0]];
  // Round 0 warms both up, and is not counted.
  for (let round = 0; round <= rounds; round++) {
    ambit[round] = await timeAmbit(replay, encoded.truth);
    colyseus[round] = timeColyseus(replay, encoded);
  }
  const [ours, theirs] = [median(ambit.slice(1)), median(colyseus.slice(1))];
  return { "Ambit µs": ours, "Colyseus µs": theirs, "times as fast": theirs / ours };
}
