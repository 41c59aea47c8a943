// Writing and reading bunches. Every failure is an `AmbitError` that voids the whole body.
import { ambit_rep_bunch, ambit_rep_bunches, ambit_rep_preamble } from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import { bytesAt, check, listAt, out, putList, stage, stageBytes, u32At } from "../wasm/memory.js";
import { Drafts } from "./drafts.js";
import { givenBytes, givenList } from "./given.js";
import type {
  BunchHeader,
  DecodedBunch,
  DeltaBunch,
  NetworkPeerSchema,
  RepChanges,
} from "./types.js";
import { bunchAt, hashAt, headerAt } from "./values.js";
import { WireSchema, withWireSchema } from "./wire-schema.js";

function encode(wire: WireSchema, bunch: DeltaBunch): Uint8Array {
  const drafts = new Drafts(wire.codecs);
  drafts.add(bunch);
  check(core.ambit_rep_bunch_encode(wire.handle(), drafts.stage(), out));
  return bytesAt(out).slice();
}

/** Leaves an `ambit_rep_bunch` at `out`. */
export function decodeToOut(wire: WireSchema, body: Uint8Array): void {
  check(core.ambit_rep_bunch_decode(wire.handle(), stageBytes(givenBytes("a body", body)), out));
}

/** Writes the bunches of one class. Numbers are clamped into range. */
export class NetworkPeerAuthor {
  readonly #wire: WireSchema;

  /** The schema is copied. */
  constructor(schema: NetworkPeerSchema) {
    this.#wire = new WireSchema(schema);
  }

  full(objectId: number, resultId: bigint, changes?: RepChanges): Uint8Array {
    return encode(this.#wire, { objectId, isFull: true, resultId, baseId: 0n, changes });
  }

  delta(objectId: number, resultId: bigint, baseId: bigint, changes?: RepChanges): Uint8Array {
    return encode(this.#wire, { objectId, isFull: false, resultId, baseId, changes });
  }
}

/** This and the next three read the schema at every call; an author or a session reads it once. */
export function encodeDeltaBunch(schema: NetworkPeerSchema, bunch: DeltaBunch): Uint8Array {
  return withWireSchema(schema, (wire) => encode(wire, bunch));
}

export function decodeDeltaBunch(schema: NetworkPeerSchema, body: Uint8Array): DecodedBunch {
  return withWireSchema(schema, (wire) => {
    decodeToOut(wire, body);
    return bunchAt(out, wire.codecs);
  });
}

/** Several bunches in one body. Only for a peer that expects this form; the gateway does not. */
export function encodeDeltaBunches(
  schema: NetworkPeerSchema,
  bunches: readonly DeltaBunch[],
): Uint8Array {
  return withWireSchema(schema, (wire) => {
    const drafts = new Drafts(wire.codecs);
    givenList("bunches", bunches, (bunch) => drafts.add(bunch));
    const handle = wire.handle();
    const list = putList(stage(ambit_rep_bunches.sizeof), drafts.stage(), drafts.count);
    check(core.ambit_rep_coalesced_encode(handle, list, out));
    return bytesAt(out).slice();
  });
}

export function decodeDeltaBunches(schema: NetworkPeerSchema, body: Uint8Array): DecodedBunch[] {
  return withWireSchema(schema, (wire) => {
    check(
      core.ambit_rep_coalesced_decode(wire.handle(), stageBytes(givenBytes("a body", body)), out),
    );
    return listAt(out, ambit_rep_bunch.sizeof, (at) => bunchAt(at, wire.codecs));
  });
}

/**
 * What can be read of a bunch without its schema; the rest of it is not checked. The hash and the
 * version are zeros in a delta.
 */
export function peekDeltaBunch(
  body: Uint8Array,
): BunchHeader & { hash: Uint8Array; layoutVersion: number } {
  check(core.ambit_rep_peek(stageBytes(givenBytes("a body", body)), out));
  return {
    ...headerAt(out + ambit_rep_preamble.header),
    hash: hashAt(out + ambit_rep_preamble.hash),
    layoutVersion: u32At(out + ambit_rep_preamble.layout_version),
  };
}
