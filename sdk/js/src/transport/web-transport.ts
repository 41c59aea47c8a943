// The stream over WebTransport: datagrams, and one bidirectional stream for the reliable channel.
import { AmbitError, messageOf } from "../shared/errors.js";
import { backlogError, backlogMax, closeCodeOf, closeTextOf, reasonOf } from "./closing.js";
import { Channel, type Receiver, type Transport } from "./transport.js";

/** Chromium's default queue is so short that it drops datagrams whenever the page is busy. */
const incomingDatagramsMax = 1024;
/** Two of the largest uploads. */
const outgoingDatagramsMax = 32;

/** Reads and writes fail when the session ends, and only `closed` has the reason. */
function ignore(): void {}

function hashOptions(hash: string | undefined): WebTransportOptions {
  if (!hash) return {};
  const value = Uint8Array.from(hash.match(/../g) ?? [], (digits) => parseInt(digits, 16));
  return { serverCertificateHashes: [{ algorithm: "sha-256", value }] };
}

async function readAll(stream: ReadableStream<Uint8Array>, channel: Channel, receiver: Receiver) {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    receiver.receive(channel, next.value);
  }
}

function datagramWriter(datagrams: WebTransportDatagramDuplexStream): WritableStreamDefaultWriter {
  // The standard has renamed all of these, and browsers differ in which names they have.
  Object.assign(datagrams, {
    incomingHighWaterMark: incomingDatagramsMax,
    incomingMaxBufferedDatagrams: incomingDatagramsMax,
    outgoingHighWaterMark: outgoingDatagramsMax,
    outgoingMaxBufferedDatagrams: outgoingDatagramsMax,
  });
  const { createWritable } = datagrams as { createWritable?: () => WritableStream };
  return (createWritable?.call(datagrams) ?? datagrams.writable).getWriter();
}

export async function openWebTransport(
  url: URL,
  certificateHash: string | undefined,
  receiver: Receiver,
  signal: AbortSignal,
): Promise<Transport> {
  const session = new WebTransport(url, hashOptions(certificateHash));
  const ended = session.closed.then(
    ({ closeCode = 0, reason = "" }) => reasonOf(closeCode, reason),
    (cause) =>
      new AmbitError("network", `no WebTransport connection to ${url}: ${messageOf(cause)}`),
  );
  const abandon = () => session.close();
  signal.addEventListener("abort", abandon);
  const stream = await session.ready
    .then(() => session.createBidirectionalStream())
    .catch(async () => Promise.reject(await ended));
  signal.removeEventListener("abort", abandon);

  const datagrams = datagramWriter(session.datagrams);
  const reliable = stream.writable.getWriter();
  let backlog = 0;
  readAll(session.datagrams.readable, Channel.datagram, receiver).catch(ignore);
  readAll(stream.readable, Channel.reliable, receiver).catch(ignore);
  void ended.then((reason) => receiver.closed(reason));

  function close(reason: AmbitError): void {
    session.close({ closeCode: closeCodeOf(reason), reason: closeTextOf(reason) });
  }

  function send(channel: Channel, bytes: Uint8Array): void {
    const size = bytes.length;
    if (channel === Channel.datagram) {
      if ((datagrams.desiredSize ?? 0) > 0) datagrams.write(bytes.slice()).catch(ignore);
    } else if (backlog > backlogMax) {
      close(backlogError());
    } else {
      backlog += size;
      reliable.write(bytes.slice()).then(() => (backlog -= size), ignore);
    }
  }

  return { name: "webtransport", send, close };
}
