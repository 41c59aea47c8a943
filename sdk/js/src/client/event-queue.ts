/** The events that have been taken from the replica and not yet raised, oldest first. */
export class EventQueue {
  #events: (() => void)[] = [];
  #next = 0;
  #draining = false;
  #pausedBy: object | null = null;

  get size(): number {
    return this.#events.length - this.#next;
  }

  /** `raise` must not throw. */
  push(raise: () => void): void {
    this.#events.push(raise);
  }

  /** Makes the later events wait, until the function that it gives is called. */
  pause(): () => void {
    const token = (this.#pausedBy = {});
    return () => {
      if (this.#pausedBy !== token) return;
      this.#pausedBy = null;
      this.drain();
    };
  }

  /** Within a handler it does nothing, so no event overtakes another. */
  drain(): void {
    if (this.#draining || this.#events.length === 0) return;
    this.#draining = true;
    try {
      while (!this.#pausedBy && this.size > 0) this.#events[this.#next++]();
    } finally {
      this.#draining = false;
      if (this.#next > 0) this.#events = this.#events.slice(this.#next);
      this.#next = 0;
    }
  }
}
