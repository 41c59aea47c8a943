import { BaseObjectType, EntityType, type Vector3Like } from "@ambit/client/shared";
import { Fixture, retire } from "./base-object.js";
import { checkFlag, type Entity } from "./entity.js";
import type { Match } from "./match.js";
import { unless, type Area } from "./native.js";
import { state } from "./state.js";
import type { World } from "./world.js";

/** By `ambit_shape`. */
export const shapes = ["Sphere", "Cylinder", "Circle", "Rectangle", "Cuboid", "Polygon"] as const;

/** An unseen volume that raises events as entities enter and leave it. */
export class Colshape extends Fixture {
  readonly #create: (area: Area) => number;
  #area: Area;
  /** The core's colshape. Its area is fixed, so a change replaces it, and `id` is the first's. */
  #current: number;

  constructor(world: World, maker: Set<unknown>, shape: number, numbers: number[]) {
    const create = (area: Area) =>
      world.core.create_colshape(shape, numbers, numbers.length, [area]);
    const area = { match: 0, dimension: 0, types: 0 };
    super(world, maker, create(area));
    this.#create = create;
    this.#area = area;
    this.#current = this.id;
    world.colshapes.set(this.id, this);
  }

  get type(): BaseObjectType {
    return BaseObjectType.Colshape;
  }

  /** After a change to one of these three, all that is inside leaves, and may enter again. */
  get dimension(): number {
    return this.#area.dimension;
  }

  set dimension(dimension: number) {
    this.#move("dimension", dimension);
  }

  get playersOnly(): boolean {
    return this.#area.types !== 0;
  }

  set playersOnly(playersOnly: boolean) {
    checkFlag("playersOnly", playersOnly);
    this.#move("types", playersOnly ? 1 << EntityType.Player : 0);
  }

  get match(): Match {
    const { world } = this[state];
    return world.matches.get(this.#area.match) ?? world.defaultMatch;
  }

  set match(match: Match) {
    this.#move("match", this[state].world.matches.idOf(match));
  }

  isPointIn(point: Vector3Like): boolean {
    return this[state].world.core.is_point_in(this.#current, point);
  }

  /** As of the last check, and so in step with the events. */
  isEntityIn(entity: Entity): boolean {
    const { world } = this[state];
    return world.core.is_entity_in(this.#current, world.requireId(entity));
  }

  /** All that is inside leaves. */
  destroy(): void {
    const { world, phase } = this[state];
    if (phase !== "live") return;
    world.change((core) => {
      // A match that a cluster has stopped has taken the core's with it.
      unless("unknown_id", () => core.destroy_colshape(this.#current));
      retire(this, () => [this.id, this.#current].forEach((id) => world.colshapes.delete(id)));
    });
  }

  #move(key: keyof Area, value: number): void {
    const { world } = this[state];
    const old = this.#current;
    // This throws if it has been destroyed.
    this.isPointIn({ x: 0, y: 0, z: 0 });
    if (this.#area[key] === value) return;
    world.change((core) => {
      const area = { ...this.#area, [key]: value };
      this.#current = this.#create(area);
      this.#area = area;
      world.colshapes.set(this.#current, this);
      core.destroy_colshape(old);
      world.events.collect();
      if (old !== this.id) world.events.later(() => world.colshapes.delete(old));
    });
  }
}
