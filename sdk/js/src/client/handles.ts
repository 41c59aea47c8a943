import type { Emitter } from "../shared/emitter.js";
import { EntityType } from "../shared/constants.js";
import { AmbitError, wrongType } from "../shared/errors.js";
import { stateOf, type Entity } from "./entities.js";

/**
 * Game handles. They follow the events that scripts have seen, and not the replica, which may be
 * further on: so every `gameEntityCreate` gets its `gameEntityDestroy`.
 */
export class Handles {
  readonly #unannounced = new Set<Entity>();

  /** `later` queues an event. */
  constructor(
    private readonly events: Emitter,
    private readonly later: (raise: () => void) => void,
  ) {}

  attach(entity: Entity, handle: number): void {
    if (typeof handle !== "number") wrongType("a handle", "a number", handle);
    const state = stateOf(entity);
    const name = `${entity.className} ${entity.id}`;
    if (!state.streamedIn) throw new AmbitError("unknown_entity", `${name} is not streamed in`);
    if (state.type === EntityType.VirtualEntity) {
      throw new AmbitError("not_allowed", `${name} is virtual, and so takes no handle`);
    }
    if (state.handle !== null) throw new AmbitError("not_allowed", `${name} has a handle already`);
    state.handle = handle;
    this.#unannounced.add(entity);
    this.later(() => this.#announce(entity));
  }

  /** Raises the first events of an entity's departure. */
  release(entity: Entity): void {
    this.#announce(entity);
    if (stateOf(entity).handle !== null) this.events.emit("gameEntityDestroy", entity);
  }

  #announce(entity: Entity): void {
    if (this.#unannounced.delete(entity)) this.events.emit("gameEntityCreate", entity);
  }
}
