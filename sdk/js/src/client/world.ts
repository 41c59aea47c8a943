// The entity objects of one client, through all its sessions.
import { Codec, type EntityTable } from "../shared/codec.js";
import { EntityType } from "../shared/constants.js";
import type { Emitter } from "../shared/emitter.js";
import type { ClassInfo, FieldInfo } from "../shared/schema.js";
import {
  defineClass,
  Entity,
  stateOf,
  VirtualEntityGroup,
  type EntityConstructor,
} from "./entities.js";
import { EntityList } from "./entity-list.js";
import { EntityState } from "./entity-state.js";
import { Handles } from "./handles.js";
import type { Replica } from "./replica.js";

export interface WorldOwner {
  readonly events: Emitter;
  /** Queues an event that a script has caused. */
  later(raise: () => void): void;
  /** Brings the replica's clock up to now. */
  advance(): void;
}

function byName({ fields, position, rotation }: ClassInfo): Map<string, FieldInfo> {
  const names = new Map<string, FieldInfo>();
  if (position) names.set("pos", position);
  if (rotation) names.set("rot", rotation);
  for (const field of fields) names.set(field.name, field);
  return names;
}

export class World implements EntityTable<Entity> {
  readonly codec = new Codec(this);
  readonly events: Emitter;
  readonly handles: Handles;
  readonly fieldsByName: readonly Map<string, FieldInfo>[];
  readonly plain = new Map<string, unknown>();
  readonly everything = new EntityList((value) => value instanceof Entity);
  readonly ofClass: readonly EntityList[];

  /** The newest session's. */
  replica!: Replica;
  playerId = 0;
  /** The last that streamed in. */
  player: Entity | null = null;

  readonly #owner: WorldOwner;
  /** What the replica knows of. */
  readonly #known = new Map<number, Entity>();
  readonly #ofType = new Map<EntityType, EntityList>();
  readonly #constructors: EntityConstructor[] = [];
  readonly #groups = new Map<number, VirtualEntityGroup>();
  #kept: Entity | null = null;
  #readyToDraw = false;

  constructor(
    readonly classes: readonly ClassInfo[],
    owner: WorldOwner,
  ) {
    this.#owner = owner;
    this.events = owner.events;
    this.handles = new Handles(owner.events, (raise) => owner.later(raise));
    this.fieldsByName = classes.map(byName);
    const listOf = (admits: (state: EntityState) => boolean) =>
      new EntityList((value) => value instanceof Entity && admits(stateOf(value)), this.everything);
    this.ofClass = classes.map(({ name }) => listOf(({ info }) => info.name === name));
    for (const type of Object.values(EntityType)) {
      this.#ofType.set(
        type,
        listOf((state) => state.type === type),
      );
    }
  }

  /** A player that is resumed keeps its object, which scripts may hold. */
  welcome(playerId: number, isResumed: boolean): void {
    this.playerId = playerId;
    this.#kept = isResumed ? this.player : null;
    if (!isResumed) this.#groups.clear();
  }

  idOf(value: unknown): number | undefined {
    return value instanceof Entity ? value.id : undefined;
  }

  /** Also one whose removal scripts have yet to hear of. */
  entityOf(id: number): Entity | null {
    return this.#known.get(id) ?? this.everything.getByID(id);
  }

  ofType(type: EntityType): EntityList {
    return this.#ofType.get(type) as EntityList;
  }

  create(id: number, classId: number, type: EntityType): Entity {
    const info = this.classes[classId];
    const Class = (this.#constructors[classId] ??= defineClass(info, type));
    const entity =
      id === this.#kept?.id ? this.#kept : new Class(new EntityState(this, id, info, type));
    stateOf(entity).known = true;
    this.#known.set(id, entity);
    return entity;
  }

  forget(entity: Entity): void {
    stateOf(entity).known = false;
    this.#known.delete(entity.id);
  }

  /** Puts it in, or takes it out of, the lists that scripts read. */
  list(entity: Entity, which: "known" | "streamed", present: boolean): void {
    const state = stateOf(entity);
    state[which === "known" ? "valid" : "streamedIn"] = present;
    this.everything[which].put(entity, present);
    this.ofType(state.type)[which].put(entity, present);
    this.ofClass[state.info.id][which].put(entity, present);
  }

  group(id: number): VirtualEntityGroup | null {
    const info = Number.isSafeInteger(id) ? this.replica.group(id) : null;
    if (!info) return null;
    const group = this.#groups.get(id) ?? this.#addGroup(new VirtualEntityGroup(id, this, info));
    group.info = info;
    return group;
  }

  /** Moves the time of interpolated reads on, but not between two reads of one picture. */
  prepareToDraw(): void {
    if (this.#readyToDraw) return;
    this.#readyToDraw = true;
    queueMicrotask(this.#finishDrawing);
    this.#owner.advance();
  }

  /** Moves the time on, unless that would split a picture. */
  advance(): void {
    if (!this.#readyToDraw) this.#owner.advance();
  }

  readonly #finishDrawing = (): void => {
    this.#readyToDraw = false;
  };

  #addGroup(group: VirtualEntityGroup): VirtualEntityGroup {
    // No event tells of a group's end.
    for (const id of this.#groups.keys()) if (!this.replica.group(id)) this.#groups.delete(id);
    this.#groups.set(group.id, group);
    return group;
  }
}
