// The server's client resources, run in the page.
import { AmbitError } from "../shared/errors.js";
import type { Scope } from "../shared/scope.js";
import { waitAtMost } from "../shared/timers.js";
import { download } from "../transport/http.js";
import { createAmbit } from "./ambit.js";
import type { Ambit } from "./api.js";
import type { Client } from "./client.js";

/** An entry of /ambit/resources.json. */
interface Listing {
  name: string;
  main: string;
  config?: Record<string, unknown>;
}

type Start = (ambit: Ambit) => unknown;

/** Events wait for a resource's function only this long, since it may itself wait for one. */
const startPatience = 5000;

export class Resources {
  readonly #running = new Map<string, { listing: Listing; scope: Scope }>();
  /** The one whose list was read last. */
  #server: URL;

  constructor(
    private readonly client: Client,
    private readonly firstServer: URL,
  ) {
    this.#server = firstServer;
  }

  /** Makes what runs match the server's list. It reports failures, and never rejects. */
  async refresh(): Promise<void> {
    try {
      const server = new URL(this.client.session.replica.serverUrl() ?? this.firstServer);
      const url = new URL("/ambit/resources.json", server);
      const list = await download<Listing[]>(url, (response) => response.json(), []);
      if (server.origin !== this.#server.origin) this.#carryOver(list);
      this.#server = server;
      this.keepOnly(list);
      const starting = list.filter(({ name }) => !this.#running.has(name));
      // They download together, and start in order.
      const modules = await Promise.allSettled(starting.map(({ main }) => this.#import(main)));
      for (const [i, listing] of starting.entries()) await this.#start(listing, modules[i]);
    } catch (error) {
      this.client.root.report(error);
    }
  }

  /** Stops the rest, newest first. */
  keepOnly(list: Listing[]): void {
    for (const [name, { listing, scope }] of [...this.#running].reverse()) {
      if (!list.some((it) => it.name === name && it.main === listing.main)) this.#stop(scope);
    }
  }

  /** A move restarts nothing, as on one server, unless the next has other code or settings. */
  #carryOver(list: Listing[]): void {
    const contents = ({ main, config }: Listing) => JSON.stringify([main.split("?")[0], config]);
    for (const listing of list) {
      const running = this.#running.get(listing.name);
      if (running && contents(running.listing) === contents(listing)) running.listing = listing;
    }
  }

  async #import(main: string): Promise<Start> {
    const url = new URL(main, this.#server).href;
    const module = await import(/* webpackIgnore: true */ /* @vite-ignore */ url);
    if (typeof module.default === "function") return module.default;
    throw new AmbitError("wrong_type", `the default export of ${url} must be a function`);
  }

  async #start(listing: Listing, start: PromiseSettledResult<Start>): Promise<void> {
    const { name, config = {} } = listing;
    const { client } = this;
    const scope = client.createScope(name);
    const fail = (error: unknown) => {
      if (this.#running.get(name)?.scope === scope) this.#running.delete(name);
      scope.dispose();
      scope.report(error);
    };
    if (start.status === "rejected") return fail(start.reason);
    const run = async () => {
      await start.value(createAmbit(client, scope, structuredClone(config)));
      if (scope.disposed) return;
      client.events.emitIn(scope, "resourceStart");
      client.events.emit("anyResourceStart", name);
    };
    this.#running.set(name, { listing, scope });
    await waitAtMost(startPatience, run().catch(fail));
  }

  #stop(scope: Scope): void {
    const { name } = scope;
    this.#running.delete(name);
    this.client.events.emitIn(scope, "resourceStop");
    this.client.events.emit("anyResourceStop", name);
    scope.dispose();
  }
}
