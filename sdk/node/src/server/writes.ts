import { Kind, native } from "./native.js";

/** Few enough to stay in the cache between being staged and being applied. */
const capacity = 512;

// An `ambit_write`, in words of 32 bits. The addon asserts this layout.
const wordsPerWrite = 10;
const fieldWord = 2;
const kindWord = 4;
const valueWord = 6;

/** Stores a whole number as a little-endian integer of 64 bits. */
export function putWide(words: Uint32Array, at: number, value: number): void {
  words[at] = value;
  words[at + 1] = Math.floor(value / 2 ** 32);
}

const wholeValue = new Uint32Array(wordsPerWrite - kindWord);

/** A list of one `ambit_value` that is an integer or an entity. It lasts until the next. */
export function lendWhole(kind: number, value: number): Uint32Array {
  wholeValue[0] = kind;
  putWide(wholeValue, valueWord - kindWord, value);
  return wholeValue;
}

/**
 * Writes that are known to be legal, in order. A native call costs many times what a store does, so
 * they wait here and cross together, before any other call on their server.
 */
export class StagedWrites {
  readonly #words = new Uint32Array(capacity * wordsPerWrite);
  readonly #floats = new Float32Array(this.#words.buffer);
  readonly #doubles = new Float64Array(this.#words.buffer);
  readonly #server: number;
  #count = 0;

  constructor(server: number) {
    this.#server = server;
  }

  flush(): void {
    const count = this.#count;
    if (count === 0) return;
    this.#count = 0;
    native.server_write(this.#server, this.#words, count);
  }

  /** For an integer, or a bool as 0 or 1. */
  whole(entity: number, field: number, kind: number, value: number): void {
    putWide(this.#words, this.#add(entity, field, kind), value);
  }

  real(entity: number, field: number, value: number): void {
    this.#doubles[this.#add(entity, field, Kind.real) >> 1] = value;
  }

  /** For a vector, which ignores `w`, or a quaternion. */
  floats(entity: number, field: number, kind: number, x: number, y: number, z: number, w = 0) {
    const at = this.#add(entity, field, kind);
    const floats = this.#floats;
    floats[at] = x;
    floats[at + 1] = y;
    floats[at + 2] = z;
    floats[at + 3] = w;
  }

  /** Gives the word at which the value goes. */
  #add(entity: number, field: number, kind: number): number {
    if (this.#count === capacity) this.flush();
    const at = this.#count++ * wordsPerWrite;
    const words = this.#words;
    putWide(words, at, entity);
    words[at + fieldWord] = field;
    words[at + kindWord] = kind;
    return at + valueWord;
  }
}
