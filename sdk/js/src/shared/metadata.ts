// The families of metadata methods: getMeta, getSyncedMeta, getStreamSyncedMeta and so on.
import { checkText, wrongType } from "./errors.js";

/** Each family's part of its methods' names, by `ambit_meta`. */
export const metaFamilies = ["", "Synced", "StreamSynced", "Local"] as const;
export type MetaFamily = (typeof metaFamilies)[number];

/** A missing key reads `undefined`. */
export type MetaReaders<F extends MetaFamily> = Record<`get${F}Meta`, (key: string) => unknown> &
  Record<`has${F}Meta`, (key: string) => boolean> &
  Record<`get${F}MetaKeys`, () => string[]>;

interface SetMeta {
  /** Setting `undefined` deletes the key. */
  (key: string, value: unknown): void;
  (values: Record<string, unknown>): void;
}

/** Deleting gives false if the key was absent. */
export type MetaWriters<F extends MetaFamily> = Record<`set${F}Meta`, SetMeta> &
  Record<`delete${F}Meta`, (key: string) => boolean>;

export type MetaMethods<F extends MetaFamily> = MetaReaders<F> & MetaWriters<F>;

/** One end's metadata. `target` is the methods' `this`, and `kind` an `ambit_meta`. */
export interface MetaStore<Target> {
  get(target: Target, kind: number, key: string): unknown;
  keys(target: Target, kind: number): string[];
  /** No value is `undefined`. */
  set(target: Target, kind: number, values: [key: string, value: unknown][]): void;
  delete(target: Target, kind: number, key: string): boolean;
}

function checked(key: unknown): string {
  checkText("a metadata key", key);
  return key;
}

/** Methods to assign to a prototype or to `ambit`. */
export function metaReaders<F extends MetaFamily, Target>(
  family: F,
  store: MetaStore<Target>,
): MetaReaders<F> {
  const kind = metaFamilies.indexOf(family);
  return {
    [`get${family}Meta`](this: Target, key: string) {
      return store.get(this, kind, checked(key));
    },
    [`has${family}Meta`](this: Target, key: string) {
      return store.get(this, kind, checked(key)) !== undefined;
    },
    [`get${family}MetaKeys`](this: Target) {
      return store.keys(this, kind);
    },
  } as MetaReaders<F>;
}

/** The readers and the writers. */
export function metaMethods<F extends MetaFamily, Target>(
  family: F,
  store: MetaStore<Target>,
): MetaMethods<F> {
  const kind = metaFamilies.indexOf(family);
  return {
    ...metaReaders(family, store),
    [`set${family}Meta`](this: Target, keys: unknown, value?: unknown) {
      if (typeof keys !== "string" && (typeof keys !== "object" || keys === null)) {
        wrongType("a metadata key", "a string or a record of keys", keys);
      }
      const entries: [string, unknown][] =
        typeof keys === "string" ? [[keys, value]] : Object.entries(keys);
      const present = entries.filter((entry) => entry[1] !== undefined);
      if (present.length > 0) store.set(this, kind, present);
      for (const entry of entries) if (entry[1] === undefined) store.delete(this, kind, entry[0]);
    },
    [`delete${family}Meta`](this: Target, key: string) {
      return store.delete(this, kind, checked(key));
    },
  } as MetaMethods<F>;
}

/** The event for a change of kind `ambit_meta`, on an entity or to a global key. */
export function metaEventName(kind: number, global: boolean): string {
  const names = global
    ? ["globalMetaChange", "globalSyncedMetaChange", "", "localMetaChange"]
    : ["metaChange", "syncedMetaChange", "streamSyncedMetaChange", "localMetaChange"];
  return names[kind];
}
