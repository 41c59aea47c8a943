// One try at reaching the server, and the transport that it gives.
import { AmbitError, messageOf } from "../shared/errors.js";
import { DelayLine, type Link } from "../transport/link.js";
import type { Channel, OpenTransport, Receiver, Transport } from "../transport/transport.js";

/** It hears nothing of a connection that has been closed. */
export interface ConnectionUser {
  /** Bytes have come, and are for `incoming`. */
  arrived(connection: Connection, channel: Channel, bytes: Uint8Array): void;
  /** They have passed through it. */
  apply(channel: Channel, bytes: Uint8Array): void;
  /** It has opened or been lost, or delayed bytes may be due. */
  step(): void;
}

export class Connection {
  /** Null until it is open. */
  transport: Transport | null = null;
  /** Why the server or the network has ended it; null unless one has. */
  loss: AmbitError | null = null;
  readonly incoming: DelayLine;
  readonly outgoing: DelayLine;
  readonly #closing = new AbortController();
  #closed = false;

  constructor(
    link: Link,
    private readonly user: ConnectionUser,
  ) {
    const wake = () => this.#closed || user.step();
    this.incoming = new DelayLine(link, (...given) => this.#closed || user.apply(...given), wake);
    this.outgoing = new DelayLine(link, (...given) => this.#send(...given), wake);
  }

  get isOpen(): boolean {
    return this.transport !== null && !this.loss;
  }

  async open(open: OpenTransport, url?: string): Promise<void> {
    const receiver: Receiver = {
      receive: (channel, bytes) => this.#closed || this.user.arrived(this, channel, bytes),
      closed: (reason) => {
        this.loss ??= reason;
        if (!this.#closed) this.user.step();
      },
    };
    const { signal } = this.#closing;
    try {
      this.transport = await open(receiver, signal, url);
    } catch (error) {
      return receiver.closed(asNetworkError(error));
    }
    if (this.#closed) this.close(signal.reason);
    else this.user.step();
  }

  close(reason: AmbitError): void {
    this.#closed = true;
    this.#closing.abort(reason);
    if (!this.loss) this.transport?.close(reason);
  }

  #send(channel: Channel, bytes: Uint8Array): void {
    try {
      this.transport?.send(channel, bytes);
    } catch (error) {
      this.loss ??= asNetworkError(error);
    }
  }
}

function asNetworkError(cause: unknown): AmbitError {
  return cause instanceof AmbitError ? cause : new AmbitError("network", messageOf(cause));
}
