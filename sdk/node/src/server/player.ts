import {
  AmbitError,
  checkText,
  metaMethods,
  Vector3,
  wrongType,
  type MetaMethods,
  type Vector3Like,
} from "@ambit/client/shared";
import type { Claims, Transport } from "./connections.js";
import { checkFlag, Entity, entityMetadata, Occupant, type Model } from "./entity.js";
import { RealField, WholeField } from "./fields.js";
import type { Match } from "./match.js";
import { reliable, unreliable } from "./messages.js";
import type { Traffic } from "./native.js";
import { viewAt, type View } from "./play.js";
import { state, traitField, type EntityState, type Trait } from "./state.js";

const usualHealth = 200;

/** The most that the trait's field can hold, if it has one. */
function limitOf({ table }: EntityState, trait: Trait): number | undefined {
  const field = traitField(table, trait);
  return field instanceof WholeField || field instanceof RealField ? field.max : undefined;
}

/** Writes the nearest amount, from 0 to `max`, that the trait can hold. */
function setAmount(own: EntityState, trait: Trait, amount: number, max = Infinity): void {
  if (typeof amount !== "number") wrongType(trait, "a number", amount);
  const kept = Math.max(0, Math.min(amount, max, limitOf(own, trait) ?? Infinity));
  if (!Number.isFinite(kept)) throw new AmbitError("out_of_range", `${trait} cannot be ${amount}`);
  const isWhole = traitField(own.table, trait) instanceof WholeField;
  own.setTrait(trait, isWhole ? Math.round(kept) : kept);
}

/** A new entity's fields are near 0, and a new player must not be dead. */
export function giveFullHealth(own: EntityState): void {
  if (traitField(own.table, "maxHealth")) {
    setAmount(own, "maxHealth", limitOf(own, "health") ?? usualHealth);
  }
  if (traitField(own.table, "health")) setAmount(own, "health", (own.object as Player).maxHealth);
}

const WithLocalMetadata = Occupant as new (own: EntityState) => Occupant & MetaMethods<"Local">;

export class Player extends WithLocalMetadata {
  /** Empty on a server with no network. */
  get ip(): string {
    return this[state].world.connections.of(this).ip;
  }

  get transport(): Transport {
    return this[state].world.connections.of(this).transport;
  }

  /** What its token says; null for a guest. */
  get claims(): Claims | null {
    return this[state].world.connections.of(this).claims;
  }

  /** Whether it is being kept for a client that has lost its connection. */
  get isAway(): boolean {
    return this[state].world.core.is_away(this.id);
  }

  /** Whether its client has acknowledged a frame. */
  get isReady(): boolean {
    return this[state].world.connections.of(this).isReady;
  }

  /** The round trip, in milliseconds. */
  get ping(): number {
    return this.traffic.roundTrip;
  }

  get traffic(): Traffic & { roundTrip: number } {
    const traffic = this[state].reads.traffic(this.id);
    return { ...traffic, roundTrip: traffic.roundTrip / 1000 };
  }

  /** Events that have not left yet are `undelivered`, so put the last word in `reason`. */
  kick(reason = "kicked by the server"): void {
    this[state].world.change((core) => core.kick(this.id, reason));
  }

  /** Resolves when it has left, and its `playerDisconnect` handlers have finished. */
  whenGone(): Promise<void> {
    return this[state].world.connections.whenGone(this);
  }

  /** Throws `not_allowed`: a player goes with its connection. */
  override destroy(): void {
    this[state].world.core.destroy_entity(this.id);
  }

  /** Replaces `clientBytesPerSecond` for this client. */
  setBudget(bytesPerSecond: number): void {
    this[state].world.core.set_budget(this.id, bytesPerSecond);
  }

  // ---- Events and calls ----

  emit(name: string, ...args: unknown[]): void {
    this[state].world.messages.toPlayers(this, name, args, reliable);
  }

  emitUnreliable(name: string, ...args: unknown[]): void {
    this[state].world.messages.toPlayers(this, name, args, unreliable);
  }

  /** Rejects with `AMBIT_RPC_TIMEOUT` after 10 s, and `AMBIT_SESSION_RESET` if the player leaves. */
  emitRpc(name: string, ...args: unknown[]): Promise<unknown> {
    return this[state].world.messages.call(this.id, name, args);
  }

  // ---- What it sees and owns ----

  isEntityInStreamRange(entity: Entity): boolean {
    const { world, id } = this[state];
    return world.core.is_streamed(id, world.requireId(entity));
  }

  get streamedEntities(): Entity[] {
    const { world, id } = this[state];
    return world.entitiesOf(world.core.streamed_entities(id));
  }

  /** Replaces the places, up to 8, that the client sees from besides its player. */
  setViewpoints(viewpoints: readonly (Entity | Vector3Like)[]): void {
    const { world, id } = this[state];
    if (!Array.isArray(viewpoints)) wrongType("viewpoints", "an array", viewpoints);
    const places = viewpoints.map((place) =>
      place instanceof Entity
        ? { entity: world.requireId(place), point: new Vector3() }
        : { entity: 0, point: place },
    );
    world.core.set_viewpoints(id, places, places.length);
  }

  /** The world as its client drew it at that `renderTime`, for an action that comes as an event. */
  viewAt(renderTime: number): View<this> {
    return viewAt(this, renderTime);
  }

  joinMatch(match: Match): void {
    const { world, id } = this[state];
    world.change((core) => core.join_match(id, world.matches.idOf(match)));
  }

  leaveMatch(): void {
    this.joinMatch(this[state].world.defaultMatch);
  }

  /** Such a player owns only what it drives or is pinned to. */
  get netOwnershipDisabled(): boolean {
    return this[state].settings.netOwnershipDisabled;
  }

  set netOwnershipDisabled(netOwnershipDisabled: boolean) {
    checkFlag("netOwnershipDisabled", netOwnershipDisabled);
    const own = this[state];
    own.world.change((core) => {
      core.set_net_ownership_disabled(own.id, netOwnershipDisabled || own.switches.despawned);
      own.record({ netOwnershipDisabled });
    });
  }

  /** These two do nothing: a player always owns its own character. */
  override setNetOwner(_player: Entity | null, _disableMigration?: boolean): void {}
  override resetNetOwner(_disableMigration?: boolean): void {}

  // ---- Life and death ----

  get name(): string {
    return this[state].trait("name", `Player ${this.id}`);
  }

  set name(name: string) {
    checkText("name", name);
    this[state].setTrait("name", name);
  }

  /** True from the start, and until `despawn`. */
  get isSpawned(): boolean {
    return !this[state].settings.despawned;
  }

  /** Puts it at `pos` with full health, where others can see it, and raises `playerSpawn`. */
  spawn(pos: Vector3Like): void;
  spawn(model: Model, pos: Vector3Like): void;
  spawn(first: Model | Vector3Like, second?: Vector3Like): void {
    const own = this[state];
    own.world.change(() => {
      const oldModel = this.model;
      if (second !== undefined) this.model = first as Model;
      try {
        this.teleport(second ?? (first as Vector3Like));
      } catch (error) {
        if (second !== undefined) this.model = oldModel;
        throw error;
      }
      if (this.health !== this.maxHealth) this.health = this.maxHealth;
      this.#setDespawned(false);
      own.world.events.raise("playerSpawn", this);
    });
  }

  /** Hides it from other clients, and takes its seat and all that it owns, until `spawn`. */
  despawn(): void {
    const { world, id } = this[state];
    world.change((core) => {
      this.#setDespawned(true);
      this.detach();
      for (const other of [...core.streamed_entities(id), ...world.handedOver]) {
        const isOwned = other !== id && core.exists(other) && core.entity(other).netOwner === id;
        if (isOwned) core.set_net_owner(other, 0, false);
      }
    });
  }

  /** The most that a `health` field holds, or else 200, unless it has been set. */
  get maxHealth(): number {
    return this[state].trait("maxHealth", limitOf(this[state], "health") ?? usualHealth);
  }

  set maxHealth(maxHealth: number) {
    const own = this[state];
    own.world.change(() => {
      const { health } = this;
      setAmount(own, "maxHealth", maxHealth, limitOf(own, "health"));
      setAmount(own, "health", health, this.maxHealth);
      if (health > 0 && this.health === 0) own.world.events.raise("playerDeath", this, null, null);
    });
  }

  /** Kept from 0 to `maxHealth`. Lowering it raises `playerDamage`, and at 0 `playerDeath`. */
  get health(): number {
    return this[state].trait<number | null>("health", null) ?? this.maxHealth;
  }

  set health(health: number) {
    this[state].world.change(() => this.#hurt(health, 0, null, null));
  }

  get armour(): number {
    return this[state].trait("armour", 0);
  }

  set armour(armour: number) {
    setAmount(this[state], "armour", armour);
  }

  /** Takes `amount` from its armour, and the rest from its health. The dead take no damage. */
  damage(amount: number, attacker: Entity | null = null, cause: unknown = null): void {
    const { world } = this[state];
    if (typeof amount !== "number") wrongType("the amount", "a number", amount);
    if (!(amount >= 0)) throw new AmbitError("out_of_range", `the amount cannot be ${amount}`);
    if (attacker !== null) world.requireId(attacker, "the attacker");
    if (this.health === 0) return;
    world.change(() => {
      const absorbed = Math.min(amount, this.armour);
      if (absorbed > 0) this.armour -= absorbed;
      this.#hurt(this.health - (amount - absorbed), absorbed, attacker, cause);
    });
  }

  #hurt(health: number, armourLost: number, attacker: Entity | null, cause: unknown): void {
    const { events } = this[state].world;
    const before = this.health;
    setAmount(this[state], "health", health, this.maxHealth);
    const lost = before - this.health;
    if (lost > 0 || armourLost > 0) {
      events.raise("playerDamage", this, attacker, lost, armourLost, cause);
    }
    if (before > 0 && this.health === 0) events.raise("playerDeath", this, attacker, cause);
  }

  #setDespawned(despawned: boolean): void {
    const own = this[state];
    own.withhold({ despawned });
    own.world.core.set_net_ownership_disabled(own.id, despawned || this.netOwnershipDisabled);
  }
}

Object.assign(Player.prototype, metaMethods("Local", entityMetadata));
