// Wire schemas in the module. Its handles are few, and nothing tells us in time that a script has
// dropped an author or a session. So a handle is only a cache: the oldest is freed to make room,
// and made again if its schema is used again.
import { AmbitError } from "../shared/errors.js";
import { ambit_rep_codec, ambit_rep_layout, C } from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import { check, heap, heapBytes, out, putList, stage, u32At } from "../wasm/memory.js";
import {
  givenAxes,
  givenHash,
  givenI64,
  givenList,
  givenNumber,
  givenObject,
  givenUnsigned,
  inField,
} from "./given.js";
import type { NetworkPeerSchema } from "./types.js";
import { putFloats } from "./values.js";

/** By `ambit_rep_kind`. */
const typeNames = ["bool", "int", "scalar", "bytes", "vector3", "quat", "collection"] as const;

/** An `ambit_rep_codec`. */
export class Codec {
  kind: C;
  itemKind: C;
  intMin = 0n;
  intMax = 0n;
  min: readonly number[] = [];
  max: readonly number[] = [];
  valuesPerUnit = 0;
  bits = 0;
  maxLen = 0;
  maxItems = 0;
  /** Whether a number cannot hold each of its integers. */
  wide = false;

  constructor(codec: unknown) {
    let given = givenObject("a codec", codec);
    this.kind = kindOf(given.type);
    if (this.kind === C.AMBIT_REP_COLLECTION) {
      this.maxItems = givenUnsigned("maxItems", given.maxItems);
      given = givenObject("item", given.item);
    }
    this.itemKind = kindOf(given.type);
    switch (this.itemKind) {
      case C.AMBIT_REP_INT:
        this.intMin = givenI64("min", given.min);
        this.intMax = givenI64("max", given.max);
        this.wide = isWide(this.intMin, this.intMax);
        break;
      case C.AMBIT_REP_SCALAR:
      case C.AMBIT_REP_VECTOR3:
        this.min = this.#bound("min", given.min);
        this.max = this.#bound("max", given.max);
        this.valuesPerUnit = givenUnsigned("valuesPerUnit", given.valuesPerUnit);
        break;
      case C.AMBIT_REP_QUAT:
        this.bits = givenUnsigned("bits", given.bits);
        break;
      case C.AMBIT_REP_BYTES:
        this.maxLen = givenUnsigned("maxLen", given.maxLen);
    }
  }

  #bound(name: string, given: unknown): number[] {
    if (this.itemKind === C.AMBIT_REP_VECTOR3 && typeof given === "object") {
      return givenAxes(name, given, 3);
    }
    const bound = givenNumber(name, given);
    return [bound, bound, bound];
  }

  put(address: number): void {
    const view = heap();
    view.setUint32(address + ambit_rep_codec.kind, this.kind, true);
    view.setUint32(address + ambit_rep_codec.item_kind, this.itemKind, true);
    view.setBigInt64(address + ambit_rep_codec.int_min, this.intMin, true);
    view.setBigInt64(address + ambit_rep_codec.int_max, this.intMax, true);
    putFloats(address + ambit_rep_codec.min, this.min);
    putFloats(address + ambit_rep_codec.max, this.max);
    view.setUint32(address + ambit_rep_codec.values_per_unit, this.valuesPerUnit, true);
    view.setUint32(address + ambit_rep_codec.quat_bits, this.bits, true);
    view.setUint32(address + ambit_rep_codec.max_len, this.maxLen, true);
    view.setUint32(address + ambit_rep_codec.max_items, this.maxItems, true);
  }
}

function kindOf(type: unknown): C {
  const kind = (typeNames as readonly unknown[]).indexOf(type);
  if (kind >= 0) return kind;
  throw new AmbitError("bad_schema", `a codec's type must be one of ${typeNames.join(", ")}`);
}

export function isWide(min: bigint, max: bigint): boolean {
  return !Number.isSafeInteger(Number(min)) || !Number.isSafeInteger(Number(max));
}

/** A schema weighs this plus its fields, so the cache holds at most 512 handles, or about 30 MB. */
const handleWeight = 256;
const cacheWeightMax = 1 << 17;
const cached = new Set<WireSchema>();
let cacheWeight = 0;

/** A copy of a script's schema. */
export class WireSchema {
  readonly codecs: readonly Codec[];
  readonly #hash: Uint8Array;
  readonly #layoutVersion: number;
  #handle = 0;

  /** Throws `bad_schema`, naming the field, if any codec is not legal. */
  constructor(schema: NetworkPeerSchema) {
    const { hash, layoutVersion, fields } = givenObject("a schema", schema);
    this.#hash = givenHash(hash);
    this.#layoutVersion = givenUnsigned("layoutVersion", layoutVersion);
    let id = 0;
    this.codecs = givenList("a schema's fields", fields, (field) => {
      try {
        return new Codec(field);
      } catch (error) {
        throw inField(error, id);
      } finally {
        id++;
      }
    });
    this.handle();
  }

  /** Its `ambit_rep_schema`. This may make a call, so ask before staging anything. */
  handle(): number {
    if (this.#handle !== 0) return this.#handle;
    check(core.ambit_rep_schema_new(this.#stage(), out));
    this.#handle = u32At(out);
    cacheWeight += handleWeight + this.codecs.length;
    for (const oldest of cached) {
      if (cacheWeight <= cacheWeightMax) break;
      oldest.release();
    }
    cached.add(this);
    return this.#handle;
  }

  release(): void {
    if (!cached.delete(this)) return;
    cacheWeight -= handleWeight + this.codecs.length;
    core.ambit_rep_schema_free(this.#handle);
    this.#handle = 0;
  }

  #stage(): number {
    const codecs = stage(this.codecs.length * ambit_rep_codec.sizeof);
    this.codecs.forEach((codec, id) => codec.put(codecs + id * ambit_rep_codec.sizeof));
    const layout = stage(ambit_rep_layout.sizeof);
    heapBytes().set(this.#hash, layout + ambit_rep_layout.hash);
    heap().setUint32(layout + ambit_rep_layout.layout_version, this.#layoutVersion, true);
    putList(layout + ambit_rep_layout.codecs, codecs, this.codecs.length);
    return layout;
  }
}

/** Runs `use` on a wire schema that lasts only for that call. */
export function withWireSchema<T>(schema: NetworkPeerSchema, use: (wire: WireSchema) => T): T {
  const wire = new WireSchema(schema);
  try {
    return use(wire);
  } finally {
    wire.release();
  }
}
