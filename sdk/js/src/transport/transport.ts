import type { AmbitError } from "../shared/errors.js";

/** A datagram may be lost, repeated or overtaken. The reliable channel is a stream of bytes. */
export const Channel = { datagram: 0, reliable: 1 } as const;
export type Channel = (typeof Channel)[keyof typeof Channel];

/** The client's end of a transport. */
export interface Receiver {
  /** The bytes are not kept. */
  receive(channel: Channel, bytes: Uint8Array): void;
  /** The client tries for another after `network`, `timed_out` and `stopped`. */
  closed(reason: AmbitError): void;
}

export interface Transport {
  /** For `stats.transport`. */
  readonly name: string;
  /** The bytes last only for the call. */
  send(channel: Channel, bytes: Uint8Array): void;
  /** The client has ended the connection. It is not called after `Receiver.closed`. */
  close(reason: AmbitError): void;
}

/**
 * Called for each connection. `signal` aborts if the transport is no longer wanted while it is
 * opening. `url` is given when a cluster has sent the client to another of its servers.
 */
export type OpenTransport = (
  receiver: Receiver,
  signal: AbortSignal,
  url?: string,
) => Transport | Promise<Transport>;
