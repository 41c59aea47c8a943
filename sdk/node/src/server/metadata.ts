import type { MetaStore } from "@ambit/client/shared";
import type { Reads } from "./native.js";
import type { World } from "./world.js";

/** Whose keys they are: an entity's, or with an `id` of 0 the global ones. */
interface Holder {
  readonly world: World;
  readonly id: number;
  readonly reads: Reads;
}

/** The metadata that the core keeps. */
export function coreMetadata<Target>(holderOf: (target: Target) => Holder): MetaStore<Target> {
  return {
    get(target, kind, key) {
      const { world, id, reads } = holderOf(target);
      return world.codec.decode(reads.meta(id, kind, key));
    },
    keys(target, kind) {
      const { id, reads } = holderOf(target);
      return reads.meta_keys(id, kind);
    },
    set(target, kind, values) {
      const { world, id } = holderOf(target);
      const { codec } = world;
      if (values.length > 1) {
        const map = codec.lend(Object.fromEntries(values));
        return world.change((core) => core.set_meta_map(id, kind, map));
      }
      const [[key, value]] = values;
      const bytes = codec.lend(value);
      world.change((core) => core.set_meta(id, kind, key, bytes));
    },
    delete(target, kind, key) {
      const { world, id } = holderOf(target);
      return world.change((core) => core.delete_meta(id, kind, key));
    },
  };
}
