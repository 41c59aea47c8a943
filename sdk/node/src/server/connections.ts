import { checkFunction, EntityType } from "@ambit/client/shared";
import type { EntityOfType } from "./api.js";
import type { Entity } from "./entity.js";
import type { NativeEvent } from "./native-events.js";
import { native, unless, type Hook } from "./native.js";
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

/** What a verified token says. The standard's `sub` names the user. */
export type Claims = Readonly<{ sub?: string } & Record<string, unknown>>;

/** What is kept of a player's client, also after it has left. */
interface ClientInfo extends Peer {
  readonly claims: Claims | null;
  isReady: boolean;
}

/** For a player that has arrived from another server ahead of its client. */
const unknownPeer: Peer = { ip: "", transport: "quic" };

/** How clients come in. */
export interface Gate {
  /** Undefined once the connection has ended. */
  peerOf(world: World, connection: number): Peer | undefined;
  /** The side of the square over which joining players are scattered. */
  readonly spawnSpread: number;
}

/** A connection that waits to be let in, until `connectionQueueTimeout`. */
export interface ConnectionRequest extends Peer {
  /** Null for a guest. */
  readonly claims: Claims | null;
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
  readonly #clients = new WeakMap<Entity, ClientInfo>();
  readonly #unready = new Set<EntityState>();
  /** By connection. */
  readonly #waiting = new Map<number, ConnectionRequest>();
  /** Those that came while nobody listened, as when a resource restarts. */
  readonly #unheard = new Set<ConnectionRequest>();
  /** By `sub`, the users whose `playerDisconnect` handlers are at work. */
  readonly #unsaved = new Map<unknown, Promise<unknown>>();
  /** What ends each call of `whenGone`. */
  readonly #awaited = new WeakMap<Entity, (() => void)[]>();
  readonly #leaveHook: Hook;
  readonly #leaving = (id: number) => this.#world.log.scope.run(() => this.#leave(id));

  constructor(world: World, gate: Gate) {
    this.#world = world;
    this.#gate = gate;
    this.#leaveHook = native.make_hook(this.#leaving);
    world.core.set_leave_hook(this.#leaveHook);
  }

  of(player: Entity): ClientInfo {
    return this.#clients.get(player) as ClientInfo;
  }

  queue({ connection, value }: NativeEvent): void {
    const world = this.#world;
    const peer = this.#gate.peerOf(world, connection);
    const packed = unless("unknown_id", () => world.core.request_claims(connection));
    if (!peer || !packed) return;
    const claims = world.codec.decode(packed) as Claims | null;
    const payload = (value ? world.codec.decode(value) : new Uint8Array(0)) as Uint8Array;
    const request: ConnectionRequest = {
      ...peer,
      claims,
      payload,
      text: new TextDecoder().decode(payload),
      accept: (prepare = () => {}) => this.#accept(connection, prepare),
      decline(reason = "declined by the server") {
        world.change((core) => unless("unknown_id", () => core.decline(connection, reason)));
      },
    };
    this.#waiting.set(connection, request);
    const offer = () => {
      if (this.#waiting.get(connection) !== request) return;
      this.#unheard.add(request);
      this.#offer();
    };
    // What a user's last player left must be saved before it is loaded again.
    const saving = this.#unsaved.get(claims?.sub);
    if (!saving) return offer();
    const user = JSON.stringify(claims?.sub);
    world.log.write("info", "", `the user ${user} is back, and waits for their last player's save`);
    void saving.then(() => world.change(offer));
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
    const { connection } = event;
    const request = this.#stopWaiting(connection);
    const { message, code } = reasonOf(event);
    this.#world.events.local.emit("playerConnectDenied", message, code, request ?? null);
  }

  /** A client that has come and gone before scripts could hear of it gets no object. */
  admit({ player: id, connection, status }: NativeEvent): void {
    const world = this.#world;
    this.#stopWaiting(connection);
    if (!world.core.exists(id)) return;
    const peer = this.#gate.peerOf(world, connection);
    const hasMoved = status !== 0;
    // It has had no welcome, so it cannot resume.
    if (!peer && !hasMoved) return world.core.kick(id, "the connection was lost");
    const player = hasMoved ? world.receive(world.players, id) : world.adopt(world.players, id);
    const claims = world.codec.decode(world.core.claims(id)) as Claims | null;
    this.#clients.set(player.object, { ...(peer ?? unknownPeer), claims, isReady: false });
    if (hasMoved) return this.#receiveCarried(player);
    if (peer?.transport === "gateway") player.record({ netOwnershipDisabled: true });
    giveFullHealth(player);
    if (this.#gate.spawnSpread > 0) this.#scatter(player);
  }

  /** Only now is it among `Player.all`, so that no handler meets one that it has not greeted. */
  announce({ player: id, status }: NativeEvent): void {
    const { events, players } = this.#world;
    const player = this.#world.stateOf(id);
    if (!player) return;
    if (player.phase === "live") {
      players.add(player);
      this.#unready.add(player);
    }
    events.local.emit("baseObjectCreate", player.object);
    events.local.emit("playerConnect", player.object, status !== 0);
  }

  /** It may be back from another address, or by another transport. */
  resume(id: number, connection: number): void {
    const player = this.#world.entityOf(id);
    if (player) Object.assign(this.of(player), this.#gate.peerOf(this.#world, connection));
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
    const player = this.#world.stateOf(event.player);
    if (!player) return;
    const { message, code } = reasonOf(event);
    player.phase = "removing";
    this.#world.events.local.emit("playerDisconnect", player.object, message, code);
    this.#world.announceRemoval(player);
    this.#awaitSaving(player.object);
  }

  async whenGone(player: Entity): Promise<void> {
    if (this.#world.stateOf(player.id)) {
      const others = this.#awaited.get(player) ?? [];
      await new Promise<void>((resolve) => this.#awaited.set(player, [...others, resolve]));
    }
    await this.#world.unfinished.about(player);
  }

  #awaitSaving(player: Entity): void {
    for (const resolve of this.#awaited.get(player) ?? []) resolve();
    const user = this.of(player).claims?.sub;
    const saved = this.#world.unfinished.about(player);
    if (user === undefined || !saved) return;
    const all = Promise.all([this.#unsaved.get(user), saved]).then(() => {
      if (this.#unsaved.get(user) === all) this.#unsaved.delete(user);
    });
    this.#unsaved.set(user, all);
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

  #receiveCarried(entity: EntityState): void {
    const world = this.#world;
    world.vetoes.setFrozen(entity.id, entity.object.frozen);
    for (const id of world.core.children(entity.id)) {
      const table = world.tables[world.core.entity(id).classId];
      const child = world.receive(table, id);
      child.mayHaveParent = true;
      table.add(child);
      world.events.raise("baseObjectCreate", child.object);
      this.#receiveCarried(child);
    }
  }

  /** Also for any other entity that a cluster takes away. */
  #leave(id: number): void {
    const world = this.#world;
    const entity = world.stateOf(id);
    if (!entity) return;
    if (entity.table.type !== EntityType.Player) return world.lose(entity);
    world.depart(entity);
    this.#unready.delete(entity);
    entity.reads = remainsOf(entity);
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
