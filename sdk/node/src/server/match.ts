import { EntityType } from "@ambit/client/shared";
import type { EntityOfType } from "./api.js";
import { ScriptObject } from "./base-object.js";
import type { Entity } from "./entity.js";
import { state } from "./state.js";
import type { World } from "./world.js";

/** A world of its own, with its own dimensions. */
export class Match extends ScriptObject<object> {
  readonly #world: World;
  readonly #id: number;
  readonly #maker: Set<unknown> | undefined;

  constructor(world: World, id: number, maker?: Set<unknown>) {
    super();
    this.#world = world;
    this.#id = id;
    this.#maker = maker?.add(this);
    world.matches.set(id, this);
  }

  get id(): number {
    return this.#id;
  }

  get valid(): boolean {
    return this.#world.matches.has(this.#id);
  }

  /** Players included, in no set order. */
  get entities(): Entity[] {
    return this.#world.entitiesOf(this.#world.core.match_entities(this.#id));
  }

  get players(): EntityOfType<"player">[] {
    const players = this.entities.filter(({ type }) => type === EntityType.Player);
    return players as EntityOfType<"player">[];
  }

  /** Sends its players to the default match with what they carry, and destroys the rest. */
  destroy(): void {
    const world = this.#world;
    if (!this.valid) return;
    // The core refuses this one.
    if (this === world.defaultMatch) return world.core.destroy_match(this.#id);
    world.change(() => {
      for (const shape of world.colshapes.values()) if (shape.match === this) shape.destroy();
      const inside = this.entities.filter(({ type }) => type !== EntityType.Player);
      world.removing(
        inside.map((entity) => entity[state]),
        (core) => core.destroy_match(this.#id),
      );
      world.matches.delete(this.#id);
      this.#maker?.delete(this);
    });
  }
}
