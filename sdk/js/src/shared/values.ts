// How the values of fields look in scripts.
import type { EntityTable } from "./codec.js";
import { AmbitError, wrongType } from "./errors.js";
import { Quaternion, Vector3, type QuaternionLike, type Vector3Like } from "./math.js";
import type { ValueInfo } from "./schema.js";

/** One `ambit_value`, whose kind follows from its field's type. Enums and references are numbers. */
export type RawValue = boolean | number | string | Uint8Array | Vector3Like | QuaternionLike;

/** What each of a value's `ambit_values` is: a record's members, or else the value itself. */
export function leavesOf(info: ValueInfo): readonly ValueInfo[] {
  return info.type === "record" ? info.members : [info];
}

/** For any type but a record or a collection. */
export function leafToScript<E>(info: ValueInfo, raw: RawValue, entities: EntityTable<E>): unknown {
  switch (info.type) {
    case "enum":
      return info.enumerators[raw as number] ?? raw;
    case "reference":
      return entities.entityOf(raw as number);
    case "vector3":
      return raw instanceof Vector3 ? raw : Vector3.from(raw as Vector3Like);
    case "quaternion":
      return raw instanceof Quaternion ? raw : Quaternion.from(raw as QuaternionLike);
    default:
      return raw;
  }
}

function isVector(value: unknown): value is Vector3Like & { w?: unknown } {
  const { x, y, z } = (value ?? {}) as Partial<Vector3Like>;
  return typeof x === "number" && typeof y === "number" && typeof z === "number";
}

function wholeNumber(info: ValueInfo, value: unknown): number {
  if (typeof value !== "number") wrongType(info.name, "a number", value);
  if (Number.isSafeInteger(value)) return value;
  throw new AmbitError("out_of_range", `${info.name} must be a whole number, not ${value}`);
}

function enumerator(info: ValueInfo, name: string): number {
  const index = info.enumerators.indexOf(name);
  if (index >= 0) return index;
  const names = info.enumerators.join(", ");
  throw new AmbitError("out_of_range", `${info.name} has no value "${name}"; it has: ${names}`);
}

/** The reverse of `leafToScript`. It checks the type, and leaves the range to the core. */
export function leafFromScript<E>(
  info: ValueInfo,
  value: unknown,
  entities: EntityTable<E>,
): RawValue {
  const { name } = info;
  switch (info.type) {
    case "bool":
      return typeof value === "boolean" ? value : wrongType(name, "a boolean", value);
    case "enum":
      return typeof value === "string" ? enumerator(info, value) : wholeNumber(info, value);
    case "int":
    case "uint":
      return wholeNumber(info, value);
    case "string":
      return typeof value === "string" ? value : wrongType(name, "a string", value);
    case "bytes":
      return value instanceof Uint8Array ? value : wrongType(name, "a Uint8Array", value);
    case "reference":
      return value === null
        ? 0
        : (entities.idOf(value) ?? wrongType(name, "an entity or null", value));
    case "vector3":
      return isVector(value) ? value : wrongType(name, "{x, y, z} of numbers", value);
    case "quaternion":
      return isVector(value) && typeof value.w === "number"
        ? value
        : wrongType(name, "{x, y, z, w} of numbers", value);
    default:
      return typeof value === "number" ? value : wrongType(name, "a number", value);
  }
}

/** From one raw value for each of `leavesOf(info)`. A record is a frozen copy: assign it whole. */
export function toScript<E>(
  info: ValueInfo,
  raw: readonly RawValue[],
  entities: EntityTable<E>,
): unknown {
  if (info.type !== "record") return leafToScript(info, raw[0], entities);
  const members = info.members.map((member, i) => [
    member.name,
    leafToScript(member, raw[i], entities),
  ]);
  return Object.freeze(Object.fromEntries(members));
}

/** The reverse of `toScript`. A record needs each of its members, and no others. */
export function fromScript<E>(
  info: ValueInfo,
  value: unknown,
  entities: EntityTable<E>,
): RawValue[] {
  if (info.type !== "record") return [leafFromScript(info, value, entities)];
  if (typeof value !== "object" || value === null) wrongType(info.name, "an object", value);
  const stray = Object.keys(value).find((key) => !info.members.some(({ name }) => name === key));
  if (stray !== undefined) {
    throw new AmbitError("unknown_field", `${info.name} has no member "${stray}"`);
  }
  const record = value as Record<string, unknown>;
  return info.members.map((member) => leafFromScript(member, record[member.name], entities));
}
