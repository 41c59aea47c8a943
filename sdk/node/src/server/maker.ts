import {
  AmbitError,
  EntityType,
  Vector3,
  wrongType,
  type Scope,
  type Vector3Like,
} from "@ambit/client/shared";
import { Colshape, shapes } from "./colshape.js";
import type { Entity, Model, Rotation } from "./entity.js";
import type { Match, MatchOptions } from "./match.js";
import type { GroupInfo } from "./native.js";
import { load, type LoadOptions, type SavedEntity } from "./saving.js";
import { state, type EntityState } from "./state.js";
import type { Table } from "./table.js";
import { VirtualEntityGroup } from "./virtual.js";
import type { World } from "./world.js";

export type Properties = Record<string, unknown>;

const typeNames = ["player", "vehicle", "ped", "object"];

function hasSetter(object: object | null, name: string): boolean {
  if (object === null || object === Object.prototype) return false;
  const found = Object.getOwnPropertyDescriptor(object, name);
  return found ? found.set !== undefined : hasSetter(Object.getPrototypeOf(object), name);
}

function assign({ object }: EntityState, properties: Properties): void {
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (hasSetter(object, name)) Reflect.set(object, name, value);
    else object.setField(name, value);
  }
}

/** Makes things for one resource, and destroys those that are left when it stops. */
export class Maker {
  readonly #world: World;
  readonly #scope: Scope;
  readonly #made = new Set<{ destroy(): void }>();

  constructor(world: World, scope: Scope) {
    this.#world = world;
    this.#scope = scope;
    scope.own(() => {
      if (this.#made.size === 0 || !world.defaultMatch.valid) return;
      // The events wait until the resource's own handlers have gone too.
      world.events.hold(() => this.#made.forEach((thing) => thing.destroy()));
      queueMicrotask(() => world.defaultMatch.valid && world.change(() => {}));
    });
  }

  table(className: string): Table {
    const table = this.#world.tables.find(({ info }) => info.name === className);
    if (table) return table;
    throw new AmbitError("unknown_class", `the schema has no class "${className}"`);
  }

  /** The class that has the type's own name, or else the first of that type. */
  usualTable(type: EntityType): Table {
    const name = typeNames[type] ?? "virtualEntity";
    const { tables, players } = this.#world;
    const fitting = tables.filter((one) => one.type === type && one.classId !== players.classId);
    const table = fitting.find(({ info }) => info.name === name) ?? fitting.at(0);
    if (table) return table;
    throw new AmbitError("unknown_class", `the schema has no class of type "${name}"`);
  }

  /** `model` is the name of a class of that type, or else a model for the usual class. */
  modelled(type: EntityType, model: Model, pos: Vector3Like, rot?: Rotation, more?: Properties) {
    if (pos === undefined) wrongType("pos", "{x, y, z} of numbers", pos);
    const named = this.#world.tables.find((one) => one.type === type && one.info.name === model);
    if (named) return this.entity(named, { pos, rot, ...more });
    return this.entity(this.usualTable(type), { model, pos, rot, ...more });
  }

  loaded(saved: SavedEntity, options: LoadOptions & Properties): Entity {
    const { match, group } = options;
    return this.entity(this.table(saved?.class), { match, group }, (entity) =>
      load(entity, saved, options),
    );
  }

  /** If any of it fails, there is no entity and no event. */
  entity(table: Table, properties: Properties, finish?: (entity: EntityState) => void): Entity {
    const world = this.#world;
    this.#scope.checkRunning();
    if (typeof properties !== "object" || properties === null) {
      wrongType("the properties", "an object", properties);
    }
    return world.change((core) => {
      const [entity, rest] = this.#spawn(table, properties);
      table.add(entity);
      let isMade = false;
      const { local } = world.events;
      if (local.has("baseObjectCreate")) {
        world.events.later(() => {
          if (isMade && entity.phase !== "gone") local.emit("baseObjectCreate", entity.object);
        });
      }
      try {
        assign(entity, rest);
        finish?.(entity);
      } catch (error) {
        core.destroy_entity(entity.id);
        world.depart(entity);
        world.forget(entity);
        throw error;
      }
      isMade = true;
      entity.maker = this.#made.add(entity.object);
      return entity.object;
    });
  }

  group(info: GroupInfo): VirtualEntityGroup {
    this.#scope.checkRunning();
    return this.#announce(new VirtualEntityGroup(this.#world, this.#made, info));
  }

  match(options: MatchOptions): Match {
    this.#scope.checkRunning();
    return this.#world.matches.create(options, this.#made);
  }

  /** `ColshapeSphere` and the rest. */
  colshapeClasses(): Record<string, new (...args: never[]) => Colshape> {
    const [world, scope, made] = [this.#world, this.#scope, this.#made];
    const announce = (colshape: Colshape) => this.#announce(colshape);
    const classes = shapes.map((name, shape) => {
      const Class = class extends Colshape {
        constructor(...args: (number | { x: number; y: number }[])[]) {
          scope.checkRunning();
          const numbers = args.flatMap((arg) =>
            Array.isArray(arg) ? arg.flatMap((point) => [point?.x, point?.y]) : [arg],
          );
          super(world, made, shape, numbers);
          announce(this);
        }
      };
      return [
        `Colshape${name}`,
        Object.defineProperty(Class, "name", { value: `Colshape${name}` }),
      ];
    });
    return Object.fromEntries(classes);
  }

  #announce<T>(object: T): T {
    this.#world.change(() => this.#world.events.raise("baseObjectCreate", object));
    return object;
  }

  /** Gives the entity, and the properties that are still to be assigned. */
  #spawn(table: Table, properties: Properties): [EntityState, Properties] {
    const world = this.#world;
    const { match: given = world.defaultMatch, ...others } = properties;
    const match = world.matches.idOf(given);
    const { classId } = table;
    if (table.type !== EntityType.VirtualEntity) {
      return [world.adopt(table, world.core.spawn(classId, match)), others];
    }
    const { group, data, pos = nearestToOrigin(table), ...rest } = others;
    if (!(group instanceof VirtualEntityGroup) || group[state].world !== world) {
      wrongType("group", "a virtual entity group", group);
    }
    const bytes = data === undefined ? new Uint8Array(0) : world.codec.encode(data);
    const id = world.core.create_virtual_entity(group.id, pos as Vector3Like, [
      { streamingDistance: 0, match, hasClass: true, classId, data: bytes },
    ]);
    const entity = world.adopt(table, id);
    entity.siblings = world.members.get(group.id)?.add(entity) ?? null;
    return [entity, rest];
  }
}

function nearestToOrigin({ info }: Table): Vector3 {
  const { min, max } = info.fields[info.position];
  const nearest = (axis: keyof Vector3Like) => Math.max(min[axis], Math.min(0, max[axis]));
  return new Vector3(nearest("x"), nearest("y"), nearest("z"));
}
