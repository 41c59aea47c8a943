// What each of the core's events becomes for scripts.
import { AmbitError, EntityType, metaEventName, metaFamilies } from "@ambit/client/shared";
import type { NativeEvent } from "./native-events.js";
import type { World } from "./world.js";

interface Translation {
  wanted(world: World): boolean;
  /** Runs as the event is taken, before any handler of an earlier one. */
  arrive?(world: World, event: NativeEvent): void;
  deliver(world: World, event: NativeEvent): void;
}

const always = () => true;

/** `argumentsOf` gives nothing for an event about something that has gone since. */
function named(
  names: string[],
  argumentsOf: (world: World, event: NativeEvent) => unknown[] | null | undefined | false,
): Translation {
  return {
    wanted: ({ events }) => names.some((name) => events.local.has(name)),
    deliver(world, event) {
      const args = argumentsOf(world, event);
      if (args) for (const name of names) world.events.local.emit(name, ...args);
    },
  };
}

function stream(name: string): Translation {
  return named([name], ({ tables, players }, { player, entity, classId }) => {
    const type = classId === players.classId ? EntityType.Player : tables[classId].info.type;
    return [player, entity, type];
  });
}

function seats(names: string[], changes = false): Translation {
  return named(names, (world, { player, entity, seat, oldSeat }) => {
    const [occupant, vehicle] = [world.entityOf(player), world.entityOf(entity)];
    if (occupant?.type !== EntityType.Player || !vehicle) return null;
    return changes ? [occupant, vehicle, oldSeat, seat] : [occupant, vehicle, seat];
  });
}

function crossing(name: string): Translation {
  return named([name], (world, { colshape, entity }) => {
    const args = [world.colshapes.get(colshape), world.entityOf(entity)];
    return args.every(Boolean) && args;
  });
}

const metaEventNames = metaFamilies.flatMap((_, kind) => [
  metaEventName(kind, false),
  metaEventName(kind, true),
]);

const metaChange: Translation = {
  wanted: ({ events }) => metaEventNames.some((name) => events.local.has(name)),
  deliver(world, { entity, meta, name: key, value, oldValue }) {
    const name = metaEventName(meta, entity === 0);
    const holder = entity === 0 ? [] : [world.entityOf(entity)];
    if (holder[0] === null || !world.events.local.has(name)) return;
    const values = [value, oldValue].map((bytes) => bytes && world.codec.decode(bytes));
    world.events.local.emit(name, ...holder, key, ...values);
  },
};

export function reasonOf({ status, message }: NativeEvent): AmbitError {
  return AmbitError.fromStatus(status, message);
}

/** By `ambit_server_event_kind`. */
export const translations: readonly Translation[] = [
  { wanted: always, deliver: (world, event) => world.connections.queue(event) },
  {
    wanted: always,
    arrive: (world, event) => world.connections.admit(event),
    deliver: (world, event) => world.connections.announce(event),
  },
  { wanted: always, deliver: (world, event) => world.connections.end(event) },
  { wanted: always, deliver: (world, event) => world.connections.deny(event) },
  named(["playerMatchChange"], (world, { player, match }) => {
    const args = [world.entityOf(player), world.matches.get(match)];
    return args.every(Boolean) && args;
  }),
  named(["playerDimensionChange"], (world, { player, dimension, oldDimension }) => {
    const mover = world.entityOf(player);
    return mover && [mover, oldDimension, dimension];
  }),
  stream("entityStreamIn"),
  stream("entityStreamOut"),
  named(["netOwnerChange"], (world, { entity, player, oldOwner }) => {
    const owned = world.entityOf(entity);
    return owned && [owned, world.entityOf(player), world.entityOf(oldOwner)];
  }),
  seats(["playerEnteringVehicle", "playerEnteredVehicle"]),
  seats(["playerLeftVehicle"]),
  seats(["playerChangedVehicleSeat"], true),
  crossing("entityEnterColshape"),
  crossing("entityLeaveColshape"),
  metaChange,
  { wanted: always, deliver: (world, event) => world.messages.receiveEvent(event) },
  { wanted: always, deliver: (world, event) => world.messages.receiveCall(event) },
  { wanted: always, deliver: (world, event) => world.messages.receiveResult(event) },
  named(["updateRefused"], (world, event) => {
    const sender = world.entityOf(event.player);
    return sender && [sender, world.entityOf(event.entity), reasonOf(event)];
  }),
  {
    wanted: always,
    deliver: (world, event) => world.messages.refuse(event.player, event.name, reasonOf(event)),
  },
  named(["playerAway"], (world, event) => {
    const player = world.entityOf(event.player);
    const { message, code } = reasonOf(event);
    return player && [player, message, code];
  }),
  {
    ...named(["playerResume"], (world, { player }) => {
      const back = world.entityOf(player);
      return back && [back];
    }),
    wanted: always,
    arrive: (world, { player, connection }) => world.connections.resume(player, connection),
  },
  named(["undelivered"], (world, { player, name, args, value }) => {
    const leaver = world.entityOf(player);
    if (!leaver) return null;
    const { codec } = world;
    return value
      ? [leaver, null, [codec.decode(value)]]
      : [leaver, name, args ? codec.decodeArgs(args) : []];
  }),
  {
    wanted: always,
    deliver: ({ matches }, { match, name, status }) =>
      matches.announceStart(matches.get(match, name), status !== 0),
  },
  {
    ...named(["matchStop"], (world, event) => {
      const { message, code } = reasonOf(event);
      return [world.matches.get(event.match, event.name), message, code];
    }),
    wanted: always,
    arrive: (world, { match, name }) => {
      const stopped = world.matches.get(match, name);
      world.events.later(() => world.matches.noteStop(stopped));
    },
  },
  named(["playerMoveFailed"], (world, event) => {
    const player = world.entityOf(event.player);
    return player && [player, world.matches.get(event.match, event.name), reasonOf(event)];
  }),
  { wanted: always, deliver: (world, event) => world.messages.receiveFromCluster(event) },
];
