// The objects that scripts hold. Each class of the schema is a subclass of one of these, with its
// fields as properties.
import {
  BaseObjectType,
  baseObjectTypeOf,
  driverSeat,
  EntityType,
  onFoot,
} from "../shared/constants.js";
import { AmbitError } from "../shared/errors.js";
import type { ClassName, FieldsOf } from "../shared/index.js";
import { Quaternion, type QuaternionLike, type Vector3, type Vector3Like } from "../shared/math.js";
import {
  metaMethods,
  metaReaders,
  type MetaMethods,
  type MetaReaders,
  type MetaStore,
} from "../shared/metadata.js";
import type { ClassInfo, FieldInfo } from "../shared/schema.js";
import { C } from "../wasm/abi.js";
import { readInto, type Writable } from "./drawing.js";
import type { EntityState } from "./entity-state.js";
import { metaStore } from "./metadata.js";
import type { GroupInfo, VirtualInfo } from "./replica.js";
import type { World } from "./world.js";

/** `Base` with the fields of the class `C`, less those that its own members hide. */
export type WithFields<Base, C extends string> = C extends unknown
  ? Base & Omit<FieldsOf<C, Entity>, Exclude<keyof Base, "rot">>
  : never;

/** The ways in which the core says that this client may not write something. */
const refusals = ["not_owner", "server_only", "not_allowed", "unknown_entity"];

/** Declares the metadata methods, which are added to the prototype below. */
const WithMetadata = Object as unknown as new () => MetaMethods<""> &
  MetaReaders<"Synced"> &
  MetaMethods<"StreamSynced">;

export class Entity extends WithMetadata {
  /** The same on the server and on every client, and never reused. */
  readonly id: number;
  readonly className: ClassName;
  readonly #state: EntityState;

  /** @internal */
  constructor(state: EntityState) {
    super();
    this.id = state.id;
    this.className = state.info.name as ClassName;
    this.#state = state;
  }

  /** @internal */
  static stateOf(entity: Entity): EntityState {
    return entity.#state;
  }

  get type(): BaseObjectType {
    return baseObjectTypeOf(this.#state.type);
  }

  /** True until the handlers of its `baseObjectRemove` have run. */
  get valid(): boolean {
    return this.#state.valid;
  }

  get isStreamedIn(): boolean {
    return this.#state.streamedIn;
  }

  is<C extends ClassName, Self extends Entity>(
    this: Self,
    className: C,
  ): this is WithFields<Self, C> {
    return this.className === className;
  }

  /** The newest position. To draw it, see `interpolated`. */
  get pos(): Vector3 {
    return this.#state.read(this.#position()) as Vector3;
  }
  set pos(value: Vector3Like) {
    this.#state.write(this.#position(), value);
  }

  /** A number if the class turns by an angle, and no rotation if it does not turn. */
  get rot(): Quaternion | number {
    const field = this.#state.info.rotation ?? this.#state.findField("rot");
    return field ? (this.#state.read(field) as Quaternion | number) : new Quaternion();
  }
  set rot(value: QuaternionLike | number) {
    this.#state.write(this.#state.info.rotation ?? this.#state.field("rot"), value);
  }

  /** False if this client may not write it. A value that is not legal throws. */
  setPos(pos: Vector3Like): boolean {
    return this.#attempt(this.#state.info.position, pos);
  }

  setRot(rot: QuaternionLike | number): boolean {
    return this.#attempt(this.#state.info.rotation, rot);
  }

  /** Only the server destroys entities. */
  destroy(): false {
    return false;
  }

  get dimension(): number {
    return this.#state.standing().dimension;
  }

  /** What it sits in or is attached to. */
  get parent(): Entity | null {
    return this.#state.world.entityOf(this.#state.standing().parent);
  }

  /** Null if it has none, or if this client does not know that player. */
  get netOwner(): Player | null {
    return this.#state.world.entityOf(this.netOwnerId) as Player | null;
  }

  /** 0 if it has none. */
  get netOwnerId(): number {
    return this.#state.standing().owner;
  }

  /** Whether this client simulates it. */
  get isOwned(): boolean {
    return this.#state.live && this.netOwnerId === this.#state.world.playerId;
  }

  /** What was given to `attachHandle`, or 0. */
  get scriptID(): number {
    return this.#state.handle ?? 0;
  }

  /**
   * Says that the game has made its own copy, which raises `gameEntityCreate`. The handle lasts
   * until the entity streams out. Throws unless it is streamed in, not virtual, and without one.
   */
  attachHandle(handle: number): void {
    this.#state.world.handles.attach(this, handle);
  }

  /** These two also reach a field that has the name of another member. */
  getField(name: string): unknown {
    return this.#state.read(this.#state.field(name));
  }

  setField(name: string, value: unknown): void {
    this.#state.write(this.#state.field(name), value);
  }

  /** The value to draw now. With `out`, a vector or a quaternion is written there. */
  interpolated(field: "pos"): Vector3;
  interpolated(field: "rot"): this["rot"];
  interpolated<Field extends keyof this & string>(field: Field): this[Field];
  interpolated<Out extends Writable>(field: string, out: Out): Out;
  interpolated(field: string): unknown;
  interpolated(name: string, out?: Writable): unknown {
    const state = this.#state;
    const field = state.field(name);
    state.world.prepareToDraw();
    return out ? readInto(state, field, out) : state.read(field, C.AMBIT_INTERPOLATED);
  }

  /** The server's value, and never this client's own write. */
  confirmed<Field extends keyof this & string>(field: Field): this[Field];
  confirmed(field: string): unknown;
  confirmed(name: string): unknown {
    return this.#state.read(this.#state.field(name), C.AMBIT_CONFIRMED);
  }

  #position(): FieldInfo {
    return this.#state.info.position ?? this.#state.field("pos");
  }

  #attempt(field: FieldInfo | null, value: unknown): boolean {
    try {
      if (field) this.#state.write(field, value);
      return field !== null;
    } catch (error) {
      if (error instanceof AmbitError && refusals.includes(error.code)) return false;
      throw error;
    }
  }
}

export const { stateOf } = Entity;

const entityMeta: MetaStore<Entity> = metaStore((entity: Entity) => [
  stateOf(entity).world,
  entity,
  stateOf(entity),
]);
Object.assign(
  Entity.prototype,
  metaMethods("", entityMeta),
  metaReaders("Synced", entityMeta),
  metaMethods("StreamSynced", entityMeta),
);

export class Player extends Entity {
  override get type(): typeof BaseObjectType.Player {
    return BaseObjectType.Player;
  }

  get vehicle(): Vehicle | null {
    return this.seat === onFoot ? null : (this.parent as Vehicle | null);
  }

  /** 1 is the driver's, and 0 is on foot. */
  get seat(): number {
    return stateOf(this).standing().seat;
  }
}

export class Vehicle extends Entity {
  override get type(): typeof BaseObjectType.Vehicle {
    return BaseObjectType.Vehicle;
  }

  get driver(): Entity | null {
    return this.#occupant(driverSeat);
  }

  /** From seat to occupant, the driver included. */
  get passengers(): Record<number, Entity> {
    const passengers: Record<number, Entity> = {};
    for (let seat = driverSeat; seat <= stateOf(this).info.seats; seat++) {
      const occupant = this.#occupant(seat);
      if (occupant) passengers[seat] = occupant;
    }
    return passengers;
  }

  #occupant(seat: number): Entity | null {
    const { live, world, key } = stateOf(this);
    return live ? world.entityOf(world.replica.occupant(key, seat)) : null;
  }
}

export class Ped extends Entity {
  override get type(): typeof BaseObjectType.Ped {
    return BaseObjectType.Ped;
  }
}

/** `ambit.Object`. */
export class GameObject extends Entity {
  override get type(): typeof BaseObjectType.Object {
    return BaseObjectType.Object;
  }
}

export class VirtualEntity extends Entity {
  override get type(): typeof BaseObjectType.VirtualEntity {
    return BaseObjectType.VirtualEntity;
  }

  get remoteId(): number {
    return this.id;
  }

  get streamed(): boolean {
    return this.isStreamedIn;
  }

  /** 0 for one that is known only by its synced metadata. */
  get groupId(): number {
    return this.#info()?.group ?? 0;
  }

  get group(): VirtualEntityGroup | null {
    return stateOf(this).world.group(this.groupId);
  }

  /** Its own radius if it has one, and otherwise its group's. */
  get streamingDistance(): number {
    return this.#info()?.streamingDistance ?? 0;
  }

  get visible(): boolean {
    return this.#info()?.visible ?? false;
  }

  #info(): VirtualInfo | null {
    const state = stateOf(this);
    if (state.known) state.virtual = state.world.replica.virtualInfo(state.key) ?? state.virtual;
    return state.virtual;
  }
}

export class VirtualEntityGroup {
  readonly type = BaseObjectType.VirtualEntityGroup;
  readonly #world: World;
  /** @internal */
  info: GroupInfo;

  /** @internal */
  constructor(
    readonly id: number,
    world: World,
    info: GroupInfo,
  ) {
    this.#world = world;
    this.info = info;
  }

  get valid(): boolean {
    return this.#world.group(this.id) === this;
  }

  get streamedIn(): VirtualEntity[] {
    const all = this.#world.ofType(EntityType.VirtualEntity).streamedIn as VirtualEntity[];
    return all.filter((entity) => entity.groupId === this.id);
  }

  get maxStreamingDistance(): number {
    return this.#current().maxStreamingDistance;
  }

  get maxEntitiesInStream(): number {
    return this.#current().maxEntitiesInStream;
  }

  /** Looking a group up refreshes it. One that is gone keeps its last settings. */
  #current(): GroupInfo {
    this.#world.group(this.id);
    return this.info;
  }
}

export type EntityConstructor = new (state: EntityState) => Entity;

const bases: Record<EntityType, EntityConstructor> = {
  [EntityType.Player]: Player,
  [EntityType.Vehicle]: Vehicle,
  [EntityType.Ped]: Ped,
  [EntityType.Object]: GameObject,
  [EntityType.VirtualEntity]: VirtualEntity,
};

export function defineClass(info: ClassInfo, type: EntityType): EntityConstructor {
  const Class = class extends bases[type] {};
  Object.defineProperty(Class, "name", { value: info.name });
  for (const field of info.fields) {
    if (field.name in Class.prototype || ["id", "className"].includes(field.name)) continue;
    Object.defineProperty(Class.prototype, field.name, {
      get(this: Entity) {
        return stateOf(this).read(field);
      },
      set(this: Entity, value: unknown) {
        stateOf(this).write(field, value);
      },
    });
  }
  return Class;
}
