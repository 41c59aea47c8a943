// The types of the `ambit` object. docs/javascript-server.md describes it.
import type {
  Basics,
  AmbitError,
  Classes,
  ClassesOfType,
  ClassName,
  EntityType,
  ErrorCode,
  FieldsOf,
  Handler,
  MetaMethods,
  Quaternion,
  Step,
  Timers,
  TypeName,
  Vector3,
  Vector3Like,
} from "@ambit/client/shared";
import type { BaseObject } from "./base-object.js";
import type { Colshape } from "./colshape.js";
import type { liveSettings, ServerConfig } from "./config.js";
import type { ConnectionRequest } from "./connections.js";
import type { Entity, GameObject, Model, Ped, Rotation, Vehicle } from "./entity.js";
import type { ObjectList } from "./lists.js";
import type { Match, MatchList, MatchOptions } from "./match.js";
import type { Traffic } from "./native.js";
import type { View } from "./play.js";
import type { Player } from "./player.js";
import type { LoadOptions, SavedEntity } from "./saving.js";
import type { VetoHook } from "./vetoes.js";
import type { VirtualEntity, VirtualEntityGroup } from "./virtual.js";

interface Bases {
  player: Player;
  vehicle: Vehicle;
  ped: Ped;
  object: GameObject;
  virtualEntity: VirtualEntity;
}

type Fields<C extends string> = FieldsOf<C, Entity>;

/** What a class's `rot` reads as. Any `Rotation` may be assigned. */
interface Turning<Read> {
  get rot(): Read;
  set rot(value: Rotation);
}

/** `Base` with the fields of the class `C`, less those that its own members hide. */
export type WithFields<Base, C extends string> = C extends unknown
  ? Base &
      Omit<Fields<C>, keyof Base> &
      (Fields<C> extends { rot: infer Read } ? Turning<Read> : unknown)
  : never;

/** An entity of the class `C`, with its fields. */
export type EntityOf<C extends string> = C extends keyof Classes<Entity>
  ? Classes<Entity>[C] extends { type: infer T extends TypeName }
    ? WithFields<Bases[T], C>
    : never
  : WithFields<Entity, C>;

/** An entity of any class of the type `T`. */
export type EntityOfType<T extends TypeName> = [ClassesOfType<T>] extends [never]
  ? Bases[T]
  : WithFields<Bases[T], ClassesOfType<T>>;

type AnyPlayer = EntityOfType<"player">;
type AnyVehicle = EntityOfType<"vehicle">;

export type ServerStep = Step<Entity, AnyPlayer> & View;

/** What any new entity may be given. */
export interface CommonProperties {
  pos?: Vector3Like;
  rot?: Rotation;
  model?: Model;
  match?: Match;
  dimension?: number;
  streamingDistance?: number;
  streamed?: boolean;
  alwaysRelevant?: boolean;
  autonomous?: boolean;
  visible?: boolean;
  frozen?: boolean;
  collision?: boolean;
  /** These two are for a virtual entity: its group, and its first stream-synced metadata. */
  group?: VirtualEntityGroup;
  data?: Record<string, unknown>;
}

type Assignable<T> = T extends Quaternion ? Rotation : T extends Vector3 ? Vector3Like : T;

export type PropertiesOf<C extends string> = CommonProperties & {
  [Name in Exclude<keyof Fields<C>, keyof CommonProperties>]?: Assignable<Fields<C>[Name]>;
};

type MetaChange = [key: string, value: unknown, oldValue: unknown];
type SeatChange = [player: AnyPlayer, vehicle: AnyVehicle, seat: number];
type StreamChange = [playerId: number, entityId: number, entityType: EntityType];

export interface ServerEvents {
  connectionQueueAdd: [request: ConnectionRequest];
  playerConnectDenied: [reason: string, code: ErrorCode, request: ConnectionRequest | null];
  /** With `hasMoved` it has come from another server, with its fields and its metadata. */
  playerConnect: [player: AnyPlayer, hasMoved: boolean];
  playerReady: [player: AnyPlayer];
  playerAway: [player: AnyPlayer, reason: string, code: ErrorCode];
  playerResume: [player: AnyPlayer];
  undelivered: [player: AnyPlayer, name: string | null, args: unknown[]];
  playerDisconnect: [player: AnyPlayer, reason: string, code: ErrorCode];
  playerSpawn: [player: AnyPlayer];
  playerDamage: [
    victim: AnyPlayer,
    attacker: Entity | null,
    healthDamage: number,
    armourDamage: number,
    cause: unknown,
  ];
  playerDeath: [victim: AnyPlayer, killer: Entity | null, cause: unknown];
  playerDimensionChange: [player: AnyPlayer, oldDimension: number, newDimension: number];
  playerMatchChange: [player: AnyPlayer, match: Match];
  playerMoveFailed: [player: AnyPlayer, match: Match, reason: AmbitError];
  /** With `isRestart` it has run before, on a server that lost it. */
  matchStart: [match: Match, isRestart: boolean];
  matchStop: [match: Match, reason: string, code: ErrorCode];
  playerEnteringVehicle: SeatChange;
  playerEnteredVehicle: SeatChange;
  playerLeftVehicle: SeatChange;
  playerChangedVehicleSeat: [player: AnyPlayer, vehicle: AnyVehicle, oldSeat: number, seat: number];
  baseObjectCreate: [object: BaseObject];
  removeEntity: [entity: Entity];
  baseObjectRemove: [object: BaseObject];
  entityStreamIn: StreamChange;
  entityStreamOut: StreamChange;
  netOwnerChange: [entity: Entity, owner: AnyPlayer | null, oldOwner: AnyPlayer | null];
  entityEnterColshape: [colshape: Colshape, entity: Entity];
  entityLeaveColshape: [colshape: Colshape, entity: Entity];
  metaChange: [object: BaseObject, ...MetaChange];
  syncedMetaChange: [entity: Entity, ...MetaChange];
  streamSyncedMetaChange: [entity: Entity, ...MetaChange];
  localMetaChange: [player: AnyPlayer, ...MetaChange];
  globalMetaChange: MetaChange;
  globalSyncedMetaChange: MetaChange;
  updateRefused: [player: AnyPlayer, entity: Entity | null, reason: AmbitError];
  messageRefused: [player: AnyPlayer, name: string, reason: AmbitError];
  resourceError: [error: unknown, file: string, line: number, stack: string, resource: string];
  resourceStart: [];
  resourceStop: [];
  anyResourceStart: [name: string];
  anyResourceStop: [name: string];
  serverStarted: [];
  consoleCommand: [name: string, ...args: string[]];
}

type HandlerOf<Name extends string> = Name extends keyof ServerEvents
  ? (...args: ServerEvents[Name]) => unknown
  : Handler;

/** Offers the built-in names for completion, and takes any. */
type EventName = keyof ServerEvents | (string & {});

type ClientHandler = Handler<[player: AnyPlayer]>;
type ClusterHandler = Handler<[server: string]>;
type Unsubscribe = () => void;
type Emit<To extends unknown[]> = (...args: [...to: To, name: string, ...args: unknown[]]) => void;
type Twins<Name extends string, To extends unknown[]> = Record<
  Name | `${Name}Unreliable`,
  Emit<To>
>;

type Create<T extends TypeName> = (
  model: Model,
  pos: Vector3Like,
  rot?: Rotation,
  properties?: PropertiesOf<ClassesOfType<T>>,
) => Promise<EntityOfType<T>>;

type LiveSetting = (typeof liveSettings)[number];
type SettingMethods = {
  [Key in LiveSetting as `get${Capitalize<Key>}`]: () => ServerConfig[Key];
} & {
  [Key in LiveSetting as `set${Capitalize<Key>}`]: (value: ServerConfig[Key]) => void;
};

/** Which entities a query is about. `types` has a bit for each `EntityType`; 0 is all but virtual. */
type Filter = [types?: number, match?: Match];

export interface ServerAmbit
  extends
    Basics,
    Timers,
    SettingMethods,
    MetaMethods<"">,
    MetaMethods<"Synced">,
    Twins<"emitClient", [players: Player | readonly Player[]]>,
    Twins<"emitAllClients", []>,
    Twins<"emitStreaming", [entity: Entity]> {
  readonly Entity: ObjectList<Entity>;
  readonly Player: ObjectList<AnyPlayer>;
  readonly Vehicle: ObjectList<AnyVehicle>;
  readonly Ped: ObjectList<EntityOfType<"ped">>;
  readonly Object: ObjectList<EntityOfType<"object">>;
  readonly VirtualEntity: ObjectList<EntityOfType<"virtualEntity">>;
  readonly VirtualEntityGroup: ObjectList<VirtualEntityGroup>;
  readonly Colshape: ObjectList<Colshape>;
  readonly Match: MatchList;
  readonly classes: { readonly [C in ClassName]: ObjectList<EntityOf<C>> };

  on<Name extends EventName>(name: Name, handler: HandlerOf<Name>): Unsubscribe;
  once<Name extends EventName>(name: Name, handler: HandlerOf<Name>): Unsubscribe;
  off<Name extends EventName>(name: Name, handler: HandlerOf<Name>): void;
  /** Runs the handlers of every resource, now. */
  emit(name: string, ...args: unknown[]): void;
  /** For clients' events, reliable or not. All but the player may be forged. */
  onClient(name: string, handler: ClientHandler): Unsubscribe;
  onceClient(name: string, handler: ClientHandler): Unsubscribe;
  offClient(name: string, handler: ClientHandler): void;
  /** To every server of the cluster, this one included. Entities in it become null. */
  emitCluster(name: string, ...args: unknown[]): void;
  /** The handler gets the sender's name first. */
  onCluster(name: string, handler: ClusterHandler): Unsubscribe;
  onceCluster(name: string, handler: ClusterHandler): Unsubscribe;
  offCluster(name: string, handler: ClusterHandler): void;
  /** Answers with what the handler returns or resolves to. A name has one handler. */
  onRpc(name: string, handler: ClientHandler): void;
  offRpc(name: string, handler?: ClientHandler): void;
  /** Runs once a tick for each player, if their class has an input, before `everyTick`. */
  onStep(handler: (step: ServerStep) => unknown): Unsubscribe;
  /** A resource has one, and null removes it. */
  setVetoHook(allow: VetoHook | null): void;

  create<C extends ClassName>(className: C, properties?: PropertiesOf<C>): EntityOf<C>;
  createVehicle: Create<"vehicle">;
  createPed: Create<"ped">;
  createObject: Create<"object">;
  createVirtualEntityGroup(
    maxEntitiesInStream?: number,
    maxStreamingDistance?: number,
  ): Promise<VirtualEntityGroup>;
  createVirtualEntity(
    group: VirtualEntityGroup,
    pos: Vector3Like,
    streamingDistance?: number,
    data?: Record<string, unknown>,
  ): Promise<EntityOfType<"virtualEntity">>;
  /** Makes an entity from what `save` gave. A virtual one needs a `group`. */
  load(
    saved: SavedEntity,
    options?: LoadOptions & Pick<CommonProperties, "match" | "group">,
  ): Entity;
  createMatch(options?: MatchOptions): Match;
  /** Where players start. */
  readonly defaultMatch: Match;

  ColshapeSphere: new (x: number, y: number, z: number, radius: number) => Colshape;
  ColshapeCylinder: new (
    x: number,
    y: number,
    z: number,
    radius: number,
    height: number,
  ) => Colshape;
  ColshapeCircle: new (x: number, y: number, radius: number) => Colshape;
  ColshapeRectangle: new (x1: number, y1: number, x2: number, y2: number) => Colshape;
  ColshapeCuboid: new (...corners: [number, number, number, number, number, number]) => Colshape;
  ColshapePolygon: new (minZ: number, maxZ: number, points: { x: number; y: number }[]) => Colshape;

  /** A range of 0, or a negative limit, is unbounded. */
  getEntitiesInRange(
    pos: Vector3Like,
    range: number,
    dimension?: number,
    ...only: Filter
  ): Entity[];
  getClosestEntities(
    pos: Vector3Like,
    range: number,
    dimension?: number,
    limit?: number,
    ...only: Filter
  ): Entity[];
  getEntitiesInDimension(dimension: number, ...only: Filter): Entity[];

  getServerConfig(): ServerConfig;
  getTraffic(): Traffic;
  /** Milliseconds since the server started, on the clock that clients estimate. */
  getNetTime(): number;
  log(...values: unknown[]): void;
  logDebug(...values: unknown[]): void;
  logWarning(...values: unknown[]): void;
  logError(...values: unknown[]): void;
}
