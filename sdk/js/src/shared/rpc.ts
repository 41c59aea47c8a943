import { AmbitError, checkFunction, checkText, messageOf } from "./errors.js";
import { isThenable, type Handler, type Scope } from "./scope.js";

/** The two ways to end one incoming call. */
export interface Reply {
  /** May throw, as for a value that cannot travel; the call is then rejected. */
  answer(value: unknown): void;
  /** Must not throw, even if the caller has gone. */
  reject(message: string): void;
}

/** The handlers of calls from the other end, one for each name. */
export class RpcHandlers {
  readonly #handlers = new Map<string, { scope: Scope; handler: Handler; release: () => void }>();

  /** Throws `not_allowed` if the name is taken. */
  on(scope: Scope, name: string, handler: Handler): void {
    checkText("an RPC's name", name);
    checkFunction(`the handler of "${name}"`, handler);
    if (this.#handlers.has(name)) {
      throw new AmbitError("not_allowed", `the RPC "${name}" already has a handler`);
    }
    const release = scope.own(() => this.#handlers.delete(name));
    this.#handlers.set(name, { scope, handler, release });
  }

  /** Removes the scope's own handler; if `handler` is given, only that one. */
  off(scope: Scope, name: string, handler?: Handler): void {
    const entry = this.#handlers.get(name);
    if (entry?.scope !== scope || (handler && handler !== entry.handler)) return;
    entry.release();
    this.#handlers.delete(name);
  }

  /**
   * Runs the handler and replies, at once unless it gives a promise. An error that the handler
   * returns is a refusal. One that it throws is a fault, and is reported to its scope as well.
   */
  dispatch(name: string, args: unknown[], reply: Reply): void {
    const entry = this.#handlers.get(name);
    if (!entry) return reply.reject(`the RPC "${name}" has no handler`);
    const { scope, handler } = entry;
    let open = true;
    const release = scope.own(() => settle(scope.stopped()));
    const settle = (result: unknown) => {
      if (!open) return;
      if (result instanceof Error) reply.reject(result.message);
      else reply.answer(result);
      open = false;
      release();
    };
    const fail = (error: unknown) => {
      settle(new Error(messageOf(error)));
      scope.report(error);
    };
    try {
      const result = handler(...args);
      if (isThenable(result)) Promise.resolve(result).then(settle).catch(fail);
      else settle(result);
    } catch (error) {
      fail(error);
    }
  }
}

interface Pending {
  resolve(value: unknown): void;
  reject(error: AmbitError): void;
  release(): void;
}

/** The calls that this end has made, by `ambit_call`. The core times them out. */
export class PendingCalls {
  readonly #calls = new Map<number, Pending>();

  /** `send` makes the call and gives its id. If it throws, the promise rejects. */
  start(scope: Scope, send: () => number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      scope.checkRunning();
      const id = send();
      const release = scope.own(() => this.reject(id, scope.stopped()));
      this.#calls.set(id, { resolve, reject, release });
    });
  }

  /** Like `reject`, it ignores a call that is over. */
  resolve(id: number, value: unknown): void {
    this.#take(id)?.resolve(value);
  }

  /** Gives the core's `timed_out` and `closed` the codes that scripts know. */
  reject(id: number, error: AmbitError): void {
    const { code, message } = error;
    if (code === "timed_out") error = new AmbitError("AMBIT_RPC_TIMEOUT", message);
    if (code === "closed") error = new AmbitError("AMBIT_SESSION_RESET", message);
    this.#take(id)?.reject(error);
  }

  #take(id: number): Pending | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    call?.release();
    return call;
  }
}
