// Joins a replica to a clock, and to a connection whenever the replica wants one.
import { AmbitError } from "../shared/errors.js";
import type { Link } from "../transport/link.js";
import type { Channel, OpenTransport, Transport } from "../transport/transport.js";
import { Connection, type ConnectionUser } from "./connection.js";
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
  ended(reason: AmbitError): void;
}

/** The timer only covers silence. Arrivals do the same work, since a hidden tab's timers crawl. */
const stepInterval = 16;
/** An input that leaves late needs as much more lead. This is the shortest that browsers allow. */
const inputInterval = 4;
/** The shortest `clientTimeout`. */
const silenceMin = 1000;

export class Session implements ConnectionUser {
  /** Why it ended; null until it has. */
  reason: AmbitError | null = null;

  #connection: Connection | null = null;
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #start: number;
  #now = 0;
  #lastArrival = 0;
  /** While it is set, a transport or a step handler may call back, and the replica must be left alone. */
  #busy = false;
  #stepQueued = false;

  /** It connects at its first step. */
  constructor(
    readonly replica: Replica,
    private readonly open: OpenTransport,
    private readonly owner: SessionOwner,
  ) {
    this.#start = owner.now();
    this.#timer = setInterval(this.step, owner.hasInputs ? inputInterval : stepInterval);
  }

  get over(): boolean {
    return this.reason !== null;
  }

  /** Null while none is open. */
  get transport(): Transport | null {
    return this.#connection?.transport ?? null;
  }

  arrived({ incoming }: Connection, channel: Channel, bytes: Uint8Array): void {
    if (this.#busy) return incoming.hold(channel, bytes, this.#now, 0);
    incoming.pass(channel, bytes, this.#readClock());
    this.#finishStep();
  }

  apply(channel: Channel, bytes: Uint8Array): void {
    this.replica.receive(channel, bytes, (this.#lastArrival = this.#now));
    // What has streamed out can be read only until the next update.
    this.owner.takeEvents();
  }

  /** Does all that is due. */
  readonly step = (): void => {
    this.#stepQueued = false;
    if (this.over || this.#busy) return;
    this.#readClock();
    this.owner.takeEvents();
    if (!this.#connection) this.#follow();
    this.#finishStep();
  };

  /** Sends what a script has queued, once the script is done. */
  stepSoon(): void {
    if (!this.#stepQueued) queueMicrotask(this.step);
    this.#stepQueued = true;
  }

  /** Brings the replica's clock up to now, and runs no script but the step handlers. */
  advance(): void {
    if (this.#busy || !this.#connection) return;
    // A time-out is left to `step`, since it would empty the world in the middle of a picture.
    if (this.#readClock() - this.#lastArrival < silenceMin) this.#send(this.#now);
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

  /** Ends the connection as one that was lost, so that the server keeps the player. */
  drop(reason: AmbitError): void {
    if (!this.#connection) return;
    this.replica.disconnect(reason);
    this.#follow();
    this.owner.dispatch();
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
    // After some other reasons it would try to come back.
    this.replica.disconnect(new AmbitError("closed", reason.message));
    this.#hangUp(reason);
    this.owner.ended(reason);
  }

  #readClock(): number {
    return (this.#now = Math.max(this.#now, this.owner.now() - this.#start));
  }

  #finishStep(): void {
    this.#connection?.incoming.release(this.#now);
    // After a move the update wants the next connection at once, so the last must be gone by then.
    if (this.#connection) this.#follow();
    this.#send(this.#now);
    this.predict();
    this.#follow();
    this.owner.dispatch();
  }

  /** Tells the replica of a loss, and opens or closes the connection as it wants. */
  #follow(): void {
    const connection = this.#connection;
    if (connection?.loss) {
      connection.incoming.release(Infinity);
      this.replica.disconnect(connection.loss);
    }
    if (this.over || this.replica.wantsConnection() === (connection !== null)) return;
    if (connection) return this.#hangUp(this.replica.closeReason());
    this.#connection = new Connection(this.owner.link, this);
    void this.#connection.open(this.open, this.replica.serverUrl());
  }

  #hangUp(reason: AmbitError): void {
    const connection = this.#connection;
    this.#connection = null;
    connection?.close(reason);
    this.owner.takeEvents();
  }

  /** Updates the replica, and sends all that the link has delayed until `until`. */
  #send(until: number): void {
    const connection = this.#connection;
    // The handshake comes with the first update, and so that waits for the transport.
    if (this.over || (connection && !connection.isOpen)) return;
    this.#busy = true;
    try {
      this.replica.update(this.#now, (channel, bytes) =>
        connection?.outgoing.pass(channel, bytes, this.#now),
      );
      connection?.outgoing.release(until);
    } finally {
      this.#busy = false;
    }
  }
}
