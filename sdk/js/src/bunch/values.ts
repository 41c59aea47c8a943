// Reads bunches, and their parts, in the module's memory.
import {
  ambit_rep_bunch,
  ambit_rep_field,
  ambit_rep_header,
  ambit_rep_op,
  ambit_rep_value,
  C,
} from "../wasm/abi.js";
import { bytesAt, f32At, heap, heapBytes, i64At, u32At, u8At } from "../wasm/memory.js";
import { hashSize } from "./given.js";
import type { BunchHeader, CollectionDelta, DecodedBunch, RepItem, RepValue } from "./types.js";
import type { Codec } from "./wire-schema.js";

export const u64At = (address: number): bigint => heap().getBigUint64(address, true);

export const hashAt = (address: number): Uint8Array =>
  heapBytes().slice(address, address + hashSize);

export const tripleAt = (at: number): [number, number, number] => [
  f32At(at),
  f32At(at + 4),
  f32At(at + 8),
];

export function putFloats(address: number, floats: readonly number[]): void {
  const view = heap();
  for (let i = 0; i < floats.length; i++) view.setFloat32(address + 4 * i, floats[i], true);
}

function itemAt(address: number, codec: Codec): RepItem {
  const content = address + ambit_rep_value.as;
  switch (codec.itemKind) {
    case C.AMBIT_REP_BOOL:
      return u8At(content) !== 0;
    case C.AMBIT_REP_INT:
      return codec.wide ? heap().getBigInt64(content, true) : i64At(content);
    case C.AMBIT_REP_SCALAR:
      return f32At(content);
    case C.AMBIT_REP_VECTOR3:
      return tripleAt(content);
    case C.AMBIT_REP_QUAT:
      return [f32At(content), f32At(content + 4), f32At(content + 8), f32At(content + 12)];
    default:
      return bytesAt(content).slice();
  }
}

function collectionAt(address: number, codec: Codec): CollectionDelta {
  const delta: CollectionDelta = { removed: [], added: [], changed: [] };
  let at = u32At(address + ambit_rep_value.as_ops_data);
  for (let left = u32At(address + ambit_rep_value.as_ops_size); left > 0; left--) {
    const op = u32At(at + ambit_rep_op.op);
    const id = {
      index: u32At(at + ambit_rep_op.index),
      generation: u32At(at + ambit_rep_op.generation),
    };
    if (op === C.AMBIT_REP_REMOVE) {
      delta.removed.push(id);
    } else {
      const entry = {
        id,
        key: u64At(at + ambit_rep_op.key),
        value: itemAt(at + ambit_rep_op.value, codec),
      };
      (op === C.AMBIT_REP_ADD ? delta.added : delta.changed).push(entry);
    }
    at += ambit_rep_op.sizeof;
  }
  return delta;
}

export function headerAt(address: number): BunchHeader {
  return {
    objectId: u32At(address + ambit_rep_header.object_id),
    isFull: u8At(address + ambit_rep_header.is_full) !== 0,
    resultId: u64At(address + ambit_rep_header.result_id),
    baseId: u64At(address + ambit_rep_header.base_id),
  };
}

export function bunchAt(address: number, codecs: readonly Codec[]): DecodedBunch {
  const changes = new Map<number, RepValue>();
  let at = u32At(address + ambit_rep_bunch.fields);
  for (let left = u32At(address + ambit_rep_bunch.field_count); left > 0; left--) {
    const id = u32At(at + ambit_rep_field.field_id);
    const read = codecs[id].kind === C.AMBIT_REP_COLLECTION ? collectionAt : itemAt;
    changes.set(id, read(at + ambit_rep_field.value, codecs[id]));
    at += ambit_rep_field.sizeof;
  }
  const { objectId, isFull, resultId, baseId } = headerAt(address + ambit_rep_bunch.header);
  return { objectId, isFull, resultId, baseId, changes };
}
