// What "#platform" is everywhere but in Node.

export const WebSocket = globalThis.WebSocket;

export async function compileModule(): Promise<WebAssembly.Module> {
  // Bundlers know this form, and copy the file.
  const response = await fetch(new URL("./ambit.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  // Compiling as it downloads would need the right Content-Type, and gains little at this size.
  return WebAssembly.compile(await response.arrayBuffer());
}
