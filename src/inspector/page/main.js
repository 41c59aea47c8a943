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

const pauseMsMin = 200;
const pauseMsMax = 1000;
const tablesMs = 1000;
const retryMs = 2000;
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
let tablesDueAt = 0;
/** @type {((value?: undefined) => void) | undefined} */
let wake;

const map = new LiveMap(find("map", HTMLCanvasElement), (entity) => {
  choose({ entity });
});

/** @param {Partial<typeof choice>} change */
function choose(change) {
  choice = { ...choice, ...change };
  tablesDueAt = 0;
  wake?.();
}

/** @param {Partial<typeof choice>} place */
function showEverything(place) {
  map.camera.following = false;
  choose({ ...place, aim: "everything" });
}

/** @param {Pick<Entity, "match" | "dimension">} entity */
function placeOf({ match, dimension }) {
  return { match, dimension: dimension === globalDimension ? choice.dimension : dimension };
}

/** @param {Entity} entity */
function isShown(entity) {
  const { match, dimension } = placeOf(entity);
  return match === choice.match && dimension === choice.dimension;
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
    if (target?.at && aim === "view") {
      map.camera.frame(target.at, viewSize, viewSize);
      map.camera.following = true;
    } else if (target?.at) {
      if (!isShown(target)) map.camera.following = false;
      map.camera.reveal(target.at);
    }
    choose({ aim: null, ...(target && placeOf(target)) });
  }
}

/** @param {Entity} viewer It may have been teleported, or have changed its dimension or match. */
function keepUpWith(viewer) {
  if (viewer.at) map.camera.reveal(viewer.at);
  map.camera.following = true;
  if (!isShown(viewer)) choose(placeOf(viewer));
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
  if (client === 0 || choice.client !== client) return;
  if (!viewer) choose({ client: 0 });
  else if (map.camera.following && choice.aim === null) keepUpWith(viewer);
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
  known.entity = entity && isShown(entity) ? entity : null;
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
  const began = performance.now();
  try {
    if (began >= tablesDueAt) {
      tablesDueAt = began + tablesMs;
      await refreshTables();
    }
    if (known.overview) {
      await aimCamera(known.overview);
      await refreshWorld(known.overview);
    }
    showStatus(null);
    if (tablesDueAt === 0) return 0;
    // The server answers between its ticks, so one that is slow to do so is asked less often.
    return Math.min(pauseMsMax, Math.max(pauseMsMin, 4 * (performance.now() - began)));
  } catch (error) {
    showStatus(error instanceof Error ? error.message : String(error));
    tablesDueAt = 0;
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
part("zoom-in").addEventListener("click", () => {
  map.camera.zoom(2);
});
part("zoom-out").addEventListener("click", () => {
  map.camera.zoom(1 / 2);
});
part("fit").addEventListener("click", () => {
  showEverything({});
});
part("match").addEventListener("change", () => {
  showEverything({ match: Number(find("match", HTMLSelectElement).value), dimension: 0 });
});
part("dimension").addEventListener("change", () => {
  showEverything({ dimension: Number(find("dimension", HTMLSelectElement).value) });
});

showNoEntity(0);
draw();
for (;;) {
  // A hidden tab asks for nothing, so the server stops measuring.
  const pause = document.hidden ? pauseMsMin : await refresh();
  await new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, pause);
  });
}
