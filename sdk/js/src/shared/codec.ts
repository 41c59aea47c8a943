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

/** The decoder refuses the key `__proto__`, since it would assign it. This one stands in for it. */
const protoKey = Symbol("__proto__");
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** The decoder gives a byte string as a view of its input, which must then be a copy. */
function mayHoldBytes(packed: Uint8Array): boolean {
  const [bin8, bin32] = [0xc4, 0xc6];
  for (let i = 0; i < packed.length; i++) if (packed[i] >= bin8 && packed[i] <= bin32) return true;
  return false;
}

/** Makes each stand-in an own property, as `JSON.parse` would. */
function restoreProtoKeys(decoded: unknown): void {
  if (Array.isArray(decoded)) return decoded.forEach(restoreProtoKeys);
  if (!decoded || Object.getPrototypeOf(decoded) !== Object.prototype) return;
  const object = decoded as Record<PropertyKey, unknown>;
  const standIn = Object.getOwnPropertyDescriptor(object, protoKey);
  if (standIn) Object.defineProperty(object, "__proto__", standIn);
  Reflect.deleteProperty(object, protoKey);
  Object.values(object).forEach(restoreProtoKeys);
}

/**
 * Carries what JSON has, `Uint8Array`s and entities. As in JSON, `undefined` becomes null in a list
 * and is left out of an object, and an instance of a class arrives as its own properties.
 */
export class Codec<E> {
  readonly #encoder: Encoder;
  readonly #decoder: Decoder;
  #hasStandIns = false;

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
    this.#decoder = new Decoder({
      extensionCodec,
      keyDecoder: {
        canBeCached: (size) => size === "__proto__".length,
        decode: (bytes, start, size) => {
          const key = utf8.decode(bytes.subarray(start, start + size));
          if (key !== "__proto__") return key;
          this.#hasStandIns = true;
          return protoKey as never;
        },
      },
      mapKeyConverter: (key) => key as string,
    });
  }

  /** Arguments are encoded as one list. Throws `wrong_type` for a value that cannot travel. */
  encode(value: unknown): Uint8Array {
    return this.lend(value).slice();
  }

  /** The same, as a view that lasts until the next value is encoded. */
  lend(value: unknown): Uint8Array {
    try {
      return this.#encoder.encodeSharedRef(value);
    } catch (cause) {
      throw new AmbitError("wrong_type", `the value cannot travel: ${messageOf(cause)}`, { cause });
    }
  }

  /** For bytes that the core has checked; none give `undefined`. The result shares no memory. */
  decode(bytes: Uint8Array): unknown {
    if (bytes.length === 0) return undefined;
    this.#hasStandIns = false;
    const value = this.#decoder.decode(mayHoldBytes(bytes) ? new Uint8Array(bytes) : bytes);
    if (this.#hasStandIns) restoreProtoKeys(value);
    return value;
  }

  decodeArgs(bytes: Uint8Array): unknown[] {
    return (this.decode(bytes) ?? []) as unknown[];
  }
}
