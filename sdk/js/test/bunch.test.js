import assert from "node:assert/strict";
import { test } from "node:test";
import {
  decodeDeltaBunch,
  decodeDeltaBunches,
  decodeFrames,
  decodeRepAck,
  encodeDeltaBunch,
  encodeDeltaBunches,
  encodeFrame,
  encodeRepAck,
  KIND_REP_ACK,
  NetworkPeerAuthor,
  NetworkPeerSession,
  peekDeltaBunch,
  Quaternion,
  Vector3,
} from "../dist/index.js";
import { core } from "../dist/wasm/core.js";

const same = assert.deepStrictEqual;
const hash = new Uint8Array(16).fill(7);
const schemaOf = (...fields) => ({ hash, layoutVersion: 2, fields });
const blob = { type: "bytes", maxLen: 1 << 20 };
const schema = schemaOf(
  { type: "bool" },
  { type: "int", min: -10, max: 100 },
  { type: "scalar", min: 0, max: 1, valuesPerUnit: 4 },
  { type: "vector3", min: [-8, -8, 0], max: 8, valuesPerUnit: 2 },
  { type: "quat", bits: 15 },
  { type: "bytes", maxLen: 3 },
  { type: "collection", item: blob, maxItems: 65536 },
  { type: "int", min: -(2n ** 63n), max: 2n ** 63n - 1n },
);
const author = new NetworkPeerAuthor(schema);
const entry = (index, value = Uint8Array.of(1)) => ({
  id: { index, generation: 1 },
  key: 1n,
  value,
});
const trip = (changes) =>
  Object.fromEntries(decodeDeltaBunch(schema, author.full(1, 1n, changes)).changes);

// This comes first: later tests leave free memory that would hide a leak.
test("a loop may make any number of authors and sessions, and the module does not grow", () => {
  const first = new NetworkPeerSession(schema);
  first.apply(author.full(1, 1n));
  const churn = (count) => {
    for (let i = 0; i < count; i++) {
      const body = new NetworkPeerAuthor(schema).full(i, 1n, { 6: { added: [entry(i)] } });
      same(new NetworkPeerSession(schema).apply(body).status, "applied");
      if (i % 100 === 0) assert.throws(() => decodeDeltaBunch(schema, new Uint8Array(70_000)));
    }
  };
  churn(1000);
  const before = core.memory.buffer.byteLength;
  churn(20_000);
  same(core.memory.buffer.byteLength, before);
  same(first.apply(author.delta(1, 2n, 1n)).status, "applied");
});

test("a session applies, skips and acknowledges", () => {
  const session = new NetworkPeerSession(schema);
  const needsFull = (expectedBase) => ({ status: "needs_full", objectId: 9, expectedBase });
  same(session.apply(author.delta(9, 2n, 1n)), needsFull(undefined));
  same(session.baseline(9), undefined);
  same(session.apply(author.full(9, 1n, { 1: 73 })), {
    status: "applied",
    bunch: { objectId: 9, isFull: true, resultId: 1n, baseId: 0n, changes: new Map([[1, 73]]) },
  });
  same(session.apply(author.delta(9, 5n, 4n)), needsFull(1n));
  same(session.apply(author.delta(9, 33n, 1n)).status, "applied");
  same(session.apply(author.full(9, 33n)), { status: "stale" });
  assert.throws(() => session.apply(author.full(9, 34n).subarray(0, 9)), /truncated/);
  assert.throws(() => session.applyEnvelope({ kind: 14, body: author.full(9, 34n) }), /wrong_kind/);
  session.apply(author.full(4, 2n ** 64n - 1n));
  session.acks()[0].history = 5;
  const { kind, body } = session.ackEnvelope();
  same(kind, KIND_REP_ACK);
  same(decodeRepAck(body), [
    { objectId: 4, ackedResultId: 2n ** 64n - 1n, history: 0 },
    { objectId: 9, ackedResultId: 33n, history: 2 ** 31 },
  ]);
});

test("values are clamped, never wrapped, and come in a script's own forms", () => {
  same(trip({ 1: 2n ** 64n, 2: Infinity, 3: new Vector3(1.5, -99, -1), 7: -1e30 }), {
    1: 100,
    2: 1,
    3: [1.5, -8, 0],
    7: -(2n ** 63n),
  });
  same(trip({ 1: -7, 3: Float32Array.of(1, 2, 3), 7: -(2 ** 40) - 1 }), {
    1: -7,
    3: [1, 2, 3],
    7: -(2n ** 40n) - 1n,
  });
  same(trip({ 4: [NaN, 0, 0, 0] }), trip({ 4: new Quaternion() }));
  same(trip({ 6: { added: [entry(3)] } }), { 6: { removed: [], added: [entry(3)], changed: [] } });
  same(peekDeltaBunch(author.full(5, 6n)), {
    objectId: 5,
    isFull: true,
    resultId: 6n,
    baseId: 0n,
    hash,
    layoutVersion: 2,
  });
});

test("a bad value is named, with its field", () => {
  for (const [changes, code, message] of [
    [{ 0: 1 }, "wrong_type", /a bool must be a boolean.*field 0/],
    [{ 1: 1.5 }, "out_of_range", /must be an integer, not 1.5 \(field 1/],
    [{ 1: undefined }, "wrong_type", /field 1/],
    [{ 2: NaN }, "out_of_range", /^not_a_number.*field 2/],
    [{ 3: [1, 2] }, "out_of_range", /length of a vector3 must be 3/],
    [{ 4: new Vector3() }, "wrong_type", /each axis of a quat/],
    [{ 5: "abc" }, "wrong_type", /Uint8Array/],
    [{ 5: new Uint8Array(4) }, "out_of_range", /^over_cap.*field 5/],
    [{ 6: { add: [entry(1)] } }, "wrong_type", /only removed, added and changed/],
    [{ 6: { added: [entry(2 ** 32)] } }, "out_of_range", /^index must be/],
    [{ 6: { added: [entry(1)], changed: [entry(1)] } }, "malformed", /^duplicate_id.*field 6/],
    [{ 6: { added: Array(65).fill(entry(1, new Uint8Array(1 << 20))) } }, "out_of_range", /64 MiB/],
    [{ 8: true }, "unknown_field", /^field_range.*field 8/],
    [{ health: 1 }, "unknown_field", /field health/],
    [new Map([[-1, true]]), "unknown_field", /field -1/],
    [new Set([true]), "wrong_type", /a Map or a plain object/],
  ]) {
    assert.throws(() => author.full(1, 1n, changes), { name: "AmbitError", code, message });
  }
});

test("other bad arguments are named", () => {
  const authorOf = (...fields) => new NetworkPeerAuthor(schemaOf(...fields));
  const list = (item) => ({ type: "collection", item, maxItems: 1 });
  for (const [call, message] of [
    [() => author.full(-1, 1n), /^objectId must be/],
    [() => author.full(1, 2n ** 64n + 1n), /^resultId must be/],
    [() => author.delta(1, 2n, 0n), /^zero_token/],
    [() => new NetworkPeerSession(null), /^a schema must be an object/],
    [() => new NetworkPeerSession({ ...schema, hash: hash.subarray(1) }), /length must be 16/],
    [() => authorOf(blob, { type: "float" }), /type must be one of.*field 1/],
    [() => authorOf(blob, { type: "int", min: 1, max: 0 }), /^field 1: min is above max/],
    [() => authorOf({ type: "int", min: 0, max: 2 ** 63 }), /^max must be/],
    [() => authorOf(list(list(blob))), /cannot be a collection/],
    [() => decodeDeltaBunch(schema, [0, 1]), /^a body must be a Uint8Array/],
    [() => decodeDeltaBunch(schemaOf(), author.full(1, 1n)), /^padding/],
    [
      () => decodeDeltaBunch({ ...schema, layoutVersion: 1 }, author.full(1, 1n)),
      /^schema_mismatch/,
    ],
    [() => encodeDeltaBunch(schema, { objectId: 1, resultId: 1n }), /^isFull must be/],
    [
      () => encodeRepAck(Array(8193).fill({ objectId: 1, ackedResultId: 1n, history: 0 })),
      /^over_cap/,
    ],
    [() => encodeFrame(65536, hash), /^a kind must be/],
  ]) {
    assert.throws(call, { name: "AmbitError", message });
  }
});

test("the format's largest bodies pass, and its budget holds", () => {
  const added = Array.from({ length: 65536 }, (_, index) => entry(index));
  same(trip({ 6: { added } })[6].added.at(-1), added.at(-1));
  const big = schemaOf(blob);
  const changes = new Map([[0, new Uint8Array(1 << 20).fill(3)]]);
  const bunch = { objectId: 1, isFull: true, resultId: 1n, baseId: 0n, changes };
  const body = encodeDeltaBunches(big, Array(4).fill(bunch));
  same(decodeDeltaBunches(big, decodeFrames(encodeFrame(1, body)).envelopes[0].body)[3], bunch);
  assert.throws(
    () => decodeDeltaBunches(big, encodeDeltaBunches(big, Array(5).fill(bunch))),
    /over_budget/,
  );
});

test("results and schemas are copies, and a getter may make calls", () => {
  const mutable = structuredClone(schema);
  const early = new NetworkPeerAuthor(mutable);
  mutable.hash.fill(0);
  mutable.fields[1].max = 5;
  const nosy = {
    5: Uint8Array.of(1, 2),
    get 1() {
      for (let i = 0; i < 600; i++)
        new NetworkPeerAuthor(schema).full(2, 2n, { 5: Uint8Array.of(9) });
      return 73;
    },
  };
  const { changes } = decodeDeltaBunch(schema, early.full(1, 1n, nosy));
  for (let i = 0; i < 2; i++) trip({ 5: Uint8Array.of(8, 8) });
  same(Object.fromEntries(changes), { 1: 73, 5: Uint8Array.of(1, 2) });
});
