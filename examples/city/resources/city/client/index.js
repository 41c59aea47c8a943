// Runs in each page. It moves what this client owns, and asks the server for everything else.
import { carReach, freeSeats, pickupReach } from "../shared/map.js";
import { createScene } from "./draw/scene.js";
import { createHud } from "./hud.js";
import { watchKeys } from "./keys.js";
import { drive, forgetMotion, walk } from "./motion.js";

/** @param {import("@ambit/client").Ambit} ambit */
export default function (ambit) {
  const page = new AbortController();
  const { signal } = page;
  ambit.on("resourceStop", () => page.abort());
  const readKeys = watchKeys(signal);
  const drawScene = createScene(ambit, signal);
  const hud = createHud(ambit, signal);

  /**
   * Calls the server, and shows the reason if it refuses.
   * @type {typeof ambit.callServer}
   */
  const ask = (name, ...args) =>
    ambit.callServer(name, ...args).catch((error) => hud.say(error.message));

  ask("city:visit");
  ambit.on("connectionComplete", () => ambit.Player.local.visitor || ask("city:visit"));
  ambit.on("netOwnerChange", forgetMotion);
  ambit.on("corrected", forgetMotion);

  function nearestCar() {
    const { pos } = ambit.Player.local;
    return ambit.Vehicle.streamedIn
      .filter((car) => car.pos.distanceTo(pos) < carReach && freeSeats(car).length > 0)
      .sort((a, b) => a.pos.distanceTo(pos) - b.pos.distanceTo(pos))
      .at(0);
  }

  /** @param {KeyboardEvent} event */
  function getInOrOut({ code, repeat }) {
    if (code !== "KeyE" || repeat || !ambit.connected) return;
    const car = nearestCar();
    if (ambit.Player.local.vehicle) ask("vehicle:leave");
    else if (car) ask("vehicle:enter", car, freeSeats(car)[0]);
  }
  addEventListener("keydown", getInOrOut, { signal });

  /** So that a pickup is not asked for in every frame while the answer is on its way. */
  const asked = new WeakSet();
  function takePickups() {
    const { pos } = ambit.Player.local;
    for (const pickup of ambit.classes.pickup.streamedIn) {
      if (asked.has(pickup) || pickup.pos.distanceTo(pos) > pickupReach) continue;
      asked.add(pickup);
      ask("pickup:take", pickup).then(() => ambit.setTimeout(() => asked.delete(pickup), 1000));
    }
  }

  let last = performance.now();
  ambit.everyTick(() => {
    const now = performance.now();
    const seconds = Math.min((now - last) / 1000, 0.1);
    last = now;
    if (!ambit.connected) return;

    const me = ambit.Player.local;
    if (!me.vehicle) walk(ambit, readKeys(), seconds);
    for (const car of ambit.Vehicle.streamedIn) {
      if (car.isOwned) drive(ambit, car, car.driver === me ? readKeys() : null, seconds);
    }
    takePickups();

    drawScene(seconds);
    hud.offer(me.vehicle ? "Get out" : nearestCar() && "Get in");
  });
}
