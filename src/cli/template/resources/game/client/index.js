// Runs in each page: it moves this page's player, and draws what the server sends.
import { arenaRadius, playerRadius } from "../shared/arena.js";
import { draw } from "./draw.js";

/** In units a second. */
const speed = 9;

/** @param {import("@ambit/client").Ambit} ambit */
export default async function (ambit) {
  const held = new Set();
  const page = new AbortController();
  addEventListener("keydown", (event) => held.add(event.code), { signal: page.signal });
  addEventListener("keyup", (event) => held.delete(event.code), { signal: page.signal });
  addEventListener("blur", () => held.clear(), { signal: page.signal });
  ambit.on("resourceStop", () => page.abort());

  /** @param {string[]} keys */
  const pressed = (...keys) => Number(keys.some((key) => held.has(key)));

  /** @param {number} seconds */
  function walk(seconds) {
    const x = pressed("KeyD", "ArrowRight") - pressed("KeyA", "ArrowLeft");
    const y = pressed("KeyW", "ArrowUp") - pressed("KeyS", "ArrowDown");
    if (x === 0 && y === 0) return;
    const me = ambit.Player.local;
    const step = (speed * seconds) / Math.hypot(x, y);
    const next = me.pos.add({ x: x * step, y: y * step, z: 0 });
    me.setPos(next.mul(Math.min(1, (arenaRadius - playerRadius) / next.length)));
  }

  let last = performance.now();
  ambit.everyTick(() => {
    const now = performance.now();
    const seconds = Math.min((now - last) / 1000, 0.1);
    last = now;
    if (!ambit.connected) return;
    walk(seconds);
    draw(ambit);
  });
}
