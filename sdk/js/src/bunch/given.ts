// Checks that what a script gives fits its C type. The format's own rules are the module's.
//
// All of a call's input goes through here before any is staged, since a getter may throw, or make
// calls of its own.
import { AmbitError, wrongType } from "../shared/errors.js";

/** The most that one call copies into the module, whose memory never shrinks. */
export const inputBytesMax = 64 << 20;

export function tooLarge(): AmbitError {
  return new AmbitError("out_of_range", "over_cap: one call takes at most 64 MiB");
}

export function givenObject(subject: string, value: unknown): Record<string, unknown> {
  if (typeof value !== "object" || value === null) wrongType(subject, "an object", value);
  return value as Record<string, unknown>;
}

/** A hole in the array reads as `undefined`. */
export function givenList<T>(subject: string, value: unknown, read: (each: unknown) => T): T[] {
  if (!Array.isArray(value)) wrongType(subject, "an array", value);
  const list: T[] = [];
  for (let i = 0; i < value.length; i++) list.push(read(value[i]));
  return list;
}

export function givenBoolean(subject: string, value: unknown): boolean {
  return typeof value === "boolean" ? value : wrongType(subject, "a boolean", value);
}

export function givenNumber(subject: string, value: unknown): number {
  return typeof value === "number" ? value : wrongType(subject, "a number", value);
}

function outOfRange(subject: string, range: string, value: unknown): never {
  throw new AmbitError("out_of_range", `${subject} must be ${range}, not ${String(value)}`);
}

export function givenUnsigned(subject: string, value: unknown, max = 0xffff_ffff): number {
  const number = givenNumber(subject, value);
  if (number >>> 0 === number && number <= max) return number;
  return outOfRange(subject, `an integer from 0 to ${max}`, number);
}

export function givenInteger(subject: string, value: unknown): bigint {
  if (typeof value === "bigint") return value;
  if (typeof value !== "number") wrongType(subject, "a BigInt or a number", value);
  return Number.isInteger(value) ? BigInt(value) : outOfRange(subject, "an integer", value);
}

export function givenI64(subject: string, value: unknown): bigint {
  const integer = givenInteger(subject, value);
  if (BigInt.asIntN(64, integer) === integer) return integer;
  return outOfRange(subject, "from -2^63 to 2^63 - 1", integer);
}

export function givenU64(subject: string, value: unknown): bigint {
  const integer = givenInteger(subject, value);
  if (BigInt.asUintN(64, integer) === integer) return integer;
  return outOfRange(subject, "from 0 to 2^64 - 1", integer);
}

export function givenBytes(subject: string, value: unknown): Uint8Array {
  if (!(value instanceof Uint8Array)) wrongType(subject, "a Uint8Array", value);
  if (value.length > inputBytesMax) throw tooLarge();
  return value;
}

export const hashSize = 16;

/** Gives a copy. */
export function givenHash(value: unknown): Uint8Array {
  const hash = givenBytes("a hash", value);
  if (hash.length !== hashSize) outOfRange("a hash's length", `${hashSize}`, hash.length);
  return new Uint8Array(hash);
}

/** From an array of that length, or from `x`, `y`, `z` and `w`. */
export function givenAxes(subject: string, value: unknown, count: 3 | 4): number[] {
  const given = givenObject(subject, value);
  const { length } = given;
  if (length !== undefined && !("x" in given) && length !== count) {
    outOfRange(`the length of ${subject}`, `${count}`, length);
  }
  const axes: number[] = [];
  for (let i = 0; i < count; i++) {
    const axis = given[i] ?? given["xyzw"[i]];
    axes.push(
      typeof axis === "number" ? axis : wrongType(`each axis of ${subject}`, "a number", axis),
    );
  }
  return axes;
}

/** Says which field an error of the functions above is about. */
export function inField(error: unknown, id: unknown): unknown {
  if (!(error instanceof AmbitError)) return error;
  return new AmbitError(error.code, `${error.message} (field ${String(id)})`);
}
