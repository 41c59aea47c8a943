// `ambit_value`s in the module's memory.
import { Quaternion, Vector3, type QuaternionLike, type Vector3Like } from "../shared/math.js";
import type { FieldType, ValueInfo } from "../shared/schema.js";
import { leavesOf, type RawValue } from "../shared/values.js";
import { ambit_quat, ambit_value, ambit_values, ambit_vec3, C } from "./abi.js";
import {
  bytesAt,
  f32At,
  f64At,
  heap,
  i64At,
  listAt,
  putList,
  stage,
  stageBytes,
  stageText,
  textAt,
  u32At,
  u8At,
} from "./memory.js";

export function vectorAt(address: number): Vector3 {
  return new Vector3(
    f32At(address + ambit_vec3.x),
    f32At(address + ambit_vec3.y),
    f32At(address + ambit_vec3.z),
  );
}

export function quaternionAt(address: number): Quaternion {
  return new Quaternion(
    f32At(address + ambit_quat.x),
    f32At(address + ambit_quat.y),
    f32At(address + ambit_quat.z),
    f32At(address + ambit_quat.w),
  );
}

export function valueAt(address: number): RawValue {
  const content = address + ambit_value.as;
  switch (u32At(address + ambit_value.kind)) {
    case C.AMBIT_BOOLEAN:
      return u8At(content) !== 0;
    case C.AMBIT_REAL:
      return f64At(content);
    case C.AMBIT_VEC3:
      return vectorAt(content);
    case C.AMBIT_QUAT:
      return quaternionAt(content);
    case C.AMBIT_TEXT:
      return textAt(content);
    case C.AMBIT_BYTES:
      return bytesAt(content).slice();
    default:
      return i64At(content);
  }
}

export function valuesAt(address: number): RawValue[] {
  return listAt(address, ambit_value.sizeof, valueAt);
}

/** Gives the kind of what it has put there. */
function putContent(address: number, type: FieldType, value: RawValue): C {
  switch (type) {
    case "bool":
      heap().setUint8(address, Number(value));
      return C.AMBIT_BOOLEAN;
    case "scalar":
    case "angle":
      heap().setFloat64(address, value as number, true);
      return C.AMBIT_REAL;
    case "quaternion":
      heap().setFloat32(address + ambit_quat.w, (value as QuaternionLike).w, true);
      putContent(address, "vector3", value);
      return C.AMBIT_QUAT;
    case "vector3":
      heap().setFloat32(address + ambit_vec3.x, (value as Vector3Like).x, true);
      heap().setFloat32(address + ambit_vec3.y, (value as Vector3Like).y, true);
      heap().setFloat32(address + ambit_vec3.z, (value as Vector3Like).z, true);
      return C.AMBIT_VEC3;
    case "string":
      stageText(value as string, address);
      return C.AMBIT_TEXT;
    case "bytes":
      stageBytes(value as Uint8Array, address);
      return C.AMBIT_BYTES;
    default:
      heap().setBigInt64(address, BigInt(value as number), true);
      return type === "reference" ? C.AMBIT_ENTITY : C.AMBIT_INTEGER;
  }
}

/** A script's vector may have getters, which could make calls of their own while it is staged. */
export function settled({ type }: ValueInfo, value: RawValue): RawValue {
  if (type === "vector3") return Vector3.from(value as Vector3Like);
  return type === "quaternion" ? Quaternion.from(value as QuaternionLike) : value;
}

/** Makes an `ambit_value` from one that is `settled`, and gives its address. */
export function putValue(address: number, { type }: ValueInfo, value: RawValue): number {
  const kind = putContent(address + ambit_value.as, type, value);
  heap().setUint32(address + ambit_value.kind, kind, true);
  return address;
}

/** Gives the address of an `ambit_values`, from one value for each of `leavesOf(info)`. */
export function stageValues(info: ValueInfo, given: readonly RawValue[]): number {
  const leaves = leavesOf(info);
  const values = leaves.map((leaf, i) => settled(leaf, given[i]));
  const start = stage(leaves.length * ambit_value.sizeof);
  leaves.forEach((leaf, i) => putValue(start + i * ambit_value.sizeof, leaf, values[i]));
  return putList(stage(ambit_values.sizeof), start, leaves.length);
}
