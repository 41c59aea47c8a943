// The WebAssembly module, ready as soon as this is imported. One instance serves every client.
import { compileModule } from "#platform";
import type { Calls } from "./abi.js";

interface Runtime {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
}

/** The module has no files. It writes only to standard error, just before it aborts. */
function fd_write(_file: number, parts: number, count: number, written: number): number {
  const { buffer } = core.memory;
  const spans = new Uint32Array(buffer, parts, 2 * count);
  let text = "";
  let total = 0;
  for (let i = 0; i < spans.length; i += 2) {
    text += new TextDecoder().decode(new Uint8Array(buffer, spans[i], spans[i + 1]));
    total += spans[i + 1];
  }
  console.error(text);
  new DataView(buffer).setUint32(written, total, true);
  return 0;
}

/** As C's "%.9g", and with its zero. */
function printNumber(text: number, room: number, number: number): number {
  const digits = `${Number(number.toPrecision(9))}\0`;
  return (
    new TextEncoder().encodeInto(digits, new Uint8Array(core.memory.buffer, text, room)).written - 1
  );
}

const badFile = () => 8;

const instance = await WebAssembly.instantiate(await compileModule(), {
  // See cmake/wasm_runtime.cpp.
  host: { sin: Math.sin, acos: Math.acos, printNumber },
  wasi_snapshot_preview1: { fd_write, fd_close: badFile, fd_seek: badFile },
});

/**
 * The C calls of the client and of bunches. A 64-bit integer is a BigInt, a struct is passed by its
 * address, and a call that returns a struct takes the address for it first.
 */
export const core = instance.exports as unknown as Calls & Runtime;
core._initialize();
