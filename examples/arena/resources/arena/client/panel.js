// Fills in the panel of public/index.html.

const element = (/** @type {string} */ id) =>
  /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {import("@ambit/client").Ambit} ambit
 * @param {AbortSignal} signal
 * @returns The switch for the ghost.
 */
export function startPanel(ambit, signal) {
  function setLink() {
    ambit.link.delay = element("delay").valueAsNumber;
    ambit.link.loss = element("loss").valueAsNumber / 100;
    element("delay-value").textContent = `${element("delay").value} ms`;
    element("loss-value").textContent = `${element("loss").value}%`;
  }
  addEventListener("input", setLink, { signal });
  setLink();

  ambit.setInterval(() => {
    if (!ambit.connected) return;
    const { roundTrip, corrections, inputsBuffered } = ambit.stats;
    element("round-trip").textContent = `${Math.round(roundTrip)} ms`;
    element("corrections").textContent = `${corrections}`;
    element("buffered").textContent = `${inputsBuffered}`;

    const ranked = [...ambit.Player.streamedIn].sort((a, b) => b.score - a.score);
    const rows = ranked.map((player) => {
      const row = document.createElement("li");
      row.textContent = player === ambit.Player.local ? `${player.name} (you)` : player.name;
      row.dataset.score = `${player.score}`;
      row.style.setProperty("--hue", `${player.hue}`);
      return row;
    });
    element("scores").replaceChildren(...rows);
  }, 250);

  return element("ghost");
}
