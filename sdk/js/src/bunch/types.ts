import type { QuaternionLike, Vector3Like } from "../shared/math.js";

export type Triple = [x: number, y: number, z: number];

/** Real bounds are rounded to 32-bit floats. A vector has one range, or one for each axis. */
export type NetworkPeerItemCodec =
  | { type: "bool" }
  | { type: "int"; min: number | bigint; max: number | bigint }
  | { type: "scalar"; min: number; max: number; valuesPerUnit: number }
  | { type: "vector3"; min: number | Triple; max: number | Triple; valuesPerUnit: number }
  | { type: "quat"; bits: 9 | 10 | 15 }
  | { type: "bytes"; maxLen: number };

export type NetworkPeerFieldCodec =
  NetworkPeerItemCodec | { type: "collection"; item: NetworkPeerItemCodec; maxItems: number };

export interface NetworkPeerSchema {
  /** 16 bytes. */
  hash: Uint8Array;
  layoutVersion: number;
  /** By field id. */
  fields: readonly NetworkPeerFieldCodec[];
}

/**
 * As decoded. An int is a BigInt if its codec's range goes beyond ±(2^53 - 1), and otherwise a
 * number. Vectors and quaternions are arrays.
 */
export type RepItem = boolean | number | bigint | Uint8Array | number[];
export type RepItemInput = RepItem | ArrayLike<number> | Vector3Like | QuaternionLike;

export interface RepId {
  index: number;
  generation: number;
}

export interface RepEntry<Item = RepItem> {
  id: RepId;
  /** Rises with each edit of the item. */
  key: bigint;
  value: Item;
}

/** Apply the lists in this order. In a full bunch from a server, clear the collection first. */
export interface CollectionDelta<Item = RepItem> {
  removed: RepId[];
  added: RepEntry<Item>[];
  changed: RepEntry<Item>[];
}

export type RepValue = RepItem | CollectionDelta;
export type RepValueInput = RepItemInput | Partial<CollectionDelta<RepItemInput>>;

/** By field id. */
export type RepChanges = ReadonlyMap<number, RepValueInput> | Record<number, RepValueInput>;

export interface BunchHeader {
  objectId: number;
  isFull: boolean;
  resultId: bigint;
  /** 0 in a full bunch. */
  baseId: bigint;
}

export interface DeltaBunch extends Omit<BunchHeader, "baseId"> {
  /** A full bunch ignores it. */
  baseId?: bigint;
  changes?: RepChanges;
}

export interface DecodedBunch extends BunchHeader {
  /** By ascending field id. */
  changes: Map<number, RepValue>;
}

export interface RepAck {
  objectId: number;
  ackedResultId: bigint;
  /** Bit `k` stands for the token `ackedResultId - 1 - k`. */
  history: number;
}

export interface SchemaTableEntry {
  classId: number;
  hash: Uint8Array;
  layoutVersion: number;
}

export interface Envelope {
  kind: number;
  body: Uint8Array;
}
