// What travels around bunches: envelopes, acknowledgements and the schema table.
import {
  ambit_bytes,
  ambit_rep_ack,
  ambit_rep_envelope,
  ambit_rep_table_entry,
  C,
} from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import {
  bytesAt,
  check,
  heap,
  heapBytes,
  listAt,
  out,
  putList,
  stage,
  stageBytes,
  u32At,
  unstage,
} from "../wasm/memory.js";
import { givenBytes, givenHash, givenList, givenObject, givenU64, givenUnsigned } from "./given.js";
import type { Envelope, RepAck, SchemaTableEntry } from "./types.js";
import { hashAt, u64At } from "./values.js";

export const KIND_AUTH: number = C.AMBIT_KIND_AUTH;
export const KIND_AUTH_RESULT: number = C.AMBIT_KIND_AUTH_RESULT;
export const KIND_REP_DELTA: number = C.AMBIT_KIND_REP_DELTA;
export const KIND_REP_ACK: number = C.AMBIT_KIND_REP_ACK;
export const KIND_REP_SCHEMA: number = C.AMBIT_KIND_REP_SCHEMA;
/** Ambit's own: the object id of the client's player, in 4 big-endian bytes. */
export const KIND_OWN_OBJECT: number = C.AMBIT_KIND_OWN_OBJECT;

export const givenKind = (kind: unknown): number => givenUnsigned("a kind", kind, 0xffff);

function stageBody(body: unknown): number {
  return stageBytes(givenBytes("a body", body));
}

/** Any `{data, size}` list, whose elements of `stride` bytes `put` fills in. */
function stageList<T>(list: T[], stride: number, put: (at: number, each: T) => void): number {
  const start = stage(list.length * stride);
  list.forEach((each, i) => put(start + i * stride, each));
  return putList(stage(ambit_bytes.sizeof), start, list.length);
}

function envelopeAt(address: number): Envelope {
  return {
    kind: heap().getUint16(address + ambit_rep_envelope.kind, true),
    body: bytesAt(address + ambit_rep_envelope.body).slice(),
  };
}

/** For a stream: the length, the kind and the body. */
export function encodeFrame(kind: number, body: Uint8Array): Uint8Array {
  check(core.ambit_rep_frame_encode(givenKind(kind), stageBody(body), out));
  return bytesAt(out).slice();
}

/** The whole frames at the front of a stream, and how many bytes follow them. */
export function decodeFrames(stream: Uint8Array): { envelopes: Envelope[]; unconsumed: number } {
  const rest = stageBody(stream);
  const takenOut = out + ambit_rep_envelope.sizeof;
  const envelopes: Envelope[] = [];
  for (;;) {
    // Checking would unstage the stream, so only a failure is checked.
    const status = core.ambit_rep_frame_decode(rest, out, takenOut);
    if (status !== 0) check(status);
    const taken = u32At(takenOut);
    const unconsumed = u32At(rest + ambit_bytes.size) - taken;
    if (taken === 0) {
      unstage();
      return { envelopes, unconsumed };
    }
    envelopes.push(envelopeAt(out));
    putList(rest, u32At(rest + ambit_bytes.data) + taken, unconsumed);
  }
}

/** For a datagram: the kind and the body. */
export function encodeDatagram(kind: number, body: Uint8Array): Uint8Array {
  check(core.ambit_rep_datagram_encode(givenKind(kind), stageBody(body), out));
  return bytesAt(out).slice();
}

export function decodeDatagram(datagram: Uint8Array): Envelope {
  const status = core.ambit_rep_datagram_decode(stageBody(datagram), out);
  // The body is a view of what is staged.
  const envelope = status === 0 ? envelopeAt(out) : undefined;
  check(status);
  return envelope as Envelope;
}

export function encodeRepAck(entries: readonly RepAck[]): Uint8Array {
  const acks = givenList("acks", entries, (entry): RepAck => {
    const { objectId, ackedResultId, history } = givenObject("an ack", entry);
    return {
      objectId: givenUnsigned("objectId", objectId),
      ackedResultId: givenU64("ackedResultId", ackedResultId),
      history: givenUnsigned("history", history),
    };
  });
  const list = stageList(acks, ambit_rep_ack.sizeof, (at, ack) => {
    heap().setUint32(at + ambit_rep_ack.object_id, ack.objectId, true);
    heap().setBigUint64(at + ambit_rep_ack.window_latest, ack.ackedResultId, true);
    heap().setUint32(at + ambit_rep_ack.window_history, ack.history, true);
  });
  check(core.ambit_rep_acks_encode(list, out));
  return bytesAt(out).slice();
}

export function decodeRepAck(body: Uint8Array): RepAck[] {
  check(core.ambit_rep_acks_decode(stageBody(body), out));
  return listAt(out, ambit_rep_ack.sizeof, (at) => ({
    objectId: u32At(at + ambit_rep_ack.object_id),
    ackedResultId: u64At(at + ambit_rep_ack.window_latest),
    history: u32At(at + ambit_rep_ack.window_history),
  }));
}

export function encodeSchemaTable(entries: readonly SchemaTableEntry[]): Uint8Array {
  const table = givenList("a schema table", entries, (entry): SchemaTableEntry => {
    const { classId, hash, layoutVersion } = givenObject("an entry", entry);
    return {
      classId: givenUnsigned("classId", classId),
      hash: givenHash(hash),
      layoutVersion: givenUnsigned("layoutVersion", layoutVersion),
    };
  });
  const list = stageList(table, ambit_rep_table_entry.sizeof, (at, entry) => {
    heap().setUint32(at + ambit_rep_table_entry.class_id, entry.classId, true);
    heapBytes().set(entry.hash, at + ambit_rep_table_entry.hash);
    heap().setUint32(at + ambit_rep_table_entry.layout_version, entry.layoutVersion, true);
  });
  check(core.ambit_rep_table_encode(list, out));
  return bytesAt(out).slice();
}

export function decodeSchemaTable(body: Uint8Array): SchemaTableEntry[] {
  check(core.ambit_rep_table_decode(stageBody(body), out));
  return listAt(out, ambit_rep_table_entry.sizeof, (at) => ({
    classId: u32At(at + ambit_rep_table_entry.class_id),
    hash: hashAt(at + ambit_rep_table_entry.hash),
    layoutVersion: u32At(at + ambit_rep_table_entry.layout_version),
  }));
}
