// The golden vectors of the bunch format, through the package's API.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as ambit from "../dist/index.js";

const shared =
  process.env.AMBIT_SHARED ?? fileURLToPath(new URL("../../../../shared", import.meta.url));
const skip = !process.env.CI && !existsSync(shared) && `${shared} is missing`;
const load = (name) => JSON.parse(readFileSync(join(shared, "vectors", name), "utf8"));

const bytes = (text) => new Uint8Array(Buffer.from(text, "hex"));
const hex = (body) => Buffer.from(body).toString("hex");
const real = (given) => Math.fround({ nan: NaN, inf: Infinity, "-inf": -Infinity }[given] ?? given);
const reals = (given) => (Array.isArray(given) ? given.map(real) : real(given));

function codecOf(given) {
  const { type, bits } = given;
  const bound = type === "int" ? BigInt : reals;
  return {
    type,
    bits,
    ...("min" in given && { min: bound(given.min), max: bound(given.max) }),
    valuesPerUnit: given.values_per_unit,
    maxLen: given.max_len,
    item: given.item && codecOf(given.item),
    maxItems: given.max_items,
  };
}

function schemaOf({ hash, layout_version, fields }) {
  return { hash: bytes(hash), layoutVersion: layout_version, fields: fields.map(codecOf) };
}

function valueOf(given, codec) {
  const id = ({ index, generation }) => ({ index, generation });
  const entry = (each) => ({
    id: id(each),
    key: BigInt(each.key),
    value: valueOf(each, codec.item),
  });
  if ("bool" in given) return given.bool;
  if ("bytes" in given) return bytes(given.bytes);
  if ("int" in given) {
    const narrow = [codec?.min, codec?.max].every((end) => Number.isSafeInteger(Number(end)));
    return narrow && codec.type === "int" ? Number(given.int) : BigInt(given.int);
  }
  if (!given.collection) return reals(given.scalar ?? given.vector3 ?? given.quat);
  const { removed, added, changed } = given.collection;
  return { removed: removed.map(id), added: added.map(entry), changed: changed.map(entry) };
}

function bunchOf(given, { fields }) {
  return {
    objectId: given.object_id,
    isFull: given.is_full,
    resultId: BigInt(given.result_id),
    baseId: BigInt(given.base_id),
    changes: new Map(given.changes.map((each) => [each.field, valueOf(each, fields[each.field])])),
  };
}

const ackOf = (given) => ({
  objectId: given.object_id,
  ackedResultId: BigInt(given.acked_result_id),
  history: given.history,
});
const entryOf = (given) => ({
  classId: given.class_id,
  hash: bytes(given.hash),
  layoutVersion: given.layout_version,
});
const envelopeOf = ({ kind, body }) => ({ kind, body: bytes(body) });
const same = assert.deepStrictEqual;

/** Each gives the function that compares what it got with what a case expects. */
const operations = {
  bunch_encode(input, schema) {
    const bunch = bunchOf(input.bunch, schema);
    const body = ambit.encodeDeltaBunch(schema, bunch);
    return (expect) => {
      same(hex(body), expect.hex);
      same(ambit.decodeDeltaBunch(schema, body), bunchOf(expect.decoded, schema));
      const author = new ambit.NetworkPeerAuthor(schema);
      const { objectId, isFull, resultId, baseId } = bunch;
      const changes = Object.fromEntries(bunch.changes);
      same(
        body,
        isFull
          ? author.full(objectId, resultId, changes)
          : author.delta(objectId, resultId, baseId, changes),
      );
    };
  },
  bunch_decode(input, schema) {
    const bunch = ambit.decodeDeltaBunch(schema, bytes(input.hex));
    return (expect) => same(bunch, bunchOf(expect.decoded, schema));
  },
  coalesced_encode(input, schema) {
    const body = ambit.encodeDeltaBunches(
      schema,
      input.bunches.map((each) => bunchOf(each, schema)),
    );
    return (expect) => {
      same(hex(body), expect.hex);
      operations.coalesced_decode(expect, schema)(expect);
    };
  },
  coalesced_decode(input, schema) {
    const bunches = ambit.decodeDeltaBunches(schema, bytes(input.hex));
    return (expect) =>
      same(
        bunches,
        expect.decoded.map((each) => bunchOf(each, schema)),
      );
  },
  ack_encode(input) {
    const body = ambit.encodeRepAck(input.entries.map(ackOf));
    return (expect) => same(hex(body), expect.hex);
  },
  ack_decode(input) {
    const acks = ambit.decodeRepAck(bytes(input.hex));
    return (expect) => same(acks, expect.entries.map(ackOf));
  },
  table_encode(input) {
    const body = ambit.encodeSchemaTable(input.entries.map(entryOf));
    return (expect) => same(hex(body), expect.hex);
  },
  table_decode(input) {
    const table = ambit.decodeSchemaTable(bytes(input.hex));
    return (expect) => same(table, expect.entries.map(entryOf));
  },
  receiver(input, schema) {
    const session = new ambit.NetworkPeerSession(schema);
    const outcomes = input.bodies.map((body) => {
      try {
        return session.applyEnvelope({ kind: ambit.KIND_REP_DELTA, body: bytes(body) }).status;
      } catch (error) {
        return error instanceof ambit.AmbitError ? "malformed" : error;
      }
    });
    return (expect) => same({ outcomes, ack_hex: hex(session.ackBody()) }, expect);
  },
  envelope_encode({ kind, body }) {
    const stream_hex = hex(ambit.encodeFrame(kind, bytes(body)));
    const datagram_hex = hex(ambit.encodeDatagram(kind, bytes(body)));
    return (expect) => same({ stream_hex, datagram_hex }, expect);
  },
  stream_decode(input) {
    const frames = ambit.decodeFrames(bytes(input.hex));
    return (expect) => same(frames, { ...expect, envelopes: expect.envelopes.map(envelopeOf) });
  },
  datagram_decode(input) {
    const envelope = ambit.decodeDatagram(bytes(input.hex));
    return (expect) => same(envelope, envelopeOf(expect));
  },
};

/** The package hashes no layout, and a session's window takes only rising tokens. */
const notOffered = ["layout_hash", "ack_window"];

test("the vectors of bunches all pass", { skip }, async (t) => {
  const cases = load("bunch_vectors.json").cases.filter(({ op }) => !notOffered.includes(op));
  assert.ok(cases.length > 0);
  for (const { id, op, input, expect, reject } of cases) {
    const run = () => operations[op](input, input.schema && schemaOf(input.schema));
    await t.test(id, () => (reject ? assert.throws(run, ambit.AmbitError) : run()(expect)));
  }
});

/** That file gives reals as they were before quantisation. */
function assertNear(actual, expected) {
  if (expected.bytes_hex) return same(hex(actual), expected.bytes_hex);
  if (typeof expected === "number") return assert.ok(Math.abs(actual - expected) <= 0.002);
  if (typeof expected !== "object") return same(String(actual), String(expected));
  same(Object.keys(actual), Object.keys(expected));
  for (const key in expected) assertNear(actual[key], expected[key]);
}

test("the vectors across engines all pass", { skip }, () => {
  const { schema, golden_vectors } = load("networkpeer-cross-engine-v1.json");
  const range = { min: -100, max: 100, valuesPerUnit: 10 };
  const session = new ambit.NetworkPeerSession({
    hash: bytes(schema.hash_hex),
    layoutVersion: schema.layout_version,
    fields: [
      { type: "bool" },
      { type: "int", min: -10, max: 10 },
      { type: "scalar", ...range },
      { type: "vector3", ...range },
      { type: "quat", bits: 10 },
      { type: "bytes", maxLen: 32 },
      { type: "collection", item: { type: "int", min: 0, max: 100 }, maxItems: 4 },
    ],
  });
  for (const { encoded_hex, expected } of golden_vectors) {
    const apply = () => session.apply(bytes(encoded_hex));
    if (expected) assertNear(Object.fromEntries(apply().bunch.changes), expected.changes);
    else assert.throws(apply, /varint/);
  }
  same(session.baseline(9), 5n);
});
