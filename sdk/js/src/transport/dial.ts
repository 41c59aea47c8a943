// Asks a server how to reach it, and picks a transport.
import { AmbitError } from "../shared/errors.js";
import { download, patience } from "./http.js";
import type { OpenTransport, Receiver, Transport } from "./transport.js";
import { openWebSocket } from "./web-socket.js";
import { openWebTransport } from "./web-transport.js";

export const transportChoices = ["auto", "webtransport", "websocket"] as const;
export type TransportChoice = (typeof transportChoices)[number];

/** /ambit/server.json */
interface Directions {
  webTransport: { host?: string; port: number; path: string; certificateHash?: string } | null;
  webSocket: string;
}

/** A network that drops UDP says nothing, so WebTransport gets only this long to itself. */
const headStart = 800;

function waysTo(server: URL, directions: Directions, choice: TransportChoice): OpenTransport[] {
  const { webTransport, webSocket } = directions;
  const ways: OpenTransport[] = [];
  if (choice !== "websocket" && webTransport && "WebTransport" in globalThis) {
    const { host = server.hostname, port, path, certificateHash } = webTransport;
    const url = new URL(`https://${host}:${port}${path}`);
    ways.push((receiver, signal) => openWebTransport(url, certificateHash, receiver, signal));
  }
  if (choice !== "webtransport") {
    ways.push((receiver, signal) => openWebSocket(new URL(webSocket, server), receiver, signal));
  }
  if (ways.length > 0) return ways;
  const lacking = webTransport ? "this JavaScript runtime has" : `${server.origin} offers`;
  throw new AmbitError("network", `${lacking} no WebTransport`);
}

/**
 * The first of `ways` to open. Each starts when the one before has failed or had its head start.
 * The rest are closed with nothing sent, so the server makes no player for them.
 */
function firstToOpen(
  ways: OpenTransport[],
  receiver: Receiver,
  signal: AbortSignal,
): Promise<Transport> {
  return new Promise((resolve, reject) => {
    const attempts: AbortController[] = [];
    let failures = 0;
    let over = false;
    let nextStart: ReturnType<typeof setTimeout>;
    const deadline = setTimeout(() => {
      giveUp(new AmbitError("timed_out", `no transport opened in ${patience / 1000} s`));
    }, patience);
    signal.addEventListener("abort", () => giveUp(signal.reason));

    function finish(winner?: AbortController): void {
      if (over) return;
      over = true;
      clearTimeout(nextStart);
      clearTimeout(deadline);
      for (const attempt of attempts) if (attempt !== winner) attempt.abort();
    }

    function giveUp(reason: unknown): void {
      finish();
      reject(reason);
    }

    async function startNext(): Promise<void> {
      clearTimeout(nextStart);
      const open = ways[attempts.length];
      if (over || !open) return;
      const attempt = new AbortController();
      const lost = attempt.signal;
      attempts.push(attempt);
      nextStart = setTimeout(startNext, headStart);
      try {
        const transport = await open(
          {
            receive: (channel, bytes) => lost.aborted || receiver.receive(channel, bytes),
            closed: (reason) => lost.aborted || receiver.closed(reason),
          },
          lost,
        );
        if (over) return transport.close(new AmbitError("closed", "the transport is not needed"));
        finish(attempt);
        resolve(transport);
      } catch (error) {
        if (++failures === ways.length) giveUp(error);
        else void startNext();
      }
    }

    void startNext();
  });
}

export function dial(first: URL, choice: TransportChoice): OpenTransport {
  return async (receiver, signal, other) => {
    const server = other === undefined ? first : new URL(other);
    // Asked each time, since the server renews its certificate, and may have restarted.
    const url = new URL("/ambit/server.json", server);
    const directions = await download<Directions>(url, (response) => response.json());
    signal.throwIfAborted();
    return firstToOpen(waysTo(server, directions, choice), receiver, signal);
  };
}
