import type { EntityType } from "../shared/constants.js";
import { fieldId, fieldTypes, type ClassInfo, type ValueInfo } from "../shared/schema.js";
import { ambit_class_info, ambit_field_info, ambit_text } from "./abi.js";
import { core } from "./core.js";
import { check, i32At, listAt, out, stageBytes, textAt, u32At, u8At } from "./memory.js";

/** Runs `use` on an `ambit_schema` that lasts only for that call. Throws `bad_schema`. */
export function withSchema<T>(descriptor: Uint8Array, use: (schema: number) => T): T {
  check(core.ambit_schema_from_descriptor(stageBytes(descriptor), out));
  const schema = u32At(out);
  try {
    return use(schema);
  } finally {
    core.ambit_schema_destroy(schema);
  }
}

function arrayAt<T>(start: number, length: number, read: (at: number, place: number) => T): T[] {
  return Array.from({ length }, (_, place) => read(start + place * ambit_field_info.sizeof, place));
}

function valueInfoAt(at: number): ValueInfo {
  const members = u32At(at + ambit_field_info.members);
  return {
    name: textAt(at + ambit_field_info.name),
    type: fieldTypes[u32At(at + ambit_field_info.type)],
    enumerators: listAt(at + ambit_field_info.enumerators, ambit_text.sizeof, textAt),
    members: arrayAt(members, u32At(at + ambit_field_info.member_count), valueInfoAt),
  };
}

function classInfoAt(at: number, id: number): ClassInfo {
  const count = u32At(at + ambit_class_info.field_count);
  const fields = arrayAt(u32At(at + ambit_class_info.fields), count, (field, place) => ({
    ...valueInfoAt(field),
    id: fieldId(id, place),
    clientOwned: u8At(field + ambit_field_info.client_owned) !== 0,
    predicted: u8At(field + ambit_field_info.predicted) !== 0,
  }));
  return {
    id,
    name: textAt(at + ambit_class_info.name),
    type: u32At(at + ambit_class_info.type) as EntityType,
    seats: u32At(at + ambit_class_info.seats),
    fields,
    inputs: arrayAt(
      u32At(at + ambit_class_info.inputs),
      u32At(at + ambit_class_info.input_count),
      valueInfoAt,
    ),
    position: fields[i32At(at + ambit_class_info.position)] ?? null,
    rotation: fields[i32At(at + ambit_class_info.rotation)] ?? null,
  };
}

export function describeClasses(descriptor: Uint8Array): ClassInfo[] {
  return withSchema(descriptor, (schema) => {
    check(core.ambit_schema_classes(schema, out));
    return listAt(out, ambit_class_info.sizeof, (at) => at).map(classInfoAt);
  });
}
