// Turns the core's events into scripts' events, in two steps. Whatever needs the replica is done at
// once. What scripts can see is queued, since it may have to wait for a resource to start.
import { EntityType } from "../shared/constants.js";
import { metaEventName } from "../shared/metadata.js";
import { fieldById } from "../shared/schema.js";
import { ambit_client_event as member, C } from "../wasm/abi.js";
import { bytesAt, i32At, i64At, reasonAt, textAt, u32At } from "../wasm/memory.js";
import { vectorAt } from "../wasm/values.js";
import type { ClientState, StreamOutReason, StreamRecord } from "./api.js";
import type { Client } from "./client.js";
import { stateOf, type Entity } from "./entities.js";
import type { World } from "./world.js";

const reasons: StreamOutReason[] = ["outOfRange", "destroyed", "hidden", "disconnected"];

const allKinds = BigInt.asUintN(64, -1n);
const withoutMoves =
  allKinds ^
  (1n << BigInt(C.AMBIT_CLIENT_EVENT_VIRTUAL_POSITION_CHANGE)) ^
  (1n << BigInt(C.AMBIT_CLIENT_EVENT_WORLD_OBJECT_POSITION_CHANGE));

/** `EntityId::index_bits`. */
const idsPerGeneration = 2 ** 23;

function recordOf(entity: Entity): StreamRecord {
  const state = stateOf(entity);
  const field = state.findField("model");
  // Where the server keeps the model of a class that has no such field.
  const model = field ? state.read(field) : entity.getStreamSyncedMeta("model");
  return {
    entityId: entity.id,
    entityType: state.type,
    generation: Math.ceil(entity.id / idsPerGeneration),
    model: (model ?? 0) as StreamRecord["model"],
    scriptId: entity.scriptID,
  };
}

/** For one session. */
export class Intake {
  /** Whether the server has welcomed the client, and whether the core has closed. */
  welcomed = false;
  closed = false;
  /** Unlike the core's, it is "connected" only once the player has streamed in. */
  state: ClientState = "connecting";

  readonly #world: World;
  /** It may be gone by the time that the player has left it. */
  #vehicle: Entity | null = null;
  /** The entity whose events of departure are being taken. */
  #leaving: Entity | null = null;

  constructor(private readonly client: Client) {
    this.#world = client.world;
  }

  takeAll(): void {
    const { events, replica } = this.#world;
    const hearsMoves =
      events.has("virtualEntityPositionChange") || events.has("worldObjectPositionChange");
    replica.takeEvents(hearsMoves ? allKinds : withoutMoves, this.#take);
  }

  readonly #take = (at: number): void => {
    const kind = u32At(at + member.kind);
    const id = i64At(at + member.entity);
    try {
      if (kind === C.AMBIT_CLIENT_EVENT_CONNECTED) this.#welcome(id, false);
      else if (kind === C.AMBIT_CLIENT_EVENT_RESUMED) this.#welcome(id, true);
      else if (kind === C.AMBIT_CLIENT_EVENT_CONNECTION_LOST) this.#lose(at);
      else if (kind === C.AMBIT_CLIENT_EVENT_DISCONNECTED) this.closed = true;
      else if (kind === C.AMBIT_CLIENT_EVENT_BASE_OBJECT_CREATE) this.#create(at, id);
      else if (kind <= C.AMBIT_CLIENT_EVENT_BASE_OBJECT_REMOVE)
        this.#takeLifecycle(at, kind, this.#entity(id));
      else if (kind < C.AMBIT_CLIENT_EVENT_META_CHANGE)
        this.#takeChange(at, kind, this.#entity(id));
      else this.#takeMessage(at, kind, id);
    } catch (error) {
      // A failure costs its own event, and no other.
      this.client.queue.push(() => this.client.root.report(error));
    }
  };

  #entity(id: number): Entity {
    return this.#world.entityOf(id) as Entity;
  }

  #raise(name: string, ...args: unknown[]): void {
    this.client.queue.push(() => this.#world.events.emit(name, ...args));
  }

  #welcome(playerId: number, isResumed: boolean): void {
    this.welcomed = true;
    this.#world.welcome(playerId, isResumed);
    this.client.welcomed();
    this.#raise(isResumed ? "connectionResume" : "connectionComplete");
  }

  #lose(at: number): void {
    this.state = "reconnecting";
    this.#raise("connectionLost", reasonAt(at + member.error));
  }

  #create(at: number, id: number): void {
    const world = this.#world;
    const entity = world.create(
      id,
      u32At(at + member.class_id),
      u32At(at + member.type) as EntityType,
    );
    this.client.queue.push(() => world.list(entity, "known", true));
    this.#raise("baseObjectCreate", entity);
  }

  #takeLifecycle(at: number, kind: number, entity: Entity): void {
    const world = this.#world;
    const reason = reasons[u32At(at + member.reason)];
    switch (kind) {
      case C.AMBIT_CLIENT_EVENT_STREAM_IN:
        return this.#arrive(entity);
      case C.AMBIT_CLIENT_EVENT_WORLD_OBJECT_STREAM_IN:
        return this.#raise("worldObjectStreamIn", entity);
      case C.AMBIT_CLIENT_EVENT_VIRTUAL_STREAM_IN:
        return this.#raise("virtualEntityStreamIn", entity);
      case C.AMBIT_CLIENT_EVENT_VIRTUAL_STREAM_OUT:
        this.#beginToLeave(entity);
        return this.#raise("virtualEntityStreamOut", entity, reason);
      case C.AMBIT_CLIENT_EVENT_WORLD_OBJECT_STREAM_OUT:
        this.#beginToLeave(entity);
        return this.#raise("worldObjectStreamOut", entity, reason);
      case C.AMBIT_CLIENT_EVENT_STREAM_OUT:
        return this.#leave(entity, reason);
      case C.AMBIT_CLIENT_EVENT_BASE_OBJECT_REMOVE:
        world.forget(entity);
        this.#raise("baseObjectRemove", entity);
        return this.client.queue.push(() => world.list(entity, "known", false));
    }
  }

  #arrive(entity: Entity): void {
    const world = this.#world;
    const state = stateOf(entity);
    state.arrive();
    if (state.type === EntityType.VirtualEntity)
      state.virtual = world.replica.virtualInfo(state.key);
    if (entity.id === world.playerId) {
      this.state = "connected";
      this.client.playerArrived(entity);
    }
    this.client.queue.push(() => {
      world.list(entity, "streamed", true);
      if (world.events.has("entityStreamIn")) world.events.emit("entityStreamIn", recordOf(entity));
    });
  }

  #beginToLeave(entity: Entity): void {
    if (this.#leaving === entity) return;
    this.#leaving = entity;
    const world = this.#world;
    const state = stateOf(entity);
    state.depart();
    this.client.queue.push(() => {
      world.list(entity, "streamed", false);
      world.handles.release(entity);
      if (state.type !== EntityType.VirtualEntity) world.events.emit("removeEntity", entity);
    });
  }

  #leave(entity: Entity, reason: StreamOutReason): void {
    const { events } = this.#world;
    this.#beginToLeave(entity);
    this.#leaving = null;
    this.client.queue.push(() => {
      if (events.has("entityStreamOut")) events.emit("entityStreamOut", recordOf(entity), reason);
      stateOf(entity).handle = null;
    });
  }

  #takeChange(at: number, kind: number, entity: Entity): void {
    const dimension = i32At(at + member.dimension);
    const oldDimension = i32At(at + member.old_dimension);
    const seat = u32At(at + member.seat);
    const playerAt = (offset: number) => this.#world.entityOf(i64At(at + offset));
    switch (kind) {
      case C.AMBIT_CLIENT_EVENT_FIELD_CHANGE:
        return this.#change(at, entity);
      case C.AMBIT_CLIENT_EVENT_ITEM_ADD:
        return this.#change(at, entity, "itemAdd");
      case C.AMBIT_CLIENT_EVENT_ITEM_CHANGE:
        return this.#change(at, entity, "itemChange");
      case C.AMBIT_CLIENT_EVENT_ITEM_REMOVE:
        return this.#change(at, entity, "itemRemove");
      case C.AMBIT_CLIENT_EVENT_VIRTUAL_POSITION_CHANGE:
        return this.#raise(
          "virtualEntityPositionChange",
          entity,
          vectorAt(at + member.old_position),
        );
      case C.AMBIT_CLIENT_EVENT_WORLD_OBJECT_POSITION_CHANGE:
        return this.#raise("worldObjectPositionChange", entity, vectorAt(at + member.old_position));
      case C.AMBIT_CLIENT_EVENT_OWNER_CHANGE:
        return this.#raise(
          "netOwnerChange",
          entity,
          playerAt(member.owner),
          playerAt(member.old_owner),
        );
      case C.AMBIT_CLIENT_EVENT_CORRECTED:
        return this.#raise("corrected", entity);
      case C.AMBIT_CLIENT_EVENT_LOCAL_DIMENSION:
        return this.#raise("localDimension", dimension, oldDimension);
      case C.AMBIT_CLIENT_EVENT_PLAYER_DIMENSION_CHANGE:
        return this.#raise("playerDimensionChange", entity, oldDimension, dimension);
      case C.AMBIT_CLIENT_EVENT_ENTERED_VEHICLE:
        return this.#raise("enteredVehicle", (this.#vehicle = entity), seat);
      case C.AMBIT_CLIENT_EVENT_LEFT_VEHICLE:
        return this.#raise("leftVehicle", entity ?? this.#vehicle, seat);
      case C.AMBIT_CLIENT_EVENT_CHANGED_SEAT:
        return this.#raise(
          "changedVehicleSeat",
          entity ?? this.#vehicle,
          u32At(at + member.old_seat),
          seat,
        );
    }
  }

  #change(at: number, entity: Entity, itemEvent?: string): void {
    const field = fieldById(this.#world.classes, u32At(at + member.field));
    if (itemEvent) this.#raise(itemEvent, entity, field.name, i64At(at + member.item));
    this.client.queue.push(() => this.client.changes.raise(entity, field));
  }

  #takeMessage(at: number, kind: number, id: number): void {
    const name = textAt(at + member.name);
    if (kind === C.AMBIT_CLIENT_EVENT_META_CHANGE) return this.#changeMeta(at, id, name);
    if (kind === C.AMBIT_CLIENT_EVENT_CALL_RESULT) return this.#endCall(at);
    const { client } = this;
    const { codec, replica } = this.#world;
    const args = codec.decodeArgs(bytesAt(at + member.args));
    if (kind === C.AMBIT_CLIENT_EVENT_UNDELIVERED) return this.#raise("undelivered", name, args);
    if (kind === C.AMBIT_CLIENT_EVENT_REMOTE_EVENT) {
      const reliable = u32At(at + member.delivery) === C.AMBIT_RELIABLE;
      return client.queue.push(() => client.raiseRemote(name, args, reliable));
    }
    const call = i64At(at + member.call);
    const reply = {
      answer(value: unknown) {
        replica.answer(call, codec.lend(value));
        client.session.stepSoon();
      },
      reject(message: string) {
        replica.reject(call, message);
        client.session.stepSoon();
      },
    };
    client.queue.push(() => client.rpcHandlers.dispatch(name, args, reply));
  }

  #changeMeta(at: number, id: number, key: string): void {
    const { codec } = this.#world;
    const kind = u32At(at + member.meta);
    const subject = id === 0 ? [] : [this.#entity(id)];
    const bytes = bytesAt(at + member.value);
    if (kind === C.AMBIT_META_SYNCED && id !== 0) {
      const { synced } = stateOf(subject[0]);
      if (bytes.length > 0) synced.set(key, bytes.slice());
      else synced.delete(key);
    }
    const values = [codec.decode(bytes), codec.decode(bytesAt(at + member.old_value))];
    this.#raise(metaEventName(kind, id === 0), ...subject, key, ...values);
  }

  /** It is not queued, since a resource that events wait for may itself wait for the answer. */
  #endCall(at: number): void {
    const { calls } = this.client;
    const call = i64At(at + member.call);
    if (u32At(at + member.error_status) !== 0)
      return calls.reject(call, reasonAt(at + member.error));
    calls.resolve(call, this.#world.codec.decode(bytesAt(at + member.value)));
  }
}
