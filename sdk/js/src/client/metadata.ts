// Where the metadata methods of `ambit` and of entities find their keys.
import { metaEventName, type MetaStore } from "../shared/metadata.js";
import { C } from "../wasm/abi.js";
import type { Entity } from "./entities.js";
import type { EntityState } from "./entity-state.js";
import type { World } from "./world.js";

/** Global keys have no entity. */
type Holder = [world: World, entity?: Entity, state?: EntityState];

const none = new Map<string, Uint8Array>();

/** The keys of an entity that the replica no longer has them for; otherwise null. */
function keptKeys(state: EntityState | undefined, kind: number): Map<string, Uint8Array> | null {
  if (!state) return null;
  if (kind === C.AMBIT_META_SYNCED) return state.known ? null : state.synced;
  return state.live ? null : (state.last?.streamSynced ?? none);
}

/** Plain keys stay in JavaScript, so that they can hold anything and outlast a session. */
function putPlain([world, entity, state]: Holder, key: string, value: unknown): boolean {
  const { plain } = state ?? world;
  const old = plain.get(key);
  if (Object.is(old, value)) return false;
  if (value === undefined) plain.delete(key);
  else plain.set(key, value);
  const subject = entity ? [entity] : [];
  world.events.emit(metaEventName(C.AMBIT_META_PLAIN, !entity), ...subject, key, value, old);
  return true;
}

export function metaStore<Target>(holderOf: (target: Target) => Holder): MetaStore<Target> {
  return {
    get(target, kind, key) {
      const [world, , state] = holderOf(target);
      if (kind === C.AMBIT_META_PLAIN) return (state ?? world).plain.get(key);
      const kept = keptKeys(state, kind);
      const bytes = kept ? kept.get(key) : world.replica.meta(state?.key ?? 0n, kind, key);
      return bytes && world.codec.decode(bytes);
    },

    keys(target, kind) {
      const [world, , state] = holderOf(target);
      const held = kind === C.AMBIT_META_PLAIN ? (state ?? world).plain : keptKeys(state, kind);
      return held ? [...held.keys()].sort() : world.replica.metaKeys(state?.key ?? 0n, kind);
    },

    set(target, kind, values) {
      const holder = holderOf(target);
      const [world, , state] = holder;
      if (kind === C.AMBIT_META_PLAIN) {
        for (const [key, value] of values) putPlain(holder, key, value);
        return;
      }
      const { codec, replica } = world;
      const entity = state?.liveKey() ?? 0n;
      const [[key, value]] = values;
      if (values.length === 1) replica.setMeta(entity, kind, key, codec.encode(value));
      else replica.setMetaMap(entity, kind, codec.encode(Object.fromEntries(values)));
    },

    delete(target, kind, key) {
      const holder = holderOf(target);
      const [world, , state] = holder;
      if (kind === C.AMBIT_META_PLAIN) return putPlain(holder, key, undefined);
      return world.replica.deleteMeta(state?.liveKey() ?? 0n, kind, key);
    },
  };
}
