import { EntityType, metaFamilies } from "@ambit/client/shared";
import type { Entity } from "./entity.js";
import type { Field } from "./fields.js";
import type { Reads, Standing } from "./native.js";
import type { Table } from "./table.js";
import type { World } from "./world.js";

/** The key under which an object has what scripts do not see. */
export const state = Symbol("state");

export const streamSynced = metaFamilies.indexOf("StreamSynced");

const flag = ["bool"];
const amount = ["int", "uint", "scalar"];

/** The built-in members that a field of the same name holds, if it is of one of these types. */
export const traits = {
  model: ["int", "uint", "enum", "string"],
  name: ["string"],
  health: amount,
  maxHealth: amount,
  armour: amount,
  visible: flag,
  frozen: flag,
  collision: flag,
};
export type Trait = keyof typeof traits;

export function traitField(table: Table, name: string): Field | undefined {
  const field = table.find(name);
  const fits =
    field && Object.hasOwn(traits, name) && traits[name as Trait].includes(field.info.type);
  return fits ? field : undefined;
}

/** What has been set on an entity that the core does not give back. */
class Switches {
  streamed = true;
  hidden = false;
  despawned = false;
  streamingDistance = 0;
  alwaysRelevant = false;
  autonomous = false;
  netOwnershipDisabled = false;
}

const untouched: Readonly<Switches> = new Switches();

/** One shape for entities of every class, so that the code which handles them stays monomorphic. */
export class EntityState {
  readonly object: Entity;
  /** Its place in its table; -1 for a player that is yet to be announced, and once it has gone. */
  row = -1;
  /** The core moves a child, so the table's copy of its position cannot be trusted. */
  mayHaveParent = false;
  /** The core, or for a while after the entity has gone, its remains. */
  reads: Reads;
  phase: "live" | "departed" | "removing" | "gone" = "live";
  switches = untouched;
  /** What the resource that made it has made. */
  maker: Set<unknown> | null = null;
  /** The members of its group, if it is virtual. */
  siblings: Set<EntityState> | null = null;

  constructor(
    readonly table: Table,
    readonly id: number,
    Class: new (state: EntityState) => Entity,
  ) {
    this.reads = table.world.core;
    this.object = new Class(this);
  }

  get world(): World {
    return this.table.world;
  }

  get isVirtual(): boolean {
    return this.table.type === EntityType.VirtualEntity;
  }

  get standing(): Standing {
    return this.reads.entity(this.id);
  }

  /** Throws `unknown_entity` once it has gone. */
  get settings(): Readonly<Switches> {
    if (this.phase === "gone") this.world.core.entity(this.id);
    return this.switches;
  }

  /** Whether it is a child. One that has stopped being so gets the fast path back. */
  checkParent(): boolean {
    if (this.mayHaveParent && this.standing.parent === 0) {
      this.mayHaveParent = false;
      this.table.forget(this);
    }
    return this.mayHaveParent;
  }

  record(changes: Partial<Switches>): void {
    this.switches = { ...this.switches, ...changes };
  }

  /** Three things can withhold an entity, and each is undone by itself. */
  withhold(changes: Partial<Pick<Switches, "streamed" | "hidden" | "despawned">>): void {
    const { streamed, hidden, despawned } = { ...this.switches, ...changes };
    this.world.change((core) => {
      core.set_streamed(this.id, streamed && !hidden && !despawned);
      this.record(changes);
    });
  }

  /** A trait with no field is the stream-synced key of its name, so that clients can read it too. */
  trait<T>(name: Trait, usual: T): T {
    const field = traitField(this.table, name);
    if (field) return field.read(this) as T;
    return (this.world.codec.decode(this.reads.meta(this.id, streamSynced, name)) ?? usual) as T;
  }

  setTrait(name: Trait, value: unknown): void {
    const field = traitField(this.table, name);
    if (field) field.write(this, value);
    else this.object.setStreamSyncedMeta(name, value);
  }
}
