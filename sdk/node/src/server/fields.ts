// How each type of field is read and written. Numbers take a fast path: a write is staged, and a
// read comes from the table's copy. Whatever that path is unsure of goes straight to the core, which
// alone decides what is an error.
import {
  AmbitError,
  Collection,
  fieldTypes,
  fromScript,
  leafToScript,
  leavesOf,
  Quaternion,
  toScript,
  Vector3,
  type FieldType,
  type ItemStore,
  type QuaternionLike,
  type RawValue,
  type ValueInfo,
} from "@ambit/client/shared";
import { Kind, unless, type NativeField, type Values } from "./native.js";
import type { EntityState } from "./state.js";
import type { Table } from "./table.js";
import type { World } from "./world.js";
import { lendWhole, type StagedWrites } from "./writes.js";

export const kinds: Partial<Record<FieldType, number>> = {
  bool: Kind.boolean,
  int: Kind.integer,
  uint: Kind.integer,
  enum: Kind.integer,
  scalar: Kind.real,
  angle: Kind.real,
  vector3: Kind.vec3,
  quaternion: Kind.quat,
  string: Kind.text,
  bytes: Kind.bytes,
  reference: Kind.entity,
};

const f64 = 1;
const floatMax = 3e38;

export function describe({ name, type, enumerators, members }: NativeField): ValueInfo {
  return { name, type: fieldTypes[type], enumerators, members: members.map(describe) };
}

/** A field of any type, read and written by one native call each time. */
export class Field {
  readonly info: ValueInfo;
  protected readonly world: World;

  constructor(
    readonly table: Table,
    /** The `ambit_field`. */
    readonly id: number,
    readonly declared: NativeField,
  ) {
    this.info = describe(declared);
    this.world = table.world;
  }

  read(entity: EntityState): unknown {
    return toScript(this.info, entity.reads.get_values(entity.id, this.id), this.world);
  }

  write(entity: EntityState, value: unknown): void {
    this.world.core.set_values(entity.id, this.id, this.valuesOf(this.info, value));
  }

  valuesOf(info: ValueInfo, value: unknown): Values {
    const leaves = leavesOf(info);
    const raw = fromScript(info, value, this.world);
    const kind = kinds[info.type];
    if (kind === Kind.integer || kind === Kind.entity) return lendWhole(kind, raw[0] as number);
    return raw.map((as, i) => ({ kind: kinds[leaves[i].type] ?? 0, as }));
  }
}

class Items implements ItemStore<unknown> {
  constructor(
    private readonly entity: EntityState,
    private readonly field: CollectionField,
  ) {}

  ids(): number[] {
    return this.entity.reads.items(this.entity.id, this.field.id);
  }

  size(): number {
    return this.entity.reads.item_count(this.entity.id, this.field.id);
  }

  get(key: number): unknown {
    const { reads, id, world } = this.entity;
    const { field } = this;
    return unless("unknown_item", () => toScript(field.item, reads.item(id, field.id, key), world));
  }

  add(value: unknown): number {
    const { entity, field } = this;
    return entity.world.core.add_item(entity.id, field.id, field.valuesOf(field.item, value));
  }

  set(key: number, value: unknown): void {
    const { entity, field } = this;
    entity.world.core.set_item(entity.id, field.id, key, field.valuesOf(field.item, value));
  }

  delete(key: number): boolean {
    const { id, world } = this.entity;
    const remove = () => (world.core.remove_item(id, this.field.id, key), true);
    return unless("unknown_item", remove) ?? false;
  }
}

export class CollectionField extends Field {
  /** It goes by the field's name in errors. */
  readonly item: ValueInfo = { ...this.info.members[0], name: this.info.name };

  override read(entity: EntityState): Collection<unknown> {
    return new Collection(new Items(entity, this));
  }

  override write(): void {
    const { name } = this.info;
    throw new AmbitError("wrong_type", `${name} is a collection: use its add, set and delete`);
  }
}

/** Counts the moments at which some fields may have changed without a script writing them. */
export interface Clock {
  now: number;
}

const stoppedClock: Clock = { now: 1 };

/**
 * A field of which the table keeps a copy: in each row a stamp, and then the numbers. The copy
 * holds while its stamp is the time on the field's clock.
 */
export abstract class NumberField extends Field {
  protected readonly writes: StagedWrites;
  /** Until a script reads the field there is no copy to keep up, which spares writes a cache miss. */
  protected isCopied = false;
  readonly #offset: number;
  readonly #clock: Clock;
  readonly #isPosition: boolean;
  #misses = 0;
  #missedAt = 0;

  constructor(table: Table, id: number, declared: NativeField, numbers: number) {
    super(table, id, declared);
    this.writes = table.world.writes;
    this.#offset = table.reserve(1 + numbers);
    this.#clock = declared.clientOwned ? table.world.clientClock : stoppedClock;
    this.#isPosition = table.info.fields[table.info.position] === declared;
  }

  /** Where the entity's numbers are in the table's cells, or -1 if they must be asked for. */
  protected find(entity: EntityState): number {
    this.isCopied = true;
    const at = this.#stampOf(entity);
    if (at < 0) return -1;
    return this.table.cells[at] === this.#clock.now || this.#refill() ? at + 1 : -1;
  }

  protected canStage(entity: EntityState): boolean {
    return entity.row >= 0 && !(this.#isPosition && entity.mayHaveParent);
  }

  /** Where the numbers that are about to be written go, or -1 if they cannot be staged. */
  protected claim(entity: EntityState): number {
    const at = this.#stampOf(entity);
    if (at < 0) return -1;
    this.table.cells[at] = this.#clock.now;
    return at + 1;
  }

  protected readSlowly(entity: EntityState): unknown {
    if (this.#isPosition) entity.checkParent();
    const raw = entity.reads.get(entity.id, this.id);
    const at = this.claim(entity);
    if (at >= 0) this.keep(at, raw);
    return leafToScript(this.info, raw, this.world);
  }

  protected writeSlowly(entity: EntityState, value: unknown): void {
    if (this.#isPosition) entity.checkParent();
    super.write(entity, value);
    this.table.forget(entity);
  }

  protected keep(at: number, raw: RawValue): void {
    if (typeof raw === "object") this.table.cells.set(Object.values(raw) as number[], at);
    else this.table.cells[at] = Number(raw);
  }

  #stampOf(entity: EntityState): number {
    return this.canStage(entity) ? entity.row * this.table.width + this.#offset : -1;
  }

  /** Reads the whole column, once single reads have cost about as much as that does. */
  #refill(): boolean {
    const { now } = this.#clock;
    if (this.#missedAt !== now) this.#misses = 0;
    this.#missedAt = now;
    const { cells, width, ids, size } = this.table;
    if (++this.#misses < 8 + size / 64) return false;
    this.#misses = 0;
    this.world.core.read_column(ids, this.id, {
      type: f64,
      data: cells.subarray(this.#offset + 1),
      stride: width * cells.BYTES_PER_ELEMENT,
    });
    for (let row = 0; row < size; ++row) cells[row * width + this.#offset] = now;
    return true;
  }
}

/** An int, a uint, an enum or a bool. */
export class WholeField extends NumberField {
  readonly min: number;
  readonly max: number;
  readonly #kind: number;
  /** What scripts see for 0, 1, ..., unless it is the numbers themselves. */
  readonly #names: readonly unknown[];
  readonly #numbers: Map<unknown, number>;

  constructor(table: Table, id: number, declared: NativeField) {
    super(table, id, declared, 1);
    const isBool = this.info.type === "bool";
    // An empty range, since a bool takes no number.
    [this.min, this.max] = isBool ? [1, 0] : [declared.intMin, declared.intMax];
    this.#kind = isBool ? Kind.boolean : Kind.integer;
    this.#names = isBool ? [false, true] : declared.enumerators;
    this.#numbers = new Map(this.#names.map((name, number) => [name, number]));
  }

  override read(entity: EntityState): unknown {
    const at = this.find(entity);
    if (at < 0) return this.readSlowly(entity);
    const number = this.table.cells[at];
    return this.#names.length > 0 ? this.#names[number] : number;
  }

  override write(entity: EntityState, value: unknown): void {
    const number = this.#numberOf(value);
    if (number === undefined || !this.canStage(entity)) return this.writeSlowly(entity, value);
    if (this.isCopied) this.table.cells[this.claim(entity)] = number;
    this.writes.whole(entity.id, this.id, this.#kind, number);
  }

  #numberOf(value: unknown): number | undefined {
    if (typeof value !== "number") return this.#numbers.get(value);
    // Adding 0 turns -0 into 0.
    return value >= this.min && value <= this.max && Number.isInteger(value)
      ? value + 0
      : undefined;
  }
}

/** A scalar or an angle. */
export class RealField extends NumberField {
  readonly min: number;
  readonly max: number;

  constructor(table: Table, id: number, declared: NativeField) {
    super(table, id, declared, 1);
    [this.min, this.max] =
      this.info.type === "angle" ? [-floatMax, floatMax] : [declared.min.x, declared.max.x];
  }

  override read(entity: EntityState): unknown {
    const at = this.find(entity);
    return at < 0 ? this.readSlowly(entity) : this.table.cells[at];
  }

  override write(entity: EntityState, value: unknown): void {
    const legal = typeof value === "number" && value >= this.min && value <= this.max;
    if (!legal || !this.canStage(entity)) return this.writeSlowly(entity, value);
    if (this.isCopied) this.table.cells[this.claim(entity)] = Math.fround(value);
    this.writes.real(entity.id, this.id, value);
  }
}

class VectorField extends NumberField {
  readonly #min = Vector3.from(this.declared.min);
  readonly #max = Vector3.from(this.declared.max);

  constructor(table: Table, id: number, declared: NativeField) {
    super(table, id, declared, 3);
  }

  override read(entity: EntityState): unknown {
    const at = this.find(entity);
    if (at < 0) return this.readSlowly(entity);
    const { cells } = this.table;
    return new Vector3(cells[at], cells[at + 1], cells[at + 2]);
  }

  override write(entity: EntityState, value: unknown): void {
    if (typeof value !== "object" || value === null) return this.writeSlowly(entity, value);
    const { x, y, z } = value as Vector3;
    const min = this.#min;
    const max = this.#max;
    const legal = within(x, min.x, max.x) && within(y, min.y, max.y) && within(z, min.z, max.z);
    // A new object, so that the compiler need never allocate the script's own.
    if (!legal || !this.canStage(entity)) return this.writeSlowly(entity, { x, y, z });
    this.writes.floats(entity.id, this.id, Kind.vec3, x, y, z);
    if (!this.isCopied) return;
    const at = this.claim(entity);
    const { cells } = this.table;
    cells[at] = Math.fround(x);
    cells[at + 1] = Math.fround(y);
    cells[at + 2] = Math.fround(z);
  }
}

class QuaternionField extends NumberField {
  constructor(table: Table, id: number, declared: NativeField) {
    super(table, id, declared, 4);
  }

  override read(entity: EntityState): unknown {
    const at = this.find(entity);
    if (at < 0) return this.readSlowly(entity);
    const { cells } = this.table;
    return new Quaternion(cells[at], cells[at + 1], cells[at + 2], cells[at + 3]);
  }

  override write(entity: EntityState, value: unknown): void {
    if (typeof value !== "object" || value === null) return this.writeSlowly(entity, value);
    const { x, y, z, w } = value as QuaternionLike;
    const small = within(x, -2, 2) && within(y, -2, 2) && within(z, -2, 2) && within(w, -2, 2);
    const legal = small && x * x + y * y + z * z + w * w > 0.25;
    if (!legal || !this.canStage(entity)) return this.writeSlowly(entity, { x, y, z, w });
    this.writes.floats(entity.id, this.id, Kind.quat, x, y, z, w);
    if (!this.isCopied) return;
    const at = this.claim(entity);
    const { cells } = this.table;
    cells[at] = Math.fround(x);
    cells[at + 1] = Math.fround(y);
    cells[at + 2] = Math.fround(z);
    cells[at + 3] = Math.fround(w);
  }
}

function within(value: unknown, min: number, max: number): boolean {
  return typeof value === "number" && value >= min && value <= max;
}

export function createField(table: Table, id: number, declared: NativeField): Field {
  switch (fieldTypes[declared.type]) {
    case "bool":
    case "int":
    case "uint":
    case "enum": {
      const fitsDouble = [declared.intMin, declared.intMax].every(Number.isSafeInteger);
      return new (fitsDouble ? WholeField : Field)(table, id, declared);
    }
    case "scalar":
    case "angle":
      return new RealField(table, id, declared);
    case "vector3":
      return new VectorField(table, id, declared);
    case "quaternion":
      return new QuaternionField(table, id, declared);
    case "collection":
      return new CollectionField(table, id, declared);
    default:
      return new Field(table, id, declared);
  }
}
