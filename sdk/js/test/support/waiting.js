import { setTimeout as sleep } from "node:timers/promises";

/** Gives the first truthy result of `probe`. The limit only keeps a failure from hanging. */
export async function until(probe) {
  for (let tries = 0; tries < 4000; tries++) {
    const result = probe();
    if (result) return result;
    await sleep(5);
  }
  throw new Error(`this never held: ${probe}`);
}

/** The arguments of the next event of that name. */
export function next(ambit, name) {
  return new Promise((resolve) => ambit.once(name, (...args) => resolve(args)));
}

/** A list that gets `[name, ...args]` for each of these events. */
export function record(ambit, ...names) {
  const seen = [];
  for (const name of names) ambit.on(name, (...args) => seen.push([name, ...args]));
  return seen;
}
