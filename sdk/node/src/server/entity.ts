import {
  baseObjectTypeOf,
  driverSeat,
  metaMethods,
  onFoot,
  Vector3,
  wrongType,
  type BaseObjectType,
  type ClassName,
  type MetaMethods,
  type Quaternion,
  type QuaternionLike,
  type Vector3Like,
} from "@ambit/client/shared";
import type { EntityOf, EntityOfType, WithFields } from "./api.js";
import { ScriptObject, type BaseObject } from "./base-object.js";
import type { Match } from "./match.js";
import { coreMetadata } from "./metadata.js";
import { load, save, type LoadOptions, type SavedEntity, type SaveOptions } from "./saving.js";
import { state, traitField, type EntityState } from "./state.js";

export type Model = number | string;

/** A quaternion; a turn about the up axis; or turns about x, y and z, in that order. */
export type Rotation = QuaternionLike | number | Vector3Like;

type Metadata = MetaMethods<""> & MetaMethods<"Synced"> & MetaMethods<"StreamSynced">;

export function checkFlag(subject: string, value: unknown): void {
  if (typeof value !== "boolean") wrongType(subject, "a boolean", value);
}

/** Each class of the schema is a subclass, which adds a property for each field. */
export class Entity extends ScriptObject<Metadata> implements BaseObject {
  readonly [state]: EntityState;

  constructor(own: EntityState) {
    super();
    this[state] = own;
  }

  /** The same on the server and on every client, and never reused. */
  get id(): number {
    return this[state].id;
  }

  get className(): ClassName {
    return this[state].table.info.name as ClassName;
  }

  get type(): BaseObjectType {
    return baseObjectTypeOf(this[state].table.type);
  }

  /** False once it has gone, except in the handlers of its removal. */
  get valid(): boolean {
    const { phase } = this[state];
    return phase === "live" || phase === "removing";
  }

  is<C extends ClassName, Self extends Entity>(
    this: Self,
    className: C,
  ): this is WithFields<Self, C> & EntityOf<C> {
    return this.className === className;
  }

  /** Does nothing if it has gone already. Occupants and attachments stay where they are. */
  destroy(): void {
    const { world, id, phase } = this[state];
    if (phase === "live") world.removing([this[state]], (core) => core.destroy_entity(id));
  }

  // ---- Fields ----

  /** These two also reach a field that has the name of a built-in member. */
  getField(name: string): unknown {
    return this[state].table.field(name).read(this[state]);
  }

  setField(name: string, value: unknown): void {
    this[state].table.field(name).write(this[state], value);
  }

  /** Its class's position, whatever that field is called. */
  get pos(): Vector3 {
    return this.getField("pos") as Vector3;
  }

  set pos(value: Vector3Like) {
    this.setField("pos", value);
  }

  /** Its class's rotation: a number if that is an angle. */
  get rot(): Quaternion | number {
    return this.getField("rot") as Quaternion | number;
  }

  set rot(value: Rotation) {
    this.setField("rot", value);
  }

  /** Moves it, off its seat or parent too, and has clients jump there without interpolating. */
  teleport(pos: Vector3Like): void {
    const own = this[state];
    own.world.change((core) => {
      core.teleport(own.id, pos);
      own.table.forget(own);
    });
  }

  /** Shows a field with the `custom` condition to everyone, or hides it again. */
  setVisible(field: string, visible: boolean): void {
    const { world, id, table } = this[state];
    world.core.set_visible(id, table.field(field).id, visible);
  }

  /** Overrules that for one player; null removes the exception. */
  setVisibleTo(field: string, player: Entity, visible: boolean | null): void {
    const { world, id, table } = this[state];
    if (visible !== null) checkFlag("visible", visible);
    const visibility = [false, true, null].indexOf(visible);
    world.core.set_visible_to(id, table.field(field).id, world.requireId(player), visibility);
  }

  /** Whether its owner predicts it, for `autonomousOnly` and `simulatedOnly` fields. */
  get autonomous(): boolean {
    return this[state].settings.autonomous;
  }

  set autonomous(autonomous: boolean) {
    this[state].world.core.set_autonomous(this.id, autonomous);
    this[state].record({ autonomous });
  }

  save(options: SaveOptions = {}): SavedEntity {
    return save(this[state], options);
  }

  /** Writes what `saved` has, or if that fails, nothing. */
  load(saved: SavedEntity, options: LoadOptions = {}): void {
    load(this[state], saved, options);
  }

  // ---- Held by the field of the same name, or else by that stream-synced key ----

  get model(): Model {
    return this[state].trait<Model>("model", 0);
  }

  set model(model: Model) {
    if (typeof model !== "string" && typeof model !== "number") {
      wrongType("model", "a number or a string", model);
    }
    this[state].setTrait("model", model);
  }

  /** For clients to act on, since the server simulates no physics. */
  get collision(): boolean {
    return this[state].trait("collision", true);
  }

  set collision(collision: boolean) {
    checkFlag("collision", collision);
    this[state].setTrait("collision", collision);
  }

  /** While it is frozen, clients' writes to its position and rotation are vetoed. */
  get frozen(): boolean {
    return this[state].trait("frozen", false);
  }

  set frozen(frozen: boolean) {
    checkFlag("frozen", frozen);
    const { world, id } = this[state];
    world.change(() => {
      this[state].setTrait("frozen", frozen);
      world.vetoes.setFrozen(id, frozen);
    });
  }

  /** Without a field of this name, and for a virtual entity, false withholds it. */
  get visible(): boolean {
    const own = this[state];
    return (traitField(own.table, "visible")?.read(own) ?? !own.settings.hidden) as boolean;
  }

  set visible(visible: boolean) {
    checkFlag("visible", visible);
    const own = this[state];
    const field = traitField(own.table, "visible");
    field?.write(own, visible);
    if (!field || own.isVirtual) own.withhold({ hidden: !visible });
  }

  // ---- Who sees it ----

  get dimension(): number {
    return this[state].standing.dimension;
  }

  set dimension(dimension: number) {
    this[state].world.change((core) => core.set_dimension(this.id, dimension));
  }

  get match(): Match {
    const { world, standing } = this[state];
    return world.matches.get(standing.match) ?? world.defaultMatch;
  }

  /** False withholds it from every client but a player's own. */
  get streamed(): boolean {
    return this[state].settings.streamed;
  }

  set streamed(streamed: boolean) {
    checkFlag("streamed", streamed);
    this[state].withhold({ streamed });
  }

  /** How far away it is seen. Assign 0 for the usual distance. */
  get streamingDistance(): number {
    const { world, id, reads, isVirtual, settings } = this[state];
    if (isVirtual) return reads.virtual_entity(id).streamingDistance;
    return settings.streamingDistance || world.config.streamingDistance;
  }

  set streamingDistance(streamingDistance: number) {
    this[state].world.core.set_streaming_distance(this.id, streamingDistance);
    this[state].record({ streamingDistance });
  }

  /** Whether it is seen from anywhere in its dimension. */
  get alwaysRelevant(): boolean {
    return this[state].settings.alwaysRelevant;
  }

  set alwaysRelevant(alwaysRelevant: boolean) {
    this[state].world.core.set_always_relevant(this.id, alwaysRelevant);
    this[state].record({ alwaysRelevant });
  }

  // ---- Owners and parents ----

  get netOwner(): EntityOfType<"player"> | null {
    const { world, standing } = this[state];
    return world.entityOf(standing.netOwner) as EntityOfType<"player"> | null;
  }

  /** Null takes it back. With `disableMigration` it stays with that player. */
  setNetOwner(player: Entity | null, disableMigration = false): void {
    const { world, id } = this[state];
    const owner = player === null ? 0 : world.requireId(player);
    world.change((core) => {
      core.set_net_owner(id, owner, disableMigration);
      world.handedOver.add(id);
    });
  }

  /** Has its owner decided afresh, or with `disableMigration` leaves it with none. */
  resetNetOwner(disableMigration = false): void {
    this[state].world.change((core) => core.reset_net_owner(this.id, disableMigration));
  }

  /** What it sits in or is attached to. */
  get parent(): Entity | null {
    const { world, standing } = this[state];
    return world.entityOf(standing.parent);
  }

  /** Its occupants and attachments. */
  get children(): Entity[] {
    const { world, id, reads } = this[state];
    return world.entitiesOf(reads.children(id));
  }

  /** `offset` turns with the parent. */
  attachTo(parent: Entity, offset: Vector3Like = new Vector3()): void {
    const own = this[state];
    own.world.change((core) => {
      core.attach(own.id, own.world.requireId(parent), offset);
      own.mayHaveParent = true;
    });
  }

  /** Takes it from its seat or its parent, and leaves it where it is. */
  detach(): void {
    this[state].world.change((core) => core.detach(this.id));
  }
}

export const entityMetadata = coreMetadata((entity: Entity) => entity[state]);
for (const family of ["", "Synced", "StreamSynced"] as const) {
  Object.assign(Entity.prototype, metaMethods(family, entityMetadata));
}

export class GameObject extends Entity {}

export class Vehicle extends Entity {
  /** How many seats its class has. */
  get seats(): number {
    return this[state].table.info.seats;
  }

  get driver(): Occupant | null {
    return this.passengers[driverSeat] ?? null;
  }

  /** From seat to occupant, the driver included. */
  get passengers(): Partial<Record<number, Occupant>> {
    const seated = this.children.map((child) => [child[state].standing.seat, child] as const);
    return Object.fromEntries(seated.filter(([seat]) => seat !== onFoot)) as Record<number, Ped>;
  }
}

/** What can take a seat. */
export class Occupant extends Entity {
  get vehicle(): EntityOfType<"vehicle"> | null {
    return this.seat === onFoot ? null : (this.parent as EntityOfType<"vehicle">);
  }

  /** 1 is the driver's, and 0 is on foot. */
  get seat(): number {
    return this[state].standing.seat;
  }

  /** Throws `full` if another has the seat. */
  setIntoVehicle(vehicle: Entity, seat: number = driverSeat): void {
    const own = this[state];
    own.world.change((core) => {
      core.set_into_vehicle(own.id, own.world.requireId(vehicle), seat);
      own.mayHaveParent = true;
    });
  }

  removeFromVehicle(): void {
    if (this.seat !== onFoot) this.detach();
  }
}

export class Ped extends Occupant {}
