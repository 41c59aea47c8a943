// One connection: it joins a replica to a transport and a clock.
import { AmbitError, messageOf } from "../shared/errors.js";
import { DelayLine, type Link } from "../transport/link.js";
import type { Channel, OpenTransport, Receiver, Transport } from "../transport/transport.js";
import type { Replica } from "./replica.js";

export interface SessionOwner {
  readonly link: Link;
  /** Whether the player may have an input. */
  readonly hasInputs: boolean;
  now(): number;
  /** Takes the replica's events. It runs no script, and may call `Session.end`. */
  takeEvents(): void;
  /** Runs the step handlers, and says whether any step was due. */
  takeSteps(session: Session): boolean;
  /** Runs scripts, which may call anything. */
  dispatch(): void;
  /** Called once, after the last events have been taken and before they are dispatched. */
  ended(reason: AmbitError, afterFreeze: boolean): void;
}

/** The timer only covers silence. Arrivals do the same work, since a hidden tab's timers crawl. */
const stepInterval = 16;
/** An input that leaves late needs as much more lead. This is the shortest that browsers allow. */
const inputInterval = 4;
/** No step for this long means that the page was frozen or the machine asleep. */
const freezeMin = 2000;
/** The news of what happened meanwhile arrives within this long. */
const wakingMax = 10_000;

export class Session implements Receiver {
  /** Null until it is open. */
  transport: Transport | null = null;
  /** Why it ended; null until it has. */
  reason: AmbitError | null = null;

  readonly #opening = new AbortController();
  readonly #incoming: DelayLine;
  readonly #outgoing: DelayLine;
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #start: number;
  #now = 0;
  /** While it is set, a transport or a step handler may call back, and the replica must be left alone. */
  #busy = false;
  #closedWhileBusy: AmbitError | null = null;
  #closedByPeer = false;
  #stepQueued = false;
  // By the wall clock, which also runs while the machine sleeps.
  #lastStep = Date.now();
  #lastWaking = -Infinity;

  constructor(
    readonly replica: Replica,
    private readonly owner: SessionOwner,
  ) {
    this.#start = owner.now();
    this.#incoming = new DelayLine(owner.link, this.#apply, this.step);
    this.#outgoing = new DelayLine(
      owner.link,
      (channel, bytes) => this.transport?.send(channel, bytes),
      this.step,
    );
    this.#timer = setInterval(this.step, owner.hasInputs ? inputInterval : stepInterval);
    // Chromium cuts the connections of a page that it freezes, however briefly.
    globalThis.document?.addEventListener("freeze", () => (this.#lastStep = -Infinity), {
      signal: this.#opening.signal,
    });
  }

  get over(): boolean {
    return this.reason !== null;
  }

  async open(open: OpenTransport): Promise<void> {
    try {
      const transport = await open(this, this.#opening.signal);
      if (this.reason && !this.#closedByPeer) transport.close(this.reason);
      this.transport = transport;
      this.step();
    } catch (error) {
      this.closed(asNetworkError(error));
    }
  }

  receive(channel: Channel, bytes: Uint8Array): void {
    if (this.over) return;
    if (this.#busy) return this.#incoming.hold(channel, bytes, this.#now, 0);
    this.#incoming.pass(channel, bytes, this.#readClock());
    this.#finishStep();
  }

  closed(reason: AmbitError): void {
    if (this.over) return;
    this.#closedByPeer = true;
    if (this.#busy) {
      this.#closedWhileBusy ??= reason;
      return;
    }
    this.#endAfterArrivals(reason);
    this.owner.dispatch();
  }

  /** Does all that is due. */
  readonly step = (): void => {
    this.#stepQueued = false;
    if (this.over || this.#busy) return;
    this.#readClock();
    this.owner.takeEvents();
    this.#finishStep();
  };

  /** Sends what a script has queued, once the script is done. */
  stepSoon(): void {
    if (!this.#stepQueued) queueMicrotask(this.step);
    this.#stepQueued = true;
  }

  /** Brings the replica's clock up to now, and runs no script but the step handlers. */
  advance(): void {
    if (this.#busy) return;
    this.#readClock();
    this.#send(this.#now);
    this.predict();
  }

  /** Brings the prediction up to the replica's clock and input. */
  predict(): void {
    if (this.#busy) return;
    this.#busy = true;
    let stepped;
    try {
      stepped = this.owner.takeSteps(this);
    } finally {
      this.#busy = false;
    }
    // A correction is an event.
    if (stepped && !this.over) this.owner.takeEvents();
  }

  /** Sends what is waiting, and then ends. */
  close(reason: AmbitError): void {
    this.#readClock();
    this.#send(Infinity);
    this.end(reason);
  }

  end(reason: AmbitError): void {
    if (this.over) return;
    this.reason = reason;
    clearInterval(this.#timer);
    this.#opening.abort(reason);
    this.replica.disconnect(reason);
    this.owner.takeEvents();
    if (!this.#closedByPeer) this.transport?.close(reason);
    this.owner.ended(reason, this.#noteWaking() - this.#lastWaking < wakingMax);
  }

  #endAfterArrivals(reason: AmbitError): void {
    this.#incoming.release(Infinity);
    this.end(reason);
  }

  #readClock(): number {
    return (this.#now = Math.max(this.#now, this.owner.now() - this.#start));
  }

  #noteWaking(): number {
    const now = Date.now();
    if (now - this.#lastStep > freezeMin) this.#lastWaking = now;
    return (this.#lastStep = now);
  }

  #finishStep(): void {
    this.#noteWaking();
    this.#incoming.release(this.#now);
    this.#send(this.#now);
    this.predict();
    if (this.#closedWhileBusy) this.#endAfterArrivals(this.#closedWhileBusy);
    this.owner.dispatch();
  }

  readonly #apply = (channel: Channel, bytes: Uint8Array): void => {
    if (this.over) return;
    this.replica.receive(channel, bytes, this.#now);
    // What has streamed out can be read only until the next update.
    this.owner.takeEvents();
  };

  readonly #pass = (channel: Channel, bytes: Uint8Array): void => {
    this.#outgoing.pass(channel, bytes, this.#now);
  };

  /** Updates the replica, and sends all that the link has delayed until `until`. */
  #send(until: number): void {
    if (this.over || !this.transport) return;
    this.#busy = true;
    try {
      this.replica.update(this.#now, this.#pass);
      this.#outgoing.release(until);
    } catch (error) {
      this.#closedWhileBusy ??= asNetworkError(error);
    }
    this.#busy = false;
  }
}

function asNetworkError(cause: unknown): AmbitError {
  return cause instanceof AmbitError
    ? cause
    : new AmbitError("network", messageOf(cause), { cause });
}
