import type { Entity } from "./entities.js";

/** A set whose array is made only when it is asked for after a change. */
class Listed {
  readonly members = new Map<number, Entity>();
  #array: readonly Entity[] | null = null;

  get array(): readonly Entity[] {
    return (this.#array ??= Object.freeze([...this.members.values()]));
  }

  put(entity: Entity, present: boolean): void {
    if (present) this.members.set(entity.id, entity);
    else this.members.delete(entity.id);
    this.#array = null;
  }
}

/** `ambit.Entity`, `ambit.Player` and the rest. The lists follow the events. */
export class EntityList<E extends Entity = Entity> {
  /** @internal */
  readonly known = new Listed();
  /** @internal */
  readonly streamed = new Listed();
  readonly #admits: (value: unknown) => boolean;

  /** @internal */
  constructor(admits: (value: unknown) => boolean) {
    this.#admits = admits;
  }

  /** All that the client knows of, streamed or not. */
  get all(): readonly E[] {
    return this.known.array as E[];
  }

  get streamedIn(): readonly E[] {
    return this.streamed.array as E[];
  }

  /** The length of `all`. */
  get count(): number {
    return this.known.members.size;
  }

  getByID(id: number): E | null {
    return (this.known.members.get(id) as E | undefined) ?? null;
  }

  [Symbol.hasInstance](value: unknown): value is E {
    return this.#admits(value);
  }
}
