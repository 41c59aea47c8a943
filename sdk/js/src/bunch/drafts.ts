// Takes a script's bunches to the module: first as checked copies, and then staged.
import { AmbitError, wrongType } from "../shared/errors.js";
import {
  ambit_rep_bunch,
  ambit_rep_field,
  ambit_rep_header,
  ambit_rep_op,
  ambit_rep_value,
  C,
} from "../wasm/abi.js";
import { heap, putList, stage, stageBytes } from "../wasm/memory.js";
import {
  givenAxes,
  givenBoolean,
  givenBytes,
  givenInteger,
  givenList,
  givenNumber,
  givenObject,
  givenU64,
  givenUnsigned,
  inField,
  inputBytesMax,
  tooLarge,
} from "./given.js";
import type { BunchHeader, RepItem } from "./types.js";
import { putFloats } from "./values.js";
import type { Codec } from "./wire-schema.js";

interface Op {
  readonly op: C;
  readonly index: number;
  readonly generation: number;
  readonly key: bigint;
  readonly value: RepItem;
}

interface Field {
  readonly id: number;
  readonly codec: Codec;
  readonly value: RepItem | Op[];
}

interface Draft extends BunchHeader {
  readonly fields: Field[];
}

const i64Max = 2n ** 63n - 1n;
const i64Min = -(2n ** 63n);

/** The bunches of one call. */
export class Drafts {
  readonly #codecs: readonly Codec[];
  readonly #drafts: Draft[] = [];
  #size = 0;

  constructor(codecs: readonly Codec[]) {
    this.#codecs = codecs;
  }

  get count(): number {
    return this.#drafts.length;
  }

  add(bunch: unknown): void {
    const { objectId, isFull, resultId, baseId = 0n, changes = {} } = givenObject("a bunch", bunch);
    this.#drafts.push({
      objectId: givenUnsigned("objectId", objectId),
      isFull: givenBoolean("isFull", isFull),
      resultId: givenU64("resultId", resultId),
      baseId: isFull ? 0n : givenU64("baseId", baseId),
      fields: this.#fields(changes),
    });
  }

  /** Gives the address of an array of `ambit_rep_bunch`. */
  stage(): number {
    const start = stage(this.count * ambit_rep_bunch.sizeof);
    for (let i = 0; i < this.count; i++)
      putDraft(start + i * ambit_rep_bunch.sizeof, this.#drafts[i]);
    return start;
  }

  #charge(size: number): void {
    this.#size += size;
    if (this.#size > inputBytesMax) throw tooLarge();
  }

  #fields(changes: unknown): Field[] {
    const fields: Field[] = [];
    if (changes instanceof Map) {
      for (const [id, value] of changes) fields.push(this.#field(id, value));
      return fields;
    }
    const given = givenObject("changes", changes);
    // A Set, say, has no keys, and would pass for no changes.
    if (Symbol.iterator in given && !Array.isArray(changes)) {
      wrongType("changes", "a Map or a plain object", changes);
    }
    for (const key of Object.keys(given)) {
      const id = Number(key);
      fields.push(this.#field(String(id) === key ? id : key, given[key]));
    }
    return fields;
  }

  #field(id: unknown, given: unknown): Field {
    try {
      const codec = typeof id === "number" ? this.#codecs[id] : undefined;
      if (!codec)
        throw new AmbitError("unknown_field", "field_range: the schema has no such field");
      this.#charge(ambit_rep_field.sizeof);
      const isCollection = codec.kind === C.AMBIT_REP_COLLECTION;
      const value = isCollection ? this.#ops(codec, given) : this.#item(codec, given);
      return { id: id as number, codec, value };
    } catch (error) {
      throw inField(error, id);
    }
  }

  #item(codec: Codec, given: unknown): RepItem {
    switch (codec.itemKind) {
      case C.AMBIT_REP_BOOL:
        return givenBoolean("a bool", given);
      case C.AMBIT_REP_INT: {
        if (Number.isSafeInteger(given)) return given as number;
        // The module clamps it into its range, but only if it gets there without wrapping.
        const integer = givenInteger("an int", given);
        return integer > i64Max ? i64Max : integer < i64Min ? i64Min : integer;
      }
      case C.AMBIT_REP_SCALAR:
        return givenNumber("a scalar", given);
      case C.AMBIT_REP_VECTOR3:
        return givenAxes("a vector3", given, 3);
      case C.AMBIT_REP_QUAT:
        return givenAxes("a quat", given, 4);
      default: {
        const bytes = givenBytes("a bytes value", given);
        this.#charge(bytes.length);
        return bytes;
      }
    }
  }

  #ops(codec: Codec, given: unknown): Op[] {
    const lists = givenObject("a collection", given);
    const { removed = [], added = [], changed = [], ...others } = lists;
    if (Symbol.iterator in lists || Object.keys(others).length > 0) {
      throw new AmbitError("wrong_type", "a collection has only removed, added and changed");
    }
    const entryAs = (op: C) => (entry: unknown) => {
      const { id, key, value } = givenObject("an entry", entry);
      return this.#op(op, id, givenU64("key", key), this.#item(codec, value));
    };
    return givenList("removed", removed, (id) =>
      this.#op(C.AMBIT_REP_REMOVE, id, 0n, false),
    ).concat(
      givenList("added", added, entryAs(C.AMBIT_REP_ADD)),
      givenList("changed", changed, entryAs(C.AMBIT_REP_CHANGE)),
    );
  }

  #op(op: C, id: unknown, key: bigint, value: RepItem): Op {
    this.#charge(ambit_rep_op.sizeof);
    const { index, generation } = givenObject("an item's id", id);
    return {
      op,
      index: givenUnsigned("index", index),
      generation: givenUnsigned("generation", generation),
      key,
      value,
    };
  }
}

function putItem(address: number, kind: C, value: RepItem): void {
  const view = heap();
  const content = address + ambit_rep_value.as;
  view.setUint32(address + ambit_rep_value.kind, kind, true);
  switch (kind) {
    case C.AMBIT_REP_BOOL:
      return view.setUint8(content, Number(value));
    case C.AMBIT_REP_INT:
      if (typeof value === "bigint") return view.setBigInt64(content, value, true);
      view.setUint32(content, value as number, true);
      return view.setInt32(content + 4, Math.floor((value as number) / 2 ** 32), true);
    case C.AMBIT_REP_SCALAR:
      return view.setFloat32(content, value as number, true);
    case C.AMBIT_REP_BYTES:
      stageBytes(value as Uint8Array, content);
      return;
    default:
      putFloats(content, value as number[]);
  }
}

function putOps(address: number, itemKind: C, ops: Op[]): void {
  let at = stage(ops.length * ambit_rep_op.sizeof);
  heap().setUint32(address + ambit_rep_value.kind, C.AMBIT_REP_COLLECTION, true);
  putList(address + ambit_rep_value.as, at, ops.length);
  for (const { op, index, generation, key, value } of ops) {
    const view = heap();
    view.setUint32(at + ambit_rep_op.op, op, true);
    view.setUint32(at + ambit_rep_op.index, index, true);
    view.setUint32(at + ambit_rep_op.generation, generation, true);
    view.setBigUint64(at + ambit_rep_op.key, key, true);
    if (op !== C.AMBIT_REP_REMOVE) putItem(at + ambit_rep_op.value, itemKind, value);
    at += ambit_rep_op.sizeof;
  }
}

function putDraft(address: number, draft: Draft): void {
  let at = stage(draft.fields.length * ambit_rep_field.sizeof);
  putList(address + ambit_rep_bunch.fields, at, draft.fields.length);
  const view = heap();
  const header = address + ambit_rep_bunch.header;
  view.setUint32(header + ambit_rep_header.object_id, draft.objectId, true);
  view.setUint8(header + ambit_rep_header.is_full, Number(draft.isFull));
  view.setBigUint64(header + ambit_rep_header.result_id, draft.resultId, true);
  view.setBigUint64(header + ambit_rep_header.base_id, draft.baseId, true);
  for (const { id, codec, value } of draft.fields) {
    heap().setUint32(at + ambit_rep_field.field_id, id, true);
    if (codec.kind === C.AMBIT_REP_COLLECTION) {
      putOps(at + ambit_rep_field.value, codec.itemKind, value as Op[]);
    } else {
      putItem(at + ambit_rep_field.value, codec.kind, value as RepItem);
    }
    at += ambit_rep_field.sizeof;
  }
}
