import { AmbitError, checkText, EntityType, wrongType, type Scope } from "@ambit/client/shared";
import type { EntityOfType } from "./api.js";
import { ScriptObject } from "./base-object.js";
import type { Entity } from "./entity.js";
import type { ObjectList } from "./lists.js";
import { unless } from "./native.js";
import { state } from "./state.js";
import type { World } from "./world.js";

export interface MatchOptions {
  /** It means the same on every server of a cluster. A match that has it already is reused. */
  name?: string;
  /** For the server that runs it: the map and the rules, say. At most 16 KiB. */
  settings?: unknown;
}

export interface MatchList extends ObjectList<Match> {
  /** Null if there is none. */
  getByName(name: string): Match | null;
}

/** A world of its own, with its own dimensions. In a cluster it may be on another server. */
export class Match extends ScriptObject<object> {
  readonly #world: World;
  readonly #id: number;
  readonly #name: string;

  constructor(world: World, id: number, name: string) {
    super();
    this.#world = world;
    this.#id = id;
    this.#name = name;
  }

  /** It means nothing to another server. */
  get id(): number {
    return this.#id;
  }

  /** Empty if it has none. In a cluster, all but the default match have one. */
  get name(): string {
    return this.#name;
  }

  get valid(): boolean {
    return this.#world.matches.infoOf(this.#id) !== undefined;
  }

  /** Whether this server runs it. Only then does it have entities. */
  get isHere(): boolean {
    return this.#world.matches.infoOf(this.#id)?.isHere ?? false;
  }

  get settings(): unknown {
    return this.#world.codec.decode(this.#world.core.match_info(this.#id).settings);
  }

  /** Players included, in no set order. */
  get entities(): Entity[] {
    return this.#world.entitiesOf(this.#world.core.match_entities(this.#id));
  }

  get players(): EntityOfType<"player">[] {
    const players = this.entities.filter(({ type }) => type === EntityType.Player);
    return players as EntityOfType<"player">[];
  }

  /** Sends its players to the default match with what they carry, and destroys the rest. */
  destroy(): void {
    const world = this.#world;
    if (!this.valid) return;
    // The core refuses this one.
    if (this === world.defaultMatch) return world.core.destroy_match(this.#id);
    world.change(() => {
      world.matches.destroyColshapes(this);
      const inside = this.isHere ? this.entities : [];
      world.removing(
        inside.filter(({ type }) => type !== EntityType.Player).map((entity) => entity[state]),
        (core) => core.destroy_match(this.#id),
      );
      world.matches.disown(this);
    });
  }
}

/** The objects for the core's matches. A cluster may have many, so each is made when it is met. */
export class Matches {
  readonly #world: World;
  readonly #objects = new Map<number, Match>();
  readonly #makers = new WeakMap<Match, Set<unknown>>();
  /** Those of a cluster that scripts have heard start here. */
  readonly #running = new Set<Match>();
  #sweepAt = 64;
  #isClosed = false;

  constructor(world: World) {
    this.#world = world;
  }

  /** Undefined if there is no such match. */
  infoOf(id: number) {
    if (this.#isClosed) return undefined;
    return unless("unknown_match", () => this.#world.core.match_info(id));
  }

  /** With a `name`, it gives an object even for a match that has gone. */
  get(id: number, name: string): Match;
  get(id: number): Match | undefined;
  get(id: number, name?: string): Match | undefined {
    const known = this.#objects.get(id);
    if (known) return known;
    name ??= this.infoOf(id)?.name;
    if (name === undefined) return undefined;
    if (this.#objects.size >= this.#sweepAt) this.#sweep();
    const match = new Match(this.#world, id, name);
    this.#objects.set(id, match);
    return match;
  }

  idOf(match: unknown): number {
    if (!(match instanceof Match)) wrongType("match", "a match", match);
    if (this.#objects.get(match.id) === match && !this.#isClosed) return match.id;
    throw new AmbitError("unknown_match", `match ${match.id} does not exist`);
  }

  /** One that starts at once joins `maker`. A cluster's must outlive the server that made it. */
  create(options: MatchOptions, maker: Set<unknown>): Match {
    if (typeof options !== "object" || options === null) {
      wrongType("the options", "an object", options);
    }
    const { name = "", settings = null } = options;
    checkText("a match's name", name);
    return this.#world.change((core) => {
      const existing = name !== "" && this.named(name);
      if (existing) return existing;
      const match = this.get(core.open_match(name, this.#world.codec.encode(settings))) as Match;
      if (match.isHere) this.#makers.set(match, maker.add(match));
      return match;
    });
  }

  named(name: string): Match | null {
    checkText("a match's name", name);
    const id = unless("unknown_match", () => this.#world.core.find_match(name));
    return id === undefined ? null : (this.get(id) ?? null);
  }

  disown(match: Match): void {
    this.#makers.get(match)?.delete(match);
  }

  announceStart(match: Match, isRestart: boolean): void {
    if (!match.isHere) return;
    if (!this.#makers.has(match)) this.#running.add(match);
    this.#world.events.local.emit("matchStart", match, isRestart);
  }

  noteStop(match: Match): void {
    this.#running.delete(match);
    this.destroyColshapes(match);
    // After the handlers that are due, as in a sweep.
    queueMicrotask(() => this.infoOf(match.id) ?? this.#objects.delete(match.id));
  }

  /** A cluster's matches outlive a resource, which has to fill them again when it restarts. */
  repeatStarts(scope: Scope, handler: (match: Match, isRestart: boolean) => unknown): void {
    const world = this.#world;
    for (const match of this.#running) {
      const repeat = () =>
        !scope.disposed && this.#running.has(match) && scope.run(handler, match, true);
      queueMicrotask(() => this.#isClosed || world.change(() => world.events.later(repeat)));
    }
  }

  destroyColshapes(match: Match): void {
    for (const shape of this.#world.colshapes.values()) if (shape.match === match) shape.destroy();
  }

  list(): MatchList {
    const ids = () => (this.#isClosed ? [] : this.#world.core.matches());
    const all = () => ids().map((id) => this.get(id) as Match);
    return {
      get all() {
        return all();
      },
      get count() {
        return ids().length;
      },
      getByID: (id) => {
        const isId = Number.isInteger(id) && id >= 0 && id < 2 ** 32;
        return isId && this.infoOf(id) ? (this.get(id) as Match) : null;
      },
      getByName: (name) => this.named(name),
      [Symbol.hasInstance]: (value): value is Match => value instanceof Match,
    };
  }

  close(): void {
    this.#isClosed = true;
  }

  /** It waits for the handlers that are due, which may be given a match that has just gone. */
  #sweep(): void {
    this.#sweepAt = Infinity;
    queueMicrotask(() => {
      const live = new Set(this.#isClosed ? [] : this.#world.core.matches());
      for (const id of this.#objects.keys()) if (!live.has(id)) this.#objects.delete(id);
      this.#sweepAt = 64 + live.size + this.#objects.size;
    });
  }
}
