// What "#platform" is in Node.
import { readFile } from "node:fs/promises";
import NodeWebSocket from "ws";

export const WebSocket = NodeWebSocket as unknown as typeof globalThis.WebSocket;

export async function compileModule(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(new URL("./ambit.wasm", import.meta.url)));
}
