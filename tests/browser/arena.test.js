// examples/arena, played in two pages over a slow and lossy link.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository, serve, until } from "../../sdk/node/test/support/serve.js";
import { openPage } from "./support.js";

const delay = 150;
/** From the example: a player's radius, and the harm of a hit. */
const radius = 0.7;
const damage = 25;

/** No drones, and a second resource that places players and tells what the server saw. */
const files = {
  "resources/arena/resource.toml": 'client-files = ["shared/**"]\n[config]\ndrones = 0\n',
  "server.toml": 'resources = ["arena", "referee"]\nmaxRewind = 800\n',
  "resources/referee/server/index.js": `
    let shots = [];
    ambit.onStep(({ player, input, missing, viewTime }) => {
      if (!input.fire || missing) return;
      const { pos, health } = ambit.Player.all.find((other) => other !== player);
      shots.push({ viewTime, targetPos: pos, targetHealth: health });
    });
    ambit.onRpc("shots", () => shots.splice(0));
    ambit.onRpc("state", ({ pos, velocity, health }) => ({ pos, speed: velocity.length, health }));
    ambit.onRpc("place", (player, pos) => player.spawn(pos));`,
};

/** Runs in each page. */
function addControls() {
  const canvas = document.querySelector("#scene");
  window.me = ambit.Player.local;
  window.other = () => ambit.Player.streamedIn.find((player) => player !== window.me);
  /** Ends when the game has drawn its next frame. */
  window.frame = () =>
    new Promise((resolve) => {
      const id = ambit.everyTick(() => resolve(ambit.clearEveryTick(id)));
    });
  window.key = (type, code) => dispatchEvent(new KeyboardEvent(type, { code }));
  window.click = (pos) => {
    const { x, y } = canvas.getContext("2d").getTransform().transformPoint(pos);
    for (const [type, buttons] of [
      ["pointerdown", 1],
      ["pointerup", 0],
    ]) {
      canvas.dispatchEvent(
        new PointerEvent(type, { clientX: x, clientY: y, buttons, bubbles: true }),
      );
    }
  };
}

async function join(t, url) {
  const page = await openPage(t, url, { viewport: { width: 560, height: 240 } });
  await page.waitForFunction("window.ambit?.connected");
  await page.evaluate(addControls);
  await page.getByLabel("Added delay").fill(`${delay}`);
  await page.getByLabel("Packet loss").fill("5");
  assert.deepEqual(await page.evaluate("[ambit.link.delay, ambit.link.loss]"), [delay, 0.05]);
  await page.waitForFunction(`ambit.stats.roundTrip >= ${delay} && ambit.stats.inputsBuffered > 0`);
  return page;
}

const call = (page, ...args) => page.evaluate((args) => ambit.callServer(...args), args);
const drawnAt = (page, who, pos) =>
  page.waitForFunction(`${who}.interpolated("pos").distanceTo(${JSON.stringify(pos)}) < 0.01`);

/** Waits until the player is at rest, and drawn where the server has it. Gives that place. */
function settle(page) {
  return until(() =>
    page.evaluate(`ambit.callServer("state").then(({ pos, speed }) => {
      const places = [me.pos, me.confirmed("pos"), me.interpolated("pos")];
      return speed + me.velocity.length === 0 && places.every((at) => at.distanceTo(pos) < 0.001) && pos;
    })`),
  );
}

async function place(page, x, y) {
  await settle(page);
  await call(page, "place", { x, y, z: 0 });
  await drawnAt(page, "me", { x, y, z: 0 });
}

/**
 * Clicks on the other player as drawn, on the first frame where `when` holds of that `pos`. Gives
 * what the server saw, or null if a stall made the input miss its tick or outrun `maxRewind`.
 */
async function shoot(page, when = "true") {
  await page.waitForFunction("me.cooldown === 0 && me.confirmed('cooldown') === 0");
  await call(page, "shots");
  const { pos, time, tick } = await page.evaluate(`(async () => {
    for (;;) {
      await frame();
      const pos = other().interpolated("pos");
      const isGuess = ambit.renderTime > (1000 * ambit.stats.tick) / ambit.stats.tickRate;
      if (isGuess || !(${when})) continue;
      click(pos);
      const time = ambit.renderTime;
      return new Promise((resolve) => {
        const stop = ambit.onStep(({ kind, tick, input }) => {
          if (kind === "fresh" && input.fire) resolve({ pos, time, tick }, stop());
        });
      });
    }
  })()`);
  await page.waitForFunction(`ambit.stats.tick >= ${tick}`);
  const [shot] = await call(page, "shots");
  return shot && Math.abs(shot.viewTime - time) < 10 ? { ...shot, aim: pos } : null;
}

test("the arena at 150 ms and 5% loss", async (t) => {
  const server = await serve(t, { from: `${repository}/examples/arena`, files });
  const [shooter, target] = await Promise.all([join(t, server.url), join(t, server.url)]);

  await t.test("a key moves the player on the next frame, and the server follows", async () => {
    await place(shooter, -4, -10);
    // A frame so slow that the server could have answered shows nothing, and is tried again.
    const first = await until(async () => {
      await settle(shooter);
      const seen = await shooter.evaluate(`(async () => {
        await frame();
        const start = performance.now(), from = me.pos.x;
        key("keydown", "KeyD");
        await frame();
        const drawn = me.interpolated("pos").x - from, confirmed = me.confirmed("pos").x - from;
        key("keyup", "KeyD");
        return { drawn, confirmed, took: performance.now() - start };
      })()`);
      return seen.took < delay && seen;
    });
    assert.ok(first.drawn > 0, `it was drawn ${first.drawn} further`);
    assert.equal(first.confirmed, 0);

    await shooter.keyboard.down("d");
    await shooter.waitForFunction("me.pos.x > 0");
    await shooter.keyboard.up("d");
    await drawnAt(target, "other()", await settle(shooter));
  });

  await t.test("a knock-back is a correction, after which both ends agree", async () => {
    await Promise.all([place(shooter, -4, -10), place(target, 2, -10)]);
    await drawnAt(shooter, "other()", { x: 2, y: -10, z: 0 });
    const corrections = await target.evaluate("ambit.stats.corrections");
    await until(async () => {
      await shoot(shooter);
      return (await call(target, "state")).health < 100;
    });
    await target.waitForFunction("me.health < 100");
    const pos = await settle(target);
    assert.ok(pos.x > 3, `it came to rest at ${pos.x}`);
    assert.ok((await target.evaluate("ambit.stats.corrections")) > corrections);
  });

  await t.test("a wall stops a shot", async () => {
    await Promise.all([place(shooter, 0, -10), place(target, 0, -4)]);
    await drawnAt(shooter, "other()", { x: 0, y: -4, z: 0 });
    await shooter.evaluate(`void ambit.onServerUnreliable("shot", (_, end) => (window.end = end))`);
    await until(async () => {
      const shot = await shoot(shooter);
      if (shot) assert.equal(shot.targetHealth, 100);
      return shot && shooter.evaluate("window.end");
    });
    // The near face of the wall.
    assert.ok(Math.abs((await shooter.evaluate("end.y")) + 7.45) < 0.05);
  });

  await t.test("a shot hits a runner where it was drawn", async () => {
    await place(shooter, 5, -4);
    const shot = await until(async () => {
      await place(target, -6, -10);
      await drawnAt(shooter, "other()", { x: -6, y: -10, z: 0 });
      await target.keyboard.down("d");
      const shot = await shoot(shooter, "pos.x > 4");
      await target.keyboard.up("d");
      // Only a runner who had left the line of fire by then shows that the server looked back.
      return shot && shot.targetPos.x - shot.aim.x > 2 * radius && shot.aim.x < 7 && shot;
    });
    assert.equal(shot.targetHealth, 100 - damage);
  });
});
