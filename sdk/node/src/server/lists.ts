import type { Fixture } from "./base-object.js";
import { Entity } from "./entity.js";
import { state } from "./state.js";
import type { Table } from "./table.js";
import type { World } from "./world.js";

/** The objects of one sort. It also works with `instanceof`. */
export interface ObjectList<T> {
  /** In no set order. It is a snapshot, so objects may be made and destroyed during a walk. */
  readonly all: readonly T[];
  readonly count: number;
  /** Null if there is none. */
  getByID(id: number): T | null;
  [Symbol.hasInstance](value: unknown): value is T;
}

export function entityList(world: World, tables: readonly Table[]): ObjectList<Entity> {
  const sum = (of: (table: Table) => number) => tables.reduce((total, one) => total + of(one), 0);
  // Held weakly, so that it keeps no destroyed entity in memory.
  let listed: WeakRef<readonly Entity[]> | undefined;
  let listedVersion = -1;
  return {
    get all() {
      const version = sum((table) => table.version);
      const known = version === listedVersion && listed?.deref();
      if (known) return known;
      const all = Object.freeze(tables.flatMap(({ rows }) => rows.map(({ object }) => object)));
      [listed, listedVersion] = [new WeakRef(all), version];
      return all;
    },
    get count() {
      return sum((table) => table.size);
    },
    getByID(id) {
      const entity = world.stateOf(id);
      return entity?.object.valid && tables.includes(entity.table) ? entity.object : null;
    },
    [Symbol.hasInstance]: (value): value is Entity =>
      value instanceof Entity && tables.includes(value[state].table),
  };
}

/** `objects` may have one under more than one key. */
export function objectList<T extends Pick<Fixture, "id" | "valid">>(
  objects: ReadonlyMap<number, T>,
  Class: abstract new (...args: never[]) => T,
): ObjectList<T> {
  const all = () => [...new Set(objects.values())];
  return {
    get all() {
      return all();
    },
    get count() {
      return all().length;
    },
    getByID: (id) => (objects.get(id)?.id === id ? (objects.get(id) as T) : null),
    [Symbol.hasInstance]: (value): value is T => value instanceof Class,
  };
}
