import { AmbitError, checkText, messageOf } from "../shared/errors.js";
import { waitAtMost } from "../shared/timers.js";
import type { OpenTransport } from "../transport/transport.js";
import type { Replica } from "./replica.js";

/** Half of the time that a server allows for the handshake. */
const renewalPatience = 5000;

/**
 * Has each connection of one replica bring a token that `ask` has just given. After the first, it
 * is asked only once the transport is open, so that a server which is down does not cost the login
 * service a request for every try. And a failure is then only reported: resuming needs no token.
 */
export function withTokens(
  open: OpenTransport,
  ask: () => string | Promise<string>,
  replica: Replica,
  report: (error: unknown) => void,
): OpenTransport {
  let isFirst = true;
  return async (receiver, signal, url) => {
    async function renew(): Promise<void> {
      const token = await ask();
      checkText("the token", token);
      if (!signal.aborted) replica.setToken(token);
    }
    if (isFirst) {
      isFirst = false;
      await renew().catch((cause) => {
        throw new AmbitError("unauthorized", `cannot get a token: ${messageOf(cause)}`);
      });
      signal.throwIfAborted();
      return open(receiver, signal, url);
    }
    const transport = await open(receiver, signal, url);
    // A player that moves brings its claims along.
    if (url !== undefined && replica.closeReason().code === "moved") return transport;
    await waitAtMost(renewalPatience, renew().catch(report));
    return transport;
  };
}
