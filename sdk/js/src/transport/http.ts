import { AmbitError, messageOf } from "../shared/errors.js";

/** How long a request, or the opening of a transport, may take. */
export const patience = 10_000;

/** What `read` makes of the answer, or `ifMissing` for a 404. Throws `network`. */
export async function download<T>(
  url: URL,
  read: (response: Response) => Promise<T>,
  ifMissing?: T,
): Promise<T> {
  try {
    const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(patience) });
    if (response.ok) return await read(response);
    if (response.status === 404 && ifMissing !== undefined) return ifMissing;
    throw new Error(`it answered ${response.status}`);
  } catch (error) {
    // Node says only "fetch failed", and keeps the reason in the cause.
    const cause = (error as Error).cause ?? error;
    const why = messageOf(cause) || messageOf(error);
    throw new AmbitError("network", `cannot get ${url}: ${why}`, { cause });
  }
}
