// The `ambit` object of one resource.
import {
  basics,
  createTimers,
  EntityType,
  metaMethods,
  Scope,
  type Handler,
  type Schedule,
  type Vector3Like,
} from "@ambit/client/shared";
import type { ServerAmbit } from "./api.js";
import { Colshape } from "./colshape.js";
import { liveSettings } from "./config.js";
import type { Entity, Model, Rotation } from "./entity.js";
import { entityList, objectList } from "./lists.js";
import type { LogLevel } from "./log.js";
import { Maker, type Properties } from "./maker.js";
import type { Match, MatchOptions } from "./match.js";
import { reliable, unreliable } from "./messages.js";
import { coreMetadata } from "./metadata.js";
import type { Area } from "./native.js";
import type { LoadOptions, SavedEntity } from "./saving.js";
import type { Table } from "./table.js";
import type { VetoHook } from "./vetoes.js";
import { VirtualEntityGroup } from "./virtual.js";
import type { World } from "./world.js";

/** What the `ambit` object needs of the loop. */
export interface Pace {
  readonly eachTick: Schedule;
  netTime(): number;
}

function lists(world: World) {
  const tables = [world.players, ...world.tables];
  const where = (fits: (table: Table) => boolean) => entityList(world, tables.filter(fits));
  const types = Object.entries(EntityType).map(([name, type]) => [
    name,
    where((table) => table.type === type),
  ]);
  const classes = world.tables.map(({ info }) => [info.name, where((one) => one.info === info)]);
  return {
    ...Object.fromEntries(types),
    Entity: where(() => true),
    classes: Object.fromEntries(classes),
    VirtualEntityGroup: objectList(world.groups, VirtualEntityGroup),
    Colshape: objectList(world.colshapes, Colshape),
    Match: world.matches.list(),
    defaultMatch: world.defaultMatch,
  };
}

function events(world: World, scope: Scope) {
  const { local } = world.events;
  const { messages } = world;
  const { fromClients, fromServers, handlers } = messages;
  // A fault in a handler of `resourceError` is only logged, or it would raise that event forever.
  const quiet = new Scope(scope.name, (error) => world.log.error(error, scope.name));
  scope.own(() => quiet.dispose());
  const scopeFor = (name: string) => (name === "resourceError" ? quiet : scope);
  const senders = (suffix: string, delivery: number) => ({
    [`emitClient${suffix}`]: (to: Entity | Entity[], name: string, ...args: unknown[]) =>
      messages.toPlayers(to, name, args, delivery),
    [`emitAllClients${suffix}`]: (name: string, ...args: unknown[]) =>
      messages.toAll(name, args, delivery),
    [`emitStreaming${suffix}`]: (entity: Entity, name: string, ...args: unknown[]) =>
      messages.toStreaming(entity, name, args, delivery),
  });
  return {
    on(name: string, handler: Handler) {
      const off = local.on(scopeFor(name), name, handler);
      if (name === "matchStart") world.matches.repeatStarts(scope, handler);
      return off;
    },
    once: (name: string, handler: Handler) => local.once(scopeFor(name), name, handler),
    off: (name: string, handler: Handler) => local.off(scopeFor(name), name, handler),
    emit: (name: string, ...args: unknown[]) => local.emit(name, ...args),
    onClient: (name: string, handler: Handler) => fromClients.on(scope, name, handler),
    onceClient: (name: string, handler: Handler) => fromClients.once(scope, name, handler),
    offClient: (name: string, handler: Handler) => fromClients.off(scope, name, handler),
    emitCluster: (name: string, ...args: unknown[]) => messages.toCluster(name, args),
    onCluster: (name: string, handler: Handler) => fromServers.on(scope, name, handler),
    onceCluster: (name: string, handler: Handler) => fromServers.once(scope, name, handler),
    offCluster: (name: string, handler: Handler) => fromServers.off(scope, name, handler),
    onRpc: (name: string, handler: Handler) => handlers.on(scope, name, handler),
    offRpc: (name: string, handler?: Handler) => handlers.off(scope, name, handler),
    onStep: (handler: Handler) => world.play.onStep(scope, handler),
    setVetoHook: (allow: VetoHook | null) => world.vetoes.set(scope, allow),
    ...senders("", reliable),
    ...senders("Unreliable", unreliable),
  };
}

function making(maker: Maker) {
  const modelled =
    (type: EntityType) =>
    async (model: Model, pos: Vector3Like, rot?: Rotation, more = {}) =>
      maker.modelled(type, model, pos, rot, more);
  return {
    create: (className: string, properties: Properties = {}) =>
      maker.entity(maker.table(className), properties),
    createVehicle: modelled(EntityType.Vehicle),
    createPed: modelled(EntityType.Ped),
    createObject: modelled(EntityType.Object),
    createVirtualEntityGroup: async (maxEntitiesInStream = 128, maxStreamingDistance = 400) =>
      maker.group({ maxEntitiesInStream, maxStreamingDistance }),
    async createVirtualEntity(group: unknown, pos: unknown, distance?: number, data?: unknown) {
      const properties = { group, pos: pos ?? null, streamingDistance: distance, data };
      return maker.entity(maker.usualTable(EntityType.VirtualEntity), properties);
    },
    load: (saved: SavedEntity, options: LoadOptions = {}) => maker.loaded(saved, { ...options }),
    createMatch: (options: MatchOptions = {}) => maker.match(options),
    ...maker.colshapeClasses(),
  };
}

function queries(world: World) {
  const { core } = world;
  type Filter = [types?: number, match?: Match];
  const area = (dimension: number, [types = 0, match = world.defaultMatch]: Filter): [Area] => [
    { dimension, types, match: world.matches.idOf(match) },
  ];
  return {
    getEntitiesInRange: (pos: Vector3Like, range: number, dimension = 0, ...only: Filter) =>
      world.entitiesOf(core.entities_in_range(pos, range, area(dimension, only))),
    getClosestEntities(
      pos: Vector3Like,
      range: number,
      dimension = 0,
      limit = -1,
      ...only: Filter
    ) {
      const most = limit < 0 || limit === Infinity ? Number.MAX_SAFE_INTEGER : limit;
      return world.entitiesOf(core.closest_entities(pos, range, most, area(dimension, only)));
    },
    getEntitiesInDimension: (dimension: number, ...only: Filter) =>
      world.entitiesOf(core.entities_in_dimension(area(dimension, only))),
  };
}

function settings(world: World) {
  const methods = liveSettings.flatMap((key) => {
    const name = key[0].toUpperCase() + key.slice(1);
    return [
      [`get${name}`, () => world.config[key]],
      [`set${name}`, (value: unknown) => world.reconfigure({ [key]: value })],
    ];
  });
  return { ...Object.fromEntries(methods), getServerConfig: () => ({ ...world.config }) };
}

export function createAmbit(world: World, pace: Pace, scope: Scope): ServerAmbit {
  const globalKeys = coreMetadata(() => ({ world, id: 0, reads: world.core }));
  const logAs =
    (level: LogLevel) =>
    (...values: unknown[]) =>
      world.log.write(level, scope.name, ...values);
  return {
    ...lists(world),
    ...events(world, scope),
    ...making(new Maker(world, scope)),
    ...queries(world),
    ...settings(world),
    ...createTimers(scope, pace.eachTick),
    ...metaMethods("", globalKeys),
    ...metaMethods("Synced", globalKeys),
    getTraffic: () => world.core.traffic(0),
    getNetTime: () => pace.netTime(),
    log: logAs("info"),
    logDebug: logAs("debug"),
    logWarning: logAs("warning"),
    logError: logAs("error"),
    ...basics,
  };
}
