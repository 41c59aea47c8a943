// The `ambit` of a page or of one resource: a client, as seen from one scope.
import { basics } from "../shared/basics.js";
import { EntityType } from "../shared/constants.js";
import { AmbitError, checkText } from "../shared/errors.js";
import { metaMethods, metaReaders } from "../shared/metadata.js";
import { Scope, type Handler } from "../shared/scope.js";
import { createTimers, type Schedule } from "../shared/timers.js";
import { C } from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import { check, out, textAt } from "../wasm/memory.js";
import type { Ambit } from "./api.js";
import type { Client } from "./client.js";
import { interpolateColumn, Transforms } from "./drawing.js";
import { stateOf, VirtualEntityGroup, type Entity } from "./entities.js";
import { metaStore } from "./metadata.js";
import type { World } from "./world.js";

const eachFrame: Schedule = (fire) => {
  let request = requestAnimationFrame(function frame() {
    request = requestAnimationFrame(frame);
    fire();
  });
  return () => cancelAnimationFrame(request);
};

function cellKey(x: number, y: number, cellSize = 100): string {
  check(core.ambit_cell_key(x, y, cellSize, out));
  return textAt(out);
}

function classesOf(world: World) {
  const virtuals = world.ofType(EntityType.VirtualEntity);
  const getVirtual = (id: number) => virtuals.getByID(id);
  return {
    Entity: world.everything,
    Player: Object.defineProperty(world.ofType(EntityType.Player), "local", {
      get: () => world.player,
      configurable: true,
    }),
    Vehicle: world.ofType(EntityType.Vehicle),
    Ped: world.ofType(EntityType.Ped),
    Object: world.ofType(EntityType.Object),
    VirtualEntity: Object.assign(virtuals, { get: getVirtual, getByRemoteID: getVirtual }),
    VirtualEntityGroup: {
      get all() {
        return world.replica.groups().map((id) => world.group(id));
      },
      get: (id: number) => world.group(id),
      cellKey,
      [Symbol.hasInstance]: (value: unknown) => value instanceof VirtualEntityGroup,
    },
    classes: Object.fromEntries(world.classes.map(({ id, name }) => [name, world.ofClass[id]])),
  } as unknown as Pick<
    Ambit,
    | "Entity"
    | "Player"
    | "Vehicle"
    | "Ped"
    | "Object"
    | "VirtualEntity"
    | "VirtualEntityGroup"
    | "classes"
  >;
}

function localEvents({ events, changes }: Client, scope: Scope, logError: Ambit["logError"]) {
  // If a failure in a handler of resourceError raised that event, it would never end.
  const quiet = new Scope(scope.name, logError);
  scope.own(() => quiet.dispose());
  const scopeFor = (name: string) => (name === "resourceError" ? quiet : scope);
  return {
    on: (name: string, handler: Handler) => events.on(scopeFor(name), name, handler),
    once: (name: string, handler: Handler) => events.once(scopeFor(name), name, handler),
    off: (name: string, handler: Handler) => events.off(scopeFor(name), name, handler),
    emit(name: string, ...args: unknown[]) {
      checkText("an event's name", name);
      events.emit(name, ...args);
    },
    onChange: (className: string, field: string | Handler, handler: Handler) =>
      typeof field === "string"
        ? changes.on(scope, className, field, handler)
        : changes.on(scope, className, null, field),
  } as Pick<Ambit, "on" | "once" | "off" | "emit" | "onChange">;
}

function messaging(client: Client, scope: Scope) {
  const { world, serverEvents, unreliableEvents, rpcHandlers } = client;
  function pack(name: string, args: unknown[]): Uint8Array {
    scope.checkRunning();
    checkText("the name of an event or a call", name);
    client.session.stepSoon();
    return world.codec.lend(args);
  }
  const emitter =
    (delivery: number) =>
    (name: string, ...args: unknown[]) =>
      world.replica.emit(name, pack(name, args), delivery);
  const callServer = (name: string, ...args: unknown[]) =>
    client.calls.start(scope, () => {
      const { reason } = client.session;
      if (reason)
        throw new AmbitError("AMBIT_SESSION_RESET", `the session has ended: ${reason.message}`);
      return world.replica.call(name, pack(name, args));
    });
  return {
    emitServer: emitter(C.AMBIT_RELIABLE),
    emitServerUnreliable: emitter(C.AMBIT_UNRELIABLE),
    onServer: (name: string, handler: Handler) => serverEvents.on(scope, name, handler),
    onceServer: (name: string, handler: Handler) => serverEvents.once(scope, name, handler),
    offServer: (name: string, handler: Handler) => serverEvents.off(scope, name, handler),
    onServerUnreliable: (name: string, handler: Handler) =>
      unreliableEvents.on(scope, name, handler),
    onceServerUnreliable: (name: string, handler: Handler) =>
      unreliableEvents.once(scope, name, handler),
    offServerUnreliable: (name: string, handler: Handler) =>
      unreliableEvents.off(scope, name, handler),
    callServer,
    emitRpc: callServer,
    onRpc: rpcHandlers.on.bind(rpcHandlers, scope),
    offRpc: rpcHandlers.off.bind(rpcHandlers, scope),
  };
}

export function createAmbit(client: Client, scope: Scope, config: Record<string, unknown>): Ambit {
  const { world } = client;
  const meta = metaStore(() => [world]);
  const transforms = new Transforms();
  // The first argument is a format, which must never be a player's text.
  const logger =
    (level: "log" | "warn" | "error") =>
    (...values: unknown[]) =>
      console[level]("[%s]", scope.name || "ambit", ...values);
  return {
    ...classesOf(world),
    ...localEvents(client, scope, logger("error")),
    ...messaging(client, scope),
    ...createTimers(scope, "document" in globalThis ? eachFrame : undefined),
    ...metaMethods("", meta),
    ...metaReaders("Synced", meta),
    ...metaReaders("Local", meta),

    transforms() {
      world.prepareToDraw();
      return transforms.read(world);
    },
    interpolate(entities: readonly Entity[], field, target) {
      world.prepareToDraw();
      interpolateColumn(world, entities, stateOf, field, target);
    },

    onStep: (handler) => client.play.onStep(scope, handler as Handler),
    setInput: (changes) => client.play.setInput(client.session, changes),
    get renderTime() {
      world.prepareToDraw();
      return world.replica.renderTime();
    },

    get state() {
      return client.state;
    },
    get connected() {
      return client.state === "connected";
    },
    get upAxis() {
      return world.replica.upAxis();
    },
    get stats() {
      return { transport: client.session.transport?.name ?? null, ...world.replica.stats() };
    },
    link: client.link,
    disconnect: () => client.disconnect(),
    reconnect: () => client.connect(),
    update: () => client.update(),
    getNetTime() {
      world.advance();
      return world.replica.serverTime();
    },

    resourceName: scope.name,
    getResourceConfig: () => config,
    log: logger("log"),
    logWarning: logger("warn"),
    logError: logger("error"),

    ...basics,
  };
}
