// Change callbacks. The core reports only the fields that have one.
import { Emitter } from "../shared/emitter.js";
import { AmbitError } from "../shared/errors.js";
import type { FieldInfo } from "../shared/schema.js";
import type { Handler, Scope } from "../shared/scope.js";
import { stateOf, type Entity } from "./entities.js";
import type { World } from "./world.js";

const keyOfClass = (classId: number) => `class ${classId}`;
const keyOfField = (field: FieldInfo) => `field ${field.id}`;

export class Changes {
  readonly #emitter = new Emitter(() => this.tellReplica());
  /** The fields that have a callback, with their names in the emitter. */
  readonly #heard = new Map<FieldInfo, { ofField: string; ofClass: string }>();

  constructor(private readonly world: World) {}

  /** For one field of the class, or for all if `fieldName` is null. */
  on(scope: Scope, className: string, fieldName: string | null, handler: Handler): () => void {
    const info = this.world.classes.find(({ name }) => name === className);
    if (!info) throw new AmbitError("unknown_class", `the schema has no class "${className}"`);
    if (fieldName === null) return this.#emitter.on(scope, keyOfClass(info.id), handler);
    const field = this.world.fieldsByName[info.id].get(fieldName);
    if (field) return this.#emitter.on(scope, keyOfField(field), handler);
    throw new AmbitError("unknown_field", `the class ${className} has no field "${fieldName}"`);
  }

  tellReplica(): void {
    for (const { id, fields } of this.world.classes) {
      for (const field of fields) {
        const keys = { ofField: keyOfField(field), ofClass: keyOfClass(id) };
        const isHeard = this.#emitter.has(keys.ofField) || this.#emitter.has(keys.ofClass);
        if (isHeard) this.#heard.set(field, keys);
        else this.#heard.delete(field);
        this.world.replica.reportChanges(field, isHeard);
      }
    }
  }

  raise(entity: Entity, field: FieldInfo): void {
    const keys = this.#heard.get(field);
    if (!keys) return;
    const value = stateOf(entity).read(field);
    this.#emitter.emit(keys.ofField, entity, value);
    this.#emitter.emit(keys.ofClass, entity, field.name, value);
  }
}
