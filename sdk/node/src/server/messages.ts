import {
  AmbitError,
  checkText,
  Emitter,
  PendingCalls,
  RpcHandlers,
  Scope,
} from "@ambit/client/shared";
import type { Entity } from "./entity.js";
import type { NativeEvent } from "./native-events.js";
import { unless } from "./native.js";
import { reasonOf } from "./translations.js";
import type { World } from "./world.js";

/** By `ambit_delivery`. */
export const reliable = 0;
export const unreliable = 1;

/** A client can be refused at will, so the log names it at most this often. */
const refusalLogMilliseconds = 5000;

const none = new Uint8Array(0);

/** Events and calls, to and from clients and other servers. */
export class Messages {
  /** Apart from `ambit.on`, so that no client can raise one of the server's own events. */
  readonly fromClients = new Emitter();
  readonly fromServers = new Emitter();
  readonly handlers = new RpcHandlers();
  readonly #world: World;
  readonly #pending = new PendingCalls();
  /** Players belong to no resource, so the calls to them last as long as the server. */
  readonly #scope: Scope;
  readonly #refusalLogged = new WeakMap<Entity, number>();

  constructor(world: World) {
    this.#world = world;
    this.#scope = new Scope("server", world.log.scope.report);
  }

  close(): void {
    this.#scope.dispose();
  }

  /** One player that has left is an error, but in a list it is skipped. */
  toPlayers(to: Entity | readonly Entity[], name: string, args: unknown[], delivery: number): void {
    const world = this.#world;
    this.#send(name, args, (bytes) => {
      if (!Array.isArray(to)) return world.core.emit(world.requireId(to), name, bytes, delivery);
      const ids = to.map((player) => world.requireId(player, "each recipient"));
      world.core.emit_to(ids, name, bytes, delivery);
    });
  }

  toAll(name: string, args: unknown[], delivery: number): void {
    this.#send(name, args, (bytes) => this.#world.core.emit_all(name, bytes, delivery));
  }

  toStreaming(entity: Entity, name: string, args: unknown[], delivery: number): void {
    const id = this.#world.requireId(entity);
    this.#send(name, args, (bytes) => this.#world.core.emit_streaming(id, name, bytes, delivery));
  }

  toCluster(name: string, args: unknown[]): void {
    checkText("an event's name", name);
    this.#world.change((core) => core.emit_cluster(name, this.#world.codec.lend(args)));
  }

  receiveFromCluster({ name, args = none, value = none }: NativeEvent): void {
    const { codec } = this.#world;
    if (!this.fromServers.has(name)) return;
    this.fromServers.emit(name, codec.decode(value), ...codec.decodeArgs(args));
  }

  call(player: number, name: string, args: unknown[]): Promise<unknown> {
    const { core, codec } = this.#world;
    return this.#pending.start(this.#scope, () => core.call(player, name, codec.lend(args), 0));
  }

  receiveEvent(event: NativeEvent): void {
    const { name } = event;
    if (!this.fromClients.has(name)) return;
    const args = this.#argumentsOf(event);
    if (args) this.fromClients.emit(name, ...args);
  }

  receiveCall(event: NativeEvent): void {
    const { call, name } = event;
    const { core, codec } = this.#world;
    // The caller may have left, or given up, while the handler was at work.
    const reject = (message: string) => unless("unknown_id", () => core.reject(call, message));
    const answer = (value: unknown) =>
      unless("unknown_id", () => core.answer(call, codec.lend(value ?? null)));
    const args = this.#argumentsOf(event);
    if (args) this.handlers.dispatch(name, args, { answer, reject });
  }

  receiveResult(event: NativeEvent): void {
    const { call, status, value = none } = event;
    if (status) this.#pending.reject(call, reasonOf(event));
    else this.#pending.resolve(call, this.#world.codec.decode(value));
  }

  /** Says that a player's event, call or write to the metadata key `name` was refused. */
  refuse(playerId: number, name: string, reason: AmbitError): void {
    const player = this.#world.entityOf(playerId);
    if (!player) return;
    const now = performance.now();
    if (now - (this.#refusalLogged.get(player) ?? -Infinity) >= refusalLogMilliseconds) {
      this.#refusalLogged.set(player, now);
      const text = `refused ${JSON.stringify(name)} from player ${playerId}: ${reason.message}`;
      this.#world.log.write("warning", "", text);
    }
    this.#world.events.local.emit("messageRefused", player, name, reason);
  }

  /** The sender and what it sent, or null if the sender is unknown. */
  #argumentsOf({ player, args = none }: NativeEvent): unknown[] | null {
    const sender = this.#world.entityOf(player);
    return sender && [sender, ...this.#world.codec.decodeArgs(args)];
  }

  /** An event that the core refuses for its size is dropped and logged. Other failures throw. */
  #send(name: string, args: unknown[], send: (bytes: Uint8Array) => void): void {
    const { codec, config, log } = this.#world;
    checkText("an event's name", name);
    const bytes = codec.lend(args);
    try {
      send(bytes);
    } catch (error) {
      const isLarge = Buffer.byteLength(name) + bytes.length > config.maxServerScriptEventSize;
      if (!isLarge || (error as AmbitError).code !== "out_of_range") throw error;
      log.write("error", "", `dropped the event ${JSON.stringify(name)}:`, error);
    }
  }
}
