import { Codec, EntityType, wrongType, type EntityTable } from "@ambit/client/shared";
import { ScriptObject } from "./base-object.js";
import { defineClass, type EntityClass } from "./classes.js";
import type { Colshape } from "./colshape.js";
import { configFrom, withChanges, type ServerConfig } from "./config.js";
import { Connections, type Gate } from "./connections.js";
import { Entity } from "./entity.js";
import { Events } from "./events.js";
import type { Clock } from "./fields.js";
import type { Log } from "./log.js";
import { Matches, type Match } from "./match.js";
import { Messages } from "./messages.js";
import { callsOn, type Calls, type NativeClass } from "./native.js";
import { Play } from "./play.js";
import { remainsOf } from "./remains.js";
import { EntityState, state, traitField } from "./state.js";
import { Table } from "./table.js";
import { Unfinished } from "./unfinished.js";
import { Vetoes } from "./vetoes.js";
import type { VirtualEntityGroup } from "./virtual.js";
import { StagedWrites } from "./writes.js";

/** One server, and the objects that stand for what is in it. All resources share them. */
export class World implements EntityTable<Entity> {
  readonly core: Calls;
  readonly writes: StagedWrites;
  readonly codec: Codec<Entity> = new Codec(this);
  /** Moves on whenever clients may have written. */
  readonly clientClock: Clock = { now: 1 };
  config: Readonly<ServerConfig>;

  /** By class, for the entities that scripts make. */
  readonly tables: readonly Table[];
  readonly players: Table;
  readonly matches: Matches = new Matches(this);
  readonly defaultMatch: Match = this.matches.get(0, "");
  readonly groups = new Map<number, VirtualEntityGroup>();
  /** By group. */
  readonly members = new Map<number, Set<EntityState>>();
  /** By each id that the core has known them by. */
  readonly colshapes = new Map<number, Colshape>();

  /** Owners stream what they own, but what they were given since the last tick is only here. */
  readonly handedOver = new Set<number>();

  readonly events: Events = new Events(this);
  readonly unfinished: Unfinished;
  readonly messages: Messages;
  readonly connections: Connections;
  readonly vetoes: Vetoes;
  readonly play: Play;

  /** An entity stays here until the handlers of its removal have run. */
  readonly #entities = new Map<number, EntityState>();
  readonly #classes = new Map<Table, EntityClass>();

  constructor(
    server: number,
    classes: NativeClass[],
    gate: Gate,
    readonly log: Log,
  ) {
    const writes = (this.writes = new StagedWrites(server));
    this.core = callsOn(server, () => writes.flush());
    this.config = configFrom(this.core.get_config());

    const playerClass = classes.findIndex(({ name }) => name === this.config.playerClass);
    this.players = new Table(this, playerClass, classes[playerClass], EntityType.Player);
    this.tables = classes.map((info, id) => {
      // Only an entity with a client is a player.
      const isPed = id === playerClass || info.type === EntityType.Player;
      return new Table(this, id, info, isPed ? EntityType.Ped : info.type);
    });
    for (const table of [this.players, ...this.tables]) {
      const hidden = (name: string) => {
        if (table === this.tables[playerClass]) return;
        const where = `class ${table.info.name}, field "${name}"`;
        log.write("warning", "", `${where}: a built-in member has that name; use getField`);
      };
      this.#classes.set(table, defineClass(table, hidden));
    }

    this.unfinished = new Unfinished(log);
    this.messages = new Messages(this);
    this.connections = new Connections(this, gate);
    this.vetoes = new Vetoes(this);
    this.play = new Play(this);
  }

  /** Runs work that may cause events, which are raised afterwards. */
  change<T>(work: (core: Calls) => T): T {
    return this.events.after(() => work(this.core));
  }

  /** Runs work in which clients' packets are taken in. */
  listen(work: (core: Calls) => void): void {
    this.vetoes.install();
    this.change((core) => {
      work(core);
      ++this.clientClock.now;
    });
  }

  reconfigure(changes: Partial<ServerConfig>): void {
    this.core.reconfigure([withChanges(this.core.get_config(), changes)]);
    this.config = configFrom(this.core.get_config());
  }

  // ---- Ids ----

  idOf(value: unknown): number | undefined {
    if (value instanceof Entity && value[state].world === this) return value.id;
    // A colshape, say, would otherwise travel as an empty object.
    if (value instanceof ScriptObject) wrongType("an object", "an entity of this server", value);
    return undefined;
  }

  requireId(value: unknown, subject = "the argument"): number {
    return this.idOf(value) ?? wrongType(subject, "an entity", value);
  }

  stateOf(id: number): EntityState | undefined {
    return this.#entities.get(id);
  }

  entityOf(id: number): Entity | null {
    return this.#entities.get(id)?.object ?? null;
  }

  entitiesOf(ids: number[]): Entity[] {
    return ids.map((id) => this.entityOf(id)).filter((entity) => entity !== null);
  }

  // ---- Lives ----

  /** Makes the object for an entity that has come with its state from another server. */
  receive(table: Table, id: number): EntityState {
    const entity = new EntityState(table, id, this.#classes.get(table) as EntityClass);
    this.#entities.set(id, entity);
    return entity;
  }

  /** Makes the object for a new entity. */
  adopt(table: Table, id: number): EntityState {
    const entity = this.receive(table, id);
    traitField(table, "visible")?.write(entity, true);
    traitField(table, "collision")?.write(entity, true);
    return entity;
  }

  /** Runs work that destroys some of these entities, none a player, and raises their removal. */
  removing(entities: EntityState[], work: (core: Calls) => void): void {
    this.change((core) => {
      const remains = entities.map((entity) => this.#remainsIfWanted(entity));
      work(core);
      this.events.collect();
      entities.forEach((entity, i) => {
        if (core.exists(entity.id)) return;
        this.depart(entity);
        if (!remains[i]) return this.forget(entity);
        entity.reads = remains[i];
        this.events.later(() => this.announceRemoval(entity));
      });
    });
  }

  /** For an entity, not a player, that a cluster is about to take away. */
  lose(entity: EntityState): void {
    const remains = this.#remainsIfWanted(entity);
    this.depart(entity);
    if (!remains) return this.forget(entity);
    entity.reads = remains;
    this.events.last(() => this.announceRemoval(entity));
  }

  #remainsIfWanted(entity: EntityState) {
    const { local } = this.events;
    const losesOccupants = entity.table.info.seats > 0 && local.has("playerLeftVehicle");
    const isWatched = losesOccupants || local.has("removeEntity") || local.has("baseObjectRemove");
    return isWatched ? remainsOf(entity) : null;
  }

  /** Takes an entity that the core no longer has out of every list. */
  depart(entity: EntityState): void {
    entity.phase = "departed";
    entity.table.remove(entity);
    entity.maker?.delete(entity.object);
    entity.siblings?.delete(entity);
    this.vetoes.setFrozen(entity.id, false);
  }

  announceRemoval(entity: EntityState): void {
    entity.phase = "removing";
    this.events.local.emit("removeEntity", entity.object);
    this.events.local.emit("baseObjectRemove", entity.object);
    this.forget(entity);
  }

  /** From here on the object reads the core again, which refuses its id. */
  forget(entity: EntityState): void {
    entity.phase = "gone";
    entity.reads = this.core;
    entity.maker = entity.siblings = null;
    this.#entities.delete(entity.id);
  }

  /** Frees the server. Every object is then stale. */
  close(): void {
    this.core.destroy();
    this.messages.close();
    for (const entity of this.#entities.values()) {
      this.depart(entity);
      this.forget(entity);
    }
    for (const fixture of [...this.groups.values(), ...this.colshapes.values()]) {
      fixture[state].phase = "gone";
    }
    this.matches.close();
  }
}
