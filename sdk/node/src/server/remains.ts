import { AmbitError, EntityType, metaFamilies } from "@ambit/client/shared";
import type { Reads } from "./native.js";
import type { EntityState } from "./state.js";

const absent = new Uint8Array(0);

/**
 * Copies all that can be read of an entity that is about to go. The handlers of its removal run
 * later, when they may change the world, and read this in place of the core.
 */
export function remainsOf(entity: EntityState): Reads {
  const { id, table } = entity;
  const { core } = table.world;
  const isPlayer = table.type === EntityType.Player;

  const values = new Map<number, ReturnType<Reads["item"]>>();
  const collections = new Map<number, typeof values>();
  for (const { id: field, info } of table.fields) {
    if (info.type === "collection") {
      const items = core.items(id, field);
      collections.set(field, new Map(items.map((item) => [item, core.item(id, field, item)])));
    } else {
      values.set(field, core.get_values(id, field));
    }
  }
  const metadata = metaFamilies.map((family, kind) => {
    const keys = family === "Local" && !isPlayer ? [] : core.meta_keys(id, kind);
    return new Map(keys.map((key) => [key, core.meta(id, kind, key)]));
  });
  const standing = core.entity(id);
  const children = core.children(id);
  const saved = core.export_entity(id);
  const traffic = isPlayer ? core.traffic(id) : null;
  const virtual = entity.isVirtual ? core.virtual_entity(id) : null;

  return {
    entity: () => standing,
    get: (_, field) => (values.get(field) ?? core.get_values(id, field))[0],
    get_values: (_, field) => values.get(field) ?? core.get_values(id, field),
    items: (_, field) => [...(collections.get(field)?.keys() ?? [])],
    item_count: (_, field) => collections.get(field)?.size ?? 0,
    item(_, field, item) {
      const found = collections.get(field)?.get(item);
      if (found) return found;
      throw new AmbitError("unknown_item", `there is no item ${item}`);
    },
    children: () => children,
    meta: (_, kind, key) => metadata[kind].get(key) ?? absent,
    meta_keys: (_, kind) => [...metadata[kind].keys()],
    virtual_entity: () => virtual ?? core.virtual_entity(id),
    traffic: () => traffic ?? core.traffic(id),
    export_entity: () => saved,
  };
}
