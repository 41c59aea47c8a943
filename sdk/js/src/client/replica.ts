// The calls of one `ambit_client`, in JavaScript's types. Entities are their ids.
import type { AmbitError } from "../shared/errors.js";
import type { FieldInfo } from "../shared/schema.js";
import type { RawValue } from "../shared/values.js";
import { statusOf } from "../transport/closing.js";
import type { Channel } from "../transport/transport.js";
import {
  ambit_client_config,
  ambit_client_event,
  ambit_client_events,
  ambit_client_info,
  ambit_directions,
  ambit_entity_info,
  ambit_group_info,
  ambit_ids,
  ambit_outgoing,
  ambit_outgoings,
  ambit_text,
  ambit_virtual_info,
  C,
} from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import {
  bytesAt,
  check,
  f32At,
  heap,
  i32At,
  i64At,
  idsAt,
  listAt,
  out,
  reasonAt,
  stage,
  stageBytes,
  stageText,
  succeeds,
  textAt,
  u32At,
  u8At,
} from "../wasm/memory.js";
import { withSchema } from "../wasm/schema.js";
import { stageValues, valueAt, valuesAt } from "../wasm/values.js";
import type { ConnectOptions } from "./options.js";

/** Where an entity stands in the world, apart from its fields. An id of 0 is none. */
export interface Standing {
  dimension: number;
  owner: number;
  parent: number;
  seat: number;
}

export interface VirtualInfo {
  group: number;
  streamingDistance: number;
  visible: boolean;
}

export interface GroupInfo {
  maxEntitiesInStream: number;
  maxStreamingDistance: number;
}

/** Counts are the session's, and times are in milliseconds. */
export interface CoreStats {
  roundTrip: number;
  /** How far interpolated reads are behind the server's time. */
  interpolationDelay: number;
  bytesReceived: number;
  bytesSent: number;
  frames: number;
  datagramsLate: number;
  tickRate: number;
  /** The newest that has arrived. */
  tick: number;
  /** Predictions that the server's state differed from. */
  corrections: number;
  /** Times that it got in again after a lost connection, resumed or not. */
  reconnects: number;
  /** How many later inputs the server held at its newest tick; below 0, it had none. */
  inputsBuffered: number;
}

function microseconds(milliseconds: number): bigint {
  return BigInt(Math.round(milliseconds * 1000));
}

function stageConfig(options: ConnectOptions): number {
  const config = stage(ambit_client_config.sizeof);
  core.ambit_client_config_default(config);
  const { interpolationDelayMax, extrapolationMax, teleportSpeed, payload = "" } = options;
  const putTime = (offset: number, time?: number) =>
    time === undefined || heap().setBigInt64(config + offset, microseconds(time), true);
  putTime(ambit_client_config.interpolation_delay_max, interpolationDelayMax);
  putTime(ambit_client_config.extrapolation_max, extrapolationMax);
  putTime(ambit_client_config.correction_time, options.correctionTime);
  putTime(ambit_client_config.reconnect_time, options.reconnectTime);
  if (typeof options.token === "string")
    stageText(options.token, config + ambit_client_config.token);
  if (teleportSpeed !== undefined) {
    heap().setFloat32(config + ambit_client_config.teleport_speed, teleportSpeed, true);
  }
  if (typeof payload === "string") stageText(payload, config + ambit_client_config.payload);
  else stageBytes(payload, config + ambit_client_config.payload);
  heap().setUint8(config + ambit_client_config.keep_departed, 1);
  return config;
}

/** A client whose last session has ended can still be read, so nothing says when to free it. */
const unreachable = new FinalizationRegistry<number>(core.ambit_client_destroy);

export class Replica {
  readonly handle: number;

  constructor(descriptor: Uint8Array, options: ConnectOptions) {
    this.handle = withSchema(descriptor, (schema) => {
      check(core.ambit_client_create(schema, stageConfig(options), out));
      return u32At(out);
    });
    unreachable.register(this, this.handle, this);
  }

  destroy(): void {
    unreachable.unregister(this);
    core.ambit_client_destroy(this.handle);
  }

  // ---- The loop. Times are in milliseconds since this was made. ----

  receive(channel: Channel, bytes: Uint8Array, now: number): void {
    check(core.ambit_client_receive(this.handle, channel, stageBytes(bytes), microseconds(now)));
  }

  /** `send` must not call `receive`, `update` or `disconnect`. */
  update(now: number, send: (channel: Channel, bytes: Uint8Array) => void): void {
    check(core.ambit_client_update(this.handle, microseconds(now), out));
    let at = u32At(out + ambit_outgoings.data);
    for (let left = u32At(out + ambit_outgoings.size); left > 0; left--) {
      send(u32At(at + ambit_outgoing.channel) as Channel, bytesAt(at + ambit_outgoing.bytes));
      at += ambit_outgoing.sizeof;
    }
  }

  disconnect(reason: AmbitError): void {
    check(core.ambit_client_disconnect(this.handle, statusOf(reason), stageText(reason.message)));
  }

  /** Gives `take` the address of each unread `ambit_client_event` of the set `kinds`. */
  takeEvents(kinds: bigint, take: (event: number) => void): void {
    check(core.ambit_client_take_events(this.handle, kinds, out));
    let at = u32At(out + ambit_client_events.data);
    for (let left = u32At(out + ambit_client_events.size); left > 0; left--) {
      take(at);
      at += ambit_client_event.sizeof;
    }
  }

  reportChanges(field: FieldInfo, report: boolean): void {
    check(core.ambit_client_report_changes(this.handle, field.id, Number(report)));
  }

  setToken(token: string): void {
    check(core.ambit_client_set_token(this.handle, stageText(token)));
  }

  wantsConnection(): boolean {
    return u8At(this.#info() + ambit_client_info.wants_connection) !== 0;
  }

  /** Where that connection should go, unless it is to the server that the game chose. */
  serverUrl(): string | undefined {
    check(core.ambit_client_directions(this.handle, out));
    return textAt(out + ambit_directions.url) || undefined;
  }

  /** Why it is closed or reconnecting. */
  closeReason(): AmbitError {
    return reasonAt(this.#info() + ambit_client_info.close_reason);
  }

  upAxis(): "z" | "y" {
    return u32At(this.#info() + ambit_client_info.up_axis) === C.AMBIT_UP_Y ? "y" : "z";
  }

  serverTime(): number {
    return i64At(this.#info() + ambit_client_info.server_time) / 1000;
  }

  renderTime(): number {
    return i64At(this.#info() + ambit_client_info.render_time) / 1000;
  }

  stats(): CoreStats {
    const info = this.#info();
    const count = (offset: number) => i64At(info + offset);
    return {
      roundTrip: count(ambit_client_info.round_trip) / 1000,
      interpolationDelay:
        (count(ambit_client_info.server_time) - count(ambit_client_info.render_time)) / 1000,
      bytesReceived: count(ambit_client_info.bytes_received),
      bytesSent: count(ambit_client_info.bytes_sent),
      frames: count(ambit_client_info.frames),
      datagramsLate: count(ambit_client_info.datagrams_late),
      tickRate: u32At(info + ambit_client_info.tick_rate),
      tick: count(ambit_client_info.newest_tick),
      corrections: count(ambit_client_info.corrections),
      reconnects: count(ambit_client_info.reconnects),
      inputsBuffered: i32At(info + ambit_client_info.inputs_buffered),
    };
  }

  #info(): number {
    check(core.ambit_client_get_info(this.handle, out));
    return out;
  }

  // ---- Entities ----

  standing(entity: bigint): Standing {
    check(core.ambit_client_entity(this.handle, entity, out));
    return {
      dimension: i32At(out + ambit_entity_info.dimension),
      owner: i64At(out + ambit_entity_info.net_owner),
      parent: i64At(out + ambit_entity_info.parent),
      seat: u32At(out + ambit_entity_info.seat),
    };
  }

  /** 0 if the seat is free, or the vehicle is not streamed. */
  occupant(vehicle: bigint, seat: number): number {
    return succeeds(core.ambit_client_occupant(this.handle, vehicle, seat, out)) ? i64At(out) : 0;
  }

  /** Gives the address of an `ambit_value`, which lasts until the next call. */
  locate(entity: bigint, field: FieldInfo, reading: number): number {
    check(core.ambit_client_get(this.handle, entity, field.id, reading, out));
    return out;
  }

  /** One value for each of the field's leaves. */
  get(entity: bigint, field: FieldInfo, reading: number): RawValue[] {
    if (field.type !== "record") return [valueAt(this.locate(entity, field, reading))];
    check(core.ambit_client_get_values(this.handle, entity, field.id, reading, out));
    return valuesAt(out);
  }

  set(entity: bigint, field: FieldInfo, values: RawValue[]): void {
    check(core.ambit_client_set_values(this.handle, entity, field.id, stageValues(field, values)));
  }

  items(entity: bigint, field: FieldInfo): number[] {
    check(core.ambit_client_items(this.handle, entity, field.id, out));
    return idsAt(out);
  }

  itemCount(entity: bigint, field: FieldInfo): number {
    check(core.ambit_client_items(this.handle, entity, field.id, out));
    return u32At(out + ambit_ids.size);
  }

  item(entity: bigint, field: FieldInfo, id: number): RawValue[] | undefined {
    const found = succeeds(core.ambit_client_item(this.handle, entity, field.id, BigInt(id), out));
    return found ? valuesAt(out) : undefined;
  }

  addItem(entity: bigint, field: FieldInfo, values: RawValue[]): number {
    const item = stageValues(field.members[0], values);
    check(core.ambit_client_add_item(this.handle, entity, field.id, item, out));
    return i64At(out);
  }

  setItem(entity: bigint, field: FieldInfo, id: number, values: RawValue[]): void {
    const item = stageValues(field.members[0], values);
    check(core.ambit_client_set_item(this.handle, entity, field.id, BigInt(id), item));
  }

  /** False if there is no such item. */
  removeItem(entity: bigint, field: FieldInfo, id: number): boolean {
    const status = core.ambit_client_remove_item(this.handle, entity, field.id, BigInt(id));
    if (status !== C.AMBIT_UNKNOWN_ITEM) check(status);
    return status !== C.AMBIT_UNKNOWN_ITEM;
  }

  // ---- Virtual entities. Null is for one, or a group, that the client does not know. ----

  virtualInfo(entity: bigint): VirtualInfo | null {
    if (!succeeds(core.ambit_client_virtual_entity(this.handle, entity, out))) return null;
    return {
      group: i64At(out + ambit_virtual_info.group),
      streamingDistance: f32At(out + ambit_virtual_info.streaming_distance),
      visible: u8At(out + ambit_virtual_info.visible) !== 0,
    };
  }

  group(id: number): GroupInfo | null {
    if (!succeeds(core.ambit_client_group(this.handle, BigInt(id), out))) return null;
    return {
      maxEntitiesInStream: u32At(out + ambit_group_info.max_entities_in_stream),
      maxStreamingDistance: f32At(out + ambit_group_info.max_streaming_distance),
    };
  }

  groups(): number[] {
    check(core.ambit_client_groups(this.handle, out));
    return idsAt(out);
  }

  // ---- Metadata, events and calls, with values as MessagePack ----

  /** A view that lasts until the next call. It is empty for a key that is absent. */
  meta(entity: bigint, kind: number, key: string): Uint8Array {
    check(core.ambit_client_meta(this.handle, entity, kind, stageText(key), out));
    return bytesAt(out);
  }

  metaKeys(entity: bigint, kind: number): string[] {
    check(core.ambit_client_meta_keys(this.handle, entity, kind, out));
    return listAt(out, ambit_text.sizeof, textAt);
  }

  setMeta(entity: bigint, kind: number, key: string, value: Uint8Array): void {
    check(core.ambit_client_set_meta(this.handle, entity, kind, stageText(key), stageBytes(value)));
  }

  setMetaMap(entity: bigint, kind: number, map: Uint8Array): void {
    check(core.ambit_client_set_meta_map(this.handle, entity, kind, stageBytes(map)));
  }

  deleteMeta(entity: bigint, kind: number, key: string): boolean {
    check(core.ambit_client_delete_meta(this.handle, entity, kind, stageText(key), out));
    return u8At(out) !== 0;
  }

  emit(name: string, args: Uint8Array, delivery: number): void {
    check(core.ambit_client_emit(this.handle, stageText(name), stageBytes(args), delivery));
  }

  call(name: string, args: Uint8Array): number {
    check(core.ambit_client_call(this.handle, stageText(name), stageBytes(args), 0n, out));
    return i64At(out);
  }

  /** Throws only for a value past a limit, and not because the call or the session is over. */
  answer(call: number, value: Uint8Array): void {
    const status = core.ambit_client_answer(this.handle, BigInt(call), stageBytes(value));
    const over = [C.AMBIT_CLOSED, C.AMBIT_UNKNOWN_ID, C.AMBIT_BAD_ARGUMENT].includes(status);
    check(over ? 0 : status);
  }

  reject(call: number, message: string): void {
    succeeds(core.ambit_client_reject(this.handle, BigInt(call), stageText(message)));
  }
}
