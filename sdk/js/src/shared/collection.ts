/** One collection field of one entity. Values are as scripts see them, and failures throw. */
export interface ItemStore<T> {
  ids(): number[];
  size(): number;
  /** Undefined if there is no such item. */
  get(id: number): T | undefined;
  add(value: T): number;
  set(id: number, value: T): void;
  /** False if there was no such item. */
  delete(id: number): boolean;
}

/**
 * A live view of a collection field, like a Map from items' ids to their values. Items have no
 * order. On a client an edit is a request, which shows once the server has made it.
 */
export class Collection<T> implements Iterable<[id: number, value: T]> {
  readonly #store: ItemStore<T>;

  constructor(store: ItemStore<T>) {
    this.#store = store;
  }

  get size(): number {
    return this.#store.size();
  }

  has(id: number): boolean {
    return this.get(id) !== undefined;
  }

  get(id: number): T | undefined {
    return isItemId(id) ? this.#store.get(id) : undefined;
  }

  /** Gives the new item's id. */
  add(value: T): number {
    return this.#store.add(value);
  }

  /** Changes an item, and throws `unknown_item` if there is none. */
  set(id: number, value: T): this {
    this.#store.set(isItemId(id) ? id : 0, value);
    return this;
  }

  delete(id: number): boolean {
    return isItemId(id) && this.#store.delete(id);
  }

  clear(): void {
    for (const id of this.keys()) this.delete(id);
  }

  /** These three give arrays, so the collection may be edited while one is walked. */
  keys(): number[] {
    return this.#store.ids();
  }

  values(): T[] {
    return this.keys().map((id) => this.#store.get(id) as T);
  }

  entries(): [id: number, value: T][] {
    return this.keys().map((id) => [id, this.#store.get(id) as T]);
  }

  forEach(visit: (value: T, id: number) => void): void {
    for (const [id, value] of this.entries()) visit(value, id);
  }

  [Symbol.iterator](): Iterator<[id: number, value: T]> {
    return this.entries().values();
  }
}

/** Ids often come from a peer, and 1.5 or "1" must not name item 1. */
function isItemId(id: number): boolean {
  return Number.isSafeInteger(id) && id > 0;
}
