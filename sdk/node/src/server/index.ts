// What runs scripts needs of a server. Scripts themselves see only their `ambit` object.
import type { Scope } from "@ambit/client/shared";

/** What a folder's `server.toml` says about scripts. */
export interface Settings {
  readonly name: string;
  /** In the order in which they start. */
  readonly resources: readonly string[];
  /** An absolute path. */
  readonly resourcesDir: string;
}

/** Where a server listens. */
export interface Addresses {
  readonly port: number;
  readonly httpPort: number;
  /** As "127.0.0.1:7788". */
  readonly address: string;
  readonly httpAddress: string;
  /** The SHA-256 of the server's public key, in hex. */
  readonly pin: string;
  /** Where a browser finds the game. */
  readonly url: string;
  /** Empty if the inspector is off. */
  readonly inspectorUrl: string;
}

export type LogLevel = "debug" | "info" | "warning" | "error";

export interface ServerOptions {
  /**
   * Takes each line of the log, which has no control characters. `source` is the name of a
   * resource's scope, or empty for the server itself. By default lines go to the console.
   */
  log?: (level: LogLevel, source: string, line: string) => void;
}

export interface NetworkServer {
  readonly settings: Settings;
  readonly addresses: Addresses;
  /** Starts to poll and tick on Node's event loop, which it then keeps alive. */
  start(): void;
  /** Raises `playerDisconnect` for every player, and ends their connections. Scripts still work. */
  stop(reason?: string): void;
  /** Stops, and frees the ports and the world. Dispose of the scopes first. */
  close(): void;
  /** Serves one more URL path, such as "/maps/docks.json", in place of whatever had it. */
  publish(path: string, content: string | Uint8Array): void;
  /** The file is read each time that it is asked for. */
  publishFile(path: string, file: string): void;
  /** Undoes those two, for every path that starts with `prefix`. */
  unpublish(prefix: string): void;
  /** Runs the `ambit.on` handlers of every resource, now. */
  emit(name: string, ...args: unknown[]): void;
  /** The same for the handlers of one resource. */
  emitIn(scope: Scope, name: string, ...args: unknown[]): void;
  /** Logs an error with its stack, and raises `resourceError`. */
  reportError(error: unknown, scope?: Scope): void;
  /** Logs text, with its control characters escaped. */
  log(level: LogLevel, source: string, text: string): void;
  /** A new `ambit` object, which may be extended. What it makes goes with `scope`. */
  createAmbit(scope: Scope): object;
}

/** Reads `dir/server.toml` and opens its ports. Nobody is admitted before `start`. */
export declare function openServer(dir: string, options?: ServerOptions): NetworkServer;
