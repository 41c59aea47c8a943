// The classes of an Ambit schema, as they travel in bunches.
import { ambit_rep_codec, ambit_rep_layout, C } from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import { check, heap, listAt, out, u32At } from "../wasm/memory.js";
import { describeClasses, withSchema } from "../wasm/schema.js";
import { givenBytes } from "./given.js";
import type { NetworkPeerFieldCodec, NetworkPeerItemCodec, NetworkPeerSchema } from "./types.js";
import { hashAt, tripleAt } from "./values.js";
import { isWide } from "./wire-schema.js";

export interface NamedSchema extends NetworkPeerSchema {
  name: string;
  fields: (NetworkPeerFieldCodec & { name: string })[];
}

function itemCodecAt(at: number, kind: C): NetworkPeerItemCodec {
  const min = tripleAt(at + ambit_rep_codec.min);
  const max = tripleAt(at + ambit_rep_codec.max);
  const valuesPerUnit = u32At(at + ambit_rep_codec.values_per_unit);
  switch (kind) {
    case C.AMBIT_REP_INT: {
      const least = heap().getBigInt64(at + ambit_rep_codec.int_min, true);
      const most = heap().getBigInt64(at + ambit_rep_codec.int_max, true);
      const spell = isWide(least, most) ? BigInt : Number;
      return { type: "int", min: spell(least), max: spell(most) };
    }
    case C.AMBIT_REP_SCALAR:
      return { type: "scalar", min: min[0], max: max[0], valuesPerUnit };
    case C.AMBIT_REP_VECTOR3:
      return { type: "vector3", min, max, valuesPerUnit };
    case C.AMBIT_REP_QUAT:
      return { type: "quat", bits: u32At(at + ambit_rep_codec.quat_bits) as 9 | 10 | 15 };
    case C.AMBIT_REP_BYTES:
      return { type: "bytes", maxLen: u32At(at + ambit_rep_codec.max_len) };
    default:
      return { type: "bool" };
  }
}

function codecAt(at: number): NetworkPeerFieldCodec {
  const kind = u32At(at + ambit_rep_codec.kind);
  if (kind !== C.AMBIT_REP_COLLECTION) return itemCodecAt(at, kind);
  const item = itemCodecAt(at, u32At(at + ambit_rep_codec.item_kind));
  return { type: "collection", item, maxItems: u32At(at + ambit_rep_codec.max_items) };
}

/** By class id, from the bytes that a server gives at `/ambit/schema`. Throws `bad_schema`. */
export function networkPeerSchemas(descriptor: Uint8Array): NamedSchema[] {
  const classes = describeClasses(givenBytes("a descriptor", descriptor));
  return withSchema(descriptor, (schema) =>
    classes.map(({ id, name, fields }) => {
      check(core.ambit_rep_schema_of(schema, id, 0, out));
      const wire = u32At(out);
      check(core.ambit_rep_schema_layout(wire, out));
      const codecs = listAt(out + ambit_rep_layout.codecs, ambit_rep_codec.sizeof, codecAt);
      core.ambit_rep_schema_free(wire);
      return {
        name,
        hash: hashAt(out + ambit_rep_layout.hash),
        layoutVersion: u32At(out + ambit_rep_layout.layout_version),
        fields: codecs.map((codec, place) => ({ name: fields[place].name, ...codec })),
      };
    }),
  );
}
