// The inspector's page. A breach of its Content-Security-Policy is an error in the console, and so
// fails the test that causes it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "./support.js";
import { becomes, joinFromPage, joinNatively, serveWorld } from "./world.js";

/** Short enough to be shown whole. */
const markup = "<u id=x>Ada</u>";
const asText = new RegExp(markup);

/** Waits for the texts of the elements that `selector` matches. */
const shows = (page, selector, ...patterns) =>
  becomes(
    async () =>
      (await page.locator(selector).allTextContents()).map((text, index) =>
        patterns[index]?.test(text) ? patterns[index] : text,
      ),
    patterns,
  );

async function select(page, id) {
  await page.getByLabel("Find entity by id").fill(String(id));
  await page.keyboard.press("Enter");
}

test("the inspector", async (t) => {
  const server = await serveWorld(t);
  const ada = await joinFromPage(t, server, { transport: "webtransport" });
  const native = await joinNatively(t, server);
  const car = await server.onServer(
    ([id, markup]) => {
      const player = ambit.Player.getByID(id);
      player.setSyncedMeta("name", markup);
      player.setMeta(markup, markup);
      return ambit.create("car", { pos: { x: 1000, y: 0, z: 0 } }).id;
    },
    [ada.id, markup],
  );
  const { origin } = new URL(server.inspectorUrl);

  await t.test("shows nothing without its secret", async (t) => {
    const page = await openPage(t, undefined, { expectedErrors: [/status of 401/] });
    for (const url of [`${origin}/#secret=${"0".repeat(32)}`, origin]) {
      await page.goto(url);
      await shows(page, "#problem", /lacks the server's secret/);
      assert.equal(await page.locator("#clients tr, #totals dd").count(), 0);
    }
  });

  const page = await openPage(t, undefined, { viewport: { width: 1280, height: 800 } });
  const response = await page.goto(server.inspectorUrl);

  await t.test("lists the players and what it costs to serve them", async () => {
    await shows(page, "#status", /^Live$/);
    await shows(page, "#clients tbody tr", /WebTransport 127\.0\.0\.1/, /QUIC 127\.0\.0\.1/);
    await page.locator("#bandwidth tr").first().waitFor();
  });

  await t.test("says why a client does or does not see an entity", async () => {
    await page.locator(`#clients [data-client="${native.id}"]`).click();
    await select(page, car);
    await shows(page, "#why-verdict, #why-reason", /does not see it$/, /too far by 700/i);

    await native.move(native.id, 800, 0);
    await shows(page, "#why-verdict, #why-reason", /sees it$/, /in range.* 200 away/i);

    await server.onServer((id) => (ambit.Vehicle.getByID(id).dimension = 3), car);
    await shows(page, "#why-verdict, #why-reason", /does not see it$/, /another dimension/i);
  });

  await t.test("shows markup in a name and in metadata as text", async () => {
    await select(page, ada.id);
    await shows(page, "#entity-title", asText);
    await shows(page, "#clients tbody .name", asText, /player/);
    await shows(page, '[data-metadata="plain"] > *', asText, asText);
    assert.equal(await page.locator("u").count(), 0);
    assert.match(response.headers()["content-security-policy"], /default-src '(none|self)'/);
  });

  await t.test("answers for its health and its metrics without the secret", async () => {
    await becomes(async () => (await fetch(`${origin}/healthz`)).status, 200);
    const metrics = await (await fetch(`${origin}/metrics`)).text();
    assert.match(metrics, /^ambit_players 2$/m);
    assert.match(metrics, /^ambit_entities\{class="car"\} 1$/m);
  });
});
