// Players' steps, and questions about what a client saw. See docs/prediction.md.
import {
  Emitter,
  StepParts,
  Vector3,
  wrongType,
  type Handler,
  type Scope,
  type Step,
  type Vector3Like,
} from "@ambit/client/shared";
import type { Entity } from "./entity.js";
import { describe } from "./fields.js";
import type { Player } from "./player.js";
import { state } from "./state.js";
import { NativeSteps, valueAt, type TakenStep } from "./step-calls.js";
import type { World } from "./world.js";

/** A value crosses as numbers, since an object made by the addon costs more than the call. */
const seenNumbers = new Float64Array(4);

/** Where a ray enters an entity's hitbox. */
export interface Hit {
  entity: Entity;
  /** 0 if the ray starts inside. */
  distance: number;
  point: Vector3;
}

/**
 * The world as one client drew it. The searches cover its stream, less its own player. `types` has a
 * bit for each `EntityType`; 0 is all but virtual.
 */
export class View<P extends Player = Player> {
  constructor(
    readonly player: P,
    readonly viewTime: number,
  ) {}

  /** Every hitbox that the ray meets, nearest first. */
  raycast(origin: Vector3Like, direction: Vector3Like, distance: number, types = 0): Hit[] {
    const { world, id } = this.player[state];
    return world.core.raycast(id, this.#time, origin, direction, distance, types).map((hit) => ({
      entity: world.entityOf(hit.entity) as Entity,
      distance: hit.distance,
      point: Vector3.from(hit.point),
    }));
  }

  /** The entities whose hitbox is within range, by id. One with no hitbox is a point. */
  seenInRange(centre: Vector3Like, range: number, types = 0): Entity[] {
    const { world, id } = this.player[state];
    return world.entitiesOf(world.core.seen_in_range(id, this.#time, centre, range, types));
  }

  /** A real-valued field. "pos" and "rot" name the class's position and rotation. */
  seen<E extends Entity, Name extends keyof E & string>(entity: E, field: Name): E[Name];
  seen(entity: Entity, field: string): unknown;
  seen(entity: Entity, name: string): unknown {
    const { world, id } = this.player[state];
    const target = world.requireId(entity);
    const { table } = entity[state];
    const aliased = name === "pos" ? table.position : name === "rot" ? table.rotation : undefined;
    const field = aliased ?? table.field(name);
    world.core.seen_read(id, this.#time, target, field.id, seenNumbers);
    return valueAt(seenNumbers, 0, field.info);
  }

  get #time(): number {
    return Math.round(this.viewTime * 1000);
  }
}

/** The time is a client's claim, so any number will do. The core clamps it further. */
export function viewAt<P extends Player>(player: P, renderTime: unknown): View<P> {
  if (typeof renderTime !== "number") wrongType("the render time", "a number", renderTime);
  return new View(player, renderTime > 0 ? Math.min(renderTime, 2 ** 42) : 0);
}

class PlayerStep extends View implements Step<Entity, Player> {
  readonly input: Step["input"];
  readonly state: Step["state"];
  readonly tick: number;
  readonly seconds: number;
  readonly kind = "fresh";
  readonly missing: boolean;

  constructor(taken: TakenStep, parts: StepParts<Entity>) {
    super(taken.player, taken.viewTime);
    this.input = parts.input(taken.inputs);
    this.state = parts.open();
    this.tick = taken.tick;
    this.seconds = taken.seconds;
    this.missing = taken.missing;
  }
}

export class Play {
  readonly #handlers = new Emitter();
  readonly #parts: StepParts<Entity>;
  readonly #calls: NativeSteps;

  constructor(private readonly world: World) {
    const { players } = world;
    const inputs = players.info.inputs.map(describe);
    const fields = players.fields.map(({ info, id, declared: { predicted } }) => ({
      ...info,
      id,
      predicted,
    }));
    this.#calls = new NativeSteps(world, inputs);
    this.#parts = new StepParts(inputs, fields, world, this.#calls);
  }

  onStep(scope: Scope, handler: Handler): () => void {
    return this.#handlers.on(scope, "step", handler);
  }

  /** Gives each player its step for the coming tick. With no handler, the tick drops them. */
  takeSteps(): void {
    // A handler may close the server.
    while (this.#handlers.has("step") && this.world.defaultMatch.valid) {
      const taken = this.#calls.next();
      if (!taken) return;
      this.#handlers.emit("step", new PlayerStep(taken, this.#parts));
      this.#parts.close();
    }
  }
}
