// The panel of the selected entity.

import { globalDimension } from "./api.js";
import { el, part, show } from "./dom.js";
import { decimal, label, length, mention, swatch } from "./format.js";

/** @import { ClassInfo, Entity, Field, Mention, Metadata } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** @type {Record<string, string>} */
const metadataTitles = {
  plain: "Server metadata",
  synced: "Synced metadata",
  streamSynced: "Stream-synced metadata",
  local: "Local metadata",
};

/** @type {(text: string) => HTMLElement} */
const tag = (text) => el("span.tag", {}, text);

/** @type {(term: string, ...value: Child[]) => HTMLElement[]} */
const pair = (term, ...value) => [el("dt", {}, term), el("dd", {}, ...value)];

/** @type {(title: string, listed: number, count?: number) => HTMLElement} */
const heading = (title, listed, count = listed) =>
  el(
    "h3",
    {},
    title,
    el("span", {}, (listed < count ? `${decimal(listed)} of ` : "") + decimal(count)),
  );

/** @param {Entity} entity */
function reachOf({ withheld, alwaysRelevant, reach, at }) {
  if (withheld) return "nowhere: withheld";
  if (reach !== null) return `up to ${length(reach)} away`;
  return alwaysRelevant || at === null ? "its whole dimension" : "where its parent is";
}

/**
 * @param {ClassInfo[]} classes
 * @param {Entity} entity
 */
function standing(classes, entity) {
  const { owner, parent, seat, group } = entity;
  const dimension = entity.dimension === globalDimension ? "global" : String(entity.dimension);
  const ownerLink = owner ? mention(classes, owner) : "the server";
  return el(
    "dl.pairs",
    { id: "standing" },
    ...pair("Class", classes[entity.class]?.name ?? ""),
    ...pair("Place", `match ${String(entity.match)}, dimension ${dimension}`),
    ...pair("Seen from", reachOf(entity)),
    ...(group === null
      ? pair(
          "Owner",
          el("span", { id: "owner" }, ownerLink),
          entity.pinned && tag("pinned"),
          tag(`epoch ${decimal(entity.epoch)}`),
        )
      : pair("Group", String(group))),
    ...(parent
      ? pair(
          seat ? "Sits in" : "Attached to",
          mention(classes, parent),
          seat > 0 && tag(`seat ${String(seat)}`),
        )
      : []),
  );
}

/** @param {Field} field */
const fieldRow = ({ name, type, condition, clientOwned, value }) => [
  el(
    "dt",
    { title: type },
    name,
    clientOwned && tag("client"),
    condition !== "none" && tag(condition),
  ),
  el("dd", {}, value),
];

/** @param {Metadata} metadata */
const metadataList = ({ kind, count, keys }) => [
  heading(metadataTitles[kind] ?? kind, keys.length, count),
  el(
    "dl.pairs.values",
    { "data-metadata": kind },
    ...keys.flatMap(({ key, value }) => pair(key, value)),
  ),
];

/**
 * @param {ClassInfo[]} classes
 * @param {string} id
 * @param {Mention[]} entities
 */
const chips = (classes, id, entities) =>
  el("div.chips", { id }, ...entities.map((entity) => mention(classes, entity)));

/**
 * @param {ClassInfo[]} classes
 * @param {Entity} entity
 * @param {number} client The one whose view is shown, or 0.
 */
export function showEntity(classes, entity, client) {
  const { children, fields, observers } = entity;
  show(
    part("entity"),
    el(
      "div.title",
      {},
      el(
        "span.mention",
        { id: "entity-title" },
        swatch(classes, entity.class),
        el("bdi", {}, label(classes, entity)),
      ),
      entity.isPlayer &&
        entity.id !== client &&
        el("button", { id: "view-as", "data-client": entity.id }, "Show its view"),
    ),
    standing(classes, entity),
    heading("Fields", fields.length),
    el("dl.pairs.values", { id: "fields" }, ...fields.flatMap(fieldRow)),
    ...entity.metadata.flatMap(metadataList),
    ...(children.length > 0
      ? [heading("Carries", children.length), chips(classes, "children", children)]
      : []),
    heading("Observers", observers.length, entity.observerCount),
    chips(classes, "observers", observers),
    client === 0 &&
      el("p.hint", {}, "Pick a client below to learn why it does or does not see this."),
  );
}

/** @param {number} missing The id that was asked for, or 0. */
export function showNoEntity(missing) {
  show(
    part("entity"),
    el("div.title", {}, missing ? `There is no entity #${String(missing)}` : "Nothing selected"),
    el("p.hint", {}, "Click an entity on the map for its fields, its owner and its observers."),
    el(
      "p.hint",
      {},
      "Pick a client below to see the world as it does. With both, this panel says why that client does or does not see that entity.",
    ),
    el("p.hint", {}, "Drag to pan, and scroll to zoom."),
  );
}
