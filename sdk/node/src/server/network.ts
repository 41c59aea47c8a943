import { resolve } from "node:path";
import type { Gate, Transport } from "./connections.js";
import { native, unless, type Addresses, type Watcher } from "./native.js";
import { Server, type ServerOptions } from "./server.js";

/** What a folder's `server.toml` says about scripts. */
export interface Settings {
  readonly name: string;
  /** In the order in which they start. */
  readonly resources: readonly string[];
  /** An absolute path. */
  readonly resourcesDir: string;
  /** In milliseconds. */
  readonly shutdownTimeout: number;
  readonly hasGateway: boolean;
}

/** By `ambit_transport`. */
const transports: Transport[] = ["quic", "webtransport", "websocket", "gateway"];

/** Waking costs more than a packet does, so after a poll packets are left to gather this long. */
const gatherMilliseconds = 1;

/** A tick that is up to this many intervals late is made up. After a stall they are given up. */
const lateTicksMax = 2;

/** A server on the network, which polls and ticks on Node's event loop. */
export class NetworkServer extends Server {
  readonly settings: Settings;
  readonly addresses: Addresses;
  /** Null unless it runs. */
  #watcher: Watcher | null = null;
  #timer: NodeJS.Timeout | undefined;
  #tickDue = 0;
  #lastTickAt = performance.now();

  /** `loaded` is an `ambit_settings`. */
  constructor(loaded: number, options: ServerOptions) {
    const { schema, spawnSpread, resourcesDir, ...settings } = native.settings_get_info(loaded);
    const gate: Gate = {
      spawnSpread,
      peerOf({ core }, connection) {
        const peer = unless("unknown_id", () => core.host_peer(connection));
        return peer && { ip: peer.ip, transport: transports[peer.transport] };
      },
    };
    super(native.settings_listen(loaded), native.schema_classes(schema), gate, options);
    this.settings = { ...settings, resourcesDir: resolve(resourcesDir) };
    this.addresses = this.world.core.host_info();
  }

  /** Starts to poll and tick, which keeps the process alive. */
  start(): void {
    if (this.#watcher) return;
    const { descriptor } = this.world.core.host_wakeup();
    this.#watcher = new native.Watcher(descriptor, () => this.#turn(true));
    this.#tickDue = performance.now();
    this.#sleep(false);
  }

  /**
   * Raises `playerDisconnect` for every player, and turns away all who come from now on. Clients
   * try to come back. Scripts and ticks go on until `close`.
   */
  stop(reason = "the server has stopped"): void {
    this.world.change((core) => core.host_stop(reason));
  }

  /** Stops, and frees the ports too. */
  override close(): void {
    this.#watcher?.close();
    this.#watcher = null;
    clearTimeout(this.#timer);
    if (this.world.defaultMatch.valid) this.stop();
    super.close();
  }

  /** Serves one more URL path, such as "/maps/docks.json", in place of whatever had it. */
  publish(path: string, content: string | Uint8Array): void {
    this.world.core.host_publish(
      path,
      typeof content === "string" ? Buffer.from(content) : content,
    );
  }

  /** The file is read each time that it is asked for. */
  publishFile(path: string, file: string): void {
    this.world.core.host_publish_file(path, file);
  }

  /** Undoes those two, for every path that starts with `prefix`. */
  unpublish(prefix: string): void {
    this.world.core.host_unpublish(prefix);
  }

  protected partOfTick(): number {
    return Math.min(1, (performance.now() - this.#lastTickAt) / this.#interval);
  }

  get #interval(): number {
    return 1000 / this.world.config.tickRate;
  }

  #turn(byPacket: boolean): void {
    clearTimeout(this.#timer);
    try {
      this.world.listen((core) => core.host_poll());
      if (this.#watcher && performance.now() >= this.#tickDue) this.#tick();
    } finally {
      this.#sleep(byPacket);
    }
  }

  #tick(): void {
    const now = performance.now();
    if (now - this.#tickDue > lateTicksMax * this.#interval) this.#tickDue = now;
    this.#tickDue += this.#interval;
    this.runTick((core) => {
      core.host_tick();
      this.#lastTickAt = performance.now();
    });
  }

  #sleep(gathers: boolean): void {
    if (!this.#watcher) return;
    if (gathers) {
      this.#timer = setTimeout(() => this.#turn(false), gatherMilliseconds);
      return;
    }
    this.#watcher.arm();
    const untilPoll = this.world.core.host_wakeup().timeout / 1000;
    const wait = Math.min(untilPoll, this.#tickDue - performance.now());
    this.#timer = setTimeout(() => this.#turn(false), Math.max(1, Math.ceil(wait)));
  }
}

/** Reads `dir/server.toml` and opens its ports. Nobody is admitted before `start`. */
export function openServer(dir: string, options: ServerOptions = {}): NetworkServer {
  const loaded = native.settings_load(dir);
  try {
    return new NetworkServer(loaded, options);
  } finally {
    native.settings_destroy(loaded);
  }
}
