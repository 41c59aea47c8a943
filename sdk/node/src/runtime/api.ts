import type { ServerAmbit } from "../server/index.js";

/** What a resource's `ambit` has besides the server's API. */
export interface ResourceApi {
  readonly resourceName: string;
  /** The `[config]` table of its `resource.toml`. */
  getResourceConfig(): Record<string, unknown>;
  /** Whether that resource is running. */
  hasResource(name: string): boolean;
  /** The names of those that are running, in the order in which they started. */
  getAllResources(): string[];
  /** These three are queued. A resource's dependencies start before it, and stop after it. */
  startResource(name: string): void;
  stopResource(name: string): void;
  restartResource(name: string): void;
}

export type ResourceAmbit = ServerAmbit & ResourceApi;
