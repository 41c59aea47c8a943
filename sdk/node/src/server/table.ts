import { AmbitError, fieldId, type EntityType } from "@ambit/client/shared";
import { createField, type Field } from "./fields.js";
import type { NativeClass } from "./native.js";
import type { EntityState } from "./state.js";
import type { World } from "./world.js";
import { putWide } from "./writes.js";

/** The entities of one class, in rows without gaps, and a copy of their fields that are numbers. */
export class Table {
  readonly fields: readonly Field[];
  readonly position: Field | undefined;
  readonly rotation: Field | undefined;
  readonly rows: EntityState[] = [];
  /** `width` numbers for each row. */
  cells = new Float64Array(0);
  width = 0;
  /** Changes whenever an entity comes or goes. */
  version = 0;
  readonly #byName: Map<string, Field>;
  /** Two words for each row. */
  #ids = new Uint32Array(0);

  constructor(
    readonly world: World,
    /** The `ambit_class`. */
    readonly classId: number,
    readonly info: NativeClass,
    /** What scripts take its entities for. */
    readonly type: EntityType,
  ) {
    this.fields = info.fields.map((field, i) => createField(this, fieldId(classId, i), field));
    this.position = this.fields[info.position];
    this.rotation = this.fields[info.rotation];
    this.#byName = new Map(this.fields.map((field) => [field.info.name, field]));
  }

  get size(): number {
    return this.rows.length;
  }

  /** An `ambit_ids` of every row. */
  get ids(): Uint32Array {
    return this.#ids.subarray(0, 2 * this.size);
  }

  find(name: string): Field | undefined {
    return this.#byName.get(name);
  }

  field(name: string): Field {
    const field = this.#byName.get(name);
    if (field) return field;
    throw new AmbitError("unknown_field", `class ${this.info.name} has no field "${name}"`);
  }

  /** Widens the rows, before there are any, and gives the offset of the new cells. */
  reserve(cells: number): number {
    return (this.width += cells) - cells;
  }

  add(entity: EntityState): void {
    const row = this.size;
    if (2 * row === this.#ids.length) this.#resize(Math.max(16, 2 * row));
    entity.row = row;
    this.rows.push(entity);
    putWide(this.#ids, 2 * row, entity.id);
    this.forget(entity);
    ++this.version;
  }

  remove(entity: EntityState): void {
    const { row } = entity;
    if (row < 0) return;
    const last = this.size - 1;
    this.rows[row] = this.rows[last];
    this.rows[row].row = row;
    this.rows.pop();
    entity.row = -1;
    this.#ids.copyWithin(2 * row, 2 * last, 2 * last + 2);
    this.cells.copyWithin(row * this.width, last * this.width, (last + 1) * this.width);
    if (last >= 16 && 8 * last < this.#ids.length) this.#resize(2 * last);
    ++this.version;
  }

  /** Drops the copy of an entity's fields. */
  forget({ row }: EntityState): void {
    if (row >= 0) this.cells.fill(0, row * this.width, (row + 1) * this.width);
  }

  #resize(rows: number): void {
    const [ids, cells] = [this.ids, this.cells.subarray(0, this.size * this.width)];
    this.#ids = new Uint32Array(2 * rows);
    this.#ids.set(ids);
    this.cells = new Float64Array(rows * this.width);
    this.cells.set(cells);
  }
}
