// A schema as "ambit/c/schema.h" describes it.
import type { EntityType } from "./constants.js";

/** By `ambit_field_type`. */
export const fieldTypes = [
  "bool",
  "int",
  "uint",
  "enum",
  "scalar",
  "vector3",
  "quaternion",
  "bytes",
  "string",
  "angle",
  "reference",
  "record",
  "collection",
] as const;
export type FieldType = (typeof fieldTypes)[number];

/** A field, a record's member or a collection's item. */
export interface ValueInfo {
  readonly name: string;
  readonly type: FieldType;
  /** An enum's names for 0, 1, ...; empty if it has none. */
  readonly enumerators: readonly string[];
  /** A record's members, or a collection's one item. */
  readonly members: readonly ValueInfo[];
}

export interface FieldInfo extends ValueInfo {
  /** The `ambit_field`. */
  readonly id: number;
  readonly clientOwned: boolean;
  readonly predicted: boolean;
}

export interface ClassInfo {
  /** The `ambit_class`. */
  readonly id: number;
  readonly name: string;
  readonly type: EntityType;
  readonly seats: number;
  readonly fields: readonly FieldInfo[];
  /** The members of its input. */
  readonly inputs: readonly ValueInfo[];
  readonly position: FieldInfo | null;
  readonly rotation: FieldInfo | null;
}

export function fieldId(classId: number, place: number): number {
  return classId * 65536 + place;
}

/** The reverse of `fieldId`. */
export function fieldById(classes: readonly ClassInfo[], id: number): FieldInfo {
  return classes[id >>> 16].fields[id & 0xffff];
}
