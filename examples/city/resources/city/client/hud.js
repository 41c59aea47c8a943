// Fills in the panels of public/index.html.
import { dimensions } from "../shared/map.js";

/** @import {Ambit, EntityOfType} from "@ambit/client" */

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} id
 * @param {string | number} value
 */
function show(id, value) {
  if (element(id).textContent !== String(value)) element(id).textContent = String(value);
}

/** @param {EntityOfType<"vehicle">} car */
export function ownerOf(car) {
  if (car.isOwned) return "you";
  return car.netOwnerId ? "other" : "nobody";
}

/**
 * @param {Ambit} ambit
 * @param {AbortSignal} signal
 */
export function createHud(ambit, signal) {
  /**
   * @param {"delay" | "loss"} name
   * @param {number} scale From the slider's unit to the link's.
   * @param {string} unit
   */
  function addSlider(name, scale, unit) {
    const slider = /** @type {HTMLInputElement} */ (element(name));
    const apply = () => {
      ambit.link[name] = slider.valueAsNumber * scale;
      show(`${name}-value`, `${slider.value} ${unit}`);
    };
    slider.addEventListener("input", apply, { signal });
    // Give the arrow keys back to the game.
    slider.addEventListener("pointerup", () => slider.blur(), { signal });
    apply();
  }
  addSlider("delay", 1, "ms");
  addSlider("loss", 0.01, "%");

  let before = { ...ambit.stats, at: performance.now() };
  ambit.setInterval(() => {
    if (!ambit.connected) return;
    const now = { ...ambit.stats, at: performance.now() };
    const seconds = (now.at - before.at) / 1000;
    const rate = (/** @type {"bytesReceived" | "bytesSent"} */ count) =>
      `${Math.round(Math.max(0, now[count] - before[count]) / seconds).toLocaleString("en")} B/s`;
    show("down", rate("bytesReceived"));
    show("up", rate("bytesSent"));
    show("round-trip", `${Math.round(now.roundTrip)} ms`);
    show("transport", now.transport === "webtransport" ? "WebTransport" : "WebSocket");
    before = now;
  }, 1000);

  ambit.setInterval(() => {
    if (!ambit.connected) return;
    const me = ambit.Player.local;
    show("streamed", ambit.Entity.streamedIn.length);
    show("dimension", `${me.dimension} · ${me.dimension === dimensions.club ? "club" : "street"}`);
    for (const owner of ["you", "other", "nobody"]) {
      show(
        `cars-${owner}`,
        ambit.Vehicle.streamedIn.filter((car) => ownerOf(car) === owner).length,
      );
    }
    for (const kind of ["coin", "gem", "key"]) {
      show(kind, me.inventory.values().filter((item) => item === kind).length);
    }
  }, 100);

  let noticeTimer = 0;
  return {
    /** Says what the E key would do. */
    offer(/** @type {string | undefined} */ action) {
      element("offer").hidden = !action;
      show("action", action ?? "");
    },
    /** Shows a line for a moment. */
    say(/** @type {string} */ text) {
      show("notice", text);
      clearTimeout(noticeTimer);
      noticeTimer = window.setTimeout(() => show("notice", ""), 2500);
    },
  };
}
