// Runs in each page: it sends the input, predicts this page's player, and shows the others.
import { bodyRadius, point, reach, walls } from "../shared/map.js";
import { advance } from "../shared/step.js";
import { addBurst, addTracer, canvas, draw, toWorld } from "./draw.js";
import { startPanel } from "./panel.js";

/** @import {Ambit} from "@ambit/client" */
/** @import {Vector3, Vector3Like} from "@ambit/client/shared" */

/** @param {Ambit} ambit */
export default async function (ambit) {
  const page = new AbortController();
  const { signal } = page;
  ambit.on("resourceStop", () => page.abort());

  // ---- Input ----

  const held = new Set();
  const axis = (/** @type {string} */ less, /** @type {string} */ more) =>
    Number(held.has(more)) - Number(held.has(less));
  let aim = point(0, 0);
  let fire = false;

  // The aim is a point and not an angle, so the ray passes through it wherever the step starts it.
  function sendInput() {
    if (!ambit.connected) return;
    ambit.setInput({ move: point(axis("KeyA", "KeyD"), axis("KeyW", "KeyS")), aim, fire });
  }

  /** @param {KeyboardEvent} event */
  function onKey({ type, code }) {
    if (type === "keydown") held.add(code);
    else held.delete(code);
    sendInput();
  }

  /** @param {PointerEvent} event */
  function onPointer(event) {
    aim = toWorld(event);
    fire = event.target === canvas && (event.buttons & 1) === 1;
    sendInput();
  }

  function onBlur() {
    held.clear();
    fire = false;
    sendInput();
  }

  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onKey, { signal });
  addEventListener("pointerdown", onPointer, { signal });
  addEventListener("pointermove", onPointer, { signal });
  addEventListener("pointerup", onPointer, { signal });
  addEventListener("blur", onBlur, { signal });

  // ---- Prediction ----

  ambit.onStep((step) => {
    const shot = advance(step);
    // An input is run many times, as a preview and in replays, but it is fresh only once.
    if (shot && step.kind === "fresh") addTracer(step.player, endOfShot(step.state.pos, shot));
  });

  /**
   * Where a shot seems to stop. The server says whether it hurt.
   * @param {Vector3} from
   * @param {Vector3} direction
   */
  function endOfShot(from, direction) {
    const others = ambit.Player.streamedIn.filter((p) => p !== ambit.Player.local && p.health > 0);
    const bodies = [...others, ...ambit.classes.drone.streamedIn]
      .map((body) => body.interpolated("pos"))
      .map((pos) => ({ from: pos, to: pos, radius: bodyRadius }));
    return from.add(direction.mul(reach(from, direction, [...walls, ...bodies])));
  }

  // ---- What the server tells ----

  ambit.onServerUnreliable("shot", (shooter, end) => {
    if (!(shooter instanceof ambit.Player) || shooter === ambit.Player.local) return;
    addTracer(shooter, /** @type {Vector3Like} */ (end));
  });
  ambit.onChange("player", "health", (player, health) => {
    addBurst(player.interpolated("pos"), player.hue, health === 0 ? 4 : 2);
  });
  ambit.on("worldObjectStreamOut", (entity, reason) => {
    if (reason === "destroyed") addBurst(entity.pos, entity.is("player") ? entity.hue : null, 3);
  });

  const ghost = startPanel(ambit, signal);
  ambit.everyTick(() => ambit.connected && draw(ambit, aim, ghost.checked));
}
