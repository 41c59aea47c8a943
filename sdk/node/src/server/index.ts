// Opens servers, and gives scripts their `ambit` object. See docs/javascript-server.md.
export { openServer, type NetworkServer, type Settings } from "./network.js";
export { createServer, type Output, type SteppedOptions, type SteppedServer } from "./stepped.js";

export type * from "./api.js";
export type { BaseObject } from "./base-object.js";
export type { Colshape } from "./colshape.js";
export type { ServerConfig } from "./config.js";
export type { Claims, ConnectionRequest, Transport } from "./connections.js";
export type { Entity, GameObject, Model, Occupant, Ped, Rotation, Vehicle } from "./entity.js";
export type { ObjectList } from "./lists.js";
export type { LogLevel, LogSink } from "./log.js";
export type { Match, MatchOptions } from "./match.js";
export type { Addresses, Link, Outgoing, Traffic } from "./native.js";
export type { Hit, View } from "./play.js";
export type { Player } from "./player.js";
export type { LoadOptions, SavedEntity, SaveOptions } from "./saving.js";
export type { Server, ServerOptions } from "./server.js";
export type { VetoHook } from "./vetoes.js";
export type { VirtualEntity, VirtualEntityGroup } from "./virtual.js";
