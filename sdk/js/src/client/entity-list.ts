import type { Entity } from "./entities.js";

/** A set whose array is made only when it is asked for after a change. */
class Listed {
  #members: Map<number, Entity> | null = null;
  #array: readonly Entity[] | null = null;

  /** A part of a `whole` is filled from it when first read, so one that no script reads is free. */
  constructor(
    private readonly admits: (value: unknown) => boolean,
    private readonly whole?: Listed,
  ) {
    if (!whole) this.#members = new Map();
  }

  get members(): Map<number, Entity> {
    return this.#members ?? this.#fill();
  }

  get array(): readonly Entity[] {
    return (this.#array ??= Object.freeze([...this.members.values()]));
  }

  put(entity: Entity, present: boolean): void {
    if (present) this.#members?.set(entity.id, entity);
    else this.#members?.delete(entity.id);
    this.#array = null;
  }

  #fill(): Map<number, Entity> {
    this.#members = new Map();
    for (const [id, entity] of this.whole?.members ?? [])
      if (this.admits(entity)) this.#members.set(id, entity);
    return this.#members;
  }
}

/** `ambit.Entity`, `ambit.Player` and the rest. The lists follow the events. */
export class EntityList<E extends Entity = Entity> {
  /** @internal */
  readonly known: Listed;
  /** @internal */
  readonly streamed: Listed;
  readonly #admits: (value: unknown) => boolean;

  /** @internal */
  constructor(admits: (value: unknown) => boolean, whole?: EntityList) {
    this.known = new Listed(admits, whole?.known);
    this.streamed = new Listed(admits, whole?.streamed);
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
