// Makes a JavaScript class for each class of the schema, with a property for each field.
import { EntityType, Quaternion, Vector3 } from "@ambit/client/shared";
import { GameObject, Ped, Vehicle, type Entity, type Rotation } from "./entity.js";
import type { Field } from "./fields.js";
import { Player } from "./player.js";
import { state, traitField, type EntityState } from "./state.js";
import type { Table } from "./table.js";
import { VirtualEntity } from "./virtual.js";

export type EntityClass = new (own: EntityState) => Entity;

const bases: Record<EntityType, EntityClass> = {
  [EntityType.Player]: Player,
  [EntityType.Vehicle]: Vehicle,
  [EntityType.Ped]: Ped,
  [EntityType.Object]: GameObject,
  [EntityType.VirtualEntity]: VirtualEntity,
};

type Accessor = { get(this: Entity): unknown; set(this: Entity, value: never): void };

function accessorOf(field: Field): Accessor {
  return {
    get() {
      return field.read(this[state]);
    },
    set(value) {
      field.write(this[state], value);
    },
  };
}

/** A seated player that is given a position leaves its seat. For any other child that is an error. */
function playerPosition(field: Field): Accessor {
  return {
    ...accessorOf(field),
    set(value) {
      const own = this[state];
      if (own.mayHaveParent && own.checkParent()) this.teleport(value);
      else field.write(own, value);
    },
  };
}

function isEuler(value: unknown): value is Vector3 {
  const { x, y, z, w } = (value ?? {}) as Partial<Quaternion>;
  return w === undefined && typeof x === "number" && typeof y === "number" && typeof z === "number";
}

/** Takes any `Rotation` that the field can hold, and leaves the rest to be refused. */
function rotation(field: Field): Accessor {
  const up = field.table.world.config.upAxis;
  const about = (axis: string, angle: number) =>
    Quaternion.fromAxisAngle({ ...new Vector3(), [axis]: 1 }, angle);
  const toAngle = (value: Rotation) => (isEuler(value) ? value[up] : value);
  const toQuaternion = (value: Rotation) => {
    if (typeof value === "number") return about(up, value);
    if (!isEuler(value)) return value;
    return about("z", value.z).mul(about("y", value.y)).mul(about("x", value.x));
  };
  const convert = field.info.type === "angle" ? toAngle : toQuaternion;
  return {
    ...accessorOf(field),
    set(value) {
      field.write(this[state], convert(value));
    },
  };
}

/** A built-in member wins over a field of its name, and `hidden` is told of each such field. */
export function defineClass(table: Table, hidden: (name: string) => void): EntityClass {
  const { position, info, type } = table;
  const Base = type === EntityType.Object && info.seats > 0 ? Vehicle : bases[type];
  const Class = class extends Base {};
  Object.defineProperty(Class, "name", { value: info.name });

  const accessors = new Map<string, Accessor>();
  if (position) {
    accessors.set("pos", (Base === Player ? playerPosition : accessorOf)(position));
  }
  if (table.rotation) accessors.set("rot", rotation(table.rotation));
  for (const field of table.fields) {
    const { name } = field.info;
    if (!(name in Base.prototype)) accessors.set(name, accessorOf(field));
    else if (!isBuiltIn(field, accessors.has(name))) hidden(name);
  }
  for (const [name, accessor] of accessors) Object.defineProperty(Class.prototype, name, accessor);
  return Class;
}

/** Whether the built-in member of the field's name reads and writes that very field. */
function isBuiltIn(field: Field, isTaken: boolean): boolean {
  const { table, info } = field;
  if (info.name === "pos") return !isTaken || field === table.position;
  if (info.name === "rot") return !isTaken || field === table.rotation;
  return traitField(table, info.name) === field;
}
