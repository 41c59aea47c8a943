import { wrongType } from "@ambit/client/shared";
import type { Entity } from "./entity.js";
import type { EntityState } from "./state.js";

/** An entity as plain data, for a game's own database. Whatever is absent is left as it is. */
export interface SavedEntity {
  class: string;
  dimension?: number;
  fields?: Record<string, unknown>;
  meta?: Partial<Record<"plain" | "synced" | "streamSynced" | "local", Record<string, unknown>>>;
}

export interface SaveOptions {
  /** The game's own key for an entity that is referred to. Without one it is saved as null. */
  keyOf?: (entity: Entity) => unknown;
}

export interface LoadOptions {
  /** The reverse of `keyOf`. */
  entityOf?: (key: unknown) => Entity | null | undefined;
  /** Skips the fields and members that the class no longer has, which otherwise throw. */
  skipUnknownFields?: boolean;
}

/** Gives each `{$entity: key}` a new key, or makes it null if it gets none. */
function withKeys(data: unknown, rekey: (key: unknown) => unknown): unknown {
  if (Array.isArray(data)) return data.map((item) => withKeys(item, rekey));
  if (typeof data !== "object" || data === null || data instanceof Uint8Array) return data;
  const members = Object.entries(data);
  if (members.length === 1 && members[0][0] === "$entity") {
    const key = rekey(members[0][1]) ?? null;
    return key === null ? null : { $entity: key };
  }
  return Object.fromEntries(members.map(([name, value]) => [name, withKeys(value, rekey)]));
}

export function save({ id, world, reads }: EntityState, { keyOf }: SaveOptions): SavedEntity {
  return withKeys(world.codec.decode(reads.export_entity(id)), (key) => {
    const other = world.entityOf(key as number);
    return other && keyOf?.(other);
  }) as SavedEntity;
}

export function load(entity: EntityState, saved: SavedEntity, options: LoadOptions): void {
  const { world } = entity;
  const { entityOf, skipUnknownFields = false } = options;
  if (typeof saved !== "object" || saved === null) wrongType("saved data", "an object", saved);
  // The round trip refuses what cannot be saved data, such as a cycle.
  const data = withKeys(world.codec.decode(world.codec.encode(saved)), (key) => {
    const other = entityOf?.(key);
    return other && world.requireId(other, "what entityOf gives");
  });
  world.change((core) => {
    core.import_entity(entity.id, world.codec.encode(data), skipUnknownFields);
    entity.table.forget(entity);
    world.vetoes.setFrozen(entity.id, entity.object.frozen);
  });
}
