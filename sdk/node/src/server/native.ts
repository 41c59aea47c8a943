// The addon: the C interface, with results returned and failures thrown. Each call has its C name
// without the prefix, and "ambit/ambit.h" has its contract.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { AmbitError, type EntityType, type RawValue, type Vector3Like } from "@ambit/client/shared";
import type { ServerConfig } from "./config.js";

/** By `ambit_kind`. */
export const Kind = {
  boolean: 1,
  integer: 2,
  real: 3,
  vec3: 4,
  quat: 5,
  text: 6,
  bytes: 7,
  entity: 8,
} as const;

export interface Value {
  kind: number;
  as: RawValue;
}

/** A list of them, or `ambit_value`s as C lays them out. */
export type Values = Value[] | Uint32Array;

export interface NativeField {
  name: string;
  type: number;
  clientOwned: boolean;
  predicted: boolean;
  intMin: number;
  intMax: number;
  min: Vector3Like;
  max: Vector3Like;
  enumerators: string[];
  members: NativeField[];
}

export interface NativeClass {
  name: string;
  type: EntityType;
  seats: number;
  /** Places in `fields`, or -1. */
  position: number;
  rotation: number;
  fields: NativeField[];
  inputs: NativeField[];
}

/** `ServerConfig`, with a number for the axis and -1 for a cap that is off. */
export type NativeConfig = {
  [Key in keyof ServerConfig]: Key extends "upAxis" ? number : NonNullable<ServerConfig[Key]>;
} & { size: number };

export interface Standing {
  classId: number;
  dimension: number;
  match: number;
  netOwner: number;
  parent: number;
  seat: number;
}

/** Totals since the server started, or since one player connected. */
export interface Traffic {
  bytesSent: number;
  datagramsSent: number;
  datagramsLost: number;
  recordsSent: number;
  recordsDeferred: number;
  updatesAccepted: number;
  updatesRefused: number;
  updatesStale: number;
  /** Players' ticks that had an input in time, and that had none. */
  inputsTaken: number;
  inputsMissing: number;
}

export interface Area {
  match: number;
  dimension: number;
  types: number;
}

export interface GroupInfo {
  maxEntitiesInStream: number;
  maxStreamingDistance: number;
}

/** Where a server listens. */
export interface Addresses {
  readonly port: number;
  readonly httpPort: number;
  /** As "127.0.0.1:7788". */
  readonly address: string;
  readonly httpAddress: string;
  /** The SHA-256 of the server's public key, in hex. */
  readonly pin: string;
  /** Where a browser finds the game. */
  readonly url: string;
  /** Empty if the inspector is off. */
  readonly inspectorUrl: string;
}

/** What a transport can take in one tick. */
export interface Link {
  windowBytes: number;
  reliableBytes: number;
  datagramBytes: number;
}

export interface Outgoing {
  connection: number;
  /** 0 for a datagram, and 1 for the reliable channel. */
  channel: number;
  bytes: Uint8Array;
}

/** What `make_hook` gives. */
export type Hook = object;

/** The calls that read one entity. */
export interface Reads {
  entity(entity: number): Standing;
  get(entity: number, field: number): RawValue;
  get_values(entity: number, field: number): RawValue[];
  items(entity: number, field: number): number[];
  item_count(entity: number, field: number): number;
  item(entity: number, field: number, item: number): RawValue[];
  children(parent: number): number[];
  meta(entity: number, kind: number, key: string): Uint8Array;
  meta_keys(entity: number, kind: number): string[];
  virtual_entity(entity: number): { group: number; streamingDistance: number };
  traffic(player: number): Traffic & { roundTrip: number };
  export_entity(entity: number): Uint8Array;
}

/** The `ambit_server_` calls, less their first parameter. */
export interface Calls extends Reads {
  destroy(): void;
  get_config(): NativeConfig;
  reconfigure(config: [NativeConfig]): void;
  last_tick(): number;
  /** For `readEvents`; nothing if there are none. */
  take_events(kinds: number): ArrayBuffer | undefined;
  set_veto_hook(hook: Hook, enabled: boolean): void;
  set_leave_hook(hook: Hook): void;

  spawn(classId: number, match: number): number;
  destroy_entity(entity: number): void;
  exists(entity: number): boolean;
  teleport(entity: number, position: Vector3Like): void;
  import_entity(entity: number, data: Uint8Array, skipUnknownFields: boolean): void;

  set(entity: number, field: number, value: [Value]): void;
  set_values(entity: number, field: number, values: Values): void;
  read_column(
    entities: Uint32Array,
    field: number,
    column: { type: number; data: Float64Array; stride: number },
  ): void;
  add_item(entity: number, field: number, values: Values): number;
  set_item(entity: number, field: number, item: number, values: Values): void;
  remove_item(entity: number, field: number, item: number): void;
  set_autonomous(entity: number, autonomous: boolean): void;
  set_visible(entity: number, field: number, visible: boolean): void;
  set_visible_to(entity: number, field: number, player: number, visibility: number): void;

  open_match(name: string, settings: Uint8Array): number;
  find_match(name: string): number;
  match_info(match: number): { name: string; settings: Uint8Array; isHere: boolean };
  matches(): number[];
  emit_cluster(name: string, args: Uint8Array): void;
  destroy_match(match: number): void;
  join_match(player: number, match: number): void;
  match_entities(match: number): number[];

  set_dimension(entity: number, dimension: number): void;
  set_streaming_distance(entity: number, distance: number): void;
  set_always_relevant(entity: number, always: boolean): void;
  set_streamed(entity: number, streamed: boolean): void;
  set_viewpoints(player: number, from: { entity: number; point: Vector3Like }[], n: number): void;
  is_streamed(player: number, entity: number): boolean;
  streamed_entities(player: number): number[];

  set_net_owner(entity: number, player: number, pin: boolean): void;
  reset_net_owner(entity: number, disableMigration: boolean): void;
  set_net_ownership_disabled(player: number, disabled: boolean): void;
  set_into_vehicle(occupant: number, vehicle: number, seat: number): void;
  attach(child: number, parent: number, offset: Vector3Like): void;
  detach(child: number): void;

  create_group(info: [GroupInfo]): number;
  destroy_group(group: number): void;
  group(group: number): GroupInfo;
  create_virtual_entity(
    group: number,
    position: Vector3Like,
    options: [
      { streamingDistance: 0; match: number; hasClass: true; classId: number; data: Uint8Array },
    ],
  ): number;

  entities_in_range(centre: Vector3Like, range: number, area: [Area]): number[];
  closest_entities(centre: Vector3Like, range: number, limit: number, area: [Area]): number[];
  entities_in_dimension(area: [Area]): number[];
  create_colshape(shape: number, numbers: number[], count: number, area: [Area]): number;
  destroy_colshape(colshape: number): void;
  is_point_in(colshape: number, point: Vector3Like): boolean;
  is_entity_in(colshape: number, entity: number): boolean;

  next_step(numbers: Float64Array): void;
  step_get(field: number): RawValue;
  step_read(field: number, numbers: Float64Array): void;
  step_write(field: number, kind: number, numbers: Float64Array): void;
  seen_read(
    player: number,
    time: number,
    entity: number,
    field: number,
    numbers: Float64Array,
  ): void;
  seen_in_range(
    player: number,
    time: number,
    centre: Vector3Like,
    range: number,
    types: number,
  ): number[];
  raycast(
    player: number,
    time: number,
    origin: Vector3Like,
    direction: Vector3Like,
    distance: number,
    types: number,
  ): { entity: number; distance: number; point: Vector3Like }[];

  set_secret(secret: Uint8Array): void;
  claims(player: number): Uint8Array;
  request_claims(connection: number): Uint8Array;
  is_away(player: number): boolean;
  accept(connection: number): number;
  decline(connection: number, reason: string): void;
  kick(player: number, reason: string): void;
  set_budget(player: number, bytesPerSecond: number): void;

  set_meta(entity: number, kind: number, key: string, value: Uint8Array): void;
  set_meta_map(entity: number, kind: number, map: Uint8Array): void;
  delete_meta(entity: number, kind: number, key: string): boolean;
  emit(player: number, name: string, args: Uint8Array, delivery: number): void;
  emit_to(players: number[], name: string, args: Uint8Array, delivery: number): void;
  emit_all(name: string, args: Uint8Array, delivery: number): void;
  emit_streaming(entity: number, name: string, args: Uint8Array, delivery: number): void;
  call(player: number, name: string, args: Uint8Array, timeout: number): number;
  answer(call: number, value: Uint8Array): void;
  reject(call: number, message: string): void;

  connect(dialect: number, now: number): number;
  receive(connection: number, channel: number, bytes: Uint8Array, now: number): void;
  set_link(connection: number, link: [Link]): void;
  disconnect(connection: number, status: number, message: string): void;
  tick(now: number, output: Float64Array): void;

  host_info(): Addresses;
  host_peer(connection: number): { transport: number; ip: string };
  host_poll(): void;
  host_tick(): void;
  host_wakeup(): { timeout: number; descriptor: number };
  host_stop(reason: string): void;
  host_publish(path: string, content: Uint8Array): void;
  host_publish_file(path: string, file: string): void;
  host_unpublish(prefix: string): void;
}

export interface Watcher {
  /** Has the callback run once, when the descriptor is readable. */
  arm(): void;
  close(): void;
}

interface Addon {
  set_error_factory(make: (status: number, message: string) => Error): void;
  /** The caller must keep both the function and the hook. */
  make_hook(callback: (...args: never[]) => unknown): Hook;
  Watcher: new (descriptor: number, callback: () => void) => Watcher;

  schema_load(path: string): number;
  schema_destroy(schema: number): void;
  schema_classes(schema: number): NativeClass[];
  schema_descriptor(schema: number): Uint8Array;
  settings_load(dir: string): number;
  settings_destroy(settings: number): void;
  settings_get_info(settings: number): {
    schema: number;
    spawnSpread: number;
    shutdownTimeout: number;
    hasGateway: boolean;
    name: string;
    resources: string[];
    resourcesDir: string;
  };
  settings_listen(settings: number): number;
  default_config(): NativeConfig;
  server_create(schema: number, config: [NativeConfig]): number;
  server_write(server: number, writes: Uint32Array, count: number): void;
  read_output(output: Float64Array): {
    messages: Outgoing[];
    closings: { connection: number; reason: { status: number; message: string } }[];
  };
}

/** An installed package has the addon inside it. In a checkout it is in the build tree. */
function addonFile(): string {
  const home = fileURLToPath(new URL("../..", import.meta.url));
  if (!existsSync(resolve(home, "src"))) return resolve(home, "native/ambit.node");
  return resolve(process.env.AMBIT_BUILD || resolve(home, "../../build/release"), "lib/ambit.node");
}

export const native = createRequire(import.meta.url)(addonFile()) as Addon;
native.set_error_factory(AmbitError.fromStatus);

/** The calls on one server. `before` runs ahead of each. */
export function callsOn(server: number, before: () => void): Calls {
  const prefix = "server_";
  const calls = Object.entries(native)
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, call]) => [
      name.slice(prefix.length),
      (...args: unknown[]) => {
        before();
        return call(server, ...args);
      },
    ]);
  return Object.fromEntries(calls) as Calls;
}

/** Gives `undefined` if `work` fails with this code, as when a connection has ended meanwhile. */
export function unless<T>(code: AmbitError["code"], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof AmbitError && error.code === code) return undefined;
    throw error;
  }
}
