// What stands behind an entity's object. The replica runs ahead of the events that scripts have
// seen, so this keeps both accounts, and the last values of an entity that the replica has dropped.
import { Collection } from "../shared/collection.js";
import type { EntityType } from "../shared/constants.js";
import { AmbitError, checkText } from "../shared/errors.js";
import type { ClassInfo, FieldInfo } from "../shared/schema.js";
import { fromScript, leafToScript, toScript, type RawValue } from "../shared/values.js";
import { C } from "../wasm/abi.js";
import { valueAt } from "../wasm/values.js";
import type { Standing, VirtualInfo } from "./replica.js";
import type { World } from "./world.js";

interface LastValues {
  standing: Standing;
  /** These two are by a field's place in its class. Only a record has a list of values. */
  fields: (RawValue | RawValue[])[];
  items: Map<number, RawValue[] | undefined>[] | null;
  /** Null if it had no keys. */
  streamSynced: Map<string, Uint8Array> | null;
}

export class EntityState {
  /** The id as the module takes it. */
  readonly key: bigint;

  // As the replica has it.
  live = false;
  known = true;
  last: LastValues | null = null;
  virtual: VirtualInfo | null = null;
  #synced: Map<string, Uint8Array> | null = null;

  // As scripts have been told.
  streamedIn = false;
  valid = true;
  handle: number | null = null;
  #plain: Map<string, unknown> | null = null;

  constructor(
    readonly world: World,
    readonly id: number,
    readonly info: ClassInfo,
    readonly type: EntityType,
  ) {
    this.key = BigInt(id);
  }

  /** Kept from the change events, since the keys of a destroyed entity go before it does. */
  get synced(): Map<string, Uint8Array> {
    return (this.#synced ??= new Map());
  }

  get plain(): Map<string, unknown> {
    return (this.#plain ??= new Map());
  }

  /** "pos" and "rot" are the class's position and rotation, unless it has fields of those names. */
  findField(name: string): FieldInfo | undefined {
    return this.world.fieldsByName[this.info.id].get(name);
  }

  field(name: string): FieldInfo {
    const field = this.findField(name);
    if (field) return field;
    checkText("a field's name", name);
    throw new AmbitError("unknown_field", `the class ${this.info.name} has no field "${name}"`);
  }

  standing(): Standing {
    return this.live ? this.world.replica.standing(this.key) : this.#last().standing;
  }

  read(field: FieldInfo, reading: number = C.AMBIT_NEWEST): unknown {
    if (field.type === "collection") return this.#collection(field);
    const raw = this.live
      ? this.#fetch(field, reading)
      : this.#last().fields[this.info.fields.indexOf(field)];
    return Array.isArray(raw)
      ? toScript(field, raw, this.world)
      : leafToScript(field, raw, this.world);
  }

  write(field: FieldInfo, value: unknown): void {
    if (field.type === "collection") {
      throw new AmbitError("wrong_type", `${field.name} is a collection: use add, set and delete`);
    }
    const raw = fromScript(field, value, this.world);
    this.world.replica.set(this.liveKey(), field, raw);
  }

  /** The id may by now be that of another object, or of another session's entity. */
  liveKey(): bigint {
    if (this.live) return this.key;
    throw new AmbitError("unknown_entity", `${this.info.name} ${this.id} is not streamed in`);
  }

  arrive(): void {
    this.live = true;
    this.last = null;
  }

  /** Call before the replica's next update. */
  depart(): void {
    const { replica } = this.world;
    const { key } = this;
    const { fields } = this.info;
    const last: LastValues = {
      standing: replica.standing(key),
      fields: new Array<RawValue>(fields.length),
      items: null,
      streamSynced: null,
    };
    for (let place = 0; place < fields.length; place++) {
      const field = fields[place];
      if (field.type === "collection") {
        const ids = replica.items(key, field);
        (last.items ??= [])[place] = new Map(ids.map((id) => [id, replica.item(key, field, id)]));
      } else {
        last.fields[place] = this.#fetch(field, C.AMBIT_NEWEST);
      }
    }
    for (const name of replica.metaKeys(key, C.AMBIT_META_STREAM_SYNCED)) {
      (last.streamSynced ??= new Map()).set(
        name,
        replica.meta(key, C.AMBIT_META_STREAM_SYNCED, name).slice(),
      );
    }
    this.last = last;
    this.live = false;
  }

  #fetch(field: FieldInfo, reading: number): RawValue | RawValue[] {
    const { replica } = this.world;
    return field.type === "record"
      ? replica.get(this.key, field, reading)
      : valueAt(replica.locate(this.key, field, reading));
  }

  #last(): LastValues {
    if (this.last) return this.last;
    throw new AmbitError("unknown_entity", `${this.info.name} ${this.id} has never streamed in`);
  }

  #collection(field: FieldInfo): Collection<unknown> {
    const { world } = this;
    const [item] = field.members;
    const kept = () => (this.#last().items ?? [])[this.info.fields.indexOf(field)];
    return new Collection({
      ids: () => (this.live ? world.replica.items(this.key, field) : [...kept().keys()]),
      size: () => (this.live ? world.replica.itemCount(this.key, field) : kept().size),
      get: (id) => {
        const raw = this.live ? world.replica.item(this.key, field, id) : kept().get(id);
        return raw && toScript(item, raw, world);
      },
      add: (value) => world.replica.addItem(this.liveKey(), field, fromScript(item, value, world)),
      set: (id, value) =>
        world.replica.setItem(this.liveKey(), field, id, fromScript(item, value, world)),
      delete: (id) => world.replica.removeItem(this.liveKey(), field, id),
    });
  }
}
