// A bad network on demand.
import { AmbitError } from "../shared/errors.js";
import { Channel } from "./transport.js";

const millisecondsMax = 10_000;

function within(name: string, value: number, max: number): number {
  if (typeof value === "number" && value >= 0 && value <= max) return value;
  throw new AmbitError("out_of_range", `link.${name} must be a number from 0 to ${max}`);
}

/** What is added to the real network. It may be changed at any time. */
export class Link {
  #delay = 0;
  #jitter = 0;
  #loss = 0;

  /** Milliseconds added to the round trip, half each way. */
  get delay(): number {
    return this.#delay;
  }
  set delay(value: number) {
    this.#delay = within("delay", value, millisecondsMax);
  }

  /** Up to this many milliseconds more, at random, each way. */
  get jitter(): number {
    return this.#jitter;
  }
  set jitter(value: number) {
    this.#jitter = within("jitter", value, millisecondsMax);
  }

  /** The share of datagrams that is dropped each way, from 0 to 1. */
  get loss(): number {
    return this.#loss;
  }
  set loss(value: number) {
    this.#loss = within("loss", value, 1);
  }
}

/** One direction of a link. */
export class DelayLine {
  /** By `due`. */
  readonly #waiting: { due: number; channel: Channel; bytes: Uint8Array }[] = [];
  #lastReliableDue = 0;

  /** `wake` is called when something may be due, and should lead to `release`. */
  constructor(
    private readonly link: Link,
    private readonly deliver: (channel: Channel, bytes: Uint8Array) => void,
    private readonly wake: () => void,
  ) {}

  /** Delivers at once and without a copy if nothing is in the way. */
  pass(channel: Channel, bytes: Uint8Array, now: number): void {
    const { delay, jitter, loss } = this.link;
    if (channel === Channel.datagram && loss > 0 && Math.random() < loss) return;
    if (delay + jitter === 0 && this.#waiting.length === 0) this.deliver(channel, bytes);
    else this.hold(channel, bytes, now, delay / 2 + Math.random() * jitter);
  }

  /** Keeps a copy for a later `release`. */
  hold(channel: Channel, bytes: Uint8Array, now: number, wait: number): void {
    let due = now + wait;
    if (channel === Channel.reliable)
      due = this.#lastReliableDue = Math.max(due, this.#lastReliableDue);
    let place = this.#waiting.length;
    while (place > 0 && this.#waiting[place - 1].due > due) place--;
    this.#waiting.splice(place, 0, { due, channel, bytes: new Uint8Array(bytes) });
    setTimeout(this.wake, Math.ceil(due - now));
  }

  release(now: number): void {
    while (this.#waiting.length > 0 && this.#waiting[0].due <= now) {
      const [{ channel, bytes }] = this.#waiting.splice(0, 1);
      this.deliver(channel, bytes);
    }
  }
}
