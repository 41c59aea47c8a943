/** @typedef {{x: number, y: number}} Stick Each from -1 to 1; y is up. */

/**
 * Follows the arrow keys and WASD until `signal` aborts.
 * @param {AbortSignal} signal
 * @returns {() => Stick}
 */
export function watchKeys(signal) {
  const held = new Set();
  addEventListener("keydown", (event) => held.add(event.code), { signal });
  addEventListener("keyup", (event) => held.delete(event.code), { signal });
  addEventListener("blur", () => held.clear(), { signal });

  /** @param {string[]} keys */
  const pressed = (...keys) => Number(keys.some((key) => held.has(key)));
  return () => ({
    x: pressed("KeyD", "ArrowRight") - pressed("KeyA", "ArrowLeft"),
    y: pressed("KeyW", "ArrowUp") - pressed("KeyS", "ArrowDown"),
  });
}
