import { AmbitError } from "../shared/errors.js";
import { ambit_rep_bunch, ambit_rep_window, C } from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import { check, heap, out, u32At } from "../wasm/memory.js";
import { decodeToOut } from "./bunches.js";
import { encodeRepAck, KIND_REP_ACK, KIND_REP_DELTA } from "./frames.js";
import { givenObject } from "./given.js";
import type { DecodedBunch, Envelope, NetworkPeerSchema, RepAck } from "./types.js";
import { bunchAt } from "./values.js";
import { WireSchema } from "./wire-schema.js";

export type ApplyResult =
  | { status: "applied"; bunch: DecodedBunch }
  | { status: "stale" }
  /** `expectedBase` is the token that is held, if one is. */
  | { status: "needs_full"; objectId: number; expectedBase: bigint | undefined };

/** These follow the decoded bunch. */
const windowOut = out + ambit_rep_bunch.sizeof;
const outcomeOut = windowOut + ambit_rep_window.sizeof;

/**
 * The format's stock receiver, for one class. It keeps tokens, not values, and only a bunch that is
 * applied changes them. They are kept here and not in the module, so a session needs no freeing.
 */
export class NetworkPeerSession {
  readonly #wire: WireSchema;
  readonly #acks = new Map<number, RepAck>();

  /** The schema is copied. */
  constructor(schema: NetworkPeerSchema) {
    this.#wire = new WireSchema(schema);
  }

  /** Throws if the body does not decode. */
  apply(body: Uint8Array): ApplyResult {
    decodeToOut(this.#wire, body);
    const objectId = u32At(out + ambit_rep_bunch.header_object_id);
    const held = this.#acks.get(objectId);
    heap().setBigUint64(windowOut + ambit_rep_window.latest, held?.ackedResultId ?? 0n, true);
    heap().setUint32(windowOut + ambit_rep_window.history, held?.history ?? 0, true);
    check(core.ambit_rep_admit(out + ambit_rep_bunch.header, windowOut, outcomeOut));
    switch (u32At(outcomeOut)) {
      case C.AMBIT_REP_STALE:
        return { status: "stale" };
      case C.AMBIT_REP_NEEDS_FULL:
        return { status: "needs_full", objectId, expectedBase: held?.ackedResultId };
    }
    const bunch = bunchAt(out, this.#wire.codecs);
    const history = u32At(windowOut + ambit_rep_window.history);
    this.#acks.set(objectId, { objectId, ackedResultId: bunch.resultId, history });
    return { status: "applied", bunch };
  }

  /** Also throws for any kind but `KIND_REP_DELTA`. */
  applyEnvelope(envelope: Envelope): ApplyResult {
    const { kind, body } = givenObject("an envelope", envelope);
    if (kind === KIND_REP_DELTA) return this.apply(body as Uint8Array);
    const message = `wrong_kind: a bunch comes as kind ${KIND_REP_DELTA}, not ${String(kind)}`;
    throw new AmbitError("wrong_type", message);
  }

  /** The last token applied to the object, which its next delta must have as its base. */
  baseline(objectId: number): bigint | undefined {
    return this.#acks.get(objectId)?.ackedResultId;
  }

  /** One for every object ever applied, by ascending id. Asking clears nothing. */
  acks(): RepAck[] {
    const acks = Array.from(this.#acks.values(), (ack) => ({ ...ack }));
    return acks.sort((a, b) => a.objectId - b.objectId);
  }

  /** Past 8,192 objects this throws: give `encodeRepAck` a part of `acks()` at a time. */
  ackBody(): Uint8Array {
    return encodeRepAck(this.acks());
  }

  ackEnvelope(): Envelope {
    return { kind: KIND_REP_ACK, body: this.ackBody() };
  }
}
