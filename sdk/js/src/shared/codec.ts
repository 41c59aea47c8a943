// The values of metadata, events and calls, as the MessagePack of "ambit/c/data.h".
import { Decoder, Encoder, ExtData } from "@msgpack/msgpack";
import { AmbitError, messageOf } from "./errors.js";

/** How one end's entity objects and their ids name each other. */
export interface EntityTable<E> {
  /** Undefined for a value that is no entity. */
  idOf(value: unknown): number | undefined;
  /** Null for 0, and for an entity that this end lacks. */
  entityOf(id: number): E | null;
}

const entityExtension = 1;
/** Enough to stop a cycle. The core applies the exact limit. */
const maxDepth = 64;

/** Anything else, such as a Map, a Date or a promise, would arrive as something that it is not. */
function travels(value: unknown): boolean {
  return (
    Array.isArray(value) ||
    value instanceof Uint8Array ||
    Object.prototype.toString.call(value) === "[object Object]"
  );
}

/**
 * Carries what JSON has, `Uint8Array`s and entities. As in JSON, `undefined` becomes null in a list
 * and is left out of an object, and an instance of a class arrives as its own properties.
 */
export class Codec<E> {
  readonly #encoder: Encoder;
  readonly #decoder: Decoder;

  constructor(entities: EntityTable<E>) {
    const extensionCodec = {
      tryToEncode(value: unknown): ExtData | null {
        const id = entities.idOf(value);
        if (id === undefined) {
          if (travels(value)) return null;
          throw new TypeError(`it holds ${Object.prototype.toString.call(value)}`);
        }
        const bytes = new Uint8Array(8);
        new DataView(bytes.buffer).setBigUint64(0, BigInt(id));
        return new ExtData(entityExtension, bytes);
      },
      decode: (bytes: Uint8Array) =>
        entities.entityOf(bytes.reduce((id, byte) => id * 256 + byte, 0)),
    };
    this.#encoder = new Encoder({ extensionCodec, maxDepth, ignoreUndefined: true });
    this.#decoder = new Decoder({ extensionCodec });
  }

  /** Arguments are encoded as one list. Throws `wrong_type` for a value that cannot travel. */
  encode(value: unknown): Uint8Array {
    try {
      return this.#encoder.encode(value);
    } catch (cause) {
      throw new AmbitError("wrong_type", `the value cannot travel: ${messageOf(cause)}`, { cause });
    }
  }

  /**
   * No bytes give `undefined`. The result shares no memory with `bytes`. Throws `malformed` for an
   * object with the key `__proto__`, which a peer may send.
   */
  decode(bytes: Uint8Array): unknown {
    try {
      return bytes.length > 0 ? this.#decoder.decode(new Uint8Array(bytes)) : undefined;
    } catch (cause) {
      throw new AmbitError("malformed", `the value cannot be read: ${messageOf(cause)}`, { cause });
    }
  }

  decodeArgs(bytes: Uint8Array): unknown[] {
    return (this.decode(bytes) ?? []) as unknown[];
  }
}
