import { Emitter } from "@ambit/client/shared";
import { readEvents } from "./native-events.js";
import { translations } from "./translations.js";
import type { World } from "./world.js";

/** Handlers that keep causing events for one another must not keep the server from its tick. */
const roundsMax = 1000;

/**
 * Raises events in the order in which they happened, and never within another's handler. So those
 * that a call causes are raised before it returns, or if a handler made it, after that handler.
 */
export class Events {
  /** For `ambit.on`. */
  readonly local: Emitter = new Emitter(
    (name) => {
      this.#wanted = null;
      if (name === "connectionQueueAdd" && this.local.has(name)) this.#world.connections.listened();
    },
    (work) => this.#world.unfinished.add(work),
  );
  readonly #world: World;
  #queue: (() => void)[] = [];
  readonly #last: (() => void)[] = [];
  #depth = 0;
  /** The kinds that are taken from the core, as bits; null when that is to be worked out again. */
  #wanted: number | null = null;
  #isOverrun = false;

  constructor(world: World) {
    this.#world = world;
  }

  /** Runs `work`, and then whatever events there are. */
  after<T>(work: () => T): T {
    try {
      return this.hold(work);
    } finally {
      this.#deliver();
    }
  }

  /** Runs `work`, and leaves its events waiting. */
  hold<T>(work: () => T): T {
    ++this.#depth;
    try {
      return work();
    } finally {
      --this.#depth;
      this.collect();
    }
  }

  /** These two are for work that `after` or `hold` runs. */
  raise(name: string, ...args: unknown[]): void {
    if (this.local.has(name)) this.later(() => this.local.emit(name, ...args));
  }

  later(work: () => void): void {
    this.#queue.push(work);
  }

  /** From a hook: the work comes after the events that the core is raising. */
  last(work: () => void): void {
    this.#last.push(work);
  }

  /** Queues what the core has, less the kinds that nobody listens to. */
  collect(): void {
    const world = this.#world;
    this.#wanted ??= translations.reduce(
      (kinds, { wanted }, kind) => (wanted(world) ? kinds | (1 << kind) : kinds),
      0,
    );
    const batch = world.core.take_events(this.#wanted);
    for (const event of batch ? readEvents(batch) : []) {
      const { arrive, deliver } = translations[event.kind];
      arrive?.(world, event);
      this.later(() => deliver(world, event));
    }
    if (this.#last.length > 0) this.#queue = this.#queue.concat(this.#last.splice(0));
  }

  #deliver(): void {
    if (this.#depth > 0) return;
    ++this.#depth;
    for (let round = 0; round < roundsMax && this.#queue.length > 0; ++round) {
      const due = this.#queue;
      this.#queue = [];
      for (const work of due) this.#world.log.scope.run(work);
    }
    --this.#depth;
    const isOverrun = this.#queue.length > 0;
    if (isOverrun && !this.#isOverrun) {
      const text = `handlers have caused events for ${roundsMax} rounds on end; the rest wait`;
      this.#world.log.write("error", "", text);
    }
    this.#isOverrun = isOverrun;
  }
}
