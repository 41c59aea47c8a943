// Reading the module's memory, and staging the arguments of a call in it:
//
//     check(core.ambit_client_meta(client, entity, kind, stageText(key), out));
//     const value = bytesAt(out);
import { AmbitError } from "../shared/errors.js";
import { ambit_bytes, ambit_ids, ambit_reason } from "./abi.js";
import { core } from "./core.js";

let bytes = new Uint8Array(0);
let view = new DataView(bytes.buffer);

/** Growing the memory empties every view of it, so take one afresh after any call. */
export function heapBytes(): Uint8Array {
  if (bytes.length === 0) {
    bytes = new Uint8Array(core.memory.buffer);
    view = new DataView(bytes.buffer);
  }
  return bytes;
}

export function heap(): DataView {
  heapBytes();
  return view;
}

function allocate(size: number): number {
  const address = size < 2 ** 31 ? core.malloc(size) : 0;
  if (address === 0) throw new AmbitError("full", `there is no memory for ${size} more bytes`);
  return address;
}

/** Room for the output of any one call. */
export const out = allocate(512);

// ---- Reading ----

export const u8At = (address: number): number => heapBytes()[address];
export const u32At = (address: number): number => heap().getUint32(address, true);
export const i32At = (address: number): number => heap().getInt32(address, true);
export const f32At = (address: number): number => heap().getFloat32(address, true);
export const f64At = (address: number): number => heap().getFloat64(address, true);
/** An id, a time or a count: exact up to 2^53. */
export const i64At = (address: number): number => i32At(address + 4) * 2 ** 32 + u32At(address);

/** An `ambit_bytes`, as a view that lasts until the next call. */
export function bytesAt(address: number): Uint8Array {
  const start = u32At(address + ambit_bytes.data);
  return heapBytes().subarray(start, start + u32At(address + ambit_bytes.size));
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** Up to this length, a loop over ASCII is quicker than a call of those two. */
const shortTextMax = 12;
const asciiMax = 0x7f;

export function textAt(address: number): string {
  const start = u32At(address + ambit_bytes.data);
  const size = u32At(address + ambit_bytes.size);
  let text = "";
  for (let at = start; size <= shortTextMax && at < start + size && bytes[at] <= asciiMax; at++)
    text += String.fromCharCode(bytes[at]);
  return text.length === size ? text : decoder.decode(bytesAt(address));
}

/** Any `{data, size}` list, whose elements of `stride` bytes `read` takes by their addresses. */
export function listAt<T>(address: number, stride: number, read: (at: number) => T): T[] {
  const start = u32At(address + ambit_ids.data);
  const size = u32At(address + ambit_ids.size);
  const list: T[] = [];
  for (let i = 0; i < size; i++) list.push(read(start + i * stride));
  return list;
}

export function idsAt(address: number): number[] {
  return listAt(address, 8, i64At);
}

/** An `ambit_reason` that is a failure. */
export function reasonAt(address: number): AmbitError {
  const message = textAt(address + ambit_reason.message);
  return AmbitError.fromStatus(u32At(address + ambit_reason.status), message);
}

/** Text that ends in a zero. */
export function cStringAt(address: number): string {
  const memory = heapBytes();
  return decoder.decode(memory.subarray(address, memory.indexOf(0, address)));
}

// ---- Staging. What is staged lasts until the next `check`, `succeeds` or `unstage`. ----

const stageSize = 65536;
const stageStart = allocate(stageSize);
let staged = 0;
const oversized: number[] = [];

/** Room for `size` bytes, aligned for any type and not cleared. */
export function stage(size: number): number {
  if (staged + size > stageSize) return oversized[oversized.push(allocate(size)) - 1];
  const address = stageStart + staged;
  staged += (size + 7) & ~7;
  return address;
}

export function unstage(): void {
  staged = 0;
  while (oversized.length > 0) core.free(oversized.pop() as number);
}

/** Fills in any `{data, size}` list, and gives its address. */
export function putList(address: number, data: number, size: number): number {
  heap().setUint32(address + ambit_ids.data, data, true);
  heap().setUint32(address + ambit_ids.size, size, true);
  return address;
}

/** Gives the address of an `ambit_bytes`, which is made at `address` if that is given. */
export function stageBytes(source: Uint8Array, address = stage(ambit_bytes.sizeof)): number {
  const data = stage(source.length);
  heapBytes().set(source, data);
  return putList(address, data, source.length);
}

/** The same for an `ambit_text`. */
export function stageText(text: string, address = stage(ambit_bytes.sizeof)): number {
  const { length } = text;
  if (length <= shortTextMax) {
    const data = stage(length);
    const memory = heapBytes();
    let size = 0;
    for (; size < length && text.charCodeAt(size) <= asciiMax; size++)
      memory[data + size] = text.charCodeAt(size);
    if (size === length) return putList(address, data, size);
  }
  return stageBytes(encoder.encode(text), address);
}

/** Ends a call: whether its status is `AMBIT_OK`. */
export function succeeds(status: number): boolean {
  unstage();
  return status === 0;
}

/** Ends a call, and throws its failure. */
export function check(status: number): void {
  if (!succeeds(status)) throw AmbitError.fromStatus(status, cStringAt(core.ambit_error()));
}
