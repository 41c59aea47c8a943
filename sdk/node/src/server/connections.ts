import { checkFunction } from "@ambit/client/shared";
import type { EntityOfType } from "./api.js";
import type { Entity } from "./entity.js";
import { native, unless, type Hook, type NativeEvent } from "./native.js";
import { giveFullHealth } from "./player.js";
import { remainsOf } from "./remains.js";
import type { EntityState } from "./state.js";
import { reasonOf } from "./translations.js";
import type { World } from "./world.js";

/** "custom" is the transport of a server with no network. */
export type Transport = "quic" | "webtransport" | "websocket" | "gateway" | "custom";

export interface Peer {
  readonly ip: string;
  readonly transport: Transport;
}

/** How clients come in. */
export interface Gate {
  /** Undefined once the connection has ended. */
  peerOf(world: World, connection: number): Peer | undefined;
  /** The side of the square over which joining players are scattered. */
  readonly spawnSpread: number;
}

/** A connection that waits to be let in, until `connectionQueueTimeout`. */
export interface ConnectionRequest extends Peer {
  /** What the client passed as its `payload`, and the same read as UTF-8. It may be forged. */
  readonly payload: Uint8Array;
  readonly text: string;
  /**
   * Gives the new player, or null if the connection no longer waits. Throws `full`. `prepare` gets
   * the player before `playerConnect` does, and if it throws, the player is kicked.
   */
  accept(prepare?: (player: EntityOfType<"player">) => void): EntityOfType<"player"> | null;
  decline(reason?: string): void;
}

/** Players, from the queue to their leaving. */
export class Connections {
  readonly #world: World;
  readonly #gate: Gate;
  readonly #peers = new WeakMap<Entity, Peer & { isReady: boolean }>();
  readonly #unready = new Set<EntityState>();
  /** By connection. */
  readonly #waiting = new Map<number, ConnectionRequest>();
  /** Those that came while nobody listened, as when a resource restarts. */
  readonly #unheard = new Set<ConnectionRequest>();
  readonly #leaveHook: Hook;
  readonly #leaving = (id: number) => this.#world.log.scope.run(() => this.#leave(id));

  constructor(world: World, gate: Gate) {
    this.#world = world;
    this.#gate = gate;
    this.#leaveHook = native.make_hook(this.#leaving);
    world.core.set_leave_hook(this.#leaveHook);
  }

  of(player: Entity): Peer & { isReady: boolean } {
    return this.#peers.get(player) as Peer & { isReady: boolean };
  }

  queue({ connection = 0, value }: NativeEvent): void {
    const world = this.#world;
    const peer = this.#gate.peerOf(world, connection);
    if (!peer) return;
    const payload = (value ? world.codec.decode(value) : new Uint8Array(0)) as Uint8Array;
    const request: ConnectionRequest = {
      ...peer,
      payload,
      text: new TextDecoder().decode(payload),
      accept: (prepare = () => {}) => this.#accept(connection, prepare),
      decline(reason = "declined by the server") {
        world.change((core) => unless("unknown_id", () => core.decline(connection, reason)));
      },
    };
    this.#waiting.set(connection, request);
    this.#unheard.add(request);
    this.#offer();
  }

  /** For when `connectionQueueAdd` has got its first handler, whose resource may be starting. */
  listened(): void {
    const { config, events, log } = this.#world;
    if (!config.connectionQueue) {
      const advice = "set connectionQueue = true in server.toml";
      log.write("warning", "", `everyone is admitted without connectionQueueAdd; ${advice}`);
    }
    if (this.#unheard.size > 0) events.later(() => this.#offer());
  }

  deny(event: NativeEvent): void {
    const { connection = 0 } = event;
    const request = this.#stopWaiting(connection);
    const { message, code } = reasonOf(event);
    this.#world.events.local.emit("playerConnectDenied", message, code, request ?? null);
  }

  /** A client that has come and gone before scripts could hear of it gets no object. */
  admit(id: number, connection: number): void {
    const world = this.#world;
    this.#stopWaiting(connection);
    const peer = world.core.exists(id) && this.#gate.peerOf(world, connection);
    if (!peer) return;
    const player = world.adopt(world.players, id);
    this.#peers.set(player.object, { ...peer, isReady: false });
    if (peer.transport === "gateway") player.record({ netOwnershipDisabled: true });
    giveFullHealth(player);
    if (this.#gate.spawnSpread > 0) this.#scatter(player);
  }

  /** Only now is it among `Player.all`, so that no handler meets one that it has not greeted. */
  announce(id: number): void {
    const { events, players } = this.#world;
    const player = this.#world.stateOf(id);
    if (!player) return;
    if (player.phase === "live") {
      players.add(player);
      this.#unready.add(player);
    }
    events.local.emit("baseObjectCreate", player.object);
    events.local.emit("playerConnect", player.object);
  }

  /** A gateway client acknowledges no frames, and is ready once it has been sent one. */
  checkReady(): void {
    const { core, events } = this.#world;
    for (const player of this.#unready) {
      const peer = this.of(player.object);
      if (peer.transport !== "gateway" && core.traffic(player.id).roundTrip === 0) continue;
      peer.isReady = true;
      this.#unready.delete(player);
      events.raise("playerReady", player.object);
    }
  }

  end(event: NativeEvent): void {
    const player = this.#world.stateOf(event.player ?? 0);
    if (!player) return;
    const { message, code } = reasonOf(event);
    player.phase = "removing";
    this.#world.events.local.emit("playerDisconnect", player.object, message, code);
    this.#world.announceRemoval(player);
  }

  #accept(connection: number, prepare: (player: EntityOfType<"player">) => void) {
    const world = this.#world;
    checkFunction("what accept is given", prepare);
    return world.change((core) => {
      const id = unless("unknown_id", () => core.accept(connection)) ?? 0;
      world.events.collect();
      const player = world.entityOf(id) as EntityOfType<"player"> | null;
      try {
        if (player) prepare(player);
      } catch (error) {
        if (player?.valid) player.kick("the server could not prepare the player");
        throw error;
      }
      return player;
    });
  }

  #leave(id: number): void {
    const player = this.#world.stateOf(id);
    if (!player) return;
    this.#world.depart(player);
    this.#unready.delete(player);
    player.reads = remainsOf(player);
  }

  #offer(): void {
    const { local } = this.#world.events;
    for (const request of this.#unheard) {
      if (!local.has("connectionQueueAdd")) return;
      this.#unheard.delete(request);
      local.emit("connectionQueueAdd", request);
    }
  }

  #stopWaiting(connection: number): ConnectionRequest | undefined {
    const request = this.#waiting.get(connection);
    this.#waiting.delete(connection);
    if (request) this.#unheard.delete(request);
    return request;
  }

  #scatter({ object, table }: EntityState): void {
    const { min, max } = table.info.fields[table.info.position];
    const pos = { ...object.pos };
    for (const axis of ["x", this.#world.config.upAxis === "z" ? "y" : "z"] as const) {
      const offset = (Math.random() - 0.5) * this.#gate.spawnSpread;
      pos[axis] = Math.max(min[axis], Math.min(pos[axis] + offset, max[axis]));
    }
    object.pos = pos;
  }
}
