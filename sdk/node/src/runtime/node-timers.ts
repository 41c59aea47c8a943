// Node's own timers, for code that knows nothing of `ambit`: they end with its resource.
import { setMaxListeners } from "node:events";
import timers, { type TimerOptions } from "node:timers";
import promises from "node:timers/promises";
import { promisify } from "node:util";
import { checkFunction, type Scope } from "@ambit/client/shared";

type Callback = (...args: unknown[]) => unknown;

export interface NodeTimers {
  /** In place of the global functions. */
  readonly globals: Record<string, unknown>;
  /** In place of "node:timers" and "node:timers/promises". */
  readonly modules: [specifier: string, exports: object][];
}

export function createNodeTimers(scope: Scope): NodeTimers {
  // Node holds a timer for as long as it may fire, however it is cleared or refreshed.
  const made = new Set<WeakRef<NodeJS.Timeout>>();
  const collected = new FinalizationRegistry<WeakRef<NodeJS.Timeout>>((ref) => made.delete(ref));
  scope.own(() => made.forEach((ref) => clearTimeout(ref.deref())));

  function guarded(callback: Callback): Callback {
    scope.checkRunning();
    checkFunction("a timer's callback", callback);
    return function (this: unknown, ...args) {
      if (!scope.disposed) scope.run(() => callback.apply(this, args));
    };
  }

  function scoped(start: (callback: Callback, ms?: number, ...args: unknown[]) => NodeJS.Timeout) {
    return (callback: Callback, milliseconds?: number, ...args: unknown[]) => {
      const timer = start(guarded(callback), milliseconds, ...args);
      const ref = new WeakRef(timer);
      made.add(ref);
      collected.register(timer, ref);
      return timer;
    };
  }

  const promised = promisedTimers(scope);
  const globals = {
    setTimeout: Object.assign(scoped(setTimeout), { [promisify.custom]: promised.setTimeout }),
    setInterval: scoped(setInterval),
    setImmediate: Object.assign(
      (callback: Callback, ...args: unknown[]) => setImmediate(guarded(callback), ...args),
      { [promisify.custom]: promised.setImmediate },
    ),
  };
  const scopedPromises = { ...promises, ...promised };
  const scopedTimers = { ...timers, ...globals, promises: scopedPromises };
  return {
    globals,
    modules: ["", "node:"].flatMap((prefix): NodeTimers["modules"] => [
      [`${prefix}timers`, scopedTimers],
      [`${prefix}timers/promises`, scopedPromises],
    ]),
  };
}

/** After the stop these never settle, so a loop that awaits them just ends. */
function promisedTimers(scope: Scope) {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  scope.own(() => stop.abort());
  const untilStop = (options: TimerOptions = {}): TimerOptions => ({
    ...options,
    signal: options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal,
  });
  const hangIfStopped = () => scope.disposed && new Promise<never>(() => {});

  return {
    setTimeout: (milliseconds?: number, value?: unknown, options?: TimerOptions) =>
      promises.setTimeout(milliseconds, value, untilStop(options)).finally(hangIfStopped),
    setImmediate: (value?: unknown, options?: TimerOptions) =>
      promises.setImmediate(value, untilStop(options)).finally(hangIfStopped),
    async *setInterval(milliseconds?: number, value?: unknown, options?: TimerOptions) {
      try {
        for await (const each of promises.setInterval(milliseconds, value, untilStop(options))) {
          if (scope.disposed) break;
          yield each;
        }
      } finally {
        await hangIfStopped();
      }
    },
  };
}
