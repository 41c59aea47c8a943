// Keeps what the user has chosen, and asks the server about it for as long as the tab is visible.

import { ask, globalDimension } from "./api.js";
import { find, part, show } from "./dom.js";
import { showEntity, showNoEntity } from "./entity.js";
import { LiveMap } from "./map.js";
import { showMapNote, showOverview, showViewer } from "./overview.js";
import { showPhases } from "./phases.js";
import { showBandwidth, showClients } from "./tables.js";
import { showWhy } from "./why.js";

/** @import { Entity, Overview, Why } from "./api.js" */

const pauseMs = 200;
const retryMs = 2000;
/** The tables are asked for once in this many rounds. */
const roundsPerTables = 5;
const mapBorderPixels = 40;

/** An id of 0 is nobody. `aim` is what the camera has yet to turn to. */
let choice = {
  match: 0,
  dimension: 0,
  client: 0,
  entity: 0,
  sort: "id",
  /** @type {"everything" | "view" | "entity" | null} */
  aim: "everything",
};
/** @type {{overview: Overview | null, entity: Entity | null, why: Why | null}} */
const known = { overview: null, entity: null, why: null };
let round = 0;
/** @type {((value?: undefined) => void) | undefined} */
let wake;

const map = new LiveMap(find("map", HTMLCanvasElement), (entity) => {
  choose({ entity });
});

/** @param {Partial<typeof choice>} change */
function choose(change) {
  choice = { ...choice, ...change };
  round = 0;
  wake?.();
}

/** @param {Pick<Entity, "match" | "dimension">} entity */
function placeOf({ match, dimension }) {
  return { match, dimension: dimension === globalDimension ? choice.dimension : dimension };
}

/** @param {Overview} overview */
async function aimCamera({ streamingDistance, streamingMargin }) {
  const asked = choice;
  const { aim, match, dimension, client, entity } = asked;
  const viewSize = 2.3 * (streamingDistance + streamingMargin);
  if (aim === "everything") {
    const bounds = (await ask("map", { match, dimension }))?.bounds;
    // An empty world is framed once it has something in it.
    if (!bounds || choice !== asked) return;
    const [[left, bottom], [right, top]] = bounds;
    const width = Math.max(viewSize, 1.1 * (right - left));
    const height = Math.max(viewSize, 1.1 * (top - bottom));
    map.camera.frame([(left + right) / 2, (bottom + top) / 2], width, height);
    choose({ aim: null });
  } else if (aim !== null) {
    const target = await ask("entity", { id: aim === "view" ? client : entity });
    if (choice !== asked) return;
    if (target?.at && aim === "view") map.camera.frame(target.at, viewSize, viewSize);
    else if (target?.at) map.camera.reveal(target.at);
    choose({ aim: null, ...(target && placeOf(target)) });
  }
}

async function refreshTables() {
  const [overview, phases, bandwidth, clients] = await Promise.all([
    ask("overview", { match: choice.match }),
    ask("phases"),
    ask("bandwidth"),
    ask("clients", { sort: choice.sort }),
  ]);
  if (!overview || !phases || !clients) return;
  known.overview = overview;
  showOverview(overview, choice);
  showPhases(phases, overview.tickRate);
  showBandwidth(overview.classes, bandwidth);
  showClients(overview.classes, clients, choice);

  const { client } = choice;
  const viewer = client ? await ask("entity", { id: client }) : null;
  showViewer(overview.classes, viewer);
  if (client && !viewer && choice.client === client) choose({ client: 0 });
}

/** @param {Overview} overview */
async function refreshWorld({ classes }) {
  const { match, dimension, client, entity: id } = choice;
  const [data, entity, why] = await Promise.all([
    ask("map", { match, dimension, client, ...map.camera.viewport(mapBorderPixels) }),
    id ? ask("entity", { id }) : null,
    id && client ? ask("why", { client, entity: id }) : null,
  ]);
  if (data) {
    map.take(data);
    showMapNote(data);
  }
  if (entity) showEntity(classes, entity, client);
  else showNoEntity(id);
  showWhy(classes, why);
  const place = entity && placeOf(entity);
  known.entity = place?.match === match && place.dimension === dimension ? entity : null;
  known.why = why;
}

/** @param {string | null} problem */
function showStatus(problem) {
  part("status").dataset.state = problem === null ? "live" : "failed";
  show(part("status"), problem === null ? "Live" : "Offline");
  part("problem").hidden = problem === null;
  show(part("problem"), problem);
}

/** Gives how long to wait before the next round. */
async function refresh() {
  try {
    if (round++ % roundsPerTables === 0) await refreshTables();
    if (known.overview) {
      await aimCamera(known.overview);
      await refreshWorld(known.overview);
    }
    showStatus(null);
    return round === 0 ? 0 : pauseMs;
  } catch (error) {
    showStatus(error instanceof Error ? error.message : String(error));
    round = 0;
    return retryMs;
  }
}

function draw() {
  map.draw({ ...known, client: choice.client });
  requestAnimationFrame(draw);
}

document.addEventListener("click", ({ target }) => {
  const control =
    target instanceof Element && target.closest("[data-entity], [data-client], [data-sort]");
  if (!(control instanceof HTMLElement)) return;
  const { entity, client, sort } = control.dataset;
  if (sort) choose({ sort });
  else if (entity) choose({ entity: Number(entity), aim: "entity" });
  else if (client === "0" || Number(client) === choice.client) choose({ client: 0 });
  else choose({ client: Number(client), entity: choice.entity || Number(client), aim: "view" });
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") choose(choice.entity ? { entity: 0 } : { client: 0 });
});
part("find").addEventListener("submit", (event) => {
  event.preventDefault();
  choose({
    entity: Number(find("find-id", HTMLInputElement).value.replace("#", "")),
    aim: "entity",
  });
});
part("fit").addEventListener("click", () => {
  choose({ aim: "everything" });
});
part("match").addEventListener("change", () => {
  choose({
    match: Number(find("match", HTMLSelectElement).value),
    dimension: 0,
    aim: "everything",
  });
});
part("dimension").addEventListener("change", () => {
  choose({ dimension: Number(find("dimension", HTMLSelectElement).value), aim: "everything" });
});

showNoEntity(0);
draw();
for (;;) {
  // A hidden tab asks for nothing, so the server stops measuring.
  const pause = document.hidden ? pauseMs : await refresh();
  await new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, pause);
  });
}
